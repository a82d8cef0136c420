"""Each kind of back end, with its settings and their defaults. docs/models.md explains them.

The command line imports this to build its options, so it must load nothing heavy.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from phonodsl.settings import CorpusSettings, SeedSettings, Settings, setting

# In a list as short as a language's onsets, each form held out is a fact never learned.
MIN_FORMS_TO_SPLIT = 300
MAX_ORDER = 32
MAX_UNITS = 1024
MAX_LAYERS = 4
MAX_NEGATIVES = 2_000_000
TINY = 1e-12


@dataclass(frozen=True, kw_only=True)
class TrainSettings(CorpusSettings, SeedSettings):
    """What `train` takes for every kind."""

    job = "train"


@dataclass(frozen=True, kw_only=True)
class BackendSettings(Settings):
    """A kind of model: its name, the class that implements it, and its settings as fields."""

    kind: ClassVar[str]
    implementation: ClassVar[str]
    default_frequency: ClassVar[str | None] = None

    extra_segments: str | None = setting(
        str, None, "Segments to know besides the corpus's, separated by spaces."
    )

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            cls.job = f"A model of kind {cls.kind}"


@dataclass(frozen=True, kw_only=True)
class GrossSettings(BackendSettings):
    """Gross status: a form is good if it, or its onset and rime, are attested."""

    kind = "gross"
    implementation = "gross.GrossStatus"

    unit: str = setting(
        str,
        "auto",
        "What must be attested. auto takes onset-rime if most training words have a vowel.",
        choices=("auto", "form", "onset-rime"),
    )
    vowels: str | None = setting(
        str,
        None,
        "The vowels, separated by spaces. Default: by the features, or else by the symbols.",
        needs=("unit", "auto", "onset-rime"),
    )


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
class NGramSettings(CountingSettings):
    """The probability of each segment given the few before it."""

    kind = "ngram"
    implementation = "ngram.NGramModel"

    order: int = setting(int, 3, "2 for bigrams, 3 for trigrams…", low=1, high=MAX_ORDER)
    smoothing: str = setting(
        str,
        "kneser-ney",
        "How unseen sequences get probability.",
        choices=("kneser-ney", "add-k", "none"),
    )
    discount: float = setting(
        float,
        0.75,
        "What Kneser–Ney takes from each count.",
        low=TINY,
        high=1,
        needs=("smoothing", "kneser-ney"),
    )
    k: float = setting(
        float, 1.0, "What add-k adds to each count.", low=TINY, needs=("smoothing", "add-k")
    )
    boundaries: bool = setting(bool, True, "Whether the start and end of the word are symbols.")


@dataclass(frozen=True, kw_only=True)
class PositionalSettings(CountingSettings):
    """Vitevitch & Luce's positional unigram and bigram scores."""

    kind = "positional"
    implementation = "positional.PositionalModel"

    order: int = setting(
        int, 2, "Which score is the wellformedness: 1 unigram, 2 bigram.", low=1, high=2
    )
    smoothing: str = setting(str, "none", "Whether to add to counts.", choices=("none", "add-k"))
    k: float = setting(
        float, 1.0, "What add-k adds to each count.", low=TINY, needs=("smoothing", "add-k")
    )


_GNM = ("measure", "gnm")


@dataclass(frozen=True, kw_only=True)
class DensitySettings(BackendSettings):
    """Neighbourhood density: how many known words are like this one."""

    kind = "density"
    implementation = "density.Density"
    default_frequency = "types"

    measure: str = setting(
        str,
        "neighbours",
        "Words one edit away, or Bailey & Hahn's generalised neighbourhood model.",
        choices=("neighbours", "gnm"),
    )
    sensitivity: float = setting(
        float, 5.75, "How fast similarity falls with distance.", low=TINY, high=100, needs=_GNM
    )
    indel: float = setting(
        float, 0.7, "The cost of an insertion or deletion.", low=TINY, high=100, needs=_GNM
    )
    quadratic: float = setting(
        float, 0.0, "A in a word's weight, A f² + B f + C.", low=-math.inf, needs=_GNM
    )
    linear: float = setting(float, 1.0, "B in that weight.", low=-math.inf, needs=_GNM)
    constant: float = setting(float, 0.0, "C in that weight.", low=-math.inf, needs=_GNM)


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
class SVMSettings(ClassifierSettings):
    """A linear support vector machine on n-gram counts (Sarver 2020)."""

    kind = "svm"
    implementation = "svm.LinearSVM"
    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "sarver": {"window": 1, "padding": "left", "balance": False, "loss": "hinge"}
    }

    loss: str = setting(
        str, "squared-hinge", "The cost of a margin error.", choices=("squared-hinge", "hinge")
    )
    inputs: str = setting(
        str,
        "segments",
        "Count sequences of segments, or of feature values.",
        choices=("segments", "features"),
        needs=("loss", "squared-hinge"),
    )
    cost: float = setting(float, 1.0, "C: the weight of errors against the margin.", low=TINY)


