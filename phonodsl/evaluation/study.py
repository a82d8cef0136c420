"""The models and data of one comparison, with every model's predictions for the same items."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.items import Items, items_of
from phonodsl.evaluation.measures import with_ties_restored
from phonodsl.evaluation.mismatch import warn_of_mismatch
from phonodsl.evaluation.names import Models, named
from phonodsl.evaluation.onsets import check_whole_words, may_model_onsets
from phonodsl.evaluation.settings import SCORES, CompareSettings
from phonodsl.models.loading import load_grammar
from phonodsl.models.model import Model, Scoring
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.frequency import recounted
from phonodsl.phonology.onsets import onsets_of, with_vowels
from phonodsl.phonology.word_parts import WORDS, kind_of_forms
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, option, quietly, warn
from phonodsl.tables.corpora import WordSource, as_corpus
from phonodsl.tables.ratings import as_ratings
lazy from phonodsl.evaluation.held_out_items import cross_validated_scores, unseen_items


@dataclass(frozen=True, eq=False)
class Entry:
    """A named, trained model. `train` is the corpus that it was trained on, if that is at hand."""

    name: str
    trainer: Trainer
    model: Model
    train: Corpus | None
    onsets: bool

    @property
    def fitted_to_ratings(self) -> bool:
        return "items" in self.model.provenance


@dataclass(frozen=True, eq=False)
class Prediction:
    """One model's verdicts on the items. `column` is the one of `score` that `scores` came from."""

    words: Words
    column: str
    scores: Floats
    penalties: Floats | None
    accepted: Bools | None
    cross_validated: bool = False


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
        for name in ("refit", "folds", "frequency", "baseline", "features"):
            keeps_counts = name == "frequency" and options.frequency == "counts"
            if train is None and getattr(options, name) and not keeps_counts:
                raise PhonodslError(
                    f"{option(name)} applies to training, so it needs {option('train')}."
                )
        for name in ("good", "bad", "by", "participant", "standardize"):
            if ratings is None and getattr(options, name):
                raise PhonodslError(
                    f"{option(name)} applies to rated items, so it needs {option('ratings')}."
                )
        self.options = options
        trainers = named(models)
        for trainer in trainers.values():
            trainer.check()
        self.ratings = None if ratings is None else as_ratings(ratings)
        self.heldout = None if heldout is None else as_corpus(heldout)
        self.train = None if train is None else as_corpus(train)
        grammars = (each.grammar for each in trainers.values() if each.grammar)
        given = options.features
        self.features = next(grammars, None) if given is None else load_grammar(given)
        # A misnamed group should not have to wait for the training to end.
        rated = self.ratings and self._rated(self.ratings)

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
            self._score(self.ratings, *rated)
        self._warn_of_idle_options()
        self._tell_of_unfitted()

    def _rated(self, ratings: Ratings) -> tuple[Items, Bools]:
        """All the items, and which of the responses to them can be used."""
        options = self.options
        items = items_of(ratings, options.good, options.bad, options.by, options.participant)
        if not options.standardize:
            return items, np.ones(len(items.sections), dtype=bool)
        responses, usable = items.responses.standardized(ratings.items.source)
        return replace(items, responses=responses), usable

    def _score(self, ratings: Ratings, items: Items, usable: Bools) -> None:
        scored, words = self.common_words(ratings.items, self.entries)
        held_out = scored
        for entry in self.entries:
            if entry.fitted_to_ratings:
                unseen = unseen_items(entry.name, entry.model, words[entry.name])
                held_out = np.intersect1d(held_out, scored[unseen])
        usable = usable & np.isin(items.responses.items, held_out)
        if not usable.any():
            raise PhonodslError(f"{ratings.items.source} has no usable rating of those words.")
        rows, self.items = items.where(usable)
        for entry in self.entries:
            own = words[entry.name].take(np.searchsorted(scored, rows))
            self.predictions[entry.name] = self.predict(entry.model, own)
        # The models share their corpus, so one of them is enough to look at.
        if first := next((each for each in self.entries if each.train is not None), None):
            rated, training = self.predictions[first.name].words, self.training_words(first)
            # Studies of onsets dwell on rare segments by design.
            if kind_of_forms(training, first.model.inventory) == WORDS:
                warn_of_mismatch(rated, training, first.model.inventory, ratings.items.source)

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
            baseline=options.baseline,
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
        refitted = None
        if "items" in model.provenance and model.grammar and self.items:
            refitted = cross_validated_scores(model.grammar, words, self.items, options.seed)
        given = refitted or model.predict_with(words, scoring)
        table = {name: np.asarray(each) for name, each in given.items()}
        column = options.score if options.score in table else "wellformedness"
        scores = SCORES[column] * table[column].astype(float)
        scores[np.isnan(scores)] = -math.inf  # An infinite penalty less an infinite mean.
        scores = with_ties_restored(scores)
        # The penalties are for tuning T, which divides the baseline's terms too.
        penalties = table["penalty"] + table.get("baseline", 0) if "penalty" in table else None
        return Prediction(words, column, scores, penalties, table.get("accepted"), bool(refitted))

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
            whose = f"\nThe model is {entry.name}." if len(self.entries) > 1 else ""
            raise type(error)(f"{error}{whose}") from None
        if entry.train is None:
            entry.model.warn_of_whole_words(words, corpus.source, entry.name)
        return words
