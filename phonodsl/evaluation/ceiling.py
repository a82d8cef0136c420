"""The highest correlation that ratings this noisy allow."""

import math

import numpy as np

from phonodsl.evaluation.measures import correlation
from phonodsl.evaluation.responses import Responses
from phonodsl.phonology.arrays import Floats

SPLITS = 200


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


def split_half_ceiling(responses: Responses, seed: int) -> float:
    """√reliability, from how well one half of the participants agrees with the other.

    The mean r over random halves is stepped up to the whole by 2r / (1 + r) (Spearman 1910,
    Brown 1910). Most items must be rated in both halves.
    """
    if responses.participants is None or responses.people < 2:
        return math.nan
    random, present = np.random.default_rng(seed), np.unique(responses.participants)
    agreements = []
    for _ in range(SPLITS):
        half = np.zeros(len(responses.names))
        half[random.permutation(present)[: len(present) // 2]] = 1
        first, second = responses.means_of(half), responses.means_of(1 - half)
        both = ~np.isnan(first + second)
        if both.mean() > 0.5 and not math.isnan(r := correlation(first[both], second[both])):
            agreements.append(r)
    if 2 * len(agreements) <= SPLITS:
        return math.nan
    r = max(0.0, float(np.mean(agreements)))
    return math.sqrt(2 * r / (1 + r))
