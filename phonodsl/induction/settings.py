"""The learner's settings. docs/learning.md explains them."""

from dataclasses import dataclass

from phonodsl.engine.settings import WeightSettings
from phonodsl.settings import setting


@dataclass(frozen=True, kw_only=True)
class LearnSettings(WeightSettings):
    job = "learn"

    method: str = setting(
        str,
        "gain",
        "Choose by likelihood gained, as Hayes & Wilson do, or as unweighted bans.",
        choices=("gain", "oe", "categorical"),
    )
    max_constraints: int | None = setting(
        int,
        None,
        "Add this many, or as many as still help. Default: stop by description length.",
        metavar="N",
    )
    max_gram: int = setting(int, 3, "The most positions in a constraint.", low=1, high=4)
    complements: bool = setting(bool, True, "Whether to use classes such as [^+nasal].")
    tiers: str = setting(
        str,
        "declared",
        "Search the grammar's tiers, those and any that the data suggest, or none.",
        choices=("declared", "auto", "none"),
    )
    tolerance: float = setting(
        float,
        0.0,
        "How many exceptions a categorical ban may have.",
        needs=("method", "categorical"),
        metavar="N",
    )
