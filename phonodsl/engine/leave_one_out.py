"""Each constraint's expected violations under the rest of the grammar, many at a time.

Without one constraint, only the arcs that violate it change. So the grammars of a batch take each
step through one shared matrix, and a short list of corrections sets each of them right. Beside the
mass in each state goes that mass × its violations so far, which leaves no need of a backward pass.
"""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np
lazy from scipy.sparse import coo_array

from phonodsl.engine.automaton import Automaton
from phonodsl.phonology.arrays import Floats, Ints

_BATCH = 16


class LeaveOneOut:
    """For a corpus with `lengths[n]` words of n segments, none of which breaks a hard constraint.

    `shares` is e^−term for each of the automaton's columns.
    """

    def __init__(self, automaton: Automaton, weights: Floats, shares: Floats, lengths: Floats):
        self._automaton, self._lengths = automaton, lengths
        self._hard = np.isinf(weights)
        self._weights = np.where(self._hard, 0.0, weights)
        self._if_soft = np.append(shares, 1) * np.exp(-automaton.penalties(self._weights))
        self._bans = automaton.penalties(self._hard.astype(float))
        self._values = np.where(self._bans > 0, 0.0, self._if_soft)
        # The closing boundary leads to one more state, in which words end.
        states = automaton.states
        self._targets = np.column_stack([automaton.successor, np.full(states, states)])
        sources = np.arange(states).repeat(self._targets.shape[1])
        arcs = self._values.ravel(), (self._targets.ravel(), sources)
        self._step = coo_array(arcs, shape=(states + 1, states + 1)).tocsr()

    def expected(self, constraints: Sequence[int]) -> Iterator[float]:
        """For each of these in turn, with its weight at 0. None may be a reward."""
        for batch in batched(constraints, _BATCH, strict=False):
            yield from self._expected(list(batch)).tolist()

    def _expected(self, batch: list[int]) -> Floats:
        amounts, targets, sources = self._corrections(batch)
        # For each state: the mass under each grammar, and then the mass × violations.
        table = np.zeros((self._automaton.states + 1, 2 * len(batch)))
        table[0, : len(batch)] = 1
        every_state = np.ones(len(table))
        expected = self._automaton.opening[batch] * self._lengths.sum()
        for words in self._lengths:
            added = amounts * table.take(sources)
            table = self._step @ table
            np.add.at(table.ravel(), targets, added)
            if words:
                mass, violations = np.split(table[-1], 2)
                expected += words * violations / mass
            table *= np.tile(1 / (every_state @ table)[: len(batch)].clip(1e-300), 2)
        return expected

    def _corrections(self, batch: list[int]) -> tuple[Floats, Ints, Ints]:
        """What each grammar adds to the shared step, from which cell of the table and to which."""
        width = 2 * len(batch)
        entries = []
        for column, number in enumerate(batch):
            own = self._automaton.owners == number
            (armed,) = self._automaton.armed[:, own].any(axis=1).nonzero()
            counts = self._automaton.violations(number, armed)
            rows, symbols = counts.nonzero()
            arcs, counts = (armed[rows], symbols), counts[rows, symbols]
            freed = self._if_soft[arcs] * np.exp(self._weights[number] * counts)
            freed[self._bans[arcs] > self._hard[number] * counts] = 0
            gain = freed - self._values[arcs]
            source, target = arcs[0] * width + column, self._targets[arcs] * width + column
            entries += [
                (gain, target, source),
                (gain, target + len(batch), source + len(batch)),
                (freed * counts, target + len(batch), source),
            ]
        amounts, targets, sources = map(np.concatenate, zip(*entries, strict=True))
        return amounts, targets, sources
