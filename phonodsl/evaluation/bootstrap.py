"""Percentile intervals from resampling items."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from phonodsl.phonology.arrays import Floats

LEVEL = 95

_DRAWS = {500: 10_000, 2_000: 2_000, 50_000: 1_000, math.inf: 200}

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A statistic, and its value in each resample. NaN is undefined."""

    value: float
    draws: Floats

    def __sub__(self, other: Estimate) -> Estimate:
        """The paired difference. Both must come from one call of `estimates`."""
        return Estimate(self.value - other.value, self.draws - other.draws)

    def interval(self) -> tuple[float, float]:
        """From the resamples in which the statistic is defined, if most are."""
        defined = self.draws[~np.isnan(self.draws)]
        if math.isnan(self.value) or 2 * len(defined) <= len(self.draws):
            return math.nan, math.nan
        low, high = np.percentile(defined, [50 - LEVEL / 2, 50 + LEVEL / 2]).tolist()
        return low, high


def default_draws(items: int) -> int:
    """Many items give narrow intervals, whose ends need fewer draws to settle.

    >>> [default_draws(items) for items in (60, 2_000, 20_000)]
    [10000, 2000, 1000]
    """
    return next(draws for most, draws in _DRAWS.items() if items <= most)


def estimates[Key: Hashable](
    measure: Callable[[Floats], Mapping[Key, Floats]], items: int, draws: int, seed: int
) -> dict[Key, Estimate]:
    """Every statistic that `measure` gives for an items × resamples array of counts."""
    plain = measure(np.ones((items, 1)))
    # Every resample of one item is the same, which would pass for certainty.
    wanted = draws if plain and items > 1 else 0
    batches = [measure(counts) for counts in resamples(items, wanted, seed)]
    return {
        key: Estimate(value.item(), np.concatenate([value[:0], *(each[key] for each in batches)]))
        for key, value in plain.items()
    }


def resamples(items: int, draws: int, seed: int) -> Iterator[Floats]:
    """Counts, in batches that fit the processor's cache or, for many items, 16 MB."""
    random = np.random.default_rng(seed)
    batch = max(1, min(max(2**14 // items, 64), 2**21 // items))
    for done in range(0, draws, batch):
        size = min(batch, draws - done)
        cells = random.integers(items, size=(size, items)) * size + np.arange(size)[:, None]
        yield np.bincount(cells.ravel(), minlength=items * size).reshape(items, size).astype(float)
