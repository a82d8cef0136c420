"""The weights that minimise −Σ log P(word) + Σ w²/2σ², with no weight below 0."""

import numpy as np
from scipy.optimize import Bounds, minimize

from phonodsl.engine.likelihood import Likelihood
from phonodsl.phonology.arrays import Bools, Floats

MAX_WEIGHT = 50.0
"""e^−50 is below any corpus's resolution. The bound keeps trial steps from underflowing."""


def optimise(
    likelihood: Likelihood,
    observed: Floats,
    start: Floats,
    free: Bools,
    sigma2: float,
    tolerance: float = 1e-6,
) -> Floats:
    """The best `free` weights, the others being 0.

    The search ends when every |O − E + w/σ²| is below `tolerance` standard errors.
    """
    # Violation counts are roughly Poisson, so this scale gives every weight a like curvature.
    scale = 1 / np.sqrt(observed[free] + 1 / sigma2 + 1)
    weights = np.zeros(len(start))

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights[free] = scaled * scale
        log_normaliser, expected = likelihood(weights)
        loss = weights @ observed + log_normaliser + weights @ weights / (2 * sigma2)
        return float(loss), (observed - expected + weights / sigma2)[free] * scale

    if not free.any():
        return weights
    result = minimize(
        objective,
        start[free] / scale,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, MAX_WEIGHT / scale),
        options={"gtol": tolerance, "ftol": 1e-15, "maxcor": 30},
    )
    weights[free] = result.x * scale
    return weights
