"""Neighbourhood density: the words one edit away, or a similarity summed over the lexicon."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonodsl.models.backends.backend import Arrays, LexiconBackend
from phonodsl.models.backends.neighbours import Neighbours
from phonodsl.models.backends.runs import sums
from phonodsl.models.backends.settings import (
    TINY,
    BackendSettings,
)
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.natural_classes import natural_classes
from phonodsl.phonology.words import Words
from phonodsl.settings import setting

# Edit distances are worked out this many at a time, which fits in the processor's cache.
_BLOCK_CELLS = 1_000_000
_GNM = ("measure", "gnm")


@dataclass(frozen=True, kw_only=True)
class DensitySettings(BackendSettings):
    """Neighbourhood density: how many known words are like this one."""

    default_frequency = "types"

    measure: str = setting(
        str,
        "neighbours",
        "Words one edit away, or Bailey & Hahn's generalised neighbourhood model, "
        "which uses the corpus's counts.",
        choices=("neighbours", "gnm"),
    )
    sensitivity: float = setting(
        float, 5.75, "How fast similarity falls with distance.", low=TINY, high=100, needs=_GNM
    )
    indel: float = setting(
        float, 0.7, "The cost of an insertion or deletion.", low=TINY, high=100, needs=_GNM
    )
    quadratic: float = setting(
        float,
        0.0,
        "A in a word's weight, A f² + B f + C, where f is log10(count + 2).",
        low=-math.inf,
        needs=_GNM,
    )
    linear: float = setting(float, 1.0, "B in that weight.", low=-math.inf, needs=_GNM)
    constant: float = setting(float, 0.0, "C in that weight.", low=-math.inf, needs=_GNM)

    def usual_frequency(self) -> str | None:
        return "counts" if self.measure == "gnm" else self.default_frequency


class Density(LexiconBackend[DensitySettings]):
    """Coltheart's N, each neighbour counted by its frequency, or Bailey & Hahn's (2001) GNM."""

    settings_class = DensitySettings

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: DensitySettings, seed: int
    ) -> Arrays:
        arrays = super().learn(words, inventory, settings, seed)
        if settings.measure == "gnm":
            arrays["substitution"] = _substitution_costs(inventory)
            arrays["frequencies"] = np.log10(arrays["counts"] + 2)
        return arrays

    def check(self) -> None:
        super().check()
        if self.settings.measure == "gnm":
            self.expect("substitution", np.float64, *[len(self.inventory.segments)] * 2)
        if "frequencies" in self.arrays:
            self.expect("frequencies", np.float64, len(self.lexicon))

    def _predict(self, words: Words) -> Arrays:
        neighbours, weighted = self._neighbours.count(words)
        if self.settings.measure == "neighbours":
            return {"wellformedness": np.log1p(weighted), "neighbours": neighbours}
        similarity = self._similarity(words)
        # A sum can underflow, or go negative under a frequency curve that does.
        logarithm = np.log(similarity.clip(min=np.finfo(float).tiny))
        return {"wellformedness": logarithm, "neighbours": neighbours, "similarity": similarity}

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.lexicon, len(self.inventory.segments))

    @cached_property
    def _weights(self) -> list[Floats]:
        """For each length, the weight of the word that ends at each of the trie's nodes."""
        lexicon, settings, trie = self.lexicon, self.settings, self._neighbours.forwards
        curve = (settings.quadratic, settings.linear, settings.constant)
        # A model from version 0.1.0 took the counts themselves for the frequencies.
        weights = np.polyval(curve, self.arrays.get("frequencies", lexicon.counts))
        return [
            sums(trie.ends[lexicon.lengths == n], weights[lexicon.lengths == n], size)
            for n, size in enumerate([1, *map(len, trie.levels)])
        ]

    def _similarity(self, words: Words) -> Floats:
        """Σ weight · exp(−sensitivity · edit distance), over the whole lexicon."""
        similarity = np.zeros(len(words))
        widest = max(map(len, self._weights))
        for length in np.unique(words.lengths).tolist():
            rows = np.flatnonzero(words.lengths == length)
            size = max(1, _BLOCK_CELLS // (widest * (length + 1)))
            for block in np.split(rows, range(size, len(rows), size)):
                codes = words.codes[words.starts[block] + np.arange(length)[:, None]]
                similarity[block] = self._block_similarity(codes)
        return similarity

    def _block_similarity(self, codes: Ints) -> Floats:
        """The edit-distance recurrence for words of one length, a column each, down the trie.

        `near[i, word, node]` is exp(−sensitivity · distance) between the word's first i segments
        and the node's prefix, so that costs multiply and the best path is the largest.
        """
        length, count = codes.shape
        gap = np.exp(-self.settings.sensitivity * self.settings.indel)
        swaps = np.exp(-self.settings.sensitivity * self.arrays["substitution"])[codes]
        near = np.repeat(gap ** np.arange(length + 1), count).reshape(length + 1, count, 1)
        total = (near[-1] * self._weights[0]).sum(axis=1)
        for level, weights in zip(self._neighbours.forwards.levels, self._weights[1:], strict=True):
            above = near.take(level.firsts, axis=2)
            near = above * gap
            np.maximum(near[1:], above[:-1] * swaps.take(level.seconds, axis=2), out=near[1:])
            for i in range(length):
                np.maximum(near[i + 1], near[i] * gap, out=near[i + 1])
            total += (near[-1] * weights).sum(axis=1)
        return total


def _substitution_costs(inventory: Inventory) -> Floats:
    """1 − (natural classes with both segments) / (those with either), or 1 with no features."""
    if not inventory.features:
        return 1 - np.eye(len(inventory.segments))
    classes = natural_classes(inventory)
    members = np.array([[s in each.members for s in inventory.segments] for each in classes], float)
    both, own = members.T @ members, members.sum(axis=0)
    return 1 - both / (own[:, None] + own - both)
