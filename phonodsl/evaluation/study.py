"""The models and data of one comparison, with every model's predictions for the same items."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.items import Items, items_of
from phonodsl.evaluation.onsets import check_whole_words, may_model_onsets
from phonodsl.evaluation.settings import SCORES, CompareSettings
from phonodsl.models.loading import load_grammar
from phonodsl.models.model import Model, Scoring
from phonodsl.models.trainer import ModelSource, Trainer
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


_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Entry:
    """A named, trained model. `train` is the corpus that it was trained on, if that is at hand."""

    name: str
    trainer: Trainer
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
        options: CompareSettings,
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
        trainers = _named(models)
        for trainer in trainers.values():
            trainer.check()
        self.ratings = None if ratings is None else as_ratings(ratings)
        self.heldout = None if heldout is None else as_corpus(heldout)
        self.train = None if train is None else as_corpus(train)
        grammars = (each.grammar for each in trainers.values() if each.grammar)
        given = options.features
        self.features = next(grammars, None) if given is None else load_grammar(given)
        # A misnamed group should not have to wait for the training to end.
        rated = self.ratings and items_of(self.ratings, options.good, options.bad, options.by)

        self.entries = [self._entry(name, trainer) for name, trainer in trainers.items()]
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

    def train_on(self, trainer: Trainer, corpus: Corpus | None) -> Model:
        """The trainer, trained on the training corpus or on a part of it."""
        options = self.options
        whole = None if corpus is self.train else self.train
        tested = (self.ratings.items if self.ratings else None, self.heldout, whole)
        return trainer.fit(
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
        if model.has_penalties:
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
        if changed and all(not entry.model.has_penalties for entry in self.entries):
            warn(
                f"{option('temperature')} and {option('threshold')} apply to grammars with "
                "weights, and none is here."
            )

    def _tell_of_unfitted(self) -> None:
        """With a corpus to train on, the reader would take every grammar to be fitted to it."""
        unfitted = [
            entry.name
            for entry in self.entries
            if entry.model.has_penalties and entry.train is not self.train
        ]
        if self.train is not None and unfitted:
            note(
                f"Not fitted to {PurePath(self.train.source).name}, having weights already: "
                f"{', '.join(unfitted)}. To fit those too, use {option('refit', True)}."
            )

    def _entry(self, name: str, trainer: Trainer) -> Entry:
        model = self.train_on(trainer, self.train)
        if self.train is not None and trainer.trains(self.options.refit):
            train: Corpus | None = self.train
        else:
            checksum = model.provenance.get("sha256")
            at_hand = (each for each in (self.train, self.heldout) if each is not None)
            train = next((each for each in at_hand if checksum and each.sha256 == checksum), None)
        onsets = self.options.onsets and may_model_onsets(model, train)
        return Entry(name, trainer, model, train, onsets)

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


def _named(models: Models) -> dict[str, Trainer]:
    """A file goes by its stem, unless another has the same; a model with no file, by its kind."""
    if isinstance(models, Mapping):
        named = {str(name): Trainer.of(model) for name, model in models.items()}
    else:
        single = isinstance(models, str) or not isinstance(models, Iterable)
        given: list[Any] = [models] if single else list(models)  # type: ignore[arg-type]
        trainers = [Trainer.of(each) for each in given]
        names = [_names(*each) for each in zip(given, trainers, strict=True)]
        stems = Counter(short for short, _ in names)
        named = {}
        for (short, full), trainer in zip(names, trainers, strict=True):
            name = base = short if stems[short] == 1 else full
            for copy in range(2, len(names) + 1):
                if name in named:
                    name = f"{base} ({copy})"
            named[name] = trainer
    if not named:
        raise PhonodslError("There is no model to evaluate.")
    return named


def _names(given: Any, trainer: Trainer) -> tuple[str, str]:
    """A short name, and a full one."""
    if isinstance(given, str | os.PathLike):
        full, path = os.fspath(given), trainer.source
        return (PurePath(path).stem + full.removeprefix(path) if path else full), full
    file = trainer.grammar.spec.path if trainer.grammar else None
    return (file.stem if file else trainer.kind), trainer.kind
