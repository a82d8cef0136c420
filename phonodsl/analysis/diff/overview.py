"""Two grammars on one screen: the generalisations that both have, and those that only one has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from phonodsl.analysis.core import Generalisation, generalisations
from phonodsl.analysis.diff.alignment import AlignedGrammar
from phonodsl.analysis.diff.constraint_matching import Relations
from phonodsl.analysis.glosses.nouns import joined
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words

BOTH = "both"

_STRINGS, _AT_ONCE = 40_000, 10_000
_LENGTH, _VOWELS = 5, 0.4
"""A random string is so long, and has this share of vowels, as words of most languages do."""

_MOST, _SOME = 0.5, 0.15
_SLIGHT = 0.5
_COLUMNS = ("held_by", "a", "weight_a", "relation", "b", "weight_b", "rules_out", "gloss")
_CONVERSES = {
    "is the same as": "is the same as",
    "is much like": "is much like",
    "is part of": "includes",
    "is mostly part of": "includes most of",
    "is mostly shared among": "together include most of",
}

type _Shares = tuple[Floats, Floats, Floats]


@dataclass(frozen=True)
class _Side:
    """`covered[i, j]` is how much of what constraint i bans the other grammar's j bans too."""

    grammar: AlignedGrammar
    shown: dict[int, Generalisation]
    covered: Floats
    rules_out: Floats


def overview(a: AlignedGrammar, b: AlignedGrammar, relations: Relations) -> Table:
    """A row for each generalisation: any constraint but a learned grammar's detail.

    `held_by` is a grammar's name, or `both` if the other bans most of the same things. Then
    `a` stands in a `relation` to `b`. `rules_out` is the share of random strings that break the
    constraint, times 1 − e^−weight.
    """
    lengths = _lengths(a, b)
    samples = [_violations(a, b, length) for length in lengths]
    shares = np.array(list(lengths.values()))
    first = _side(a, samples, shares, relations.narrower)
    turned = [(theirs, ours, shared.T) for ours, theirs, shared in samples]
    second = _side(b, turned, shares, relations.broader.T)
    equivalent = relations.narrower & relations.broader
    rows = [*_rows(first, second, equivalent, "a"), *_rows(second, first, equivalent.T, "b")]
    rows.sort(key=lambda row: ((BOTH, a.name, b.name).index(row["held_by"]), -row["rules_out"]))
    return {name: [row[name] for row in rows] for name in _COLUMNS}


def _lengths(a: AlignedGrammar, b: AlignedGrammar) -> dict[int, float]:
    """The lengths of the random strings, with their shares.

    Without vowels, nearly every long string breaks nearly every constraint. So onsets and roots
    have the lengths that they had in training.
    """
    trained = a.spec.lengths or b.spec.lengths
    if vowels_of(a.spec.inventory):
        return {min(max(trained, default=0) or _LENGTH, _LENGTH): 1.0}
    counts = {n: trained.get(n, 0.0) for n in range(1, _LENGTH + 1)}
    counts = {n: count for n, count in counts.items() if count} or dict.fromkeys((1, 2, 3), 1.0)
    return {length: count / sum(counts.values()) for length, count in counts.items()}


def _side(
    grammar: AlignedGrammar, samples: Sequence[_Shares], shares: Floats, inside: Bools
) -> _Side:
    """Each constraint is judged on the shortest strings that break it."""
    own = np.array([sample[0] for sample in samples])
    by_length = np.array([_coverage(*sample) for sample in samples])
    covered = by_length[(own > 0).argmax(axis=0), np.arange(own.shape[1])]
    strength = -np.expm1(-np.nan_to_num(np.abs(grammar.weights), nan=np.inf))
    return _Side(
        grammar,
        {each.number: each for each in generalisations(grammar.spec)},
        np.where(inside & own.any(axis=0)[:, None], 1.0, covered),
        shares @ own * strength,
    )


