"""Every learner as a scikit-learn estimator: settings in the constructor, words in `fit`.

>>> from sklearn.model_selection import GridSearchCV
>>> words = [f"{c} {v} {d} {v}" for c in "ptk" for d in "mnl" for v in "aiu"]
>>> GridSearchCV(NGram(), {"order": [1, 2, 3]}, cv=3).fit(words).best_params_
{'order': 3}
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from phonodsl.drafting.document import starting_grammar
from phonodsl.engine.settings import FitSettings, WeightSettings
from phonodsl.errors import PhonodslError
from phonodsl.induction.settings import LearnSettings
from phonodsl.language.editing import from_inventory
from phonodsl.models.backends.settings import TrainSettings
from phonodsl.models.grammar import Grammar
from phonodsl.models.kinds import backend_of
from phonodsl.models.loading import load_grammar
from phonodsl.models.model import Model
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.phonology.frequency import held_out
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.onsets import unknown_symbols
from phonodsl.phonology.words import Words
from phonodsl.settings import Settings
from phonodsl.tables.corpora import WordSource, as_corpus

_MIN_FOILS = 5000


class Estimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the trained model, to save, sample from or compare."""

    unknown: str
    frequency: str | None
    corpus_: Corpus
    model_: Model

    def fit(self, X: WordSource, y: Any = None, sample_weight: Any = None) -> Self:
        """Train on the words `X`. `sample_weight` gives their counts, and `y` is ignored."""
        self.corpus_ = _counted(X, sample_weight)
        self.model_ = self._trained(self._features)
        return self

    def score_samples(self, X: WordSource) -> Floats:
        """Each word's wellformedness, or NaN for one that `unknown="skip"` leaves out."""
        check_is_fitted(self)
        corpus = as_corpus(X)
        words = encode(corpus, self.model_.inventory, self.unknown)
        self.model_.warn_of_whole_words(words, corpus.source)
        scores = np.full(len(corpus), np.nan)
        scores[words.rows] = self.model_.predict(words)["wellformedness"]
        return scores

    def score(self, X: WordSource, y: Any = None, sample_weight: Any = None) -> float:
        """How well the model predicts real words that it has not seen. Higher is better.

        That is their mean `logprob`, if the model has one. Any other model could raise its mean
        score by accepting everything, so it gets the chance that it ranks a word above a random
        string of the same lengths (the AUC).
        """
        check_is_fitted(self)
        heldout = _counted(X, sample_weight)
        model = self._model_for(heldout)
        words = held_out(heldout, model.inventory, self.frequency, self.unknown)
        scores = model.predict(words)
        if model.has_probabilities:
            return float(np.average(scores["logprob"], weights=words.counts))
        segments = model.inventory.segments
        copies = -(-_MIN_FOILS // len(words))
        lengths = np.tile(words.lengths, copies)
        codes = np.random.default_rng(0).integers(len(segments), size=lengths.sum())
        foils = model.predict(Words.from_codes(codes, lengths, segments))
        return float(
            roc_auc_score(
                np.repeat([True, False], [len(words), len(lengths)]),
                np.concatenate([scores["wellformedness"], foils["wellformedness"]]),
                sample_weight=np.tile(words.counts, 1 + copies),
            )
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    @property
    def _features(self) -> Any:
        """The grammar or feature table that gives the inventory, if the user gave one."""
        parameters = self.get_params(deep=False)
        return parameters.get("grammar", parameters.get("features"))

    @property
    def _settings(self) -> dict[str, Any]:
        parameters = self.get_params(deep=False).items()
        return {name: value for name, value in parameters if name not in ("grammar", "features")}

    def _trained(self, features: Any) -> Model:
        raise NotImplementedError

    def _model_for(self, heldout: Corpus) -> Model:
        """The model to judge on these words.

        With no inventory given, a segment may fall wholly in the held-out fold. That is an accident
        of the split, and leaving its words out would flatter the model. So the same words are
        learned again, as if the segment had been declared.
        """
        if self._features is not None:
            return self.model_
        known = self.model_.inventory
        if known.transcription.alphabet:  # The learner drafted its own features.
            lacking = partial(unknown_symbols, heldout.forms)
            if not lacking(known):
                return self.model_
            return self._trained(Grammar(starting_grammar(self.corpus_, lacking)))
        unseen = infer_inventory(as_corpus([*self.corpus_, *heldout])).everything - known.everything
        if not unseen:
            return self.model_
        return self._trained(Grammar(from_inventory(Inventory((*known.segments, *sorted(unseen))))))


def _counted(words: WordSource, counts: Any) -> Corpus:
    corpus = as_corpus(words)
    if counts is None:
        return corpus
    counts = np.asarray(counts, dtype=float)
    if counts.shape != (len(corpus),) or not (np.isfinite(counts) & (counts >= 0)).all():
        raise PhonodslError(
            f"sample_weight must be a count of 0 or more for each of the {len(corpus):,} words."
        )
    return replace(corpus, counts=counts)


def _taking[E: Estimator](
    defaults: Mapping[str, Any], *, first: str = ""
) -> Callable[[type[E]], type[E]]:
    """Give an estimator the constructor that scikit-learn expects, from defaults stated elsewhere.

    Every argument but `first` is by keyword.
    """

    def decorate(estimator: type[E]) -> type[E]:
        estimator.__annotations__ = dict.fromkeys([first, *defaults] if first else defaults, Any)
        for name, default in defaults.items():
            setattr(estimator, name, field(default=default, kw_only=True))
        return dataclass(repr=False, eq=False)(estimator)

    return decorate


def _defaults(settings: type[Settings]) -> dict[str, Any]:
    """A setting that a recipe may change defaults to None, which leaves it to the recipe."""
    defaults = {name: each.default for name, each in settings.declared().items()}
    for recipe in settings.recipes.values():
        defaults |= dict.fromkeys(recipe)
    return defaults


@_taking(_defaults(FitSettings), first="grammar")
class MaxEnt(Estimator):
    """Fits the weights of a grammar, given as a `Grammar` or by its path or name."""

    def _trained(self, features: Any) -> Model:
        return Trainer(load_grammar(features), self._settings).fit(self.corpus_, refit=True)


@_taking(_defaults(LearnSettings), first="grammar")
class Learner(Estimator):
    """Learns constraints as `learn` does, from a grammar's features or from the words alone."""

    grammar: Any = None

    def _trained(self, features: Any) -> Model:
        start = None if features is None else load_grammar(features)
        return Trainer("learn", self._settings, start=start).fit(self.corpus_)

    def _model_for(self, heldout: Corpus) -> Model:
        """Bans are judged with weights fitted, so that a search over methods has one scale.

        Their AUC would beat any other method's log probability, which is below 0.
        """
        model, settings = super()._model_for(heldout), self.get_params(deep=False)
        if model.grammar and not model.has_probabilities:
            chosen = {name: settings[name] for name in WeightSettings.declared()}
            return model.grammar.fit(self.corpus_, **chosen)
        return model


class _BackendEstimator(Estimator):
    kind: ClassVar[str]
    features: Any

    def __init_subclass__(cls, kind: str) -> None:
        super().__init_subclass__()
        cls.kind = kind
        _taking(
            _defaults(backend_of(kind).settings_class)
            | _defaults(TrainSettings)
            | {"features": None}
        )(cls)

    def _trained(self, features: Any) -> Model:
        return Trainer(self.kind, self._settings).fit(self.corpus_, features=features)


class Blend(_BackendEstimator, kind="blend"):
    """Several models averaged: the best predictor of ratings."""


class Gross(_BackendEstimator, kind="gross"):
    """Gross status: whether a form, or its onset and rime, are attested."""


class NGram(_BackendEstimator, kind="ngram"):
    """An n-gram model.

    >>> NGram(order=2, smoothing="none").fit(["p a", "t a"]).score_samples(["p a"]).round(3)
    array([-0.693])
    """


class Positional(_BackendEstimator, kind="positional"):
    """Vitevitch & Luce's positional scores."""


class Density(_BackendEstimator, kind="density"):
    """Neighbourhood density."""


class SVM(_BackendEstimator, kind="svm"):
    """A linear support vector machine on n-gram counts."""


class RNNClassifier(_BackendEstimator, kind="rnn-classifier"):
    """An Elman network that tells attested from unattested strings."""


class RNNLM(_BackendEstimator, kind="rnn-lm"):
    """A recurrent language model."""
