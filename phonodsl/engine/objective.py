"""What fitting minimises, for any log-linear model: −Σ log P(datum), plus the prior's cost."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from phonodsl.phonology.arrays import Floats

MAX_WEIGHT = 50.0
"""e^−50 is below any corpus's resolution. The bound keeps trial steps from underflowing."""

_NUDGE = 1e-4


class Expectations(Protocol):
    """A model's side of the likelihood, summed over the data, as a function of the weights.

    The optimiser and the statistics of weights know a model only through this.
    """

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """Σ log Z, and each constraint's expected violations, which are its gradient negated."""

    def covariance(self, weights: Floats) -> Floats:
        """The covariance of the total violations, which is the second derivative of Σ log Z."""


def covariance_by_slope(expectations: Expectations, weights: Floats) -> Floats:
    """`covariance` as the slope of exact expectations, by central differences: about 8 digits."""
    slopes = np.zeros((len(weights), len(weights)))
    for row, nudge in zip(slopes, _NUDGE * np.eye(len(weights)), strict=True):
        row[:] = expectations(weights - nudge)[1] - expectations(weights + nudge)[1]
    return (slopes + slopes.T) / (4 * _NUDGE)


@dataclass(frozen=True, eq=False)
class Prior:
    """A Gaussian on each weight, cut off at `lower` and `upper`.

    Each field is one number for all the weights, or one for each. An infinite variance is no prior.
    """

    mean: Floats | float = 0.0
    variance: Floats | float = 1.0
    lower: Floats | float = 0.0
    upper: Floats | float = MAX_WEIGHT


@dataclass(frozen=True, eq=False)
class Objective:
    """The loss Σ wᵢOᵢ + Σ log Z + Σ (wᵢ − μᵢ)²/2σᵢ², where O is `observed`.

    `spread` guesses the variance of each constraint's total violations, to scale the search. With
    none, the expectations are asked for their covariance once.
    """

    expectations: Expectations
    observed: Floats
    prior: Prior = Prior()
    spread: Floats | None = None

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The loss and its gradient."""
        log_normaliser, expected = self.expectations(weights)
        offsets = weights - self.prior.mean
        pull = offsets / self.prior.variance
        loss = weights @ self.observed + log_normaliser + offsets @ pull / 2
        return float(loss), self.observed - expected + pull

    def log_likelihood(self, weights: Floats) -> float:
        """Σ log P(datum), with no prior."""
        return -float(weights @ self.observed + self.expectations(weights)[0])

    @property
    def precision(self) -> Floats:
        """The prior's 1/σ² for each weight."""
        return np.ones(len(self.observed)) / self.prior.variance

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        zeros = np.zeros(len(self.observed))
        return zeros + self.prior.lower, zeros + self.prior.upper
