"""The settings of `compare` and `evaluate`. docs/comparing.md explains them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from phonodsl.engine.settings import WeightSettings
from phonodsl.settings import CorpusSettings, SeedSettings, setting

MAX_DRAWS = 1_000_000
MAX_FOLDS = 1_000

TABLES = (
    *("statistics", "differences", "increments", "items", "participants"),
    *("worst", "constraints", "confusion"),
)

SCORES = {"wellformedness": 1, "logprob": 1, "maxent": 1}
SCORES |= {"penalty": -1, "adjusted_penalty": -1, "perplexity": -1}
"""The columns of `score` that can stand as the prediction, with the sign that puts good on top."""


@dataclass(frozen=True, kw_only=True)
class CompareSettings(SeedSettings, CorpusSettings):
    job = "compare"

    features: Any = None
    good: str | Sequence[str] = ()
    bad: str | Sequence[str] = ()
    baseline: str | None = setting(
        str,
        None,
        "The baseline of whatever is fitted or learned. Default: segments.",
        choices=WeightSettings.declared()["baseline"].choices,
    )
    refit: bool = setting(bool, False, "Also fit grammars that have weights.")
    folds: int | None = setting(
        int, None, "Cross-validate on the training corpus.", low=2, high=MAX_FOLDS, metavar="K"
    )
    onsets: bool = setting(bool, False, "Let models of onsets score just the onsets.")
    by: str | None = setting(
        str, None, "Divide the rows by this column, not by group.", metavar="COLUMN"
    )
    participant: str | None = setting(
        str,
        None,
        "The column that says who responded. Default: participant or subject.",
        metavar="COLUMN",
    )
    standardize: bool = setting(bool, False, "Turn each participant's ratings into z-scores first.")
    score: str = setting(
        str,
        "wellformedness",
        f"The prediction: {', '.join(SCORES)}.",
        choices=tuple(SCORES),
        metavar="COLUMN",
    )
    temperature: float | None = setting(float, None, "The T of untuned e^(-h/T).", metavar="T")
    threshold: float | None = setting(
        float,
        None,
        "Accept words whose maxent is above P. Default: the grammar's own threshold.",
        high=1,
        metavar="P",
    )
    draws: int | None = setting(
        int, None, "Bootstrap resamples. Default: up to 10,000.", high=MAX_DRAWS, metavar="N"
    )
