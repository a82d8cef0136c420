"""The learner's settings and their defaults."""

import math
from dataclasses import dataclass
from numbers import Real

from phonodsl.engine.prior import check_sigma2
from phonodsl.errors import PhonodslError


@dataclass(frozen=True)
class Settings:
    """See docs/learning.md."""

    method: str = "gain"
    max_constraints: int | None = None
    max_gram: int = 3
    complements: bool = True
    tiers: str = "declared"
    frequency: str = "counts"
    sigma2: float = 1.0
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        methods, tiers = ("gain", "oe", "categorical"), ("declared", "auto", "none")
        self._require("method", self.method in methods, "gain, oe or categorical")
        self._require("tiers", self.tiers in tiers, "declared, auto or none")
        self._require("max_gram", self.max_gram in (1, 2, 3, 4), "1, 2, 3 or 4")
        self._require("complements", self.complements in (True, False), "true or false")
        cap = 0 if self.max_constraints is None else self.max_constraints
        self._require("max_constraints", _is_amount(cap) and cap % 1 == 0, "a whole number from 0")
        check_sigma2(self.sigma2)
        self._require("tolerance", _is_amount(self.tolerance), "a number from 0")
        if self.tolerance and self.method != "categorical":
            raise PhonodslError("A tolerance applies only to the categorical method.")

    def _require(self, name: str, met: bool, wanted: str) -> None:
        if not met:
            raise PhonodslError(f"{name} must be {wanted}, not {getattr(self, name)!r}.")


def _is_amount(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf
