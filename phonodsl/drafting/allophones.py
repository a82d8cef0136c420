"""Similar sounds in complementary distribution."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from phonodsl.drafting.census import Census
from phonodsl.drafting.letters import Values
from phonodsl.drafting.prosody import is_prosodic
from phonodsl.language import chart
from phonodsl.phonology.arrays import Ints

_LEAST_TOKENS = 8
_MOST_DIFFERENCES = 2
_OVERLAP = 0.02
_CHANCE = 1e-4
_REDUNDANT = {"approximant", "delayed_release", "distributed", "strident", "labiodental", "tap"}
_KINDS = ("a consonant", "a vowel", "the word's edge")


@dataclass(frozen=True)
class Complementary:
    """`variant`, the more restricted, stands in `contexts`, where `basic` hardly ever does."""

    variant: str
    basic: str
    side: str
    contexts: list[str]
    tokens: int


def complementary_pairs(census: Census) -> list[Complementary]:
    """The pairs that chance can't explain, from the best attested down."""
    segments, values = census.segments, census.values
    totals = np.bincount(census.codes[census.codes >= 0], minlength=len(segments))
    common = [at for at in np.argsort(totals, stable=True).tolist() if totals[at] >= _LEAST_TOKENS]
    vowel = np.array([(values[each] or {}).get("syllabic") == "+" for each in segments])
    tables = [
        (side, names, table, {kind: table[vowel == kind].sum(axis=0) for kind in (True, False)})
        for side, names, table in _context_tables(census, vowel.astype(np.intp))
    ]
    found = {}
    for rarer, commoner in combinations(common, 2):
        differences = _differences(values[segments[rarer]], values[segments[commoner]])
        if not 0 < differences <= _MOST_DIFFERENCES:
            continue
        for side, names, table, overall in tables:
            everywhere = overall[bool(vowel[rarer])]
            if _complementary(table[rarer], table[commoner], everywhere):
                variant, basic = sorted(
                    (rarer, commoner), key=lambda s: everywhere @ (table[s] > 0)
                )
                order = np.argsort(-table[variant], stable=True).tolist()
                contexts = [names[at] for at in order if table[variant, at]]
                found[differences, -totals[basic], variant, basic] = Complementary(
                    segments[variant], segments[basic], side, contexts, int(totals[variant])
                )
                break
    # A sound is the variant of one other, the most like it.
    nearest = {found[key].variant: found[key] for key in sorted(found, reverse=True)}
    return sorted(nearest.values(), key=lambda pair: (-pair.tokens, pair.variant))


def _context_tables(census: Census, vowel: Ints) -> Iterator[tuple[str, Sequence[str], Ints]]:
    """How often each segment is before each other, after it, and between kinds of sound."""
    size, inside = len(census.segments), census.codes >= 0
    own = census.codes[inside]
    before, after = (np.roll(census.codes, step)[inside] % (size + 1) for step in (1, -1))
    kinds = np.append(vowel, 2)
    neighbours = [*census.segments, "#"]
    between = [f"{left} and {right}" for left in _KINDS for right in _KINDS]
    for side, names, contexts in (
        ("before", neighbours, after),
        ("after", neighbours, before),
        ("between", between, kinds[before] * len(_KINDS) + kinds[after]),
    ):
        counts = np.bincount(own * len(names) + contexts, minlength=size * len(names))
        yield side, names, counts.reshape(size, len(names))


def _differences(one: Values | None, other: Values | None) -> float:
    """The features with opposite values. Sounds of different stress or tone are not compared."""
    if not one or not other or one["syllabic"] != other["syllabic"]:
        return math.inf
    plus = [{name for name in values if values[name] == "+"} for values in (one, other)]
    unshared = plus[0] ^ plus[1]
    if any(is_prosodic(name) or name == "diphthong" for name in unshared):
        return math.inf
    # A feature that follows from a place, such as [high] on a dorsal, is no further difference.
    counted = {n for n in unshared if n not in chart.FEATURES or (n in one and n in other)}
    counted = {n for n in counted - _REDUNDANT if not n.startswith("closure")}
    return len(counted) or float(bool(unshared))


def _complementary(rarer: Ints, commoner: Ints, overall: Ints) -> bool:
    if np.minimum(rarer, commoner).sum() > _OVERLAP * rarer.sum():
        return False
    # The chance that so many sounds of its kind would all miss the commoner one's contexts.
    elsewhere = overall[commoner == 0].sum() / overall.sum()
    return bool(elsewhere ** rarer.sum() < _CHANCE)
