"""Finding the tiers that a language's restrictions hold on.

A natural class is worth making a tier if a core constraint holds of its members where other
segments stand between them. A vowel tier may skip transparent vowels, as Finnish's does.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.induction.core.evidence import Evidence
from phonodsl.induction.core.families import (
    Slots,
    agreement,
    disagreement,
    harmony,
    identity,
    pairs,
)
from phonodsl.induction.core.shapes import Shape
from phonodsl.induction.core.standards import LONG_BAN, PER_WORD
from phonodsl.induction.vocabulary import Phrase
from phonodsl.phonology.arrays import Bools, Floats, totals
from phonodsl.phonology.conventional import conventional_classes
from phonodsl.phonology.feature_names import adjective
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.natural_classes import natural_classes
from phonodsl.phonology.specification import Tier
from phonodsl.phonology.words import Words

_WORDS_READ = 20_000
_TRANSPARENT_SETS_TRIED = 3
_LEAST_TRANSPARENCY_GAIN = 1.2
_MOST_TRANSPARENT = 0.4
_LEAST_ACROSS = 0.05


@dataclass(frozen=True)
class TierCandidate:
    name: str
    natural: Phrase
    transparent: SegmentSet = frozenset()

    @property
    def members(self) -> SegmentSet:
        return self.natural.members - self.transparent


class _Line:
    """Words end to end. Symbol 0, a boundary, is between each two and for codes from `breaks`."""

    def __init__(self, words: Words, counts: Floats, breaks: int):
        symbols = np.where(words.codes < breaks, words.codes.astype(np.intp) + 1, 0)
        self._symbols = np.append(np.insert(symbols, words.starts, 0), 0)
        self._counts = counts.repeat(words.lengths + 1)

    def far_pairs(self, shown: Bools) -> Floats:
        """Counts of the neighbours on a tier that have some other segment between them."""
        places = shown[self._symbols].nonzero()[0]
        far = (np.diff(places) > 1).nonzero()[0]
        first, second = places[far], places[far + 1]
        numbers = self._symbols[first] * len(shown) + self._symbols[second]
        counts = totals(numbers, self._counts[first], len(shown) ** 2).reshape(len(shown), -1)
        counts[0] = counts[:, 0] = 0
        return counts.astype(np.float32)


class TierFinder:
    """Scores tiers by the default tier's pairs, counting only what a tier would add."""

    def __init__(self, slots: Slots, evidence: Evidence, within_morphemes: bool = False):
        self._vocabulary, self._evidence = slots.vocabulary, evidence
        inventory = self._vocabulary.inventory
        self._symbols = [0, *(inventory.codes[segment] + 1 for segment in slots.segments)]
        self._breaks = len(inventory.everything if within_morphemes else inventory.segments)
        self._vowels = self._vocabulary.conventional.get("V", frozenset())
        self._slots, self._pairs = slots, list(pairs(slots))
        linked = (each for family in (agreement, disagreement, identity) for each in family(slots))
        self._linked = [replace(each, alike=True) for each in linked if len(each.slots) == 2]
        self._harmonies = []
        if len(self._vowels) > 1:
            vowels = Slots(self._vocabulary, Tier("vowels", self._vowels))
            self._harmonies = list(harmony(vowels))
            self._on_vowels = np.array([True, *(s in self._vowels for s in slots.segments)])
        words = evidence.words
        if len(words) > _WORDS_READ:
            share = words.counts / words.counts.sum()
            chosen = np.random.default_rng(0).choice(len(words), _WORDS_READ, p=share)
            counts = np.full(_WORDS_READ, words.counts.sum() / _WORDS_READ)
            words = replace(words.take(chosen), counts=counts)
        self._corpus = _Line(words, words.counts, self._breaks)
        self._candidates = list(self._natural_tiers(slots))

    def _natural_tiers(self, slots: Slots) -> Iterator[TierCandidate]:
        nouns = {c.members: c.noun for c in conventional_classes(self._vocabulary.inventory)}
        for phrase in slots.qualified.phrases:
            if len(phrase.members) < 2 or phrase.members == slots.members:
                continue
            if phrase.head and not phrase.values:
                own = phrase.head in self._vocabulary.spec.classes and len(phrase.head) > 1
                if phrase.members < self._vowels and not own:
                    continue
                noun = phrase.head if own else nouns.get(phrase.members, phrase.head).split()[0]
                yield TierCandidate(noun + ("_tier" if noun.endswith("s") else "s"), phrase)
            elif len(phrase.values) == 1 and not phrase.head and not phrase.members & self._vowels:
                value, feature = phrase.values[0]
                if value == "+" and len(phrase.members) <= 0.6 * len(slots.members):
                    word = adjective(value, feature) or feature
                    yield TierCandidate("".join(filter(str.isalnum, word)) + "_segments", phrase)

    def best(self, known: set[SegmentSet], least: float) -> TierCandidate | None:
        """The new tier whose best constraint scores most, if that is over `least`."""
        self._sample = _Line(self._evidence.sample, self._evidence.counts, self._breaks)
        worths = {}
        for tier in self._candidates:
            if tier.members == self._vowels:
                tier = self._less_transparent(tier)
            if tier.members not in known:
                worths[tier] = self._worth(tier.members) * PER_WORD ** (tier.natural.length - 1)
        promising = {tier.natural for tier, worth in worths.items() if worth > least}
        self._candidates = [
            tier
            for tier in self._candidates
            if tier.natural in promising or tier.members == self._vowels
        ]
        return max(worths, key=worths.__getitem__) if promising else None

    def _counts(self, members: SegmentSet) -> tuple[Floats, Floats]:
        shown = np.array([True, *(s in members for s in self._vocabulary.inventory.segments)])
        kept = np.ix_(self._symbols, self._symbols)
        return self._corpus.far_pairs(shown)[kept], self._sample.far_pairs(shown)[kept]

    def _worth(self, members: SegmentSet) -> float:
        """The best score among the shapes that would be tried on this tier."""
        observed, expected = self._counts(members)
        attested = self._evidence.attested(observed, expected)
        shapes, harmonies = list(self._linked), []
        if members <= self._vowels:
            shapes, harmonies = shapes + self._pairs, self._harmonies
        elif classes := self._slots.classes_at_a_distance(members):
            shapes.append(self._slots.shape(classes, classes, standard=LONG_BAN))
        merits = {shape: shape.standard.merits(observed, expected, attested) for shape in shapes}
        merits |= {shape: self._vowel_merits(members, shape) for shape in harmonies}
        usable = (shape for shape in merits if all(slot.phrases for slot in shape.slots))
        return max((shape.best(merits[shape])[0] for shape in usable), default=0.0)

    def _vowel_merits(self, members: SegmentSet, shape: Shape) -> Floats:
        merits = shape.standard.merits(*self._counts(members), 0.0)
        return merits[np.ix_(self._on_vowels, self._on_vowels)]

    def _less_transparent(self, tier: TierCandidate) -> TierCandidate:
        """Without a class of vowels that breaks a harmony, if the harmony holds across them."""
        if not self._harmonies:
            return tier
        shape, inventory = self._harmonies[0], self._vocabulary.inventory
        merits = self._vowel_merits(tier.members, shape)

        def without(skipped: SegmentSet) -> Floats:
            shown = np.array([False, *(s not in skipped for s in inventory.ordered(tier.members))])
            return merits * np.outer(shown, shown)

        screened = {
            each.members: shape.best(without(each.members))
            for each in natural_classes(inventory, within=tier.members)
            if len(each.members) <= _MOST_TRANSPARENT * len(tier.members) and len(each.bundle) <= 3
        }
        best, most = tier, _LEAST_TRANSPARENCY_GAIN * max(shape.best(merits)[0], 0)
        for skipped in sorted(screened, key=lambda s: -screened[s][0])[:_TRANSPARENT_SETS_TRIED]:
            beside, ban = screened[skipped]
            further = self._vowel_merits(tier.members - skipped, shape) - without(skipped)
            across = replace(shape, links=[ban.link] if ban.link else []).best(further)[0]
            if beside > 0 and across > _LEAST_ACROSS * beside and beside + across > most:
                best = TierCandidate("harmonic_vowels", tier.natural, skipped)
                most = beside + across
        return best
