"""The weights that minimise an `Objective`, and the check that they do."""

from dataclasses import replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController
lazy from scipy.optimize import Bounds, minimize

from phonodsl.engine.newton import descend, slope_left
from phonodsl.engine.objective import Objective
from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.reporter import stop_if_cancelled

_ATTEMPTS = 4
_RIDGE = 1e-5

_CLOSE_ENOUGH = 1e-3
"""In standard errors. Rounding can end a search before the tolerance that was asked for."""


class ConvergenceError(PhonodslError):
    """The search for weights ended away from the optimum."""


def optimise(
    objective: Objective,
    start: Floats | None = None,
    free: Bools | None = None,
    tolerance: float = 1e-6,
    covariance: Floats | None = None,
) -> Floats:
    """The best weights. Those that are not `free` stay as they are in `start`, 0 by default.

    The search ends when every |O − E + (w − μ)/σ²| is below `tolerance` standard errors, unless
    that weight is pressed against a bound. If it cannot get there, it raises `ConvergenceError`.
    A `covariance` of the violations, from anywhere near the optimum, makes it much shorter.

    A coin that falls one way 3 times in 4, with a constraint against the other way:

    >>> from phonodsl.engine.objective import Prior
    >>> class Coin:
    ...     def __call__(self, weights):
    ...         return 4 * np.logaddexp(0, -weights[0]), 4 / (1 + np.exp(weights))
    ...     def covariance(self, weights):
    ...         return np.diag(1 / np.cosh(weights / 2) ** 2)
    >>> np.exp(optimise(Objective(Coin(), np.array([1.0]), Prior(variance=np.inf)))).round(4)
    array([3.])
    """
    weights = np.zeros(len(objective.observed)) if start is None else start.astype(float)
    chosen = np.ones(len(weights), dtype=bool) if free is None else free
    if not chosen.any():
        return weights
    weights[chosen] = weights.clip(*objective.bounds)[chosen]
    if covariance is None and objective.spread is None:
        objective = replace(objective, spread=objective.expectations.covariance(weights).diagonal())
    return Search(objective, chosen, covariance).best(weights, tolerance)


class Search:
    """`optimise`, set up once for many starts. Without a `covariance`, it needs a `spread`."""

    def __init__(self, objective: Objective, free: Bools, covariance: Floats | None):
        self._objective, self._free = objective, free
        spread = objective.spread if covariance is None else covariance.diagonal()
        assert spread is not None
        # In these units every weight has a like curvature, and its gradient is in standard errors.
        self._scale = scale = 1 / np.sqrt(spread.clip(0) + objective.precision + 1)[free]
        self._inverse = None
        if covariance is not None:
            curvature = (covariance + np.diag(objective.precision))[np.ix_(free, free)]
            curvature = curvature * np.outer(scale, scale) + _RIDGE * np.eye(len(scale))
            self._inverse = np.linalg.inv(curvature)

    def best(self, start: Floats, tolerance: float, held: int | None = None) -> Floats:
        """The weight with the number `held` stays as it is, like those that are not free."""
        objective, free, scale, weights = self._objective, self._free, self._scale, start.copy()
        lower, upper = objective.bounds
        if held is not None:
            lower[held] = upper[held] = start[held]
        lower, upper = lower[free], upper[free]
        bounds = lower / scale, upper / scale

        def weights_at(scaled: Floats) -> Floats:
            weights[free] = (scaled * scale).clip(lower, upper)
            return weights

        def scaled_loss(scaled: Floats) -> tuple[float, Floats]:
            stop_if_cancelled()
            loss, gradient = objective(weights_at(scaled))
            return loss, gradient[free] * scale

        scaled = weights[free].clip(lower, upper) / scale
        if self._inverse is not None:
            scaled, arrived = descend(scaled_loss, scaled, self._inverse, *bounds, tolerance)
            if arrived:
                return weights_at(scaled)
        limits, options = Bounds(*bounds), {"gtol": tolerance, "ftol": 1e-15, "maxcor": 30}
        for _ in range(_ATTEMPTS):  # A fresh start forgets the curvature that misled the last.
            with _thread_pools().limit(limits=1):
                result = minimize(
                    scaled_loss, scaled, jac=True, method="L-BFGS-B", bounds=limits, options=options
                )
            scaled = result.x
            remaining = slope_left(scaled, result.jac, *bounds)
            # A loss that is a sum of terms of size L can't show a gradient much below √(εL).
            size = abs(result.fun) + np.abs(weights_at(scaled)) @ np.abs(objective.observed)
            allowed = max(tolerance, _CLOSE_ENOUGH, 1e-6 * np.sqrt(size))
            if np.isfinite(result.fun) and remaining <= allowed:
                return weights
        raise ConvergenceError(
            "The search for the best weights did not converge, so there is no fit. Very large "
            "counts or a very weak prior can cause this: scale the counts down, or lower sigma2."
        )


@cache
def _thread_pools() -> ThreadpoolController:
    """SciPy's own BLAS loads with `Bounds`, too late for any limit that a caller has set."""
    return ThreadpoolController()
