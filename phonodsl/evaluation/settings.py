"""The settings of `compare` and `evaluate`. docs/comparing.md explains them."""

from collections.abc import Sequence
from dataclasses import dataclass

from phonodsl.settings import CorpusSettings, SeedSettings, setting
lazy from phonodsl.files import Source
lazy from phonodsl.models.grammar import Grammar

MAX_DRAWS = 1_000_000
MAX_FOLDS = 1_000

SCORES = {"wellformedness": 1, "logprob": 1, "maxent": 1}
SCORES |= {"penalty": -1, "adjusted_penalty": -1, "perplexity": -1}
"""The columns of `score` that can stand as the prediction, with the sign that puts good on top."""


@dataclass(frozen=True, kw_only=True)
class CompareSettings(SeedSettings, CorpusSettings):
    job = "compare"

    features: Grammar | Source | None = None
    good: str | Sequence[str] = ()
    bad: str | Sequence[str] = ()
    refit: bool = setting(bool, False, "Also fit grammars that have weights.")
    folds: int | None = setting(
        int, None, "Cross-validate on the training corpus.", low=2, high=MAX_FOLDS, metavar="K"
    )
    onsets: bool = setting(bool, False, "Let models of onsets score just the onsets.")
    by: str | None = setting(
        str, None, "Divide the rows by this column, not by group.", metavar="COLUMN"
    )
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
