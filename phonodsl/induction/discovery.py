"""Proposing tiers from the data.

A pilot grammar on the tiers so far takes out the effects that n-grams can state. A tier is then
worth what its pairs would gain where they stand too far apart for any n-gram. Every broad natural
class is tried, and the best is reshaped a segment at a time, since a tier need not be a natural
class: Finnish harmony skips two of the vowels.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.induction.criteria import Gain
from phonodsl.induction.draft import Draft
from phonodsl.induction.greedy import grow
from phonodsl.induction.search import climb
from phonodsl.induction.settings import Settings
from phonodsl.induction.terms import description_lengths, list_terms, membership
from phonodsl.induction.workbench import Workbench
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Specification, Tier
from phonodsl.phonology.words import Words
from phonodsl.progress import Advance

MAX_PROPOSED_TIERS = 3

_PILOT_CONSTRAINTS = 150
_TIER_CONSTRAINTS = 8
_CLASSES_TRIED = 300
_SAMPLE_WORDS = 30_000
_LEAST_GAIN_PER_WORD = 0.01
_LEAST_RESHAPING_GAIN = 1.1


def propose_tiers(
    spec: Specification, words: Words, settings: Settings, advance: Advance
) -> list[Tier]:
    """Tiers that pay for their own description, and gain a hundredth of a nat a word."""
    criterion = Gain(words.counts.sum())
    pilot = replace(settings, method="gain", max_gram=min(settings.max_gram, 3), tolerance=0)
    orders = range(1, pilot.max_gram + 1)
    bench = Workbench(Draft.starting_from(spec, words), words, pilot, lambda done, status: None)
    for tier in (None, *spec.tiers):
        bench.open(tier, criterion)
    advance(0, "looking for tiers")
    bench.refit()
    grow(bench, orders, _PILOT_CONSTRAINTS, bench.refit, singly=False)

    taken = {*(tier.name for tier in spec.tiers), *spec.classes, *spec.inventory.codes}
    names = (name for number in count(1) if (name := f"tier{number}") not in taken)
    proposed: list[Tier] = []
    while len(proposed) < MAX_PROPOSED_TIERS:
        scout = _Scout(bench.draft, words, criterion, reach=pilot.max_gram)
        members = scout.best_tier([tier.members for tier in (*spec.tiers, *proposed)])
        if members is None:
            break
        proposed.append(Tier(next(names), members, grams=2))
        bench.surveys = []
        bench.open(proposed[-1], criterion, proposed=True)
        grow(
            bench, orders, len(bench.draft.findings) + _TIER_CONSTRAINTS, bench.refit, singly=False
        )
    return proposed


class _Line:
    """Words end to end with a boundary, symbol 0, between each two."""

    def __init__(self, codes: Ints, lengths: Ints, counts: Floats):
        self._symbols = np.append(
            np.insert(codes.astype(np.intp) + 1, lengths.cumsum() - lengths, 0), 0
        )
        self._counts = counts.repeat(lengths + 1)

    def far_pairs(self, shown: Floats, reach: int) -> Floats:
        """Counts of neighbours on a tier that no window of `reach` symbols holds together."""
        places = shown[self._symbols].nonzero()[0]
        far = (np.diff(places) >= reach).nonzero()[0]
        first, second = places[far], places[far + 1]
        pairs = self._symbols[first] * len(shown) + self._symbols[second]
        return np.bincount(pairs, self._counts[first], len(shown) ** 2).reshape(len(shown), -1)


class _Scout:
    """Rates hundreds of tiers quickly, against a seeded sample from the draft."""

    def __init__(self, draft: Draft, words: Words, criterion: Gain, reach: int):
        self._inventory = inventory = draft.inventory
        self._criterion, self._reach = criterion, reach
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
        self._least = _LEAST_GAIN_PER_WORD * total
        self._terms = list_terms(inventory, inventory.everything, None, complements=False)
        self._matrix = membership(self._terms, inventory.segments)
        self._costs = criterion.costs(self._terms).astype(np.float32)
        self._numbers = {term.members: number for number, term in enumerate(self._terms)}

    def _worth(self, tier: SegmentSet) -> float:
        """The scores of the tier's three best bans on a pair of segments far apart."""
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
            worth += scores[0]
            cells = np.outer(*self._matrix[pairs[0]]) > 0
            counts[1, cells] *= counts[0, cells].sum() / counts[1, cells].sum()
        return worth

    def best_tier(self, known: list[SegmentSet]) -> SegmentSet | None:
        lengths = description_lengths(self._terms)
        worths = {
            members: self._worth(members) - lengths[number]
            for number in np.argsort(lengths, kind="stable")[:_CLASSES_TRIED]
            if (members := self._terms[number].members) and members not in known
        }
        best = max(worths, key=worths.__getitem__, default=frozenset[str]())
        if worths.get(best, 0) <= 0:
            return None
        spent = self._worth(best) - worths[best]
        while True:
            spent += np.log(len(self._inventory.segments))  # It takes this much to name a segment.
            reshaped = (best ^ {segment} for segment in self._inventory.segments)
            near = {
                each: self._worth(each) - spent for each in reshaped if each and each not in known
            }
            better = max(near, key=near.__getitem__, default=best)
            if near.get(better, 0) <= _LEAST_RESHAPING_GAIN * worths[best]:
                return best if worths[best] > self._least else None
            best, worths = better, near
