"""From constraints to automata."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS, Automaton, product_of
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.partition import firsts, minimised, numbered_rows
from phonodsl.phonology.patterns import Conjunction, matches_empty
from phonodsl.phonology.positions import Positions
from phonodsl.phonology.specification import Constraint
lazy from phonodsl.engine.conjunctions import conjoined_tables
lazy from phonodsl.engine.structure_compiler import (
    UnsettledError,
    marked_tables,
    structured_tables,
    well_marked,
)

MAX_CONSTRAINT_STATES = 30_000
"""States for a single constraint, before it is minimised."""

_MET = -1
"""The state of a `require` constraint that has found its match."""

_Rows = list[tuple[int, ...]]


def _determinise(
    positions: Positions, symbols: list[int], constraint: Constraint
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
            raise _too_large(constraint)
        closed, ended = step(state, boundary)
        successors.append(tuple(numbers[ahead] for ahead, _ in steps))
        closing = closed != _MET if constraint.required else ended
        violations.append((*(ended for _, ended in steps), closing))
    return successors, violations, opening


def compile_constraint(inventory: Inventory, constraint: Constraint) -> Automaton:
    """The minimal automaton for one constraint.

    Its states are numbered by the first word that reaches them, so two constraints that are
    violated at the same places compile to equal arrays, however they were spelled.
    """
    if isinstance(constraint.pattern, Conjunction):
        return _compile_conjunction(inventory, constraint.name, constraint.pattern)
    if not constraint.segmental:
        return _compile_structured(inventory, constraint)
    positions = Positions(constraint.pattern, inventory)
    tier = constraint.tier.members if constraint.tier else inventory.everything
    readings = [
        reading if segment in tier else None
        for segment, reading in zip(inventory.segments, positions.reading, strict=False)
    ]
    # Segments that the pattern treats alike share one column until the end.
    symbols = [reading for reading in dict.fromkeys(readings) if reading is not None]
    successors, violations, opening = _determinise(positions, symbols, constraint)

    # A segment off the tier takes an extra column, where nothing happens.
    column_of = {symbol: column for column, symbol in enumerate(symbols)}
    columns = [len(symbols) if reading is None else column_of[reading] for reading in readings]
    successor, counts = minimised(
        np.array([(*row, state) for state, row in enumerate(successors)]),
        np.array([(*row[:-1], 0, row[-1]) for row in violations]),
    )
    return _factored(successor, counts, np.array(columns), opening)


def _compile_conjunction(inventory: Inventory, name: str, conjunction: Conjunction) -> Automaton:
    parts = [
        (compile_constraint(inventory, replace(part, name=name)), times)
        for part, times in conjunction.parts
    ]
    segments = len(inventory.segments)
    return _factored(*conjoined_tables(parts, segments), np.arange(segments), opening=False)


def _compile_structured(inventory: Inventory, constraint: Constraint) -> Automaton:
    try:
        tables = structured_tables(inventory, constraint, MAX_CONSTRAINT_STATES)
    except UnsettledError:
        raise UnsettledError(
            f"How often a word violates {constraint.name} can hang on a segment any distance "
            "ahead, so no automaton over plain segments can count it. `score`, `fit` and "
            "`sample` can do without one. Otherwise, give any star in the `syllable` lines a "
            "bound: for up to three consonants, write `C (C) (C)`."
        ) from None
    if tables is None:
        raise _too_large(constraint)
    return _factored(*tables, opening=False)


def compile_marked(
    inventory: Inventory, constraint: Constraint, codes: Ints, labels: Ints
) -> Automaton:
    """An automaton whose columns are these segments, each with its label from the syllabifier."""
    if isinstance(constraint.pattern, Conjunction):
        parts = [
            (compile_marked(inventory, part, codes, labels), times)
            for part, times in constraint.pattern.parts
        ]
        return _factored(*conjoined_tables(parts, len(codes)), np.arange(len(codes)), opening=False)
    tables = marked_tables(inventory, constraint, MAX_CONSTRAINT_STATES)
    if tables is None:
        raise _too_large(constraint)
    symbols, successor, violations = tables
    return _factored(successor, violations, symbols[codes, labels], opening=False)


def _factored(successor: Ints, violations: Ints, columns: Ints, opening: bool) -> Automaton:
    """The automaton in which each segment has one of these tables' `columns`."""
    by_symbol = violations.T[np.append(columns, -1)]
    armed, triggers = [], []
    for count in range(by_symbol.max()):
        states = by_symbol > count
        alike = numbered_rows(states.view(np.int8))
        for number, symbol in enumerate(firsts(alike)):
            if states[symbol].any():
                armed.append(states[symbol])
                triggers.append(alike == number)
    return Automaton(
        successor[:, columns].astype(np.int32),
        np.array(armed, bool).reshape(len(armed), len(successor)).T,
        np.array(triggers, bool).reshape(len(armed), len(by_symbol)),
        np.zeros(len(armed), np.intp),
        np.array([float(opening)]),
    )


def _too_large(constraint: Constraint) -> LimitError:
    return LimitError(
        f"The constraint {constraint.name} needs more than {MAX_CONSTRAINT_STATES:,} "
        "states, as it must remember too much of the word. Restate it on a tier, "
        "or over a shorter distance."
    )


def compile_grammar(inventory: Inventory, constraints: Sequence[Constraint]) -> Automaton:
    """The automaton that counts all the constraints, in order."""
    parts = [compile_constraint(inventory, constraint) for constraint in constraints]
    marking = [well_marked(inventory)] if inventory.boundaries else []
    try:
        return product_of([*parts, *marking], len(inventory.segments))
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
        "segments.\n"
        f"States multiply across tiers. Each tier alone needs: {', '.join(sizes)}.\n"
        "The largest constraints need: "
        + ", ".join(f"{constraint.name} {part.states:,}" for constraint, part in largest)
        + ".\nUse fewer tiers, or fewer constraints that look far back."
    )