@dataclass(frozen=True, kw_only=True)
class NeuralSettings(BackendSettings):
    """What the kinds that need PyTorch have in common."""

    device: str = setting(str, "cpu", "Where to train: cpu, cuda, cuda:1, mps…")


@dataclass(frozen=True, kw_only=True)
class RNNClassifierSettings(NeuralSettings, ClassifierSettings):
    """An Elman network that tells attested from unattested strings (Sarver 2020)."""

    kind = "rnn-classifier"
    implementation = "neural.classifier.RNNClassifier"
    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "sarver": {
            **{"window": 2, "padding": "left", "balance": False},
            **{"steps": 50_000, "batch": 1, "optimizer": "sgd", "learning_rate": 0.005},
        }
    }

    hidden: int = setting(int, 128, "Hidden units.", low=1, high=MAX_UNITS)
    steps: int = setting(int, 500, "Updates of the weights.", low=1)
    batch: int = setting(int, 256, "Examples in each update.", low=1, high=8192)
    optimizer: str = setting(str, "adam", "The update rule.", choices=("adam", "sgd"))
    learning_rate: float = setting(float, 0.001, "The size of an update.", low=TINY, high=10)


@dataclass(frozen=True, kw_only=True)
class RNNLMSettings(NeuralSettings):
    """A recurrent language model (Mayer & Nelson 2020)."""

    kind = "rnn-lm"
    implementation = "neural.language_model.RNNLanguageModel"
    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "mayer-nelson": {
            **{"cell": "rnn", "inputs": "embeddings", "embedding": 24, "hidden": 64},
            **{"epochs": 10, "batch": 64, "learning_rate": 0.005},
            **{"dropout": 0.0, "weight_decay": 0.0, "averaging": False},
        }
    }

    recipe: str | None = setting(
        str, None, "Start from the paper's settings.", choices=("mayer-nelson",)
    )
    cell: str = setting(str, "lstm", "The recurrent layer.", choices=("lstm", "gru", "rnn"))
    inputs: str = setting(
        str,
        "tied",
        "Learned vectors that the output shares, learned vectors, or fixed feature vectors.",
        choices=("tied", "embeddings", "features"),
    )
    embedding: int = setting(
        int,
        32,
        "The length of a learned vector.",
        low=1,
        high=MAX_UNITS,
        needs=("inputs", "embeddings", "tied"),
    )
    hidden: int = setting(int, 128, "Hidden units in a layer.", low=1, high=MAX_UNITS)
    layers: int = setting(int, 1, "Recurrent layers.", low=1, high=MAX_LAYERS)
    dropout: float | None = setting(
        float,
        None,
        "The share of units dropped in training. Default: by the corpus's size.",
        high=0.9,
    )
    epochs: int | None = setting(
        int, None, "The most passes over the corpus. Default: by its size.", low=1
    )
    batch: int | None = setting(
        int, None, "Words in each update. Default: by the corpus's size.", low=1, high=8192
    )
    learning_rate: float = setting(float, 0.01, "Adam's step size.", low=TINY, high=10)
    weight_decay: float = setting(float, 0.05, "AdamW's pull of weights towards 0.", high=10)
    averaging: bool = setting(bool, True, "Whether to keep a moving average of the weights.")
    development: float = setting(
        float,
        0.1,
        f"The share of forms held out for early stopping, given {MIN_FORMS_TO_SPLIT} or more.",
        high=0.9,
    )
    patience: int = setting(int, 3, "Stop after this many epochs with no gain on those.", low=1)


KINDS: dict[str, type[BackendSettings]] = {
    settings.kind: settings
    for settings in (
        *(GrossSettings, NGramSettings, PositionalSettings, DensitySettings),
        *(SVMSettings, RNNClassifierSettings, RNNLMSettings),
    )
}
