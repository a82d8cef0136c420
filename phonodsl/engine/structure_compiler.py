"""Constraints on syllables and morphemes as deterministic automata over plain segments.

Whether a segment is a coda may depend on what follows it. So the constraint is run under every
guess that the syllabifier keeps alive. An arc carries the violations that all the guesses agree
on, and the state remembers each one's excess until it is dropped or proven (Mohri's 1997 weighted
determinisation). A word still has just one path, so Z counts it once, and nothing that uses an
automaton needs to know about syllables.
"""

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.stretch_reader import Progress, StretchReader
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.partition import firsts, minimised, numbered_rows, row_keys
from phonodsl.phonology.patterns import Role
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.syllabifier import LABELS, UNUSED, Syllabifier, syllabifier

MAX_UNSETTLED = 30
"""Violations of one constraint that wait on how the rest of the word is syllabified."""


class UnsettledError(LimitError):
    """A count that no finite memory can keep, such as codas where an onset can be of any length."""


def structured_tables(
    inventory: Inventory, constraint: Constraint, max_states: int
) -> tuple[Ints, Ints, Ints] | None:
    """Minimal tables of successors and violations, and each symbol's column in them.

    The violations have one more column, for the word's end. None if there are too many states.
    """
    marked = marked_tables(inventory, constraint, max_states)
    if marked is None:
        return None
    parser, (symbols, *tables) = syllabifier(inventory), marked
    columns = numbered_rows(np.column_stack([parser.kinds, symbols]))
    distinct = firsts(columns)
    plain = _determinise(parser, parser.kinds[distinct], symbols[distinct], tables, max_states)
    if plain is None:
        return None
    return *minimised(*plain), columns


def marked_tables(
    inventory: Inventory, constraint: Constraint, max_states: int
) -> tuple[Ints, Ints, Ints] | None:
    """Each symbol's column under each label, and the tables for words that come with labels."""
    reader = StretchReader(inventory, constraint)
    real = len(inventory.everything)
    marked: dict[tuple[int | None, bool], int] = {}
    symbols = [
        [
            marked.setdefault((reader.reading(code, role), starts), len(marked))
            for starts in (False, True)
            for role in Role
        ]
        for code in range(real)
    ]
    boundaries = range(real, len(inventory.segments))
    symbols += [[len(marked) + code - real] * LABELS for code in boundaries]
    states, numbers = [Progress()], {Progress(): 0}
    successors, violations = [], []
    for state in states:
        steps = [reader.segment(state, *symbol) for symbol in marked]
        steps += [(state._replace(boundary=code), 0) for code in boundaries]
        for ahead, _ in steps:
            if ahead not in numbers:
                numbers[ahead] = len(states)
                states.append(ahead)
        if len(states) > max_states:
            return None
        successors.append([numbers[ahead] for ahead, _ in steps])
        violations.append([*(count for _, count in steps), reader.end(state)])
    return np.array(symbols), *minimised(np.array(successors), np.array(violations))


def _determinise(
    parser: Syllabifier, kinds: Ints, symbols: Ints, tables: list[Ints], max_states: int
) -> tuple[Ints, Ints] | None:
    """A state is a row: the syllabifier's state, then each slot's state, then each one's excess."""
    marked_successor, marked_violations = tables
    slots = parser.parents.shape[2]
    frontier: Ints = np.zeros((1, 1 + 2 * slots), np.int32)
    numbers = {row_keys(frontier)[0]: 0}
    successors, violations = [], []
    while len(frontier):
        parsed, states, excess = frontier[:, 0], frontier[:, 1 : 1 + slots], frontier[:, -slots:]
        arcs = parsed[:, None], kinds
        parents = parser.parents[arcs]
        alive = parents != UNUSED
        rows = np.arange(len(frontier))
        source = rows[:, None, None], parents
        taken = states[source], symbols[np.arange(len(kinds))[:, None], parser.labels[arcs]]
        owed = excess[source] + marked_violations[taken]
        agreed = owed.min(axis=2, where=alive, initial=2 * MAX_UNSETTLED)
        owed = np.where(alive, owed - agreed[..., None], 0)
        if owed.max() > MAX_UNSETTLED:
            raise UnsettledError
        last = rows, parser.final[parsed]
        closing = excess[last] + marked_violations[states[last], -1]
        violations.append(np.column_stack([agreed, closing]))

        parts = parser.successor[arcs][..., None], np.where(alive, marked_successor[taken], 0), owed
        ahead = np.concatenate(parts, axis=2, dtype=np.int32).reshape(-1, frontier.shape[1])
        known = len(numbers)
        targets = np.array([numbers.setdefault(key, len(numbers)) for key in row_keys(ahead)])
        if len(numbers) > max_states:
            return None
        successors.append(targets.reshape(len(frontier), -1))
        fresh = np.flatnonzero(targets >= known)
        frontier = ahead[fresh[firsts(targets[fresh])]]
    return np.vstack(successors), np.vstack(violations)


def well_marked(inventory: Inventory) -> Automaton:
    """Counts nothing, but bars the strings that `encode` never gives.

    A boundary stands between two segments, except that a root's mark may also open the word.
    Where the grammar marks roots, every word but the empty one has at least one mark.
    """
    start, after_boundary, in_root, after_mark, rootless = range(5)
    real, needs_mark = len(inventory.everything), inventory.root_mark is not None
    # For each state: where a segment, a boundary and a mark lead, and whether the word can end.
    if needs_mark:
        after_root = None if inventory.root == "last" else after_mark
        moves = {
            start: (rootless, None, after_mark, True),
            after_boundary: (rootless, None, None, False),
            in_root: (in_root, after_root, after_root, True),
            after_mark: (in_root, None, None, False),
            rootless: (rootless, after_boundary, after_mark, False),
        }
    else:
        moves = {
            start: (in_root, None, None, True),
            after_boundary: (in_root, None, None, False),
            in_root: (in_root, after_boundary, None, True),
        }
    columns = [0] * real + list(range(1, 1 + len(inventory.boundaries)))
    successor = np.array([[row[column] or 0 for column in columns] for row in moves.values()])
    barred = [[*(row[column] is None for column in columns), not row[-1]] for row in moves.values()]
    return Automaton.unconstrained(successor.astype(np.int32), np.array(barred))
