"""The highest correlation that ratings this noisy allow."""

import math

import numpy as np

from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Ratings

_ROUNDING = 0.005


def sampling_variances(ratings: Ratings) -> Floats:
    """The variance of each item's mean rating, or NaN where the file gives no way to know it."""
    values, n = ratings.values, ratings.n
    if n is not None and _are_proportions(values, n):
        return values * (1 - values) / np.where(n > 1, n - 1, np.nan)
    return np.array(
        [each.var(ddof=1) / len(each) if len(each) > 1 else np.nan for each in ratings.responses]
    )


def ceiling(values: Floats, variances: Floats) -> float:
    """√reliability: the r that the items' true means would have with these (Spearman 1904).

    Most items must have a variance. Their mean then stands for the rest.

    >>> round(ceiling(np.array([1.0, 3, 5]), np.array([1.0, 1, 1])), 3)
    0.866
    """
    known = variances[~np.isnan(variances)]
    if 2 * len(known) <= len(values) or np.ptp(values) == 0:
        return math.nan
    return math.sqrt(max(0, 1 - float(known.mean() / values.var(ddof=1))))


def _are_proportions(values: Floats, n: Floats) -> bool:
    """Whether each rating is some number of yeses out of n, to two decimals."""
    whole = np.abs(values - np.round(values * n) / n) <= _ROUNDING + 1e-9
    return bool((whole & (values >= 0) & (values <= 1)).all())
