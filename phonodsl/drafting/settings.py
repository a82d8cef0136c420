"""The settings of `init`."""

from dataclasses import dataclass

from phonodsl.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class InitSettings(Settings):
    job = "init"

    tone: bool = setting(bool, True, "Keep tone, or read the words without it.")
    stress: bool = setting(bool, True, "Keep stress, or read the words without it.")
    length: bool = setting(bool, True, "Keep length marks, or read the words without them.")
    min_count: int = setting(
        int,
        1,
        "Drop each segment that is in fewer words than this, and the words that have it.",
        low=1,
        metavar="N",
    )
