"""Training a back end of any kind."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import PurePath
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.files import Source
from phonodsl.models.backends.backend import Origin
from phonodsl.models.backends.settings import BackendSettings, TrainSettings
from phonodsl.models.kinds import backend_of
from phonodsl.models.model import Model
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.word_parts import kind_of_forms
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.tables.corpora import WordSource, as_corpus
from phonodsl.version import VERSION
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.loading import load_grammar


def train(
    kind: str,
    corpus: WordSource,
    *,
    features: Grammar | Inventory | Source | None = None,
    **settings: Any,
) -> Model:
    """Train a model of one of the `KINDS`, whose settings docs/reference.md lists.

    `features` gives the inventory, and feature values for the kinds that use them. Without it
    the model knows just the corpus's segments. `frequency` defaults to the kind's own scheme.

    >>> model = train("ngram", ["p a", "p i", "t a"], order=2, smoothing="none")
    >>> model.score(["p a", "t a", "a p"]).logprob.round(3).tolist()
    [-1.099, -1.099, -inf]
    """
    shared, chosen = resolve_settings(kind, settings)
    frequency, seed, unknown = shared.frequency, shared.seed, shared.unknown
    implementation = backend_of(kind)
    corpus = as_corpus(corpus)
    inventory = infer_inventory(corpus) if features is None else _inventory_of(features)
    if chosen.extra_segments:
        inventory = _widened(inventory, chosen.extra_segments)
    inventory = implementation.inventory_for(corpus, inventory, chosen)
    if per_line := settings.get("per_line"):
        if frequency:
            raise PhonodslError("Give per_line or frequency, not both: each says how words count.")
        words = _per_line(encode(corpus, inventory, unknown), per_line)
    else:
        frequency = frequency or chosen.usual_frequency()
        words, frequency = counted(corpus, inventory, frequency, unknown)
    if not words.lengths.any():
        raise PhonodslError("There is nothing to train on: the only word is the empty one.")
    name, longest = PurePath(corpus.source).name, int(words.lengths.max())
    forms = kind_of_forms(words, inventory)
    origin = Origin(
        name, corpus.sha256, VERSION, frequency, seed, longest, features is not None, forms
    )
    arrays = implementation.learn(words, inventory, chosen, seed)
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise PhonodslError("Training diverged. Try a smaller learning rate or cost.")
    return implementation(inventory, chosen, origin, arrays)


def resolve_settings(kind: str, given: Mapping[str, Any]) -> tuple[TrainSettings, BackendSettings]:
    """The settings that every kind takes, and this kind's own."""
    backend, own = backend_of(kind), dict(given)
    shared = TrainSettings.resolve({name: own.pop(name, None) for name in TrainSettings.declared()})
    backend.check_installed()
    return shared, backend.settings_class.resolve(own)


def _inventory_of(features: Grammar | Inventory | Source) -> Inventory:
    if isinstance(features, Inventory):
        return features
    if not isinstance(features, Model | str | PathLike):
        raise PhonodslError(
            "features must be a grammar, an inventory, or the path or name of a grammar or "
            f"feature table, not {features!r:.40}."
        )
    return load_grammar(features).inventory


def _widened(inventory: Inventory, listed: str) -> Inventory:
    extra = sorted(set(tidy_forms(listed.split())) - {"", EMPTY_WORD, *inventory.codes})
    if extra and inventory.features:
        raise PhonodslError(
            f"The extra segments {' '.join(extra)} have no feature values. "
            "Add them to the grammar or the feature table instead."
        )
    real = inventory.ordered(inventory.everything)
    return replace(inventory, segments=(*real, *extra, *inventory.boundaries))


def _per_line(words: Words, scheme: str) -> Words:
    """Count as the UCI Phonotactic Calculator does. A count below 1 has a negative logarithm."""
    seen = np.flatnonzero(words.counts > 0).tolist()
    seen.sort(key=lambda line: (words.forms[line], words.counts[line]))
    words = words.take(np.array(seen, dtype=np.intp))
    counts = np.log(words.counts) if scheme == "ln" else np.ones(len(words))
    if not (counts > 0).any():
        raise PhonodslError(
            f"There is nothing to train on: with per_line {scheme}, no line counts for more than 0."
        )
    return replace(words, counts=counts)
