"""Vitevitch & Luce's phonotactic probability: sums of frequencies by place in the word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonodsl.models.backends.backend import Arrays, LexiconBackend
from phonodsl.models.backends.numbering import Numbering
from phonodsl.models.backends.runs import offsets, owners, sums
from phonodsl.models.backends.settings import TINY, CountingSettings
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.words import Words
from phonodsl.settings import setting


@dataclass(frozen=True, kw_only=True)
class PositionalSettings(CountingSettings):
    """Vitevitch & Luce's positional unigram and bigram scores."""

    order: int = setting(
        int, 2, "Which score is the wellformedness: 1 unigram, 2 bigram.", low=1, high=2
    )
    smoothing: str = setting(str, "none", "Whether to add to counts.", choices=("none", "add-k"))
    k: float = setting(
        float, 1.0, "What add-k adds to each count.", low=TINY, needs=("smoothing", "add-k")
    )


class PositionalModel(LexiconBackend[PositionalSettings]):
    """A score is 1 + Σ (c(gram, place) + k) / (c(place) + k · Vⁿ) over the word's n-grams."""

    settings_class = PositionalSettings

    def _predict(self, words: Words) -> Arrays:
        unigram, bigram = self._scores(words, 1), self._scores(words, 2)
        return {
            "wellformedness": unigram if self.settings.order == 1 else bigram,
            "positional_unigram": unigram,
            "positional_bigram": bigram,
        }

    def _scores(self, words: Words, n: int) -> Floats:
        table, counts, totals = self._tables[n]
        word, places, grams = self._grams(words, n)
        k = self.settings.k if self.settings.smoothing == "add-k" else 0.0
        found = counts[table.find(places, grams)] + k
        possible = totals[places.clip(max=len(totals) - 1)] + k * len(self.inventory.segments) ** n
        shares = np.divide(found, possible, out=np.zeros(len(found)), where=possible > 0)
        return 1.0 + sums(word, shares, len(words))

    def _grams(self, words: Words, n: int) -> tuple[Ints, Ints, Ints]:
        """Each n-gram's word, place and number."""
        sizes = (words.lengths - n + 1).clip(min=0)
        word, places = owners(sizes), offsets(sizes)
        members = [words.codes[words.starts[word] + places + step] for step in range(n)]
        return word, places, np.ravel_multi_index(members, [len(self.inventory.segments)] * n)

    @cached_property
    def _tables(self) -> dict[int, tuple[Numbering, Floats, Floats]]:
        """The counts of each gram in each place, and of each place. Both end in 0, for the rest."""
        tables = {}
        for n in (1, 2):
            word, places, grams = self._grams(self.lexicon, n)
            table = Numbering(places, grams, len(self.inventory.segments) ** n)
            counts = sums(table.numbers, self.lexicon.counts[word], len(table) + 1)
            totals = sums(places, self.lexicon.counts[word], self.longest + 1)
            tables[n] = (table, counts, totals)
        return tables
