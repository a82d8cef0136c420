"""What every model offers, whatever its kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

lazy import pandas as pd

from phonodsl.errors import PhonodslError, UnknownSegmentError
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.table import Table, to_frame
from phonodsl.phonology.word_parts import CLUSTERS, LONGEST_ONSET, WORDS, vowel_share
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, warn
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.phonology.onsets import share_with_vowels, words_and_onsets
lazy from phonodsl.phonology.structure import syllabified
lazy from phonodsl.phonology.syllables import vowels_of


@dataclass(frozen=True)
class Scoring:
    """The options of `score`. Only grammars have any; see docs/python.md."""

    violations: bool = False
    reading: str | None = None
    threshold: float | None = None
    temperature: float | None = None


class Model(ABC):
    """A trained, immutable model of which words are well formed.

    Ask it what it can do. It has `logprob` if it `has_probabilities`, `penalty` if it
    `has_penalties`, violations if it has a `grammar`, and `accepted` if it `gives_verdicts`.
    """

    @property
    def has_probabilities(self) -> bool:
        return False

    @property
    def has_penalties(self) -> bool:
        return False

    @property
    def gives_verdicts(self) -> bool:
        return False

    @property
    def can_sample(self) -> bool:
        return False

    @property
    def grammar(self) -> Grammar | None:
        """The constraints that account for its scores, if any do."""
        return None

    @property
    @abstractmethod
    def kind(self) -> str:
        """`maxent`, `categorical`, or a back end's name such as `ngram`."""

    @property
    @abstractmethod
    def inventory(self) -> Inventory:
        """The segments that the model knows."""

    @property
    @abstractmethod
    def provenance(self) -> dict[str, Any]:
        """What it was trained on and how: `corpus`, `sha256`, `version` and its settings."""

    @property
    @abstractmethod
    def longest(self) -> int | None:
        """The length of its longest training word, if it was trained."""

    @property
    def parameters(self) -> int | None:
        """The number of free parameters, for AIC and BIC, where those make sense."""
        return None

    @property
    def saw_empty_form(self) -> bool:
        """Whether it is known to have been trained on `∅`, as models of onsets often are."""
        return False

    @abstractmethod
    def predict(self, words: Words) -> Table:
        """`wellformedness`, and the other columns of `score` that this kind of model has."""

    @abstractmethod
    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, whole or not at all."""

    def predict_with(self, words: Words, scoring: Scoring) -> Table:
        """`predict`, under options that a subclass may honour."""
        if scoring != Scoring():
            raise PhonodslError(
                f"{option('violations', True)}, {option('reading')}, {option('threshold')} and "
                f"{option('temperature')} apply to grammars, and this model's kind is {self.kind}."
            )
        return self.predict(words)

    def draw(self, n: int, seed: int, lengths: range | None = None) -> Words:
        """Random words, for kinds that generate them; only of these `lengths`, if given."""
        raise PhonodslError(f"A model of kind {self.kind} scores words but cannot generate them.")

    def training_figures(self, words: Words) -> dict[str, float]:
        """What an experiment records of how this kind does on `words`, which it was trained on."""
        return {}

    def score_table(self, words: WordSource, *, unknown: str = "error", **options: Any) -> Table:
        """`score` as plain columns."""
        return self._scored(as_corpus(words, counts=False), unknown, options)[0]

    def _scored(self, corpus: Corpus, unknown: str, options: dict[str, Any]) -> tuple[Table, Ints]:
        """The table of scores, and the corpus's rows that are in it."""
        names = [field.name for field in fields(Scoring)]
        onsets = options.pop("onsets", False)
        if strange := options.keys() - names:
            known = ", ".join([*names, "onsets", "unknown"])
            raise PhonodslError(f"score has no option {min(strange)!r}. It has {known}.")
        whole, scored = words_and_onsets(corpus, self.inventory) if onsets else (None, corpus)
        encoded = self._encoded(scored, unknown)
        self.warn_of_whole_words(encoded, corpus.source)
        scores = self.predict_with(encoded, Scoring(**options))
        table: Table = {"form": encoded.forms}
        rows = encoded.rows.tolist()
        if whole is not None:
            forms = whole.forms
            table = {"form": [forms[row] for row in rows], "onset": encoded.forms}
        elif self.inventory.syllables:
            table["syllables"] = syllabified(self.inventory, encoded)
        for name, cells in corpus.columns.items():
            while name in scores or name in table:
                name += "_input"
            table[name] = [cells[row] for row in rows]
        return table | scores, encoded.rows

    def warn_of_whole_words(self, words: Words, source: str, name: str = "this model") -> None:
        """A model of onsets may know the vowels too, and so raise no error for a word."""
        forms, longest = self.provenance.get("forms"), self.longest
        if forms == WORDS or not len(words):
            return
        if forms == CLUSTERS:
            trained_on = "forms without vowels"
        elif longest is None:
            return
        elif longest <= LONGEST_ONSET and (self.saw_empty_form or words.lengths.max() > longest):
            # An older file doesn't say what its forms were.
            trained_on = f"forms of at most {longest} segments, which may be onsets"
        else:
            return
        if vowel_share(words, self.inventory):
            warn(
                f"{source} has whole words, with vowels, but {name} was trained on {trained_on}. "
                f"To score just their onsets, use {option('onsets', True)}."
            )

    def _encoded(self, corpus: Corpus, unknown: str) -> Words:
        try:
            return encode(corpus, self.inventory, unknown)
        except UnknownSegmentError as error:
            if vowels_of(self.inventory) or share_with_vowels(corpus, self.inventory) <= 0.5:
                raise
            raise PhonodslError(
                f"{error}\nThe model knows no vowels. To score just the onsets, use "
                f"{option('onsets', True)}."
            ) from None

    def score(self, words: WordSource, *, unknown: str = "error", **options: Any) -> pd.DataFrame:
        """One row for each word, in order, with the input's other columns kept.

        `options` are the fields of `Scoring`. With `unknown="skip"`, words with a segment that
        the model doesn't know are left out, with a warning, instead of being an error.
        With `onsets=True`, each word is scored up to its first vowel.
        A Series or a DataFrame keeps its index, so that a column of scores can be assigned to it.
        """
        corpus = as_corpus(words, counts=False)
        table, rows = self._scored(corpus, unknown, options)
        frame = to_frame(table)
        given: Any = words
        if hasattr(given, "iloc"):
            frame.index = given.index[[corpus.lines[row] - 1 for row in rows]]
        return frame
