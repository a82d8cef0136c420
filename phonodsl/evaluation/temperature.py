"""Fitting the T of e^(−h/T) to ratings (Hayes & Wilson 2008), with and without peeking."""

import math
from collections.abc import Sequence

import numpy as np

from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.splits import folds

COLDEST, HOTTEST = 0.01, 1000.0
FOLDS = 10


def tuned_temperature(penalties: Floats, ratings: Floats) -> float:
    """The T that gives the highest Pearson's r, or NaN if every T gives the same.

    r may have several peaks, so the search is a grid, which narrows around its best point.

    >>> penalties = np.array([0.0, 1, 4, 9])
    >>> round(tuned_temperature(penalties, np.exp(-penalties / 3)), 2)
    3.0
    """
    levels, level_of, sizes = np.unique(penalties, return_inverse=True, return_counts=True)
    if len(levels) < 3 or np.ptp(ratings) == 0:
        return math.nan
    rating_sums = np.bincount(level_of, ratings - ratings.mean())
    low, high = math.log(COLDEST), math.log(HOTTEST)
    for points in (61, 21, 21, 21):
        grid = np.linspace(low, high, points)
        predicted = np.expm1((levels[0] - levels) / np.exp(grid)[:, None])
        predicted -= (predicted * sizes).sum(axis=1, keepdims=True) / len(ratings)
        r = (predicted * rating_sums).sum(axis=1) / np.sqrt((predicted**2 * sizes).sum(axis=1))
        best = int(r.argmax())
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, points - 1)]
    return float(f"{math.exp(grid[best]):.4g}")


def at_temperature(penalties: Floats, temperature: float) -> Floats:
    """e^(−h/T), with h counted from the best item's, so that a low T does not underflow."""
    return np.exp((penalties.min() - penalties) / temperature)


def cross_validated(penalties: Floats, ratings: Floats, forms: Sequence[str], seed: int) -> Floats:
    """Each item's prediction at the T of the other folds; NaN if some fold leaves T open.

    A higher T raises every prediction, so each T's are standardised over all the items, which
    takes no rating. Otherwise the differences between the folds would count as error.
    """
    predicted = np.full(len(ratings), np.nan)
    for others, fold in folds(forms, min(FOLDS, len(set(forms))), seed):
        every = at_temperature(penalties, tuned_temperature(penalties[others], ratings[others]))
        predicted[fold] = (every[fold] - every.mean()) / every.std()
    return predicted
