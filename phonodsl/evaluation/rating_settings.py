"""The settings of a fit to ratings. docs/judgments.md explains them."""

import math
from dataclasses import dataclass

from phonodsl.settings import WordSettings, setting


@dataclass(frozen=True, kw_only=True)
class RatingSettings(WordSettings):
    job = "A fit to ratings"

    sigma2: float = setting(float, 100.0, "The variance of the prior on weights.", low=1e-12)
    keep_weights: bool = setting(bool, False, "Fit only the constraints that have no weight.")
    participant: str | None = setting(
        str,
        None,
        "The column that says who responded. Default: participant or subject.",
        metavar="COLUMN",
    )
    lowest: float | None = setting(
        float, None, "The bottom of the rating scale. Default: the lowest rating.", low=-math.inf
    )
    highest: float | None = setting(
        float, None, "The top of the rating scale. Default: the highest rating.", low=-math.inf
    )
    onsets: bool = setting(bool, False, "Judge each rated word only up to its first vowel.")
