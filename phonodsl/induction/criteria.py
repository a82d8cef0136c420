"""What makes a candidate worth adding, for each method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
lazy from scipy.special import stdtrit, wrightomega

from phonodsl.induction.terms import Term, description_lengths
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.words import Words

_TINY = 1e-20

_MARKUP, _CLUSTER_LENGTH = 1.1, 2.5
"""Leaky constraints make every long word look bad. Forms as short as onsets need no guard."""


class Criterion(Protocol):
    """A candidate's score is its merit less its terms' costs. One above 0 is worth adding."""

    def costs(self, terms: Sequence[Term]) -> Floats: ...

    def merit(self, observed: Floats, expected: Floats) -> Floats: ...

    def bound(self, observed: Floats, expected: Floats) -> Floats:
        """No less than the merit of any subset of the cells along the last axis."""


def are_clusters(words: Words) -> bool:
    """Whether the forms are as short as onsets or codas, and so hardly whole words."""
    return bool(words.counts @ words.lengths <= _CLUSTER_LENGTH * words.counts.sum())


def gain(observed: Floats, expected: Floats) -> Floats:
    """E − O + O log(O/E) where O < E, else 0: the log likelihood that the best weight would add.

    This is the gain of Della Pietra, Della Pietra & Lafferty (1997) for Poisson counts.
    """
    capped = np.minimum(observed, expected)
    result = capped + _TINY
    result /= expected + _TINY
    np.log(result, out=result)
    result -= 1
    result *= capped
    result += expected
    return result


def best_weight(observed: float, expected: float, sigma2: float) -> float:
    """The weight at which O − E e^−w + w/σ² = 0, by Lambert's W."""
    log_argument = np.log(expected * sigma2 + 1e-300) + observed * sigma2
    return max(0.0, float(wrightomega(log_argument)) - observed * sigma2)


def _total(cells: Floats) -> Floats:
    return cells @ np.ones(cells.shape[-1], cells.dtype)  # Much faster than a sum over short rows.


@dataclass(frozen=True)
class Gain:
    """A constraint must gain 3 nats for its weight and half the length of its description.

    Half is the extended BIC's discount for candidates that overlap (Chen & Chen 2008). `price`
    scales the whole. O is multiplied by `markup`, so that of two constraints that gain alike, the
    one that real words break less often wins.
    """

    price: float
    markup: float = 1.0

    @classmethod
    def for_corpus(cls, words: Words) -> Gain:
        """Past 100,000 segments the price grows with the corpus.

        Otherwise a dictionary would buy a thousand constraints, most of them about a few
        morphemes, and token counts would buy one for every frequent word.
        """
        segments = float(words.counts @ words.lengths)
        return cls(max(1.0, segments / 100_000), 1.0 if are_clusters(words) else _MARKUP)

    def costs(self, terms: Sequence[Term]) -> Floats:
        return self.price * description_lengths(terms) / 2

    def merit(self, observed: Floats, expected: Floats) -> Floats:
        merit = gain(self.markup * observed, expected)
        merit -= 3 * self.price
        return merit

    def bound(self, observed: Floats, expected: Floats) -> Floats:
        """Gain is subadditive: a union of cells gains no more than they would one by one."""
        return _total(gain(self.markup * observed, expected)) - 3 * self.price


@dataclass(frozen=True)
class Unbroken:
    """A ban with at most `tolerance` exceptions, that rules out at least one expected word.

    Exceptions must also be few for the ban's reach: under a quarter of what is expected.
    """

    tolerance: float

    def costs(self, terms: Sequence[Term]) -> Floats:
        """Just enough to prefer the simpler of two bans that rule out the same words."""
        return description_lengths(terms) / 100

    def _reach(self, observed: Floats, expected: Floats) -> Floats:
        return np.where(observed <= self.tolerance, np.maximum(expected - 4 * observed, 0), 0)

    def merit(self, observed: Floats, expected: Floats) -> Floats:
        return self._reach(observed, expected) - 1

    def bound(self, observed: Floats, expected: Floats) -> Floats:
        return _total(self._reach(observed, expected)) - 1


_FREEDOM = np.geomspace(1, 1e5, 400)


@cache
def _quantiles() -> Floats:
    quantiles: Floats = stdtrit(_FREEDOM, 0.9875)
    return quantiles


def accuracy(observed: Floats, expected: Floats) -> Floats:
    """The upper confidence limit of O/E, for O < E.

    Hayes & Wilson (2008) print no formula. This one matches both of their examples.

    >>> accuracy(np.zeros(2), np.array([10.0, 1000.0])).round(3).tolist()
    [0.222, 0.002]
    """
    share = (observed + 0.5) / (expected + 1)
    quantile = np.interp(expected - 1, _FREEDOM, _quantiles())
    return share + quantile * np.sqrt(share * (1 - share) / expected)


@dataclass(frozen=True)
class Accurate:
    """Hayes & Wilson's rule: of the constraints more accurate than `level`, the most general."""

    level: float

    def costs(self, terms: Sequence[Term]) -> Floats:
        """The larger the product of its classes' sizes, the better; then the fewer features."""
        sizes = np.array([len(term.members) or 1 for term in terms])
        return description_lengths(terms) / 10_000 - np.log(sizes) - 1

    def merit(self, observed: Floats, expected: Floats) -> Floats:
        accurate = self.level * expected - observed > 1
        accurate[accurate] = accuracy(observed[accurate], expected[accurate]) < self.level
        return np.where(accurate, 0, -np.inf)

    def bound(self, observed: Floats, expected: Floats) -> Floats:
        """The limit is more than 1/E above O/E, so level × E − O must pass 1."""
        return np.where(_total(np.maximum(self.level * expected - observed, 0)) > 1, 0, -np.inf)
