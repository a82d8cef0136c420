"""A grammar's normalisers as sampling estimated them, and as its `estimated` lines keep them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from phonodsl.phonology.arrays import Bools, Floats

MAX_ESTIMATED_LENGTH = 60
"""Past the last length estimated, log Z goes on in a straight line."""

_LENGTHS_AHEAD = 10
_PERIOD = 6
"""Lengths this far apart are alike even if hard constraints allow only every second or third."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """For each length from 0 up, log Z (−∞ if no word was found) and the mean penalty."""

    log_z: Floats
    mean_penalty: Floats

    @classmethod
    def stored(cls, lines: Mapping[str, Mapping[int, float]], longest: int) -> Estimates:
        """From a grammar's `estimated` lines, where its longest training word is known."""
        log_z, means = lines["log_z"], lines["mean_penalty"]
        lengths = range(max(last_estimated(longest), *log_z) + 1)
        return cls(
            np.array([log_z.get(length, -np.inf) for length in lengths]),
            np.array([means.get(length, 0.0) for length in lengths]),
        )

    def lines(self) -> dict[str, dict[int, float]]:
        possible = np.isfinite(self.log_z).nonzero()[0].tolist()
        return {
            name: {length: round(float(values[length]), 4) for length in possible}
            for name, values in (("log_z", self.log_z), ("mean_penalty", self.mean_penalty))
        }

    def log_normalisers(self, longest: int) -> Floats:
        return self._extended(self.log_z, longest)

    def mean_penalties(self, longest: int) -> Floats:
        return self._extended(self.mean_penalty, longest)

    def possible_lengths(self, longest: int) -> Bools:
        return np.isfinite(self.log_normalisers(longest))

    def _extended(self, values: Floats, longest: int) -> Floats:
        late, early = values[-_PERIOD:], values[-2 * _PERIOD : -_PERIOD]
        known = np.isfinite(self.log_z[-_PERIOD:] + self.log_z[-2 * _PERIOD : -_PERIOD])
        rise = (late[known] - early[known]).mean() if known.any() else 0.0
        periods, phases = np.divmod(np.arange(max(longest + 1 - len(values), 0)), _PERIOD)
        return np.append(values, late[phases] + (periods + 1) * rise)[: longest + 1]


def last_estimated(longest: int) -> int:
    """The last length with estimates of its own, given the longest training word."""
    return min(max(longest + _LENGTHS_AHEAD, 2 * _PERIOD), MAX_ESTIMATED_LENGTH)
