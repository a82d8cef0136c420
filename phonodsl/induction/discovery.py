"""Proposing tiers from the data.

A pilot grammar of adjacent pairs takes out the local effects. What it still gets wrong about
pairs on some tier is then nonlocal. Every broad natural class is tried as a tier, and the best
is reshaped a segment at a time, since a harmony's tier need not be a natural class.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.induction.criteria import Gain, gain
from phonodsl.induction.draft import Draft
from phonodsl.induction.grams import Grams
from phonodsl.induction.greedy import grow
from phonodsl.induction.search import climb
from phonodsl.induction.settings import Settings
from phonodsl.induction.survey import Survey
from phonodsl.induction.terms import description_lengths, list_terms, membership
from phonodsl.induction.workbench import Workbench
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Specification, Tier
from phonodsl.phonology.words import Words
from phonodsl.progress import Advance

MAX_PROPOSED_TIERS = 4

_PILOT_CONSTRAINTS = 80
_TIER_CONSTRAINTS = 6
_CLASSES_TRIED = 300
_SAMPLE_WORDS = 15_000
_PAIRS = range(1, 3)


def propose_tiers(
    spec: Specification, words: Words, settings: Settings, advance: Advance
) -> list[Tier]:
    """Tiers whose best pair gains more than it costs, and more than any trigram in its place."""
    criterion = Gain(words.counts.sum())
    pilot = replace(settings, method="gain", max_gram=2, tolerance=0)
    bench = Workbench(Draft.starting_from(spec, words), words, pilot, lambda done, status: None)
    for tier in (None, *spec.tiers):
        bench.open(tier, criterion)
    bench.refit()
    grow(bench, _PAIRS, _PILOT_CONSTRAINTS, bench.refit)

    taken = {tier.name for tier in spec.tiers} | {*spec.classes, *spec.inventory.codes}
    names = (name for number in count(1) if (name := f"tier{number}") not in taken)
    known = {spec.inventory.everything, *(tier.members for tier in spec.tiers)}
    proposed: list[Tier] = []
    while len(proposed) < MAX_PROPOSED_TIERS:
        advance(0, f"looking for tier {len(proposed) + 1}")
        members = _Scout(bench.draft, words, known).best_tier()
        if members is None:
            break
        tier = Tier(next(names), members, grams=2)
        bench.surveys = []
        survey = bench.open(tier, criterion, proposed=True)
        before = len(bench.draft.findings)
        bench.update()
        if not bench.surveys or not _earns_its_place(survey, bench.draft, words):
            break
        grow(bench, _PAIRS, before + _TIER_CONSTRAINTS, bench.refit)
        proposed.append(tier)
        known.add(members)
    return proposed


def _earns_its_place(survey: Survey, draft: Draft, words: Words) -> bool:
    """By exact expectations, whether the tier's best pair pays for itself and for the tier."""
    survey.climb(_PAIRS, effort=4)
    ranked = survey.ranked(_PAIRS)
    # Naming a tier takes a yes or a no for each segment.
    return bool(ranked) and ranked[0][0] > len(draft.inventory.segments) * np.log(2)


class _Scout:
    """Rates tiers quickly, against a seeded sample from the draft instead of exact expectations."""

    def __init__(self, draft: Draft, words: Words, known: set[SegmentSet]):
        self._inventory = inventory = draft.inventory
        self._worths = dict.fromkeys(known, 0.0)
        random = np.random.default_rng(0)
        shares = words.counts / words.counts.sum()
        chosen = random.choice(len(words), _SAMPLE_WORDS, p=shares)
        lengths = words.lengths[chosen]
        codes = Distribution(draft.automaton, draft.weights).draw(lengths, random)
        each = np.full(_SAMPLE_WORDS, words.counts.sum() / _SAMPLE_WORDS)
        self._drawn = replace(Words.from_codes(codes, lengths, inventory.segments), counts=each)
        few = len(words) <= _SAMPLE_WORDS
        self._seen = words if few else replace(words.take(chosen), counts=each)
        self._criterion = Gain(words.counts.sum())
        terms = list_terms(inventory, inventory.everything, None, complements=False)
        self._terms = terms
        self._matrix = membership(terms, inventory.segments)
        self._costs = self._criterion.costs(terms).astype(np.float32)
        self._trigrams = self._counts(inventory.everything, 3)
        self._starts = random.integers(len(terms), size=(24, 2))

    def _counts(self, tier: SegmentSet, order: int) -> Floats:
        grams = Grams(self._inventory, tier, order)
        return np.stack(
            [grams.count(each)[-1] for each in (self._seen, self._drawn)], dtype=np.float32
        )

    def _worth(self, tier: SegmentSet) -> float:
        """What the tier's three best pairs gain beyond what trigrams could."""
        if tier in self._worths:
            return self._worths[tier]
        counts = self._counts(tier, 2)
        shown = np.array([True, *(segment in tier for segment in self._inventory.segments)])
        matrix = self._matrix[:, shown]
        worth = 0.0
        for _ in range(3):
            scores, pairs = climb(counts, matrix, self._costs, self._criterion, self._starts.copy())
            first, second = self._matrix[pairs[0]] * shown
            # The same two terms with the best of all terms between them, on the default tier.
            between = first @ (self._trigrams @ second) @ (self._matrix * ~shown).T
            worth += max(0.0, scores[0] - gain(*between).max())
            cells = np.outer(first[shown], second[shown]) > 0
            observed, expected = counts[:, cells].sum(axis=1)
            counts[1, cells] *= min(1, observed / (expected or 1))
        return self._worths.setdefault(tier, worth)

    def best_tier(self) -> SegmentSet | None:
        simplest = np.argsort(description_lengths(self._terms), kind="stable")[:_CLASSES_TRIED]
        classes = [self._terms[number].members for number in simplest]
        best = max(filter(None, classes), key=self._worth)
        while True:
            neighbours = filter(None, (best ^ {segment} for segment in self._inventory.segments))
            better = max(neighbours, key=self._worth, default=best)
            if self._worth(better) <= 1.02 * self._worth(best):
                return best if self._worth(best) > 0 else None
            best = better
