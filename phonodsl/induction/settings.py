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
    core: bool = setting(bool, False, "Learn only the core, and give it the weights that suit it.")
    max_constraints: int | None = setting(
        int,
        None,
        "Add this many, core and detail together, or as many as still help. Default: stop by "
        "description length.",
        metavar="N",
    )
    max_gram: int = setting(int, 3, "The most positions in a constraint.", low=1, high=4)
    complements: bool = setting(bool, True, "Whether to use classes such as [^+nasal].")
    tiers: str = setting(
        str,
        "auto",
        "Search the grammar's tiers and any that the data suggest, the grammar's alone, or none.",
        choices=("auto", "declared", "none"),
    )
    tolerance: float = setting(
        float,
        0.0,
        "How many exceptions a categorical ban may have.",
        needs=("method", "categorical"),
        metavar="N",
    )
