"""Counting a grammar's violations in a corpus, one tier at a time, with no automaton."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from phonodsl.engine.tier_matcher import TierMatcher
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import Conjunction, Domain, Role
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words
lazy from phonodsl.engine.structure_matcher import StructureMatcher
lazy from phonodsl.phonology.structure import Structure

_BLOCK_BITS = 2**24
"""Places × constraints handled in one go, which bounds the memory used."""


class Matcher:
    """Counts the violations of a grammar's constraints."""

    def __init__(self, inventory: Inventory, constraints: Sequence[Constraint]):
        self._size = len(constraints)
        by_tier: dict[SegmentSet, dict[int, Constraint]] = {}
        by_view: dict[tuple[tuple[SegmentSet, ...], Domain | None], dict[int, Constraint]] = {}
        self._conjunctions: dict[int, tuple[Matcher, Ints]] = {}
        for number, constraint in enumerate(constraints):
            tier = constraint.tier
            if isinstance(constraint.pattern, Conjunction):
                parts, times = zip(*constraint.pattern.parts, strict=True)
                self._conjunctions[number] = Matcher(inventory, parts), np.array(times)
            elif constraint.segmental:
                members = tier.members if tier else inventory.everything
                by_tier.setdefault(members, {})[number] = constraint
            else:
                seen = tuple(tier.seen_as(role) if tier else inventory.everything for role in Role)
                by_view.setdefault((seen, constraint.domain), {})[number] = constraint
        self.inventory = inventory
        self._tiers = [TierMatcher(inventory, *each) for each in by_tier.items()]
        self._views = [StructureMatcher(inventory, *view, own) for view, own in by_view.items()]
        self._block = _BLOCK_BITS // max(self._size, len(inventory.segments), 1)

    def _blocks(self, words: Words) -> Iterator[tuple[slice, Ints, Ints]]:
        """A stretch of words, then each violation's word within the stretch and its constraint."""
        if not len(words):
            return
        step = max(1, self._block * len(words) // (len(words.codes) + 3 * len(words)))
        start = 0
        for first in range(0, len(words), step):
            lengths = words.lengths[first : first + step]
            end = start + int(lengths.sum())
            stretch, codes = slice(first, first + step), words.codes[start:end]
            for tier in self._tiers:
                yield stretch, *tier.find(codes, lengths)
            if self._views:
                structure = Structure.of(self.inventory, codes, lengths)
                for view in self._views:
                    yield stretch, *view.find(structure)
            for number, (parts, times) in self._conjunctions.items():
                some = Words((), codes, lengths, words.counts[stretch], words.rows[stretch])
                (broken,) = (parts.counts(some) >= times).all(axis=1).nonzero()
                yield stretch, broken, np.full(len(broken), number)
            start = end

    def counts(self, words: Words) -> Ints:
        """Violations, words × constraints."""
        counts = np.zeros((len(words), self._size), dtype=np.int32)
        for stretch, word, constraint in self._blocks(words):
            np.add.at(counts[stretch], (word, constraint), np.int32(1))
        return counts

    def violators(self, words: Words) -> Iterator[tuple[Ints, Ints]]:
        """For each constraint, the words that violate it, in order, and how often each does."""
        found = [
            constraint * len(words) + stretch.start + word
            for stretch, word, constraint in self._blocks(words)
        ]
        cells, counts = np.unique(
            np.concatenate([np.zeros(0, np.intp), *found]), return_counts=True
        )
        edges = cells.searchsorted(np.arange(self._size + 1) * len(words)).tolist()
        for constraint, (first, last) in enumerate(pairwise(edges)):
            yield cells[first:last] - constraint * len(words), counts[first:last]

    def penalties(self, words: Words, weights: Floats) -> Floats:
        """Σ weight × violations for each word, without holding all the counts."""
        penalties = np.zeros(len(words))
        for stretch, word, constraint in self._blocks(words):
            part = penalties[stretch]
            part += np.bincount(word, weights[constraint], len(part))
        return penalties

    def observed(self, words: Words) -> Floats:
        """Each constraint's violations in all, each word as often as it is counted."""
        totals = np.zeros(self._size)
        for stretch, word, constraint in self._blocks(words):
            totals += np.bincount(constraint, words.counts[stretch][word], self._size)
        return totals

    def places(self, word: Ints) -> list[list[tuple[int, ...]]]:
        """For each constraint, the positions in `# word #` that each of its violations covers.

        Of the matches that end at one position, the shortest stands for them all. A `require`
        that is not met covers the whole word, or its stretch. If the grammar has syllables, the
        positions count the dots between them.
        """
        found: list[list[tuple[int, ...]]] = [[] for _ in range(self._size)]
        structure = Structure.of(self.inventory, word, np.array([len(word)]))
        shown = structure.places + structure.breaks.cumsum() + 1
        for tier in self._tiers:
            for number, places in tier.places(structure.codes[:-1], shown):
                found[number] = places
        for view in self._views:
            for number, places in view.places(structure, shown):
                found[number] = places
        for number, (parts, times) in self._conjunctions.items():
            own = list(zip(parts.places(word), times.tolist(), strict=True))
            if all(len(places) >= needed for places, needed in own):
                covered = {at for places, needed in own for each in places[:needed] for at in each}
                found[number] = [tuple(sorted(covered))]
        return found
