"""Constraints that add nothing: those that never vary, and those that count as another does.

Compiling every constraint would be slow, and some are too large to compile. So the matcher first
counts violations in a few words made from the patterns themselves, which proves nearly all
constraints alive and distinct. Automata then settle the rest exactly.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from phonodsl.engine.automaton import Automaton, pair_states
from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import Chain, Choice, OneOf, Pattern, Repeat
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words

_PROBES = 400
"""Roughly how many matches are made up. This bears on speed, never on the answer."""


@dataclass
class Redundancy:
    """Constraints by number.

    `constant` gives the count that a constraint has in every word, `repeats` the earlier
    constraint that it counts the same as, and `undecided` those too large to settle.
    """

    constant: dict[int, int] = field(default_factory=dict)
    repeats: dict[int, int] = field(default_factory=dict)
    undecided: list[int] = field(default_factory=list)


def find_redundancy(inventory: Inventory, constraints: Sequence[Constraint]) -> Redundancy:
    found = Redundancy()
    probes = _probes(inventory, constraints)
    totals = Matcher(inventory, constraints).observed(probes).tolist()
    # The empty word has only its two boundaries, so no constant count is above 2.
    levels = {count * float(probes.counts.sum()): count for count in range(3)}
    alike: dict[float, list[tuple[int, Constraint]]] = {}
    for number, (constraint, total) in enumerate(zip(constraints, totals, strict=True)):
        # Without its name and weight, a constraint is still found in the caches after an edit.
        bare = Constraint("", constraint.pattern, constraint.tier, constraint.required)
        suspects = alike.setdefault(total, [])
        if total in levels and _is_constant(inventory, bare):
            found.constant[number] = levels[total]
            continue
        verdicts = [(earlier, _alike(inventory, other, bare)) for earlier, other in suspects]
        if twins := [earlier for earlier, verdict in verdicts if verdict]:
            found.repeats[number] = twins[0]
            continue
        unsettled = total in levels and _compiled(inventory, bare) is None
        if unsettled or any(verdict is None for _, verdict in verdicts):
            found.undecided.append(number)
        suspects.append((number, bare))
    return found


def count_alike(left: Automaton, right: Automaton) -> bool:
    """Whether two single constraints give every word the same count, wherever they charge it.

    They do just if they agree on the empty word, and on what each further segment adds.
    """
    (left_empty, left_adds), (right_empty, right_adds) = _increments(left), _increments(right)
    if left_empty != right_empty:
        return False
    _, lefts, rights = pair_states(left.successor, right.successor)
    return np.array_equal(left_adds[lefts], right_adds[rights])


def _increments(automaton: Automaton) -> tuple[float, Ints]:
    """The empty word's count, and count(word + segment) − count(word) on each arc.

    This is weight pushing (Mohri 1997), with the closing arcs as the potential.
    """
    violations = automaton.violations(0).astype(np.int8)
    closing = violations[:, -1]
    adds = violations[:, :-1] + closing[automaton.successor] - closing[:, None]
    return float(automaton.opening[0] + closing[0]), adds


@lru_cache(maxsize=512)
def _compiled(inventory: Inventory, constraint: Constraint) -> Automaton | None:
    try:
        return compile_constraint(inventory, constraint)
    except LimitError:
        return None


def _is_constant(inventory: Inventory, constraint: Constraint) -> bool:
    automaton = _compiled(inventory, constraint)
    return automaton is not None and not _increments(automaton)[1].any()


@lru_cache(maxsize=4096)
def _alike(inventory: Inventory, one: Constraint, other: Constraint) -> bool | None:
    """None if the automata are too large to say."""
    if one == other:
        return True
    left = _compiled(inventory, one)
    right = left and _compiled(inventory, other)
    try:
        return count_alike(left, right) if left and right else None
    except LimitError:
        return None


def _probes(inventory: Inventory, constraints: Sequence[Constraint]) -> Words:
    """Likely matches, bare and padded, with random counts so that unlike totals seldom meet."""
    chance = random.Random(0)
    words: list[list[str]] = [[]]
    for constraint in constraints:
        tier = constraint.tier.members if constraint.tier else inventory.everything
        for _ in range(min(_PROBES // len(constraints), 8) or 1):
            match = list(_match(constraint.pattern, tier, chance))
            before, after = (
                chance.choices(inventory.segments, k=chance.randrange(3)) for _ in "LR"
            )
            words += [match, before + match + after]
    codes = np.array([inventory.codes[segment] for word in words for segment in word], np.intp)
    counts: Floats = np.array([chance.getrandbits(24) + 1.0 for _ in words])
    return Words((), codes, np.array(list(map(len, words))), counts, np.arange(len(words)))


def _match(pattern: Pattern, tier: SegmentSet, chance: random.Random) -> Iterator[str]:
    """The segments of a random match, with no regard for boundaries."""
    match pattern:
        case OneOf(members) if visible := members & tier:
            yield chance.choice(sorted(visible))
        case Chain(parts):
            for part in parts:
                yield from _match(part, tier, chance)
        case Choice(options) if options:
            yield from _match(chance.choice(options), tier, chance)
        case Repeat(body) if chance.getrandbits(1):
            yield from _match(body, tier, chance)
