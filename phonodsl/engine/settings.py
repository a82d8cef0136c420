"""The settings of fitting. docs/maxent.md explains them."""

from dataclasses import dataclass

from phonodsl.settings import CorpusSettings, setting


@dataclass(frozen=True, kw_only=True)
class WeightSettings(CorpusSettings):
    """What `fit` and `learn` share."""

    sigma2: float = setting(
        float,
        1.0,
        "The variance of the prior on weights. A larger one lets weights grow.",
        low=1e-12,
    )
    baseline: str = setting(
        str,
        "segments",
        "Weigh the constraints against each segment's own frequency, or against uniformly random "
        "strings, as Hayes & Wilson (2008) do.",
        choices=("segments", "uniform"),
    )


@dataclass(frozen=True, kw_only=True)
class FitSettings(WeightSettings):
    job = "fit"

    normalizer: str = setting(
        str,
        "length",
        "One normaliser for each word length, or one over all strings up to the longest word.",
        choices=("length", "global"),
    )
    keep_weights: bool = setting(bool, False, "Fit only the constraints that have no weight.")
