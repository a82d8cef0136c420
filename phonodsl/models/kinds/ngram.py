"""N-gram models: P(word) is the product of P(symbol | the n − 1 symbols before it)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.models.backends.backend import Arrays, LexiconBackend
from phonodsl.models.backends.generation import draw_words
from phonodsl.models.backends.numbering import Numbering
from phonodsl.models.backends.runs import offsets, owners, sums
from phonodsl.models.backends.settings import TINY, CountingSettings
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.settings import setting
lazy from phonodsl.models.backends.role_tokens import RoleTokens
lazy from phonodsl.phonology.usual_onsets import with_usual_syllables

MAX_ORDER = 32


@dataclass(frozen=True, kw_only=True)
class NGramSettings(CountingSettings):
    """The probability of each segment given the few before it."""

    order: int = setting(int, 3, "2 for bigrams, 3 for trigrams…", low=1, high=MAX_ORDER)
    smoothing: str = setting(
        str,
        "kneser-ney",
        "How unseen sequences get probability.",
        choices=("kneser-ney", "add-k", "none"),
    )
    discount: float = setting(
        float,
        0.75,
        "What Kneser–Ney takes from each count.",
        low=TINY,
        high=1,
        needs=("smoothing", "kneser-ney"),
    )
    k: float = setting(
        float, 1.0, "What add-k adds to each count.", low=TINY, needs=("smoothing", "add-k")
    )
    boundaries: bool = setting(bool, True, "Whether the start and end of the word are symbols.")
    syllables: bool = setting(
        bool,
        False,
        "Whether to tell onsets, nuclei and codas apart. Without `syllable` lines in the features, "
        "the onsets are those that begin the training words.",
    )


@dataclass(frozen=True)
class _Level:
    """The contexts of one length, and the symbols seen after them.

    P(symbol | context) = own[gram] + passed[context] · P(symbol | a shorter context). Both arrays
    end in the value for what was never seen, which is where a failed `find` points.
    """

    contexts: Numbering
    grams: Numbering
    own: Floats
    passed: Floats


class NGramModel(LexiconBackend[NGramSettings]):
    """The boundary is one more symbol: the start in a context, and the end as an outcome.

    With `syllables`, a symbol is a segment in a role.
    """

    settings_class = NGramSettings
    has_probabilities = True

    @classmethod
    def inventory_for(
        cls, corpus: Corpus, inventory: Inventory, settings: NGramSettings
    ) -> Inventory:
        return with_usual_syllables(inventory, corpus) if settings.syllables else inventory

    def check(self) -> None:
        super().check()
        if self.settings.syllables and not self.inventory.syllables:
            raise ValueError("its syllables are missing")

    def _predict(self, words: Words) -> Arrays:
        symbols, places, sizes = self._symbols(words)
        histories = [self._back(symbols, places, n) for n in range(self.settings.order)]
        probabilities = self._probabilities(histories, symbols)
        if self._roles:
            states = self._roles.states(symbols[symbols != self._boundary], words.lengths)
            if not self.settings.boundaries:
                states = np.delete(states, np.cumsum(words.lengths + 1) - 1)
            probabilities /= self._allowed_shares(histories, states)
        with np.errstate(divide="ignore"):
            logs = np.log(probabilities)
        logprob = sums(owners(sizes), logs, len(words))
        perplexity = np.exp(-logprob / sizes.clip(min=1))
        return {"wellformedness": logprob, "logprob": logprob, "perplexity": perplexity}

    @property
    def can_sample(self) -> bool:
        return self.settings.boundaries

    def draw(self, n: int, seed: int, lengths: range | None = None) -> Words:
        if not self.can_sample:
            raise PhonodslError("An ngram model without boundaries never ends a word it begins.")
        if not self._roles:
            return draw_words(lambda: self._next, self.inventory, n, seed, lengths)
        tokens = Inventory(tuple(self.inventory.segments[code] for code in self._roles.codes))
        drawn = draw_words(lambda: self._next, tokens, n, seed, lengths)
        return replace(drawn, codes=self._roles.codes[drawn.codes])

    def _next(self, prefixes: Ints, continued: Ints) -> Floats:
        start = np.full((len(prefixes), 1), self._boundary)
        recent = np.hstack([start, prefixes])[:, ::-1][:, : self.settings.order - 1]
        recent, rows = np.unique(np.hstack([0 * start, recent]), axis=0, return_inverse=True)
        beyond = np.full((len(recent), self.settings.order - recent.shape[1]), self._nothing)
        histories = np.hstack([recent, beyond]).T[:, :, None]
        chances = self._probabilities(histories, np.arange(self._outcomes))[rows.ravel()]
        if self._roles:
            count, length = prefixes.shape
            states = self._roles.states(prefixes.ravel(), np.full(count, length))
            chances *= self._roles.allowed[states[length :: length + 1]]
        return chances

    def _allowed_shares(self, histories: list[Ints], states: Ints) -> Floats:
        """At each place, the probability of the symbols that a rightly marked word allows."""
        assert self._roles
        numbers = states
        for earlier in histories[1:]:
            numbers = Numbering(numbers, earlier, self._nothing + 1).numbers
        _, firsts, numbers = np.unique(numbers, return_index=True, return_inverse=True)
        distinct = (earlier[firsts, None] for earlier in histories)
        chances = self._probabilities(distinct, np.arange(self._outcomes))
        shares = chances.sum(axis=1, where=self._roles.allowed[states[firsts], : self._outcomes])
        return np.where(shares > 0, shares, 1.0)[numbers]

    @cached_property
    def _roles(self) -> RoleTokens | None:
        return RoleTokens(self.inventory) if self.settings.syllables else None

    @property
    def _boundary(self) -> int:
        return len(self._roles.codes if self._roles else self.inventory.segments)

    @property
    def _nothing(self) -> int:
        """What a context holds where it reaches back past the start of the word."""
        return self._boundary + 1

    @property
    def _outcomes(self) -> int:
        return self._boundary + self.settings.boundaries

    def _symbols(self, words: Words) -> tuple[Ints, Ints, Ints]:
        """The symbols to predict, each one's place in its word, and how many each word has."""
        words = self._roles.marked(words) if self._roles else words
        symbols, sizes = words.codes.astype(np.int64), words.lengths
        if self.settings.boundaries:
            symbols, sizes = np.insert(symbols, np.cumsum(sizes), self._boundary), sizes + 1
        return symbols, offsets(sizes), sizes

    def _back(self, symbols: Ints, places: Ints, n: int) -> Ints:
        """The symbol n places before each one. The word before ends in this word's start."""
        if n == 0:
            return np.zeros_like(symbols)
        inside = places >= n - self.settings.boundaries
        return np.where(inside, np.roll(symbols, n), self._nothing)

    def _probabilities(self, histories: Iterable[Ints], symbols: Ints) -> Floats:
        probabilities = np.array(1 / self._outcomes)
        contexts: Ints = np.zeros(1, dtype=np.int64)
        for level, earlier in zip(self._levels, histories, strict=True):
            contexts = level.contexts.find(contexts, earlier)
            own = level.own[level.grams.find(contexts, symbols)]
            probabilities = own + level.passed[contexts] * probabilities
        return probabilities

    @cached_property
    def _levels(self) -> list[_Level]:
        symbols, places, sizes = self._symbols(self.lexicon)
        weights = np.repeat(self.lexicon.counts, sizes)
        numbers = np.zeros_like(symbols)
        tables = []
        for n in range(self.settings.order):
            contexts = Numbering(numbers, self._back(symbols, places, n), self._nothing + 1)
            numbers = contexts.numbers
            tables.append((contexts, Numbering(numbers, symbols, self._outcomes)))
        if self.settings.smoothing == "kneser-ney":
            return self._kneser_ney(tables, weights)
        *shorter, longest = tables
        unused = [_Level(c, g, np.zeros(len(g) + 1), np.ones(len(c) + 1)) for c, g in shorter]
        return [*unused, self._additive(*longest, weights)]

    def _additive(self, contexts: Numbering, grams: Numbering, weights: Floats) -> _Level:
        """(c(context, symbol) + k) / (c(context) + k · V), with k = 0 for no smoothing."""
        added = self.settings.k * self._outcomes if self.settings.smoothing == "add-k" else 0.0
        counts = sums(grams.numbers, weights).clip(min=0)
        return _level(contexts, grams, counts, np.full(len(contexts), added), float(added > 0))

    def _kneser_ney(
        self, tables: list[tuple[Numbering, Numbering]], weights: Floats
    ) -> list[_Level]:
        """Interpolated Kneser–Ney. A count smaller than the discount loses only what it has."""
        levels = []
        raw = [sums(grams.numbers, weights).clip(min=0) for _, grams in tables]
        for n, (contexts, grams) in enumerate(tables):
            counts = raw[n]
            if n + 1 < len(tables):
                # A shorter gram counts the distinct symbols before it. One that starts the word
                # can have none, and keeps its own count.
                longer_contexts, longer = tables[n + 1]
                inside = np.empty(len(longer), dtype=np.intp)
                inside[longer.numbers] = grams.numbers
                initial = longer_contexts.seconds[longer.firsts] == self._nothing
                counts = sums(inside, np.where(initial, raw[n + 1], raw[n + 1] > 0))
            # A context that reaches past the start adds nothing to the one that stops there.
            counts = np.where(contexts.seconds[grams.firsts] == self._nothing, 0.0, counts)
            taken = counts.clip(max=self.settings.discount)
            spare = sums(grams.firsts, taken)
            levels.append(_level(contexts, grams, counts - taken, spare, 1.0))
        return levels


def _level(
    contexts: Numbering, grams: Numbering, kept: Floats, spare: Floats, unseen: float
) -> _Level:
    """Normalise each context's kept counts and spare mass. One with neither passes on `unseen`."""
    totals = sums(grams.firsts, kept) + spare
    seen = totals > 0
    totals = np.where(seen, totals, 1.0)
    own, passed = kept / totals[grams.firsts], np.where(seen, spare / totals, unseen)
    return _Level(contexts, grams, np.append(own, 0.0), np.append(passed, unseen))
