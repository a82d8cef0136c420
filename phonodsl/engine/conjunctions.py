"""The automaton of a conjunction, from those of the constraints that it joins."""

from collections.abc import Iterable

import numpy as np

from phonodsl.engine.automaton import Automaton, pair_states
from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.partition import minimised


def conjoined_tables(parts: Iterable[tuple[Automaton, int]], segments: int) -> tuple[Ints, Ints]:
    """Successors and violations: one, as a word closes, if each part was violated so many times."""
    successor: Ints = np.zeros((1, segments), dtype=np.int32)
    broken = np.ones(1, dtype=bool)
    for automaton, times in parts:
        own, closes_broken = _counter(automaton, times)
        successor, lefts, rights = pair_states(successor, own)
        broken = broken[lefts] & closes_broken[rights]
    violations = np.zeros((len(successor), segments + 1), dtype=np.intp)
    violations[:, -1] = broken
    return minimised(successor, violations)


def _counter(automaton: Automaton, times: int) -> tuple[Ints, Bools]:
    """Its states, each with a count of violations so far, and those where a word has enough.

    One last state stands for all in which the count has been reached.
    """
    needed = max(times - int(automaton.opening[0]), 0)
    states, segments = automaton.successor.shape
    counts = np.arange(needed)[:, None, None] + automaton.violations(0).astype(np.intp)
    last = needed * states
    ahead = np.minimum(counts[..., :-1] * states + automaton.successor, last)
    successor = np.vstack([ahead.reshape(last, segments), np.full((1, segments), last)])
    return successor, np.append(counts[..., -1].ravel() >= needed, True)
