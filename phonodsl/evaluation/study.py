"""The models and data of one comparison, with every model's predictions for the same items."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.bootstrap import MAX_DRAWS
from phonodsl.evaluation.contenders import Contender, ModelSource, trained
from phonodsl.evaluation.items import Items, items_of
from phonodsl.evaluation.onsets import check_whole_words, may_model_onsets
from phonodsl.files import Source
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.models.model import Model, Scoring
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.frequency import recounted
from phonodsl.phonology.onsets import onsets_of, with_vowels
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, option, quietly, warn
from phonodsl.tables.corpora import WordSource, as_corpus
from phonodsl.tables.ratings import as_ratings

Models = Mapping[str, ModelSource] | Iterable[ModelSource] | ModelSource

MAX_FOLDS = 1_000

_ROUNDING = 1e-14

SCORES = {"wellformedness": 1, "logprob": 1, "maxent": 1}
SCORES |= {"penalty": -1, "adjusted_penalty": -1, "perplexity": -1}
"""The columns of `score` that can stand as the prediction, with the sign that puts good on top."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `compare` and `evaluate`, which docs/comparing.md explains."""

    features: Grammar | Source | None = None
    frequency: str | None = None
    refit: bool = False
    unknown: str = "error"
    onsets: bool = False
    good: str | Sequence[str] = ()
    bad: str | Sequence[str] = ()
    by: str | None = None
    score: str = "wellformedness"
    temperature: float | None = None
    threshold: float | None = None
    folds: int | None = None
    draws: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        ranges = {"draws": (0, MAX_DRAWS), "folds": (2, MAX_FOLDS), "seed": (0, 2**63 - 1)}
        for name, (low, high) in ranges.items():
            value = getattr(self, name)
            if value is not None and not (
                isinstance(value, Integral) and low <= int(value) <= high
            ):
                raise PhonodslError(f"{name} is a whole number from {low} to {high:,}: {value!r}")
        for name in ("temperature", "threshold"):
            if not isinstance(getattr(self, name), Real | None):
                raise PhonodslError(f"{name} must be a number, not {getattr(self, name)!r}.")
        if self.score not in SCORES:
            raise PhonodslError(f"Unknown score {self.score!r}: choose {', '.join(SCORES)}.")


@dataclass(frozen=True, eq=False)
class Entry:
    """A named, trained model. `train` is the corpus that it was trained on, if that is at hand."""

    name: str
    contender: Contender
    model: Model
    train: Corpus | None
    onsets: bool


@dataclass(frozen=True, eq=False)
class Prediction:
    """One model's verdicts on the items. `column` is the one of `score` that `scores` came from."""

    words: Words
    column: str
    scores: Floats
    penalties: Floats | None
    accepted: Bools | None


