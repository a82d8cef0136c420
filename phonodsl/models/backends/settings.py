"""The settings that several kinds of back end share. See docs/methods/models.md."""

from dataclasses import dataclass
from typing import ClassVar

from phonodsl.settings import CorpusSettings, SeedSettings, Settings, setting

MAX_UNITS = 1024
MAX_NEGATIVES = 2_000_000
TINY = 1e-12


@dataclass(frozen=True, kw_only=True)
class TrainSettings(CorpusSettings, SeedSettings):
    """What `train` takes for every kind."""

    job = "train"


@dataclass(frozen=True, kw_only=True)
class BackendSettings(Settings):
    """What every kind has. A subclass's docstring is its kind's help."""

    default_frequency: ClassVar[str | None] = None

    extra_segments: str | None = setting(
        str, None, "Segments to know besides the corpus's, separated by spaces."
    )

    def usual_frequency(self) -> str | None:
        """The scheme by which words count under these settings, unless one is asked for."""
        return self.default_frequency


@dataclass(frozen=True, kw_only=True)
class CountingSettings(BackendSettings):
    """What the kinds that the UCI Phonotactic Calculator also has need to match it."""

    per_line: str | None = setting(
        str,
        None,
        "In place of a frequency scheme, count each line of the corpus as 1 or as ln(count), "
        "as the UCI Phonotactic Calculator does.",
        choices=("one", "ln"),
    )


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(BackendSettings):
    """What the kinds that tell attested from unattested strings have in common."""

    recipe: str | None = setting(
        str, None, "Start from the thesis's settings.", choices=("sarver",)
    )
    window: int = setting(int, 2, "Segments in each unit of input.", low=1, high=3)
    padding: str = setting(
        str,
        "edges",
        "Mark both edges of a word, or fill it out on the left to the longest one's length.",
        choices=("edges", "left"),
    )
    balance: bool = setting(bool, True, "Whether both classes get the same total weight.")
    negatives: int = setting(
        int,
        50_000,
        "Take all unattested strings if there are no more than this, or else sample this many.",
        low=1,
        high=MAX_NEGATIVES,
    )


@dataclass(frozen=True, kw_only=True)
class NeuralSettings(BackendSettings):
    """What the kinds that need PyTorch have in common."""

    device: str = setting(str, "cpu", "Where to train: cpu, cuda, cuda:1, mps…")
