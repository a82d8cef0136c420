"""From a model as the user names it to a trained model."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from phonodsl.errors import PhonodslError
from phonodsl.files import Source
from phonodsl.language.editing import declarations_only, from_inventory
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load, load_grammar
from phonodsl.models.model import Model
from phonodsl.models.readings import check_reading
from phonodsl.models.training import KINDS
from phonodsl.models.training import train as train_backend
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import infer_inventory, is_spaced
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import lookalike
from phonodsl.phonology.onsets import onsets_of, unknown_symbols
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.syllables import vowels_of
from phonodsl.reporter import option, warn
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.models.learning import learn_to_the_end

ModelSource = Model | Source
"""A model, a path, a shipped grammar's name, a KIND or `learn`; text may end in `:name=value,…`."""

_WITH_SETTINGS = re.compile(r"(.+?):([a-z][\w-]*=.*)")
_GRAMMAR_SETTINGS = ("as", "frequency", "normalizer", "sigma2")


@dataclass(frozen=True)
class Contender:
    """A loaded model, or the name of a kind to train, with the settings to train it under."""

    model: Model | str
    settings: Mapping[str, Any]
    source: str | None = None

    @classmethod
    def of(cls, given: ModelSource | Contender) -> Contender:
        """Load what is to be loaded. As everywhere, an existing file wins over a name.

        >>> Contender.of("ngram:order=2,smoothing=add-k").settings
        {'order': 2, 'smoothing': 'add-k'}
        """
        if isinstance(given, Contender):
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

    def trains(self, refit: bool) -> bool:
        """Whether a training corpus would make or change the model."""
        if isinstance(self.model, Grammar):
            # With no constraints and no fit, there are still the lengths to count.
            empty = not self.model.constraints and self.model.longest is None
            wanted = refit or self.model.needs_weights or empty
            return wanted and self.settings.get("as") != "categorical"
        return isinstance(self.model, str)


def trained(
    model: ModelSource | Contender,
    train: WordSource | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    features: Grammar | Source | None = None,
    frequency: str | None = None,
    seed: int = 0,
    refit: bool = False,
    unknown: str = "error",
    covering: Sequence[Corpus] = (),
    onsets: bool = False,
) -> Model:
    """The model, ready to score.

    A KIND or `learn` is trained on `train`, from the declarations of `features`. Without those, it
    knows the segments of `train` and of `covering`, the words that it will score (of which just
    the `onsets`, if so). A grammar's missing weights are fitted; its given ones, only if `refit`.

    >>> trained("ngram", ["p a", "t a"], settings={"order": 2}).provenance["order"]
    2
    """
    contender = Contender.of(model)
    contender = replace(contender, settings={**contender.settings, **(settings or {})})
    chosen = {"frequency": frequency, **contender.settings} if frequency else {**contender.settings}
    given = contender.model
    if isinstance(given, Grammar):
        corpus = train if contender.trains(refit) else None
        return _grammar(given, contender, corpus, chosen, refit, unknown)
    if isinstance(given, Model):
        if contender.settings:
            raise PhonodslError(f"{contender.source or given} is trained, so it takes no settings.")
        return given
    if train is None:
        raise PhonodslError(
            f"{given} needs a corpus to learn from. Give one with {option('train')}."
        )
    train = as_corpus(train)
    grammar = None if features is None else load_grammar(features)
    if taken := {"corpus", "features", "grammar", "kind", "unknown"} & chosen.keys():
        raise PhonodslError(f"{given} has no setting {min(taken)!r} of its own.")
    if given == "learn":
        start = declarations_only(grammar.spec) if grammar else _bare(train, covering, onsets)
        return learn_to_the_end(Grammar(start), train, unknown=unknown, **chosen)
    if grammar is None and "extra_segments" not in chosen:
        extra = _extra_segments(train, infer_inventory(train), covering, onsets)
        chosen["extra_segments"] = " ".join(extra) or None
    chosen.setdefault("seed", seed)
    return train_backend(given, train, features=grammar, unknown=unknown, **chosen)


def _grammar(
    grammar: Grammar,
    contender: Contender,
    train: WordSource | None,
    chosen: dict[str, Any],
    refit: bool,
    unknown: str,
) -> Grammar:
    name = contender.source or "the grammar"
    if strange := contender.settings.keys() - _GRAMMAR_SETTINGS:
        raise PhonodslError(
            f"A grammar has no setting {min(strange)!r}. "
            f"Its settings are: {', '.join(_GRAMMAR_SETTINGS)}."
        )
    reading = chosen.pop("as", None)
    check_reading(reading)
    if reading == "categorical":
        return grammar.read_categorically()
    if train is not None:
        return grammar.fit(train, keep_weights=not refit, unknown=unknown, **chosen)
    if grammar.kind == "maxent" and grammar.needs_weights:
        raise PhonodslError(
            f"{name} has weights for some constraints but not for others. To fit the rest, use "
            f"{option('train')}."
        )
    if contender.settings.keys() - {"as"} or reading not in (None, grammar.kind):
        raise PhonodslError(
            f"The settings of {name} need it to be fitted: use {option('train')} and, if it has "
            f"weights already, {option('refit', True)}."
        )
    return grammar


def _bare(train: Corpus, covering: Sequence[Corpus], onsets: bool) -> Specification:
    known = infer_inventory(train)
    extra = _extra_segments(train, known, covering, onsets)
    return from_inventory(Inventory((*known.segments, *extra)))


def _extra_segments(
    train: Corpus, known: Inventory, covering: Sequence[Corpus], onsets: bool
) -> list[str]:
    """The segments that training merely happens to lack.

    A respelling (`g` for `ɡ`), another alphabet and a vowel among onsets are faults instead, and
    are left to the rule for unknown segments.
    """
    extra: set[str] = set()
    for corpus in covering:
        if onsets and not vowels_of(known):
            corpus = onsets_of(corpus, known)
        new = unknown_symbols(corpus.forms, known)
        if new and not is_spaced(corpus.forms):
            new = sorted(infer_inventory(corpus).everything - known.everything)
        if len(new) < len(known.segments) / 2 + 1:
            extra.update(symbol for symbol in new if not lookalike(symbol, known.segments))
    if not vowels_of(known):
        extra -= vowels_of(Inventory(tuple(extra)))
    if extra:
        warn(
            f"{train.source} has no {' '.join(sorted(extra))}. Models trained on it take "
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
