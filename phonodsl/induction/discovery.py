"""Proposing tiers from the data.

A pilot grammar takes out the effects that trigrams can state. A tier is needed if its pairs still
gain where they stand too far apart for a trigram. Every broad natural class is tried, and the best
is reshaped a segment at a time, since a tier need not be a natural class: Finnish harmony skips two
of the vowels.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from phonodsl.induction.criteria import Gain
from phonodsl.induction.draft import Draft
from phonodsl.induction.greedy import grow
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.state import LearnerState
from phonodsl.induction.terms import description_lengths, list_terms
from phonodsl.induction.tier_scoring import TierScorer
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Specification, Tier
from phonodsl.phonology.words import Words

MAX_PROPOSED_TIERS = 3

_PILOT_CONSTRAINTS = 75
_TIER_CONSTRAINTS = 8
_CLASSES_TRIED = 300
_CLOSE_ENOUGH = 0.7
_LEAST_RESHAPING_GAIN = 1.1
_LEAST_GAIN_PER_WORD = 0.01
_LOOSEST_RATIO = 0.5
"""A tier must carry a real restriction, not just the tendencies that affixes leave."""


def propose_tiers(spec: Specification, words: Words, settings: LearnSettings) -> list[Tier]:
    """Tiers whose restrictions pay for the tier's description, and a hundredth of a nat a word."""
    criterion = Gain.for_corpus(words)
    pilot = replace(settings, method="gain", max_gram=min(settings.max_gram, 3), tolerance=0)
    state = LearnerState(Draft.starting_from(spec, words), words, pilot, lambda done, status: None)

    def extend(longest: int, more: int) -> Draft:
        most = len(state.draft.findings) + more
        grow(state, range(1, longest + 1), most, state.refit, singly=False)
        return state.draft

    for tier in (None, *spec.tiers):
        state.open(tier, criterion)
    state.refit()
    terms = list_terms(spec.inventory, spec.inventory.everything, None, complements=False)
    near = TierScorer(extend(2, _PILOT_CONSTRAINTS), words, terms, reach=2)
    extend(pilot.max_gram, _PILOT_CONSTRAINTS)

    lengths = description_lengths(terms)
    simplest = np.argsort(lengths, kind="stable")[:_CLASSES_TRIED]
    classes = {terms[n].members: float(lengths[n]) for n in simplest if terms[n].members}
    taken = {*(tier.name for tier in spec.tiers), *spec.classes, *spec.inventory.codes}
    names = (name for number in count(1) if (name := f"tier{number}") not in taken)
    proposed: list[Tier] = []
    while len(proposed) < MAX_PROPOSED_TIERS:
        far = TierScorer(state.draft, words, terms, reach=pilot.max_gram)
        members, cost = _best_tier(far, near, classes, spec.inventory.segments)
        known = any(members == tier.members for tier in (*spec.tiers, *proposed))
        least = cost + _LEAST_GAIN_PER_WORD * words.counts.sum()
        if known or far.worth(members, _LOOSEST_RATIO) <= least:
            break
        proposed.append(Tier(next(names), members, grams=2))
        state.searches = []
        state.open(proposed[-1], criterion, proposed=True)
        extend(2, _TIER_CONSTRAINTS)
    return proposed


def _best_tier(
    far: TierScorer, near: TierScorer, classes: dict[SegmentSet, float], segments: tuple[str, ...]
) -> tuple[SegmentSet, float]:
    """The tier that far pairs most call for, and the length of its description.

    Far pairs alone favour thin tiers, on which more pairs are far. So nearer pairs, rated against
    a pilot without trigrams, settle close calls and can veto a change of shape.
    """
    worths = {members: far.worth(members) - cost for members, cost in classes.items()}
    top = max(worths.values())
    close = [members for members, worth in worths.items() if worth >= min(top, _CLOSE_ENOUGH * top)]
    best = max(close, key=lambda members: worths[members] * near.worth(members))
    cost, worth = classes[best], worths[best]
    while worth > 0:
        dearer = cost + np.log(len(segments))  # It takes this much to name a segment.
        reshaped = filter(None, (best ^ {segment} for segment in segments))
        worths = {members: far.worth(members) - dearer for members in reshaped}
        better = [
            members
            for members in worths
            if worths[members] > _LEAST_RESHAPING_GAIN * worth
            and near.worth(members) >= near.worth(best)
        ]
        if not better:
            break
        best = max(better, key=worths.__getitem__)
        cost, worth = dearer, worths[best]
    return best, cost
