"""The best estimate of how wordlike a word is: several models' opinions, averaged."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.models.backends.backend import Arrays, Backend, LexiconBackend
from phonodsl.models.backends.settings import BackendSettings
from phonodsl.models.kinds import backend_of
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.words import Words
from phonodsl.settings import setting
lazy from phonodsl.drafting.contrasts import feature_table
lazy from phonodsl.drafting.sounds import arpabet_as_ipa, values_of
lazy from phonodsl.language.editing import from_inventory
lazy from phonodsl.language.parser import parse_document
lazy from phonodsl.language.reader import parse
lazy from phonodsl.language.syntax import Source
lazy from phonodsl.models.backends.feature_ngram import FeatureNGram, fit_feature_ngram
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.learning import learn_to_the_end
lazy from phonodsl.phonology.usual_onsets import with_usual_syllables

MAX_BLEND_SEGMENTS = 400

_WEIGHTS = {"features": 2, "ngram": 1, "grammar": 1, "network": 1}
_NETWORK = "network."


@dataclass(frozen=True, kw_only=True)
class BlendSettings(BackendSettings):
    """The best predictor of ratings: a learned grammar and two n-gram models, averaged."""

    network: bool = setting(bool, False, "Add a recurrent network, which needs PyTorch.")


class Blend(LexiconBackend[BlendSettings]):
    """The weighted mean of the parts' scores in nats, over the cube root of the symbols predicted.

    Listeners forgive a long word some of its length. Dividing by the length itself forgives too
    much: one bad cluster would then matter little in a long word.
    """

    settings_class = BlendSettings

    @classmethod
    def inventory_for(
        cls, corpus: Corpus, inventory: Inventory, settings: BlendSettings
    ) -> Inventory:
        if len(inventory.segments) > MAX_BLEND_SEGMENTS:
            raise LimitError(
                f"A blend takes up to {MAX_BLEND_SEGMENTS} segments, and there are "
                f"{len(inventory.segments):,}. Leave out tone or stress, or train an ngram."
            )
        if settings.network:
            backend_of("rnn-lm").check_installed()
        if not inventory.features:
            inventory = _with_features(inventory)
        return with_usual_syllables(inventory, corpus) if vowels_of(inventory) else inventory

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: BlendSettings, seed: int
    ) -> Arrays:
        corpus = Corpus(words.forms, words.counts, range(1, len(words) + 1))
        # The other parts know of syllables, and the learner is faster without them.
        grammar = learn_to_the_end(Grammar(from_inventory(inventory)), corpus, frequency="counts")
        arrays = super().learn(words, inventory, settings, seed)
        arrays |= fit_feature_ngram(words, inventory)
        arrays["grammar"] = np.frombuffer(str(grammar).encode(), np.uint8)
        if settings.network:
            network = backend_of("rnn-lm")
            weights = network.learn(words, inventory, network.settings_class(), seed)
            arrays |= {_NETWORK + name: array for name, array in weights.items()}
        return arrays

    def check(self) -> None:
        super().check()
        for name, shape in FeatureNGram.shapes(self.inventory).items():
            self.expect(name, np.float32, *shape)
        self.expect("grammar", np.uint8, None)
        if self._grammar.inventory.segments != self.inventory.segments:
            raise ValueError("its grammar has other segments")
        if self._grammar.needs_weights:
            raise ValueError("its grammar lacks weights")
        if self.settings.network:
            self._network.check_installed()
            self._network.check()

    def _predict(self, words: Words) -> Arrays:
        parts = {
            "features": FeatureNGram(self.inventory, self.arrays).logprobs(words),
            "ngram": np.asarray(self._ngram.predict(words)["logprob"]),
            "grammar": self._harmonies(words),
        }
        if self.settings.network:
            parts["network"] = np.asarray(self._network.predict(words)["logprob"])
        # Summed one part at a time, so that the last bits don't depend on the other words.
        total = sum(_WEIGHTS[name] * scores for name, scores in parts.items())
        mean = total / sum(_WEIGHTS[name] for name in parts)
        named = {f"{name}_part": scores for name, scores in parts.items()}
        return {"wellformedness": mean / np.cbrt(words.lengths + 1), **named}

    def _harmonies(self, words: Words) -> Floats:
        table = self._grammar.predict(words)
        return -np.asarray(table["penalty"]) - np.asarray(table.get("baseline", 0.0))

    @cached_property
    def _ngram(self) -> Backend[Any]:
        return self._part("ngram", self.arrays, syllables=bool(self.inventory.syllables))

    @cached_property
    def _network(self) -> Backend[Any]:
        own = (name for name in self.arrays if name.startswith(_NETWORK))
        return self._part(
            "rnn-lm", {name.removeprefix(_NETWORK): self.arrays[name] for name in own}
        )

    def _part(self, kind: str, arrays: Any, **settings: Any) -> Backend[Any]:
        backend = backend_of(kind)
        return backend(self.inventory, backend.settings_class(**settings), self.origin, arrays)

    @cached_property
    def _grammar(self) -> Grammar:
        text = self.arrays["grammar"].tobytes().decode(errors="replace")
        statements = parse_document(Source(text)).statements
        if any(each.kind in ("include", "table_file") for each in statements):
            raise ValueError("its grammar names another file")
        try:
            return Grammar(parse(text))
        except PhonodslError:
            raise ValueError("its grammar is garbled") from None


def _with_features(inventory: Inventory) -> Inventory:
    """With the values that `init` would give, if most of the segments are IPA or ARPAbet."""
    as_ipa = {segment: arpabet_as_ipa(segment) for segment in inventory.segments}
    arpabet = all(as_ipa.values())
    values = {each: values_of(ipa if arpabet and ipa else each) for each, ipa in as_ipa.items()}
    if sum(map(bool, values.values())) <= len(values) / 2:
        return inventory
    table = feature_table(values)
    rows = tuple(table.values[table.codes[segment]] for segment in inventory.segments)
    return replace(inventory, features=table.features, values=rows)
