"""Observed and expected n-gram counts on one tier."""

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS, pair_states
from phonodsl.engine.likelihood import Paths
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.words import Words
from phonodsl.reporter import option

_OUTSIDE, _BOUNDARY, _FIRST_SEGMENT = range(3)
"""The digits of an n-gram's number. One that starts before the word is padded with `_OUTSIDE`."""


class Grams:
    """Counts come as a list with one tensor for each order from 1 up to `order`.

    Each axis runs over the boundary and then the tier's segments, in the inventory's order.
    """

    def __init__(self, inventory: Inventory, tier: SegmentSet, order: int):
        self.order = order
        self.arcs = 0
        """How many arcs the last `expect` covered, or 0 if it could not."""
        segments = inventory.ordered(tier)
        self._codes = np.array([inventory.codes[segment] for segment in segments], dtype=np.intp)
        self._digits = np.zeros(len(inventory.segments), dtype=np.intp)
        self._digits[self._codes] = _FIRST_SEGMENT + np.arange(len(segments))
        self._base = len(segments) + _FIRST_SEGMENT
        self._window = max(order, 2)
        if self._base ** (self._window - 1) * len(inventory.segments) > MAX_ARCS:
            raise LimitError(
                f"{len(segments)} segments make too many {order}-grams to search. Lower "
                f"{option('max_gram')}."
            )

    def read(self, words: Words) -> tuple[Ints, Ints]:
        """The number of the n-gram that ends at each symbol, and the word that it is in."""
        digits = self._digits[words.codes]
        kept = digits.nonzero()[0]
        owners = np.arange(len(words)).repeat(words.lengths)[kept]
        lead = self._window - 1  # The padding and the opening boundary.
        widths = np.bincount(owners, minlength=len(words)) + self._window
        ends = widths.cumsum()
        line = np.full(ends[-1], _OUTSIDE)
        line[np.arange(len(kept)) + lead + self._window * owners] = digits[kept]
        line[ends - 1] = line[ends - widths + lead - 1] = _BOUNDARY
        numbers = line[: len(line) - lead]
        for step in range(1, self._window):
            numbers = numbers * self._base + line[step : len(line) - lead + step]
        inside = np.ones(len(line), dtype=bool)
        for step in range(lead):
            inside[ends - widths + step] = False
        return numbers[inside[lead:]], np.arange(len(words)).repeat(widths - lead)

    def tally(self, numbers: Ints, counts: Floats) -> list[Floats]:
        """The counts of each order, given a count for each of the numbers from `read`."""
        return self._by_order(totals(numbers, counts, self._base**self._window))

    def count(self, words: Words) -> list[Floats]:
        """How often each n-gram occurs in the words."""
        numbers, owners = self.read(words)
        return self.tally(numbers, words.counts[owners])

    def ending_in(self, numbers: Ints, cells: Bools) -> Bools:
        """Which of the numbers from `read` end in one of these n-grams."""
        padded = np.pad(cells, (_BOUNDARY, 0))
        return np.broadcast_to(padded, (self._base,) * self._window).ravel()[numbers]

    def memory(self) -> Ints:
        """The successors of an automaton whose state is the last symbols read on this tier.

        A state's number is one less than its symbols' number, which makes the start state 0.
        """
        size = self._base ** (self._window - 1)
        numbers = np.arange(1, size)[:, None]
        moved = (numbers * self._base + self._digits) % size
        return np.where(self._digits > 0, moved, numbers) - 1

    def expect(
        self, successor: Ints, values: Floats, lengths: Floats, max_arcs: int = MAX_ARCS
    ) -> list[Floats]:
        """Exact expected counts under a grammar's automaton, with e^−penalty on its arcs."""
        memory, self.arcs = self.memory(), 0
        joint, states, remembered = pair_states(successor, memory, max_arcs)
        self.arcs = joint.size
        flow = Paths(joint, lengths).flow(values[states])[1]
        columns = np.append(-1, self._codes)
        numbers = (remembered[:, None] + 1) * self._base + np.arange(_BOUNDARY, self._base)
        return self.tally(numbers.ravel(), flow[:, columns].ravel())

    def _by_order(self, padded: Floats) -> list[Floats]:
        padded = padded.reshape((self._base,) * self._window)
        counts = []
        for order in range(self._window, 0, -1):
            counts.append(padded[(slice(_BOUNDARY, None),) * order])
            padded = padded.sum(axis=0)
        return counts[::-1][: self.order]
