"""Samples from a grammar within a range of lengths and a range of penalties."""

import math

import numpy as np

from phonodsl.engine.exact import Exact
from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.specification import HARD
from phonodsl.reporter import option
lazy from phonodsl.engine.estimator import Estimator

ANY_PENALTY = (-math.inf, math.inf)

_FLATTER = (0.8, 0.6, 0.4, 0.2, 0.05, -0.1, -0.25, -0.5, -1.0, -2.0, -4.0)
"""Below 0 violations are rewarded, for penalties that even a random string seldom has."""

_STEEPER = (1.5, 2.5, 5.0, 20.0, 100.0)
_ROUNDING = 1e-9


class Sampler:
    """Words with probability ∝ e^(`log_base`[length] − h), given that h is within `penalty`.

    The baseline's `terms` weigh on the words too, but are no part of h.

    Words with a high penalty are too rare to wait for. So words are proposed with every weight
    times some β, and `keeps` thins them by e^((β − 1)(h − bound)), which is at most 1 within the
    range and restores the grammar's own odds. β minimises the Chernoff bound on the range's
    probability, which is to waste the fewest proposals.
    """

    def __init__(
        self,
        sums: Exact | Estimator,
        weights: Floats,
        log_base: Floats,
        penalty: tuple[float, float],
        terms: Floats,
    ):
        self._low, self._high = penalty
        least = math.inf
        for beta in (
            1.0,
            *(_FLATTER if self._low > 0 else ()),
            *(_STEEPER if self._high < math.inf else ()),
        ):
            tempered = np.where(weights == HARD, HARD, beta * weights)
            distribution = sums.distribution(tempered, terms)
            log_shares = log_base + distribution.log_normalisers(len(log_base) - 1)
            log_total = np.logaddexp.reduce(log_shares)
            if np.isinf(log_total):
                raise PhonodslError(
                    "The grammar allows no word of such a length. Ask for others with "
                    f"{option('length')}."
                )
            bound = self._high if beta > 1 else max(self._low, 0.0)
            if (waste := float(log_total + (beta - 1) * bound)) < least:
                least, self._beta, self._bound = waste, beta, bound
                self._distribution, self._shares = distribution, np.exp(log_shares - log_total)

    def propose(self, n: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        """Codes and lengths. With no range of penalties, these are already the samples."""
        lengths = random.choice(len(self._shares), n, p=self._shares / self._shares.sum())
        return self._distribution.draw(lengths, random), lengths

    def keeps(self, penalties: Floats, random: np.random.Generator) -> Bools:
        """Which of the proposed words, having these penalties, are samples."""
        inside = (self._low - _ROUNDING <= penalties) & (penalties <= self._high + _ROUNDING)
        cost = (1 - self._beta) * (penalties - self._bound)
        return inside & (random.exponential(size=len(penalties)) >= cost)
