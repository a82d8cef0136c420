"""A quick rating of what bans on pairs would gain on a tier."""

from dataclasses import replace

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.induction.criteria import Gain
from phonodsl.induction.draft import Draft
from phonodsl.induction.search import climb
from phonodsl.induction.terms import Term, membership
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.words import Words

_SAMPLE_WORDS = 30_000


class _Line:
    """Words end to end with a boundary, symbol 0, between each two."""

    def __init__(self, codes: Ints, lengths: Ints, counts: Floats):
        self._symbols = np.append(
            np.insert(codes.astype(np.intp) + 1, lengths.cumsum() - lengths, 0), 0
        )
        self._counts = counts.repeat(lengths + 1)

    def far_pairs(self, shown: Floats | Bools, reach: int) -> Floats:
        """Counts of neighbours on a tier that no window of `reach` symbols holds together."""
        places = shown[self._symbols].nonzero()[0]
        far = (np.diff(places) >= reach).nonzero()[0]
        first, second = places[far], places[far + 1]
        pairs = self._symbols[first] * len(shown) + self._symbols[second]
        return totals(pairs, self._counts[first], len(shown) ** 2).reshape(len(shown), -1)


class TierScorer:
    """Counts only pairs too far apart for an n-gram of `reach` positions.

    Exact expectations on hundreds of tiers would be slow, so a seeded sample from the draft
    stands in. It only suggests tiers: constraints on them are chosen by exact expectations.
    """

    def __init__(self, draft: Draft, words: Words, terms: list[Term], reach: int):
        self._inventory = inventory = draft.inventory
        self._criterion, self._reach = Gain.for_corpus(words), reach
        random = np.random.default_rng(0)
        total = words.counts.sum()
        chosen = words.take(random.choice(len(words), _SAMPLE_WORDS, p=words.counts / total))
        each = np.full(_SAMPLE_WORDS, total / _SAMPLE_WORDS)
        seen = words if len(words) <= _SAMPLE_WORDS else replace(chosen, counts=each)
        drawn = Distribution(draft.automaton, draft.weights).draw(chosen.lengths, random)
        self._lines = (
            _Line(seen.codes, seen.lengths, seen.counts),
            _Line(drawn, chosen.lengths, each),
        )
        self._matrix = membership(terms, inventory.segments)
        self._costs = self._criterion.costs(terms).astype(np.float32)
        self._numbers = {term.members: number for number, term in enumerate(terms)}

    def worth(self, tier: SegmentSet, loosest: float = 1.0) -> float:
        """The scores of the tier's three best bans on a far pair, if their O/E is in bounds."""
        shown = np.array([True, *(segment in tier for segment in self._inventory.segments)])
        counts = np.stack(
            [line.far_pairs(shown, self._reach) for line in self._lines], dtype=np.float32
        )
        counts[:, 0] = counts[:, :, 0] = 0  # Pairs with a boundary only say what a word must hold.
        alone = [self._numbers[frozenset([segment])] for segment in self._inventory.ordered(tier)]
        starts = np.column_stack([alone, alone])
        worth = 0.0
        for _ in range(3):
            scores, pairs = climb(counts, self._matrix, self._costs, self._criterion, starts)
            if scores[0] <= 0:
                break
            cells = np.outer(*self._matrix[pairs[0]]) > 0
            ratio = counts[0, cells].sum() / counts[1, cells].sum()
            counts[1, cells] *= ratio
            worth += scores[0] * (ratio <= loosest)
        return worth
