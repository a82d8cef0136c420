"""Making one constraint of several that differ in one position: `*NG p`, `*NG b`, `*NG m`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from phonodsl.induction.core.evidence import Evidence
from phonodsl.induction.core.families import Slots
from phonodsl.induction.core.shapes import Ban
from phonodsl.induction.criteria import gain
from phonodsl.induction.draft import LearnedConstraint
from phonodsl.induction.vocabulary import Phrase
from phonodsl.phonology.specification import Tier

_GAIN_KEPT = 0.93
"""One weight for the whole series must keep this share of what its members gain apart."""

_LIKE_RATIOS = 0.08
"""An exceptionless ban is not merged with one whose O/E is higher than this."""

_LONGEST_LIST = 4
"""Its names and feature values together."""


def merged(
    findings: Sequence[LearnedConstraint], slots: Mapping[Tier | None, Slots], evidence: Evidence
) -> list[LearnedConstraint]:
    """The findings, with each series in the place of its first member."""
    kept = list(findings)
    while True:
        for (at, first), (other, second) in combinations(enumerate(kept), 2):
            if series := _series(first, second, slots, evidence):
                kept[at] = series
                del kept[other]
                break
        else:
            return kept


def _series(
    first: LearnedConstraint,
    second: LearnedConstraint,
    slots: Mapping[Tier | None, Slots],
    evidence: Evidence,
) -> LearnedConstraint | None:
    one, other = first.candidate, second.candidate
    if not (isinstance(one, Ban) and isinstance(other, Ban)) or one.link or other.link:
        return None
    if one.tier != other.tier or len(one.phrases) != len(other.phrases):
        return None
    differing = [at for at, phrase in enumerate(one.phrases) if phrase != other.phrases[at]]
    if len(differing) != 1:
        return None
    if abs(first.observed / first.expected - second.observed / second.expected) > _LIKE_RATIOS:
        return None
    at = differing[0]
    rest = one.phrases[:at], one.phrases[at + 1 :]
    excepted = any(each.but for side in rest for each in side)
    expected = first.expected + second.expected
    for phrase in _covers(one.phrases[at], other.phrases[at], slots[one.tier], excepted):
        ban = replace(one, phrases=(*rest[0], phrase, *rest[1]))
        observed = evidence.observed(ban)
        gained = float(gain(np.array([observed]), np.array([expected]))[0])
        no_broader = not evidence.overreaches(ban, ban.cells & ~one.cells & ~other.cells)
        if gained >= _GAIN_KEPT * (first.gain + second.gain) and no_broader:
            weight = min(first.weight, second.weight)
            return replace(
                first,
                candidate=ban,
                observed=observed,
                expected=expected,
                gain=gained,
                weight=weight,
            )
    return None


def _covers(one: Phrase, other: Phrase, slots: Slots, excepted: bool) -> list[Phrase]:
    """The phrases that take in both: classes, smallest first, and then a list."""
    members = one.members | other.members
    if not (one.edge or other.edge) and members in (one.members, other.members):
        return [one if members == one.members else other]
    if one.edge or other.edge:
        consonants = slots.vocabulary.conventional.get("C")
        return [each for each in slots.margins.phrases if each.members == members == consonants]
    vowels = slots.vocabulary.conventional.get("V", frozenset())
    if members & vowels and members - vowels:
        return []
    choices = (slots.plain if excepted else slots.any).phrases
    length = one.length + other.length
    classes = [each for each in choices if members <= each.members and each.length <= length]
    classes.sort(key=lambda each: (len(each.members), each.length))
    items = tuple(item for each in (one, other) for item in each.items or (each,))
    if sum(1 + len(each.values) + 4 * bool(each.but) for each in items) <= _LONGEST_LIST:
        listed = ", ".join(item.named() for item in items)
        classes = [*classes[:3], Phrase(members, length, f"{{{listed}}}", items=items)]
    return classes[:4]
