"""One step along every arc of an automaton at once, with a value on each arc."""

from typing import Protocol

import numpy as np
lazy from scipy.sparse import csr_array

from phonodsl.phonology.arrays import Floats, Ints, totals
from phonodsl.phonology.partition import numbered_rows

_CACHE_FLOATS = 2**16

# The time of a step, in units of one state's share of a block.
_BLOCK_TIME, _SPARSE_STATE_TIME, _SPARSE_START_TIME = 20, 6, 4_000
_BLOCK_SIZES = range(1, 65)


class Moves(Protocol):
    def weigh(self, values: Floats) -> None:
        """Set the arcs' values, states × segments."""

    def forward(self, mass: Floats) -> Floats:
        """For each state, Σ value × the source's mass over the arcs that enter it."""

    def backward(self, mass: Floats) -> Floats:
        """For each state, Σ value × the target's mass over the arcs that leave it."""

    def meetings(self, ahead: Floats, behind: Floats) -> Floats:
        """For each arc, Σ ahead[step, source] × behind[step, target] over the steps."""


def moves_of(successor: Ints) -> Moves:
    """The quicker of the two ways, for this table of successors."""
    groups = numbered_rows(successor)
    members, how_many = np.unique(np.bincount(groups), return_counts=True)

    def time_in_blocks(size: int) -> int:
        return int(-(-members // size) @ how_many) * (size + _BLOCK_TIME)

    size = min(_BLOCK_SIZES, key=time_in_blocks)
    if time_in_blocks(size) < _SPARSE_START_TIME + _SPARSE_STATE_TIME * len(successor):
        return BlockMoves(successor, groups, size)
    return SparseMoves(successor)


class BlockMoves:
    """States with the same successors, in blocks of one `size`, each a small full matrix.

    Under trigram constraints, all the states that differ only in the segment before last share
    their successors. `groups` numbers such sets of states. A group's last block is padded with 0s.
    """

    def __init__(self, successor: Ints, groups: Ints, size: int):
        order, members = groups.argsort(kind="stable"), np.bincount(groups)
        padding = -members % size
        self._slots = np.empty(len(groups), dtype=np.intp)
        self._slots[order] = np.arange(len(groups)) + (padding.cumsum() - padding).repeat(members)
        sources = np.zeros(len(groups) + padding.sum(), dtype=np.intp)
        sources[self._slots] = np.arange(len(groups))
        self._sources = sources.reshape(-1, size)
        self._targets = successor[self._sources[:, 0]].astype(np.intp)
        self._values = np.zeros((*self._sources.shape, successor.shape[1]))

    def weigh(self, values: Floats) -> None:
        self._values.reshape(self._sources.size, -1)[self._slots] = values

    def forward(self, mass: Floats) -> Floats:
        arriving = mass.take(self._sources)[:, None, :] @ self._values
        return totals(self._targets.ravel(), arriving.ravel(), len(mass))

    def backward(self, mass: Floats) -> Floats:
        return (self._values @ mass.take(self._targets)[:, :, None]).take(self._slots)

    def meetings(self, ahead: Floats, behind: Floats) -> Floats:
        before, after = np.ascontiguousarray(ahead.T), np.ascontiguousarray(behind.T)
        found: Floats = np.empty_like(self._values)
        band = _CACHE_FLOATS // (self._targets.shape[1] * len(ahead)) + 1
        for first in range(0, len(found), band):
            blocks = slice(first, first + band)
            targets = after.take(self._targets[blocks], axis=0).mT
            np.matmul(before.take(self._sources[blocks], axis=0), targets, out=found[blocks])
        return found.reshape(self._sources.size, -1).take(self._slots, axis=0)


class SparseMoves:
    """A sparse matrix, states × states, and its transpose: two views of one table of values."""

    def __init__(self, successor: Ints):
        states, segments = successor.shape
        rows = np.arange(states + 1, dtype=np.int32) * segments
        self._successor, self._values = successor, np.empty(successor.shape)
        shape = (states, states)
        self._backward = csr_array((self._values.ravel(), successor.ravel(), rows), shape)
        self._forward = self._backward.T
        self._forward.data = self._backward.data = self._values.ravel()

    def weigh(self, values: Floats) -> None:
        self._values[:] = values

    def forward(self, mass: Floats) -> Floats:
        return np.asarray(self._forward @ mass)

    def backward(self, mass: Floats) -> Floats:
        return np.asarray(self._backward @ mass)

    def meetings(self, ahead: Floats, behind: Floats) -> Floats:
        before, after = np.ascontiguousarray(ahead.T), np.ascontiguousarray(behind.T)
        found: Floats = np.empty_like(self._values)
        band = _CACHE_FLOATS // (found.shape[1] * len(ahead)) + 1
        for first in range(0, len(found), band):
            rows = slice(first, first + band)
            targets = after.take(self._successor[rows], axis=0)
            np.matmul(targets, before[rows, :, None], out=found[rows, :, None])
        return found
