"""How sure each weight is: its standard error, its profile interval, and the test of dropping it.

Everything here works from an `Objective`, so it serves words and tableaux alike.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.engine.objective import Expectations, Objective
from phonodsl.engine.optimiser import Search, optimise
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.reporter import progress, warn

STATISTICS = ("se", "low", "high", "lr", "p")

_Z = 1.959963984540054
"""For intervals of 95%."""

_TOLERANCE = 2e-3
_ROOT_STEPS = 40
_ALIKE = 0.95
_PAIRS_LISTED = 10


def weight_table(
    objective: Objective,
    weights: Floats,
    names: Sequence[str],
    *,
    free: Bools | None = None,
    tested: Bools | None = None,
    unbounded: Bools | None = None,
    floor: Floats | None = None,
    wanted: Bools | None = None,
) -> dict[str, list[str] | list[float | None]]:
    """`constraint`, `weight` and the `STATISTICS`, where `weights` minimise the objective.

    Weights past the last name get no row, and keep their prior in the test. Those not `free` or
    not `wanted` get no statistics, and those not `tested` no `p`. The interval is open above for
    those `unbounded`: by default, those never observed. `floor` is each weight's least value, if
    the objective's own bound is looser. Constraints too alike to tell apart are named in a warning.
    """
    free = np.ones(len(weights), dtype=bool) if free is None else free
    unbounded = objective.observed == 0 if unbounded is None else unbounded
    floor = objective.bounds[0][: len(names)] if floor is None else floor
    rows: list[Sequence[float | None]] = [[None] * len(STATISTICS)] * len(names)
    shown = (free[: len(names)] & (True if wanted is None else wanted)).nonzero()[0].tolist()
    objective = replace(objective, expectations=_Remembering(objective.expectations))
    # Threads gain nothing on arrays of this size, and their number would change the last bits.
    with threadpool_limits(1), progress("Testing weights", len(shown)) as advance:
        covariance = objective.expectations.covariance(weights)
        posterior = _Profiles(objective, weights, free, covariance)
        _tell_of_likenesses(names, shown, covariance, posterior.inverse)
        likelihood = posterior.without_prior(len(names))
        for done, number in enumerate(shown):
            advance(done, names[number])
            low, high = posterior.interval(number, floor[number], bool(unbounded[number]))
            lr, p = likelihood.test(number, floor[number])
            se = math.sqrt(posterior.inverse[number, number])
            rows[number] = se, low, high, lr, p if tested is None or tested[number] else None
    reported = np.where(
        free[: len(names)], weights[: len(names)].clip(floor), weights[: len(names)]
    )
    columns = {name: [row[at] for row in rows] for at, name in enumerate(STATISTICS)}
    return {"constraint": list(names), "weight": reported.tolist(), **columns}


class _Remembering:
    """A search ends on the weights that it tried last, so their expectations are kept."""

    def __init__(self, expectations: Expectations):
        self._expectations = expectations
        self._last: dict[bytes, tuple[float, Floats]] = {}

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        if (key := weights.tobytes()) not in self._last:
            self._last = {key: self._expectations(weights)}
        return self._last[key]

    def covariance(self, weights: Floats) -> Floats:
        return self._expectations.covariance(weights)


class _Profiles:
    """The least loss with one weight held away from its optimum, `best`."""

    def __init__(self, objective: Objective, best: Floats, free: Bools, covariance: Floats):
        self._objective, self._best, self._free = objective, best, free
        self._covariance = covariance
        self._search = Search(objective, free, covariance)
        self._loss, self._gradient = objective(best)
        # A direction that neither data nor prior bear on gets a huge variance, not an error.
        strengths, axes = np.linalg.eigh(self._curvature()[np.ix_(free, free)])
        self.inverse = np.zeros_like(covariance)
        self.inverse[np.ix_(free, free)] = axes / strengths.clip(1e-12) @ axes.T

    def _curvature(self) -> Floats:
        return self._covariance + np.diag(self._objective.precision)

    def without_prior(self, constraints: int) -> _Profiles:
        variance = np.zeros(len(self._best)) + self._objective.prior.variance
        variance[:constraints] = np.inf
        objective = replace(
            self._objective, prior=replace(self._objective.prior, variance=variance)
        )
        best = optimise(objective, self._best, self._free)
        return _Profiles(objective, best, self._free, self._covariance)

    def _held(self, number: int, value: float, near: Floats) -> tuple[Floats, float, float]:
        """The other weights at their best, with the loss's rise and its slope in this weight."""
        plain = np.where(np.arange(len(near)) == number, value, near)
        following = self.inverse[number] / self.inverse[number, number]
        foreseen = near + following * (value - near[number])
        # The others follow in a straight line only so far.
        start = foreseen if np.abs(foreseen - plain).max() < 1 else plain
        start[number] = value
        found = self._search.best(start, _TOLERANCE, held=number)
        loss, gradient = self._objective(found)
        return found, loss - self._loss, float(gradient[number])

    def test(self, number: int, floor: float) -> tuple[float, float]:
        """Twice the log likelihood lost with this weight at 0, and how often chance loses as much.

        A weight that cannot be negative is 0 by chance half the time (Self & Liang 1987).
        """
        if max(self._best[number], floor) == 0:
            return 0.0, 1.0
        lr = 2 * self._held(number, 0.0, self._best)[1]
        if lr < 1e-4:
            return 0.0, 1.0
        return lr, math.erfc(math.sqrt(lr / 2)) / (2 if floor >= 0 else 1)

    def interval(self, number: int, floor: float, unbounded: bool) -> tuple[float, float]:
        """The values at which the loss is within z²/2 of its least."""
        centre, rise, slope = self._best, 0.0, float(self._gradient[number])
        if centre[number] < floor:
            centre, rise, slope = self._held(number, floor, centre)
        ceiling = float(self._objective.bounds[1][number])
        low = self._end(number, centre, rise, slope, float(floor))
        high = ceiling if unbounded else self._end(number, centre, rise, slope, ceiling)
        return -math.inf if low == floor < 0 else low, math.inf if high == ceiling else high

    def _end(self, number: int, centre: Floats, base: float, slope: float, bound: float) -> float:
        """Newton's method on √(2 × rise), which is nearly straight, within a shrinking bracket."""
        origin, found = float(centre[number]), centre
        room, sign = abs(bound - origin), math.copysign(1, bound - origin)
        if not room:
            return bound
        variance, push = self.inverse[number, number], max(sign * slope, 0)
        distance = min(_Z**2 / (push + math.sqrt(push**2 + _Z**2 / variance)), room)
        inside, outside = 0.0, math.inf
        for _ in range(_ROOT_STEPS):
            found, rise, slope = self._held(number, origin + sign * distance, found)
            root = math.sqrt(2 * max(rise - base, 0))
            if root > _Z:
                outside = distance
            elif distance == room:
                return bound
            else:
                inside = distance
            distance += (_Z - root) * root / max(sign * slope, 1e-12)
            if abs(root - _Z) < 0.02:
                break
            if not inside < distance < outside:
                distance = 2 * inside if outside == math.inf else (inside + outside) / 2
            distance = min(distance, room)
        return origin + sign * distance if distance < room else bound


def _tell_of_likenesses(
    names: Sequence[str], shown: list[int], covariance: Floats, inverse: Floats
) -> None:
    """Pairs whose violations nearly always go together, or whose weights trade off one for one."""
    alike = np.zeros((len(shown), len(shown)), dtype=bool)
    for matrix in covariance, inverse:
        among = matrix[np.ix_(shown, shown)]
        spread = np.sqrt(among.diagonal().clip(0))
        alike |= np.abs(among) > np.maximum(_ALIKE * np.outer(spread, spread), 1e-9)
    pairs = [
        f"{names[shown[one]]} and {names[shown[other]]}"
        for one, other in np.argwhere(np.triu(alike, 1))
    ]
    if not pairs:
        return
    if len(pairs) > _PAIRS_LISTED:
        pairs[_PAIRS_LISTED:] = [f"{len(pairs) - _PAIRS_LISTED} more pairs"]
    warn(
        f"Too alike for their weights to be told apart: {'; '.join(pairs)}. Either of a pair can "
        "stand in for the other, so each may look needless."
    )
