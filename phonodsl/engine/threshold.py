"""The one rule by which a weighted grammar accepts or rejects a word."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from phonodsl.phonology.arrays import Bools, Floats, Ints

PASSED = 0.95
"""The share of the distinct training forms that a fitted threshold accepts."""

FALLBACK_MAXENT = 0.05
"""Where none was fitted, a word must be at least a twentieth as likely as a flawless one."""

_DECIMALS = 4
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Threshold:
    """A word is accepted if its penalty is 0, or at most `base` + `slope` × its length.

    Longer words have more places in which to go wrong, so one limit for all would reject them.
    """

    base: float = -math.log(FALLBACK_MAXENT)
    slope: float = 0.0

    @classmethod
    def stored_in(cls, fitted: Mapping[str, str | float]) -> Self:
        """That of a grammar's `fitted` line, or else the fallback."""
        base, slope = fitted.get("threshold_base"), fitted.get("threshold_slope", 0.0)
        if isinstance(base, float) and isinstance(slope, float) and math.isfinite(base + slope):
            return cls(base, slope)
        return cls()

    @classmethod
    def fitted_to(cls, penalties: Floats, lengths: Ints) -> Self:
        """The 95th percentile of penalty as a line in length (Koenker & Bassett 1978).

        >>> Threshold.fitted_to(np.array([0.0, 1, 0, 2, 0, 3]), np.array([2, 2, 4, 4, 6, 6]))
        Threshold(base=0.0, slope=0.5)
        """

        def base_for(slope: float) -> float:
            return float(np.quantile(penalties - slope * lengths, PASSED, method="inverted_cdf"))

        def loss(slope: float) -> float:
            above = penalties - slope * lengths - base_for(slope)
            return float(np.mean(above * (PASSED - (above < 0))))

        # The loss is convex in the slope. Of slopes that do equally well, this finds the least.
        step = 10.0**-_DECIMALS
        low, high = 0, math.ceil(penalties.max() / step)
        while low < high:
            middle = (low + high) // 2
            if loss((middle + 1) * step) < loss(middle * step) - 1e-13:
                low = middle + 1
            else:
                high = middle
        slope = round(low * step, _DECIMALS)
        # Rounding down would shut out the very words that lie on the line.
        base = math.ceil((base_for(slope) - _ROUNDING / 2) / step) * step
        return cls(round(base, _DECIMALS), slope)

    def record(self) -> dict[str, float]:
        """What the `fitted` line stores."""
        return {"threshold_base": self.base, "threshold_slope": self.slope}

    def accepts(self, penalties: Floats, lengths: Ints) -> Bools:
        limits = np.maximum(self.base + self.slope * lengths, 0)
        return penalties <= limits + _ROUNDING

    def __str__(self) -> str:
        growth = f" + {self.slope:.2f} a segment" if self.slope else ""
        return f"a penalty of up to {self.base:.2f}{growth}"