class Study:
    """Trains what needs training, and scores the items."""

    def __init__(
        self,
        models: Models,
        ratings: Any,
        heldout: WordSource | None,
        train: WordSource | None,
        options: Options,
    ):
        if ratings is None and heldout is None and train is None:
            raise PhonodslError(
                f"There is nothing to test against: give {option('ratings')} or "
                f"{option('heldout')}."
            )
        for name in ("refit", "folds", "frequency", "features"):
            keeps_counts = name == "frequency" and options.frequency == "counts"
            if train is None and getattr(options, name) and not keeps_counts:
                raise PhonodslError(
                    f"{option(name)} applies to training, so it needs {option('train')}."
                )
        for name in ("good", "bad", "by"):
            if ratings is None and getattr(options, name):
                raise PhonodslError(
                    f"{option(name)} applies to rated items, so it needs {option('ratings')}."
                )
        self.options = options
        contenders = _named(models)
        self.ratings = None if ratings is None else as_ratings(ratings)
        self.heldout = None if heldout is None else as_corpus(heldout)
        self.train = None if train is None else as_corpus(train)
        grammars = (each.model for each in contenders.values() if isinstance(each.model, Grammar))
        given = options.features
        self.features = next(grammars, None) if given is None else load_grammar(given)
        # A misnamed group should not have to wait for the training to end.
        rated = self.ratings and items_of(self.ratings, options.good, options.bad, options.by)

        self.entries = [self._entry(name, contender) for name, contender in contenders.items()]
        if options.onsets and not any(entry.onsets for entry in self.entries):
            raise PhonodslError(
                f"{option('onsets', True)} is for models of onsets, and only models of whole words "
                "are listed. To train on onsets, cut the corpus with `phonodsl data extract "
                "--part onset`."
            )
        self.items: Items | None = None
        self.predictions: dict[str, Prediction] = {}
        if self.ratings and rated:
            rows, words = self.common_words(self.ratings.items, self.entries)
            self.items = rated.take(rows)
            self.predictions = {e.name: self.predict(e.model, words[e.name]) for e in self.entries}
        self._warn_of_idle_options()
        self._tell_of_unfitted()

    @cached_property
    def heldout_words(self) -> dict[str, Words]:
        """For each model, the held-out words that all can score."""
        if self.heldout is None:
            return {}
        words = self.common_words(self.heldout, self.entries)[1]
        if not next(iter(words.values())).counts.any():
            raise PhonodslError(f"{self.heldout.source}: no word has a count above 0.")
        kept, counts = self.evidence(self.heldout, words)
        return {name: replace(each.take(kept), counts=counts) for name, each in words.items()}

    def evidence(self, corpus: Corpus, words: Mapping[str, Words]) -> tuple[Ints, Floats]:
        """Which of the models' common words to test on, and their counts, alike for all models."""
        entry = min((e for e in self.entries if e.name in words), key=lambda entry: entry.onsets)
        own, inventory = words[entry.name], entry.model.inventory
        if self.options.frequency:
            seen = np.flatnonzero(own.counts > 0)
            return seen, own.counts[seen]
        if entry.onsets:
            whole, inventory, _ = with_vowels(corpus, inventory)
            own = whole.take(own.rows)
        distinct, _ = recounted(replace(own, rows=np.arange(len(own))), inventory, corpus.source)
        order = np.argsort(distinct.rows)
        return distinct.rows[order], distinct.counts[order]

    def train_on(self, contender: Contender, corpus: Corpus | None) -> Model:
        """The contender, trained on the training corpus or on a part of it."""
        options = self.options
        whole = None if corpus is self.train else self.train
        tested = (self.ratings.items if self.ratings else None, self.heldout, whole)
        return trained(
            contender,
            corpus,
            features=self.features,
            frequency=options.frequency,
            seed=options.seed,
            refit=options.refit,
            unknown=options.unknown,
            covering=[each for each in tested if each is not None],
            onsets=options.onsets,
        )

    def predict(self, model: Model, words: Words) -> Prediction:
        options, scoring = self.options, Scoring()
        if model.kind == "maxent":
            scoring = Scoring(threshold=options.threshold, temperature=options.temperature)
        table = {
            name: np.asarray(each) for name, each in model.predict_with(words, scoring).items()
        }
        column = options.score if options.score in table else "wellformedness"
        scores = SCORES[column] * table[column].astype(float)
        scores[np.isnan(scores)] = -math.inf  # An infinite penalty less an infinite mean.
        scores = _with_ties_restored(scores)
        return Prediction(words, column, scores, table.get("penalty"), table.get("accepted"))

    def common_words(
        self, corpus: Corpus, entries: Sequence[Entry]
    ) -> tuple[Ints, dict[str, Words]]:
        """The rows that every model can score, and those words in each model's own segments."""
        words = {entry.name: self._words(entry, corpus) for entry in entries}
        times = np.bincount(np.concatenate([each.rows for each in words.values()]))
        rows = np.flatnonzero(times == len(words))
        if not len(rows):
            raise PhonodslError(f"{corpus.source} has no word that all the models can score.")
        if any(len(each) > len(rows) for each in words.values()):
            warn(
                f"{corpus.source}: all models are compared on the {len(rows):,} of "
                f"{len(corpus):,} words that each of them can score."
            )
        return rows, {
            name: each.take(np.searchsorted(each.rows, rows)) for name, each in words.items()
        }

    def training_words(self, entry: Entry) -> Words:
        """The words that the model was trained on, counted as they were then."""
        assert entry.train is not None
        with quietly():
            words = encode(entry.train, entry.model.inventory, "skip")
        return words.for_training(entry.model.provenance.get("frequency") or "counts")

    def _warn_of_idle_options(self) -> None:
        score = self.options.score
        for name, prediction in self.predictions.items():
            if prediction.column != score:
                warn(f"{name} has no {score}, so its wellformedness stands in.")
        changed = self.options.temperature is not None or self.options.threshold is not None
        if changed and all(entry.model.kind != "maxent" for entry in self.entries):
            warn(
                f"{option('temperature')} and {option('threshold')} apply to grammars with "
                "weights, and none is here."
            )

    def _tell_of_unfitted(self) -> None:
        """With a corpus to train on, the reader would take every grammar to be fitted to it."""
        unfitted = [
            entry.name
            for entry in self.entries
            if entry.model.kind == "maxent" and entry.train is not self.train
        ]
        if self.train is not None and unfitted:
            note(
                f"Not fitted to {PurePath(self.train.source).name}, having weights already: "
                f"{', '.join(unfitted)}. To fit those too, use {option('refit', True)}."
            )

    def _entry(self, name: str, contender: Contender) -> Entry:
        model = self.train_on(contender, self.train)
        if self.train is not None and contender.trains(self.options.refit):
            train: Corpus | None = self.train
        else:
            checksum = model.provenance.get("sha256")
            at_hand = (each for each in (self.train, self.heldout) if each is not None)
            train = next((each for each in at_hand if checksum and each.sha256 == checksum), None)
        onsets = self.options.onsets and may_model_onsets(model, train)
        return Entry(name, contender, model, train, onsets)

    def _words(self, entry: Entry, corpus: Corpus) -> Words:
        inventory = entry.model.inventory
        if entry.onsets:
            corpus = onsets_of(corpus, inventory)
        else:
            check_whole_words(entry.name, entry.model, entry.train, corpus)
        try:
            words = encode(corpus, inventory, self.options.unknown)
        except PhonodslError as error:
            whose = f"\nThe model is {entry.name}." * (len(self.entries) > 1)
            raise type(error)(f"{error}{whose}") from None
        if entry.train is None:
            entry.model.warn_of_whole_words(words, corpus.source, entry.name)
        return words


