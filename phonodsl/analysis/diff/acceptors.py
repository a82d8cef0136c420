"""Sets of words as automata, and the shortest words that several of them share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS, Automaton
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Ints

DEAD = -1
"""The successor on an arc that no word of the set takes."""

Word = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Acceptor:
    """The words that lead from state 0 to a `final` state."""

    successor: Ints
    final: Bools

    @classmethod
    def obeying(cls, automaton: Automaton) -> Acceptor:
        """The words that violate none of the automaton's constraints."""
        violated = automaton.penalties(np.ones(len(automaton.opening))) > 0
        return cls(np.where(violated[:, :-1], DEAD, automaton.successor), ~violated[:, -1])

    def complement(self) -> Acceptor:
        """All other words. It has no dead arcs."""
        sink = len(self.final)
        successor = np.vstack([self.successor, np.full(self.successor.shape[1], DEAD)])
        return Acceptor(np.where(successor == DEAD, sink, successor), np.append(~self.final, True))

    def accepts(self, word: Word) -> bool:
        state = 0
        for code in word:
            if (state := self.successor[state, code]) == DEAD:
                return False
        return bool(self.final[state])


def joint_numbers(states: Sequence[Ints]) -> Ints:
    """One number for each combination of several automata's states, within this call."""
    numbers = np.zeros(len(states[0]), dtype=np.int64)
    span = 1
    for column in states:
        size = int(column.max(initial=0)) + 1
        if span * size >= 2**63:
            numbers, span = np.unique(numbers, return_inverse=True)[1], len(numbers)
        numbers, span = numbers * size + column, span * size
    return numbers


def check_search_size(arcs: int) -> None:
    if arcs > MAX_ARCS:
        raise LimitError(
            f"Comparing these grammars exactly would pass the limit of {MAX_ARCS:,} arcs. Leave "
            "out the constraints that look furthest back, or restate them on a tier."
        )


def shortest_words(target: Acceptor, filters: Sequence[Acceptor], n: int) -> list[Word]:
    """The first `n` of the shortest words that the target and every filter accept.

    A filter joins the search only once it has turned a word down, since most never matter and
    each multiplies the states.
    """
    active = [target]
    while True:
        words = list(islice(_shortest(active), n))
        failed = next((each for each in filters if not all(map(each.accepts, words))), None)
        if failed is None:
            return words
        active.append(failed)


def _shortest(acceptors: Sequence[Acceptor]) -> Iterator[Word]:
    """Breadth first, as far as the first length that has a word."""
    segments = acceptors[0].successor.shape[1]
    layer: Ints = np.zeros((len(acceptors), 1), dtype=np.intp)
    seen = {(0,) * len(acceptors)}
    steps: list[Ints] = []
    while layer.size:
        pairs = list(zip(acceptors, layer, strict=True))
        final = np.logical_and.reduce([each.final[states] for each, states in pairs])
        if final.any():
            yield from _paths(steps, final)
            return
        check_search_size(len(seen) * segments)
        ahead = np.stack([each.successor[states].ravel() for each, states in pairs])
        open_arcs = (ahead != DEAD).all(axis=0).nonzero()[0]
        numbers = joint_numbers(list(ahead[:, open_arcs]))
        _, first, which = np.unique(numbers, return_index=True, return_inverse=True)
        reached = ahead[:, open_arcs[first]]
        keys = list(zip(*reached.tolist(), strict=True))
        fresh = np.array([key not in seen for key in keys], dtype=bool)
        seen.update(keys)
        step = np.full(ahead.shape[1], DEAD)
        step[open_arcs] = np.where(fresh, fresh.cumsum() - 1, DEAD)[which]
        steps.append(step.reshape(-1, segments))
        layer = reached[:, fresh]


def _paths(steps: list[Ints], final: Bools) -> Iterator[Word]:
    """The words that cross the layers to a final state, in the inventory's order."""
    useful: list[Bools] = []
    for step in reversed(steps):
        useful.insert(0, (step != DEAD) & final[step])
        final = np.count_nonzero(useful[0], axis=1) > 0
    pending: list[tuple[Word, int]] = [((), 0)]
    while pending:
        word, state = pending.pop()
        if len(word) == len(steps):
            yield word
            continue
        codes = useful[len(word)][state].nonzero()[0][::-1].tolist()
        pending += [((*word, code), steps[len(word)][state, code]) for code in codes]
