"""What the back ends share: each is an inventory, its settings, and a few named arrays."""

import unicodedata
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from phonodsl.errors import PhonodslError, UnknownSegmentError
from phonodsl.files import write_file
from phonodsl.models.backends.settings import BackendSettings
from phonodsl.models.model import Model
from phonodsl.models.storage import StoredModel, model_bytes
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, progress

_WORDS_AT_ONCE = 5000

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Origin:
    """What a model was trained on, and by which release."""

    corpus: str
    sha256: str
    version: str
    frequency: str | None
    seed: int
    longest: int
    features_given: bool
    forms: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Backend[S: BackendSettings](Model):
    """A trained model. These four fields are all that its file holds.

    A kind names its `settings_class` and implements `learn`, `check` and `_predict`. It derives
    whatever else it needs from the arrays, so that a loaded model and a fresh one are the same.
    """

    settings_class: ClassVar[type[BackendSettings]]

    _inventory: Inventory
    settings: S
    origin: Origin
    arrays: Mapping[str, NDArray[Any]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "settings_class" in vars(cls):
            cls.settings_class.job = f"A model of kind {_kind_of(cls)}"

    def __post_init__(self) -> None:
        for array in self.arrays.values():
            array.flags.writeable = False

    @classmethod
    def check_installed(cls) -> None:
        """Refuse a kind whose optional library is missing."""

    @classmethod
    def inventory_for(cls, corpus: Corpus, inventory: Inventory, settings: S) -> Inventory:
        """The inventory, with whatever else this kind needs to read the corpus."""
        return inventory

    @classmethod
    @abstractmethod
    def learn(cls, words: Words, inventory: Inventory, settings: S, seed: int) -> Arrays:
        """The arrays of a model of these words."""

    @abstractmethod
    def check(self) -> None:
        """Raise ValueError unless `learn` could have made the arrays, which came from a file."""

    @abstractmethod
    def _predict(self, words: Words) -> Arrays:
        """`predict`, for few enough words that its working arrays stay small."""

    def predict(self, words: Words) -> Table:
        if len(words) <= _WORDS_AT_ONCE:
            return {**self._predict(words)}
        batches = np.split(np.arange(len(words)), range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE))
        parts = []
        with progress("Scoring", len(words)) as advance:
            for batch in batches:
                parts.append(self._predict(words.take(batch)))
                advance(int(batch[-1]), f"{batch[-1] + 1:,} words")
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    @property
    def kind(self) -> str:
        return _kind_of(type(self))

    @property
    def inventory(self) -> Inventory:
        return self._inventory

    @property
    def provenance(self) -> dict[str, Any]:
        return asdict(self.origin) | asdict(self.settings)

    @property
    def longest(self) -> int:
        return self.origin.longest

    def _scored(self, corpus: Corpus, unknown: str, options: dict[str, Any]) -> tuple[Table, Ints]:
        try:
            return super()._scored(corpus, unknown, options)
        except UnknownSegmentError as error:
            if self.origin.features_given:
                raise
            raise UnknownSegmentError(
                f"{error}\nThis model knows only the segments of {self.origin.corpus}. To score "
                f"others, name them when you train it, with {option('extra_segments')} or "
                f"{option('features')}."
            ) from None

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        settings, origin = asdict(self.settings), asdict(self.origin)
        return model_bytes(StoredModel(self.kind, self.inventory, settings, origin, self.arrays))

    @classmethod
    def restored(cls, stored: StoredModel) -> Self:
        """The model in a file. Raises ValueError or TypeError if it is not one of ours."""
        settings: Any = cls.settings_class(**cls.settings_class.checked(stored.settings))
        origin = Origin(**stored.origin)
        if not isinstance(origin.longest, int) or not 0 < origin.longest <= MAX_WORD_SEGMENTS:
            raise ValueError("the length of its longest word is wrong")
        return cls(stored.inventory, settings, origin, stored.arrays)

    def __repr__(self) -> str:
        return f"<{self.kind} model of {self.origin.corpus}>"

    def expect(self, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
        """The array of this name, for `check`. None in `shape` allows any size."""
        array = self.arrays.get(name)
        if (
            array is None
            or array.dtype != dtype
            or array.ndim != len(shape)
            or any(size not in (None, own) for size, own in zip(shape, array.shape, strict=True))
            or not np.isfinite(array).all()
        ):
            raise ValueError(f"its array {name!r} is missing or malformed")
        return array


class LexiconBackend[S: BackendSettings](Backend[S]):
    """A kind that keeps its training words, because counting them again costs next to nothing."""

    @classmethod
    def learn(cls, words: Words, inventory: Inventory, settings: S, seed: int) -> Arrays:
        return {
            "codes": words.codes.astype(np.int32),
            "lengths": words.lengths.astype(np.int32),
            "counts": words.counts.astype(np.float64),
        }

    def check(self) -> None:
        lengths = self.expect("lengths", np.int32, None)
        codes = self.expect("codes", np.int32, int(lengths.sum(dtype=np.int64)))
        self.expect("counts", np.float64, len(lengths))
        if not len(lengths) or lengths.min() < 0 or lengths.max() != self.longest:
            raise ValueError("its words' lengths are wrong")
        if ((codes < 0) | (codes >= len(self.inventory.segments))).any():
            raise ValueError("its words have segments outside its inventory")

    @cached_property
    def lexicon(self) -> Words:
        """The training words, unspelled: `forms` is empty."""
        codes, lengths = (self.arrays[name].astype(np.int64) for name in ("codes", "lengths"))
        return Words((), codes, lengths, self.arrays["counts"], np.arange(len(lengths)))


def _kind_of(backend: type) -> str:
    return backend.__module__.rpartition(".")[2].replace("_", "-")


def code_of(segment: str, inventory: Inventory) -> int:
    """The code of a segment that the user named."""
    code = inventory.codes.get(unicodedata.normalize("NFC", segment))
    if code is None:
        raise PhonodslError(
            f"There is no segment {segment!r}. The segments are: {' '.join(inventory.segments)}"
        )
    return code


def feature_vectors(inventory: Inventory) -> Floats:
    """A row of 1, −1 and 0 for each segment, then one for the boundary, a feature of its own."""
    if not inventory.features:
        raise PhonodslError(
            "Feature inputs need feature values. Give a grammar or a table that has them, "
            f"with {option('features')}."
        )
    vectors = np.zeros((len(inventory.segments) + 1, len(inventory.features) + 1))
    vectors[:-1, :-1] = [["-0+".index(value) - 1 for value in row] for row in inventory.values]
    vectors[-1, -1] = 1
    return vectors