def _with_ties_restored(scores: Floats) -> Floats:
    """Scores that differ only by rounding, as 0.1 + 0.2 does from 0.3, must not differ in rank."""
    levels, level_of = np.unique(scores, return_inverse=True)
    distinct = np.append(True, ~np.isclose(levels[1:], levels[:-1], rtol=_ROUNDING, atol=0))
    return levels[distinct][distinct.cumsum() - 1][level_of]


def _named(models: Models) -> dict[str, Contender]:
    """A file goes by its stem, unless another has the same; a model with no file, by its kind."""
    if isinstance(models, Mapping):
        named = {str(name): Contender.of(model) for name, model in models.items()}
    else:
        single = isinstance(models, str) or not isinstance(models, Iterable)
        given: list[Any] = [models] if single else list(models)  # type: ignore[arg-type]
        contenders = [Contender.of(each) for each in given]
        names = [_names(*each) for each in zip(given, contenders, strict=True)]
        stems = Counter(short for short, _ in names)
        named = {}
        for (short, full), contender in zip(names, contenders, strict=True):
            name = base = short if stems[short] == 1 else full
            for copy in range(2, len(names) + 1):
                if name in named:
                    name = f"{base} ({copy})"
            named[name] = contender
    if not named:
        raise PhonodslError("There is no model to evaluate.")
    return named


def _names(given: Any, contender: Contender) -> tuple[str, str]:
    """A short name, and a full one."""
    if isinstance(given, str | os.PathLike):
        full, path = os.fspath(given), contender.source
        return (PurePath(path).stem + full.removeprefix(path) if path else full), full
    model = contender.model
    kind = model if isinstance(model, str) else model.kind
    return (model.spec.path.stem if isinstance(model, Grammar) and model.spec.path else kind), kind
