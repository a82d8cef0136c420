"""One description of a model to be trained, for `compare`, `run` and the estimators."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from phonodsl.engine.settings import FitSettings
from phonodsl.errors import PhonodslError
from phonodsl.files import Source
from phonodsl.induction.settings import LearnSettings
from phonodsl.language.editing import declarations_only
from phonodsl.models.grammar import Grammar
from phonodsl.models.kinds import KINDS
from phonodsl.models.loading import load, load_grammar
from phonodsl.models.model import Model
from phonodsl.models.readings import check_reading
from phonodsl.models.training import resolve_settings, train
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import infer_inventory, is_spaced
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import lookalike
from phonodsl.phonology.onsets import onsets_of, unknown_symbols
from phonodsl.phonology.syllables import vowels_of
from phonodsl.reporter import option, warn
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.drafting.document import starting_grammar
lazy from phonodsl.models.learning import learn_to_the_end

ModelSource = Model | Source
"""A model, a path, a shipped grammar's name, a KIND or `learn`; text may end in `:name=value,…`."""

_WITH_SETTINGS = re.compile(r"(.+?):([a-z][\w-]*=.*)")


@dataclass(frozen=True)
class Trainer:
    """A loaded model, or the name of a kind to train, with the settings to train it under.

    `source` is the name that it was loaded by. `start` is a grammar for `learn` to add to.
    """

    model: Model | str
    settings: Mapping[str, Any]
    source: str | None = None
    start: Grammar | None = None

    @classmethod
    def of(cls, given: ModelSource | Trainer) -> Trainer:
        """Load what is to be loaded. As everywhere, an existing file wins over a name.

        >>> Trainer.of("ngram:order=2,smoothing=add-k").settings
        {'order': 2, 'smoothing': 'add-k'}
        """
        if isinstance(given, Trainer):
            return given
        model = getattr(given, "model_", given)  # A fitted estimator holds its model.
        if isinstance(model, Model):
            return cls(model, {})
        if not isinstance(given, str | os.PathLike):
            raise PhonodslError(
                f"Expected a model, but got {type(given).__name__}. Give a trained model, a "
                "fitted estimator, a file's name, a kind such as 'ngram', or 'learn'."
            )
        name, settings = os.fspath(given), {}
        if not os.path.isfile(name) and (match := _WITH_SETTINGS.fullmatch(name)):  # noqa: PTH113
            name, settings = match[1], _settings(match[2])
        if name in ("learn", *KINDS) and not Path(name).is_file():
            return cls(name, settings)
        return cls(load(name), settings, name)

    @property
    def untrained(self) -> bool:
        """Whether it is only the name of a kind, or `learn`."""
        return isinstance(self.model, str)

    @property
    def kind(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.kind

    @property
    def grammar(self) -> Grammar | None:
        return None if isinstance(self.model, str) else self.model.grammar

    def trains(self, refit: bool) -> bool:
        """Whether a training corpus would make or change the model."""
        if grammar := self.grammar:
            # With no constraints and no fit, there are still the lengths to count.
            empty = not grammar.constraints and grammar.longest is None
            wanted = refit or grammar.needs_weights or empty
            return wanted and self.settings.get("as") != "categorical"
        return self.untrained

    def check(self) -> None:
        """Refuse faulty settings now, so that a slip need not wait for other models to train."""
        if self.grammar:
            check_reading(self.settings.get("as"))
            FitSettings.resolve(
                {name: value for name, value in self.settings.items() if name != "as"}
            )
        elif self.model == "learn":
            LearnSettings.resolve(self.settings)
        elif self.untrained:
            resolve_settings(self.kind, self.settings)
        elif self.settings:
            raise PhonodslError(f"{self.source or self.model} is trained, so it takes no settings.")

    def fit(
        self,
        corpus: WordSource | None = None,
        *,
        features: Grammar | Source | None = None,
        refit: bool = False,
        covering: Sequence[Corpus] = (),
        onsets: bool = False,
        seed: int | None = None,
        baseline: str | None = None,
        **shared: Any,
    ) -> Model:
        """The model, ready to score. Its own settings override the `shared` ones.

        A kind or `learn` takes the declarations of `features`. Without those, it knows the segments
        of `corpus` and of `covering`, the words that it will score (of which just the `onsets`, if
        so). A grammar's missing weights are fitted; its given ones, only if `refit`.

        >>> Trainer.of("ngram:order=2").fit(["p a", "t a"]).provenance["order"]
        2
        """
        self.check()
        if self.grammar or self.model == "learn":
            shared["baseline"] = baseline
        settings = {**shared, **self.settings}
        if self.grammar:
            return self._weighted(self.grammar, corpus, refit, settings)
        if not isinstance(self.model, str):
            return self.model
        if corpus is None:
            raise PhonodslError(
                f"{self.model} needs a corpus to learn from. Give one with {option('train')}."
            )
        corpus = as_corpus(corpus)
        if self.model == "learn":
            start = self.start
            if start is None and features is not None:
                start = Grammar(declarations_only(load_grammar(features).spec))
            elif start is None:
                unseen = partial(_extra_segments, corpus, covering=covering, onsets=onsets)
                start = Grammar(starting_grammar(corpus, unseen))
            return learn_to_the_end(start, corpus, **settings)
        if features is None and covering and "extra_segments" not in settings:
            extra = _extra_segments(corpus, infer_inventory(corpus), covering, onsets)
            settings["extra_segments"] = " ".join(extra) or None
        return train(self.model, corpus, features=features, **{"seed": seed, **settings})

    def _weighted(
        self, grammar: Grammar, corpus: WordSource | None, refit: bool, settings: dict[str, Any]
    ) -> Grammar:
        name, reading = self.source or "the grammar", settings.pop("as", None)
        if reading == "categorical":
            return grammar.read_categorically()
        if corpus is not None and self.trains(refit):
            return grammar.fit(corpus, **{"keep_weights": not refit, **settings})
        if grammar.has_penalties and grammar.needs_weights:
            raise PhonodslError(
                f"{name} has weights for some constraints but not for others. To fit the rest, use "
                f"{option('train')}."
            )
        if self.settings.keys() - {"as"} or reading not in (None, grammar.kind):
            raise PhonodslError(
                f"The settings of {name} need it to be fitted: use {option('train')} and, if it "
                f"has weights already, {option('refit', True)}."
            )
        return grammar


def _extra_segments(
    corpus: Corpus, known: Inventory, covering: Sequence[Corpus], onsets: bool
) -> list[str]:
    """The segments that training merely happens to lack.

    A respelling (`g` for `ɡ`), another alphabet and a vowel among onsets are faults instead, and
    are left to the rule for unknown segments.
    """
    extra: set[str] = set()
    for tested in covering:
        if onsets and not vowels_of(known):
            tested = onsets_of(tested, known)
        new = unknown_symbols(tested.forms, known)
        if new and not is_spaced(tested.forms) and not known.transcription.alphabet:
            new = sorted(infer_inventory(tested).everything - known.everything)
        if len(new) < len(known.segments) / 2 + 1:
            extra.update(symbol for symbol in new if not lookalike(symbol, known.segments))
    if not vowels_of(known):
        extra -= vowels_of(Inventory(tuple(extra)))
    if extra:
        warn(
            f"{corpus.source} has no {' '.join(sorted(extra))}. Models trained on it take "
            f"{'these as segments' if len(extra) > 1 else 'this as a segment'} never seen."
        )
    return sorted(extra)


def _settings(text: str) -> dict[str, Any]:
    settings = {}
    for part in text.split(","):
        name, equals, value = part.partition("=")
        if not equals:
            raise PhonodslError(f"Write each setting as name=value, as in ngram:order=2: {part!r}")
        settings[name.strip().replace("-", "_")] = _typed(value.strip())
    return settings


def _typed(value: str) -> Any:
    for number in (int, float):
        try:
            return number(value)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(value.lower(), value)