def _violations(a: AlignedGrammar, b: AlignedGrammar, length: int) -> _Shares:
    """The shares of random strings that break each constraint of `a`, of `b`, and each pair."""
    inventory = a.spec.inventory
    segments = [inventory.segments[code] for code in a.shared]
    vowels = np.isin(segments, list(vowels_of(inventory)))
    others = np.isin(segments, list(inventory.everything)) & ~vowels
    odds = _VOWELS * vowels / max(vowels.sum(), 1) + (1 - _VOWELS) * others / max(others.sum(), 1)
    random = np.random.default_rng(0)
    ours, theirs = np.zeros(len(a.weights)), np.zeros(len(b.weights))
    shared = np.zeros((len(ours), len(theirs)))
    for _ in range(_STRINGS // _AT_ONCE):
        drawn = random.choice(len(odds), _AT_ONCE * length, p=odds / odds.sum())
        lengths, rows = np.full(_AT_ONCE, length), np.arange(_AT_ONCE)
        left, right = (
            side.matcher.counts(Words((), side.shared[drawn], lengths, np.ones(_AT_ONCE), rows))
            .astype(bool)
            .astype(np.float32)
            for side in (a, b)
        )
        ours, theirs, shared = ours + left.sum(0), theirs + right.sum(0), shared + left.T @ right
    return ours / _STRINGS, theirs / _STRINGS, shared / _STRINGS


def _coverage(own: Floats, other: Floats, shared: Floats) -> Floats:
    """How often breaking one constraint is what makes a string break another.

    Any two are often broken together by accident. So this is (P(j | i) − P(j | not i)) ÷
    (1 − P(j | not i)), and 0 where the sample can't tell it from 0, or j is too often broken
    anyway for it to mean much.
    """
    own = own[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        anyway = (other - shared) / (1 - own)
        power = (shared / own - anyway) / (1 - anyway)
        error = np.sqrt((anyway + 1 / _STRINGS) / (1 - anyway) / (own * _STRINGS))
        return np.where(power > np.maximum(np.maximum(anyway, _SOME), 4 * error), power, 0.0)


def _rows(side: _Side, other: _Side, equivalent: Bools, own: str) -> Iterator[dict[str, Any]]:
    """`own` is `a` or `b`. A relation that is its own converse is left to `a`."""
    theirs = "b" if own == "a" else "a"
    for number, each in side.shown.items():
        relation, numbers = _counterpart(side, other, number, equivalent[number])
        if own == "b" and relation and _CONVERSES[relation] == relation:
            continue
        partners = [other.shown[partner].constraint for partner in numbers]
        names = joined([partner.name for partner in partners], "and") or "the detail"
        yield {
            "held_by": BOTH if relation else side.grammar.name,
            own: each.constraint.name,
            f"weight_{own}": each.constraint.weight,
            "relation": relation if own == "a" else _CONVERSES.get(relation or ""),
            theirs: names if relation else None,
            f"weight_{theirs}": partners[0].weight if len(partners) == 1 else None,
            "rules_out": float(side.rules_out[number]),
            "gloss": each.gloss,
        }


def _counterpart(
    side: _Side, other: _Side, number: int, same: Bools
) -> tuple[str | None, list[int]]:
    # A broad constraint with next to no weight does not stand in for a narrower one.
    covered = side.covered[number] * ~(other.grammar.weights < _SLIGHT)
    back = other.covered[:, number]
    ranked = sorted(other.shown, key=lambda each: (-same[each].item(), -covered[each], -back[each]))
    partners = [each for each in ranked if covered[each] or same[each]]
    if partners and same[partners[0]]:
        return "is the same as", partners[:1]
    if mutual := [each for each in partners if min(covered[each], back[each]) >= _MOST]:
        return "is much like", mutual[:1]
    if partners and covered[partners[0]] >= _MOST:
        return "is part of" if covered[partners[0]] == 1 else "is mostly part of", partners[:1]
    pieces = [each for each in partners if back[each] >= _MOST]
    if 1 - np.prod(1 - covered[pieces]) >= _MOST:
        return "is mostly shared among", pieces[:3]
    in_detail = np.delete(covered, list(other.shown)).max(initial=0) >= _MOST
    return "is mostly part of" if in_detail else None, []
