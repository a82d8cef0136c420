"""A deterministic automaton whose arcs carry violations, and the product of two."""

from dataclasses import dataclass

import numpy as np

from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Floats, Ints

MAX_ARCS = 8_000_000
"""States × symbols: 200,000 states for an inventory of 39 segments."""


@dataclass(frozen=True, eq=False)
class Automaton:
    """Reads a word from state 0, one segment at a time, and then the closing boundary.

    Every table over arcs has a row for each state and a column for each segment, then one more
    for the closing boundary, which leads nowhere and so has no column in `successor`.

    The arcs × constraints table of violations is kept in factors. Trigger `t` gives constraint
    `owners[t]` one violation on the arcs that leave a state in `armed[:, t]` by a symbol in
    `triggers[t]`. An n-gram constraint has a single trigger. `opening` holds each constraint's
    violations at the opening boundary, which are the same for every word. `barred` marks the arcs
    that no word takes under any weights, such as a second morpheme boundary in a row.
    """

    successor: Ints
    armed: Bools
    triggers: Bools
    owners: Ints
    opening: Floats
    barred: Bools | None = None

    @classmethod
    def unconstrained(cls, successor: Ints, barred: Bools | None = None) -> Automaton:
        """An automaton that keeps track of something but counts nothing."""
        states, segments = successor.shape
        armed, triggers = np.zeros((states, 0), bool), np.zeros((0, segments + 1), bool)
        return cls(successor, armed, triggers, np.zeros(0, np.intp), np.zeros(0), barred)

    @property
    def states(self) -> int:
        return len(self.successor)

    @property
    def arcs(self) -> int:
        return self.successor.size + self.states

    def violations(self, constraint: int, states: Ints | slice = slice(None)) -> Ints:
        """One constraint's violations on each arc. Only one on syllables can have several."""
        own = self.owners == constraint
        return self.armed[:, own][states].astype(np.int8) @ self.triggers[own].astype(np.int8)

    def keeping(self, constraints: Bools) -> Automaton:
        """The same states, counting only some of the constraints."""
        own = constraints[self.owners]
        owners = (constraints.cumsum() - 1)[self.owners[own]]
        return Automaton(
            self.successor,
            self.armed[:, own],
            self.triggers[own],
            owners,
            self.opening[constraints],
            self.barred,
        )

    def penalties(self, weights: Floats) -> Floats:
        """Σ weight × violations on each arc: infinite where a hard constraint is violated.

        Every word closes once, so the opening's penalty is charged to the closing arcs.
        """
        hard = np.isinf(weights)
        penalties = self._weigh(np.where(hard, 0.0, weights))
        if hard.any():
            penalties[self._weigh(hard.astype(float)) > 0] = np.inf
        if self.barred is not None:
            penalties[self.barred] = np.inf
        return penalties

    def _weigh(self, weights: Floats) -> Floats:
        weighted = weights[self.owners, None] * self.triggers
        penalties = np.vstack([self.armed[rows] @ weighted for rows in self._bands()])
        penalties[:, -1] += weights @ self.opening
        return penalties

    def tally(self, flow: Floats) -> Floats:
        """Each constraint's violations, given how often each arc is taken."""
        passing = sum(self.armed[rows].T @ flow[rows] for rows in self._bands())
        return self.gather(np.asarray(passing), float(flow[:, -1].sum()))

    def gather(self, passing: Floats, words: float) -> Floats:
        """`tally`, from how often each symbol is read while each trigger is armed."""
        fired = (passing * self.triggers).sum(axis=1)
        return np.bincount(self.owners, fired, len(self.opening)) + words * self.opening

    def _bands(self) -> list[slice]:
        """Few enough states at a time that `armed` is small even as floating point."""
        step = 2**20 // (len(self.owners) + 1) + 1
        return [slice(first, first + step) for first in range(0, self.states, step)]


def pair_states(left: Ints, right: Ints, max_arcs: int = MAX_ARCS) -> tuple[Ints, Ints, Ints]:
    """Run two successor tables in step: the joint table, and each joint state's two halves.

    Only reachable pairs are built.
    """
    width = len(right)

    def follow(pairs: Ints) -> Ints:
        return left[pairs // width].astype(np.int64) * width + right[pairs % width]

    reached: Ints = np.zeros(1, dtype=np.int64)
    fresh = reached
    while len(fresh):
        ahead = np.sort(follow(fresh), axis=None)
        ahead = ahead[np.concatenate([[True], ahead[1:] != ahead[:-1]])]
        nearest = np.minimum(reached.searchsorted(ahead), len(reached) - 1)
        fresh = ahead[reached[nearest] != ahead]
        reached = np.sort(np.concatenate([reached, fresh]))
        if len(reached) * (left.shape[1] + 1) > max_arcs:
            raise LimitError(f"The automaton would have more than {max_arcs:,} arcs.")
    return reached.searchsorted(follow(reached)).astype(np.int32), *np.divmod(reached, width)


def product(left: Automaton, right: Automaton, max_arcs: int = MAX_ARCS) -> Automaton:
    """One automaton that counts the constraints of `left` and then those of `right`.

    The product of minimal automata is minimal: two joint states differ in some half, and what
    tells those halves apart shows in that half's violations.
    """
    successor, lefts, rights = pair_states(left.successor, right.successor, max_arcs)
    halves = ((left.barred, lefts), (right.barred, rights))
    barred = [arcs[states] for arcs, states in halves if arcs is not None]
    return Automaton(
        successor,
        np.hstack([left.armed[lefts], right.armed[rights]]),
        np.vstack([left.triggers, right.triggers]),
        np.concatenate([left.owners, right.owners + len(left.opening)]),
        np.concatenate([left.opening, right.opening]),
        np.logical_or.reduce(barred) if barred else None,
    )


def product_of(parts: list[Automaton], segments: int, max_arcs: int = MAX_ARCS) -> Automaton:
    """The product of any number of automata, taken by halves to keep most steps small."""
    if not parts:
        return Automaton.unconstrained(np.zeros((1, segments), dtype=np.int32))
    if len(parts) == 1:
        return parts[0]
    middle = len(parts) // 2
    left, right = (
        product_of(half, segments, max_arcs) for half in (parts[:middle], parts[middle:])
    )
    return product(left, right, max_arcs)
