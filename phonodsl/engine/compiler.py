"""From constraints to automata."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS, Automaton, product_of
from phonodsl.errors import LimitError
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import (
    Boundary,
    Chain,
    Choice,
    OneOf,
    Pattern,
    Repeat,
    matches_empty,
)
from phonodsl.phonology.specification import Constraint

MAX_CONSTRAINT_STATES = 30_000
"""States for a single constraint, before it is minimised."""

_MET = -1
"""The state of a `require` constraint that has found its match."""

_Rows = list[tuple[int, ...]]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _Positions:
    """A pattern's position automaton (Glushkov 1961), with sets of positions as bit masks."""

    def __init__(self, pattern: Pattern, inventory: Inventory):
        self.codes = inventory.codes
        self.reading = [0] * (len(inventory.segments) + 1)
        self.following: list[int] = []
        self.first, self.last = self._add(pattern)

    def _add(self, pattern: Pattern) -> tuple[int, int]:
        """Number the pattern's positions. Returns those that can start and end a match."""
        first = last = 0
        match pattern:
            case Chain(parts):
                at_start = True
                for part in parts:
                    starts, ends = self._add(part)
                    self._link(last, starts)
                    skippable = matches_empty(part)
                    first |= starts if at_start else 0
                    last = ends | (last if skippable else 0)
                    at_start = at_start and skippable
            case Choice(options):
                for starts, ends in map(self._add, options):
                    first, last = first | starts, last | ends
            case Repeat(body):
                first, last = self._add(body)
                self._link(last, first)
            case OneOf(members):
                first = last = self._position([self.codes[segment] for segment in members])
            case Boundary():
                first = last = self._position([-1])
        return first, last

    def _position(self, symbols: list[int]) -> int:
        position = 1 << len(self.following)
        self.following.append(0)
        for symbol in symbols:
            self.reading[symbol] |= position
        return position

    def _link(self, ends: int, starts: int) -> None:
        for position in _bits(ends):
            self.following[position] |= starts

    def step(self, expected: int, symbol: int) -> tuple[int, bool]:
        """The positions expected after the symbol, and whether a match ended on it."""
        matched = expected & symbol
        ahead = self.first  # A match may start anywhere.
        for position in _bits(matched):
            ahead |= self.following[position]
        return ahead, bool(matched & self.last)


def _determinise(
    positions: _Positions, symbols: list[int], constraint: Constraint
) -> tuple[_Rows, _Rows, bool]:
    """Successors and violations by state and symbol, and the violation at the opening."""

    def step(state: int, symbol: int) -> tuple[int, bool]:
        if state == _MET:
            return _MET, False
        ahead, ended = positions.step(state, symbol)
        if constraint.required:
            return _MET if ended else ahead, False
        return ahead, ended

    boundary = positions.reading[-1]
    met = constraint.required and matches_empty(constraint.pattern)
    start, opening = step(_MET if met else positions.first, boundary)
    states, numbers = [start], {start: 0}
    successors: _Rows = []
    violations: _Rows = []
    for state in states:
        steps = [step(state, symbol) for symbol in symbols]
        for ahead, _ in steps:
            if ahead not in numbers:
                numbers[ahead] = len(states)
                states.append(ahead)
        if len(states) > MAX_CONSTRAINT_STATES:
            raise LimitError(
                f"The constraint {constraint.name} needs more than {MAX_CONSTRAINT_STATES:,} "
                "states, as it must remember too much of the word. It can be scored but not "
                "fitted: restate it on a tier, or over a shorter distance."
            )
        closed, ended = step(state, boundary)
        successors.append(tuple(numbers[ahead] for ahead, _ in steps))
        closing = closed != _MET if constraint.required else ended
        violations.append((*(ended for _, ended in steps), closing))
    return successors, violations, opening


def _number(keys: Sequence[Hashable]) -> list[int]:
    """Equal keys get equal numbers, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _minimise(successors: _Rows, violations: _Rows) -> tuple[_Rows, _Rows]:
    """Merge states that no continuation tells apart (Moore 1956)."""
    blocks = _number(violations)
    while True:
        ahead = [tuple(blocks[state] for state in row) for row in successors]
        finer = _number(list(zip(blocks, ahead, strict=True)))
        if finer == blocks:
            kept = dict(zip(blocks, range(len(blocks)), strict=True)).values()
            return [ahead[state] for state in kept], [violations[state] for state in kept]
        blocks = finer


def compile_constraint(inventory: Inventory, constraint: Constraint) -> Automaton:
    """The minimal automaton for one constraint.

    Its states are numbered by the first word that reaches them, so two constraints that are
    violated at the same places compile to equal arrays, however they were spelled.
    """
    positions = _Positions(constraint.pattern, inventory)
    tier = constraint.tier.members if constraint.tier else inventory.everything
    readings = [
        reading if segment in tier else None
        for segment, reading in zip(inventory.segments, positions.reading, strict=False)
    ]
    # Segments that the pattern treats alike share one column until the end.
    symbols = [reading for reading in dict.fromkeys(readings) if reading is not None]
    successors, violations, opening = _determinise(positions, symbols, constraint)
    successors, violations = _minimise(successors, violations)

    # A segment off the tier takes an extra column, where nothing happens.
    column_of = {symbol: column for column, symbol in enumerate(symbols)}
    columns = [-1 if reading is None else column_of[reading] for reading in readings]
    successor = np.array([(*row, state) for state, row in enumerate(successors)], np.int32)
    by_column = [*zip(*violations, strict=True), (False,) * len(violations)]
    by_symbol = [by_column[column] for column in (*columns, len(symbols))]
    armed = [states for states in dict.fromkeys(by_symbol) if any(states)]
    triggers = [[states == other for other in by_symbol] for states in armed]
    return Automaton(
        successor[:, columns],
        np.array(armed, bool).reshape(len(armed), len(successor)).T,
        np.array(triggers, bool).reshape(len(armed), len(by_symbol)),
        np.zeros(len(armed), np.intp),
        np.array([float(opening)]),
    )


def compile_grammar(inventory: Inventory, constraints: Sequence[Constraint]) -> Automaton:
    """The automaton that counts all the constraints, in order."""
    parts = [compile_constraint(inventory, constraint) for constraint in constraints]
    try:
        return product_of(parts, len(inventory.segments))
    except LimitError:
        raise LimitError(_explain_size(inventory, constraints, parts)) from None


def _explain_size(
    inventory: Inventory, constraints: Sequence[Constraint], parts: list[Automaton]
) -> str:
    segments = len(inventory.segments)
    limit = MAX_ARCS // (segments + 1)
    by_tier: dict[str, list[Automaton]] = {}
    for constraint, part in zip(constraints, parts, strict=True):
        by_tier.setdefault(constraint.tier.name if constraint.tier else "default", []).append(part)
    sizes = []
    for name, own in by_tier.items():
        try:
            sizes.append(f"{name} {product_of(own, segments, MAX_ARCS // 10).states:,}")
        except LimitError:
            sizes.append(f"{name} over {limit // 10:,}")
    largest = sorted(zip(constraints, parts, strict=True), key=lambda pair: -pair[1].states)[:5]
    return (
        f"The grammar's automaton would pass the limit of {limit:,} states for {segments} "
        "segments, so the grammar can be scored but not fitted or normalised.\n"
        f"States multiply across tiers. Each tier alone needs: {', '.join(sizes)}.\n"
        "The largest constraints need: "
        + ", ".join(f"{constraint.name} {part.states:,}" for constraint, part in largest)
        + ".\nUse fewer tiers, or fewer constraints that look far back."
    )
