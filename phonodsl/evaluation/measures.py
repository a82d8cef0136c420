"""Correlations and effect sizes, for many resamples of the same items at once.

A resample is a column of counts: how often each item was drawn. The items then keep their order,
so each variable is sorted once rather than once a resample. A column of ones gives the plain
statistic. Where a statistic is undefined, it is NaN.

Sums of fractions go through `einsum`, whose last bits don't depend on the number of threads.
"""

from functools import cached_property

import numpy as np

from phonodsl.phonology.arrays import Bools, Floats, Ints

_PAIRED_DIRECTLY = 256
_ROUNDING = 1e-14


class Variable:
    """A value for each item, with its place in sorted order."""

    def __init__(self, values: Floats):
        self.values = values
        self.order = np.argsort(values, kind="stable")
        self.below = np.searchsorted(values[self.order], values, side="left")
        self.through = np.searchsorted(values[self.order], values, side="right")

    @cached_property
    def scaled(self) -> Floats:
        """The values within ±1, so that their squares stay in range; NaN if any is infinite."""
        if not np.isfinite(self.values).all():
            return np.full(len(self.values), np.nan)
        return self.values / (np.abs(self.values).max() or 1)


class Resampled:
    """A variable under `counts`, which is items × resamples."""

    def __init__(self, variable: Variable, counts: Floats):
        self.variable, self.counts = variable, counts
        running = _running(counts[variable.order])
        below = running[variable.below]
        self.total = running[-1]
        self.tied = running[variable.through] - below
        self.ranks = below + (self.tied - self.total) / 2
        """Mid-ranks, less their mean."""
        self.untied_pairs = (self.total**2 - _sum(counts, self.tied)) / 2

    @cached_property
    def deviations(self) -> Floats:
        return self.variable.scaled[:, None] - mean(self.variable.scaled, self.counts)


def mean(values: Floats, counts: Floats) -> Floats:
    return _ratio(np.einsum("i,ij->j", values, counts), counts.sum(axis=0))


def pearson(x: Resampled, y: Resampled) -> Floats:
    """Pearson's r.

    >>> once = np.ones((4, 1))
    >>> x, y = (Resampled(Variable(np.array(v)), once) for v in ([1.0, 2, 3, 9], [1.0, 3, 2, 4]))
    >>> [measure(x, y).round(3).item() for measure in (pearson, spearman, kendall)]
    [0.826, 0.8, 0.667]
    """
    r = _cosine(x.deviations, y.deviations, x.counts)
    return np.where(x.untied_pairs * y.untied_pairs > 0, r, np.nan)


def spearman(x: Resampled, y: Resampled) -> Floats:
    return _cosine(x.ranks, y.ranks, x.counts)


def kendall(x: Resampled, y: Resampled) -> Floats:
    """τ-b, by counting the inversions of y among items sorted by x (Knight 1966)."""
    counts = x.counts
    keys = x.variable.below * len(counts) + y.variable.below
    both = Resampled(Variable(keys.astype(float)), counts)
    order = both.variable.order
    discordant = _inversions(y.variable.below[order], counts[order])
    untied_in_both = x.untied_pairs + y.untied_pairs - both.untied_pairs
    return _ratio(untied_in_both - 2 * discordant, np.sqrt(x.untied_pairs * y.untied_pairs))


def auc(x: Resampled, good: Bools) -> Floats:
    """The chance that a good item outscores a bad one, a tie counting half (Mann–Whitney)."""
    goods = x.counts[good].sum(axis=0)
    return 0.5 + _ratio(_sum(x.counts[good], x.ranks[good]), goods * (x.total - goods))


def cohens_d(x: Resampled, good: Bools) -> Floats:
    """The good items' mean less the bad items', in pooled standard deviations."""
    means, squares = [], np.zeros_like(x.total)
    for side in (good, ~good):
        values, counts = x.variable.scaled[side], x.counts[side]
        means.append(mean(values, counts))
        deviations = values[:, None] - means[-1]
        squares = squares + _sum(counts, deviations, deviations)
    # The mean of equal values may be off in its last bit, which is no spread.
    squares[np.sqrt(squares / x.total) < 1e-12 * np.maximum(*np.abs(means))] = 0
    return _ratio(means[0] - means[1], np.sqrt(_ratio(squares, x.total - 2)))


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r of the items as they are."""
    once = np.ones((len(x), 1))
    return pearson(Resampled(Variable(x), once), Resampled(Variable(y), once)).item()


def with_ties_restored(scores: Floats) -> Floats:
    """Scores that differ only by rounding, as 0.1 + 0.2 does from 0.3, must not differ in rank."""
    levels, level_of = np.unique(scores, return_inverse=True)
    distinct = np.append(True, ~np.isclose(levels[1:], levels[:-1], rtol=_ROUNDING, atol=0))
    return levels[distinct][distinct.cumsum() - 1][level_of]


def finite(scores: Floats) -> Floats:
    """For a regression, in which infinity counts as the furthest score."""
    others = scores[np.isfinite(scores)]
    return np.clip(scores, others.min(), others.max()) if len(others) else np.zeros(len(scores))


def _inversions(values: Ints, counts: Floats) -> Floats:
    """The pairs in which the earlier item has the higher value. These sums are whole, so exact."""
    if len(values) <= _PAIRED_DIRECTLY:
        inverted = np.triu(values[:, None] > values).astype(float)
        return _sum(counts, inverted @ counts)
    half = len(values) // 2
    order = np.argsort(values[:half])
    running = _running(counts[order])
    above = running[-1] - running[np.searchsorted(values[order], values[half:], side="right")]
    within = _inversions(values[:half], counts[:half]) + _inversions(values[half:], counts[half:])
    return within + _sum(counts[half:], above)


def _running(counts: Floats) -> Floats:
    """The totals of the first 0, 1, 2… rows."""
    running = np.zeros((len(counts) + 1, counts.shape[1]))
    np.cumsum(counts, axis=0, out=running[1:])
    return running


def _cosine(x: Floats, y: Floats, counts: Floats) -> Floats:
    spread = np.sqrt(_sum(counts, x, x)) * np.sqrt(_sum(counts, y, y))
    return np.clip(_ratio(_sum(counts, x, y), spread), -1, 1)


def _sum(*factors: Floats) -> Floats:
    return np.einsum(",".join(["ij"] * len(factors)) + "->j", *factors)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
