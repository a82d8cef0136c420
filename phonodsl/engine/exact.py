"""Exact sums over all words, from one automaton for the whole grammar."""

from collections.abc import Sequence

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS, Automaton, product_of
from phonodsl.engine.columns import merged
from phonodsl.engine.distribution import Distribution
from phonodsl.phonology.arrays import Bools, Floats, totals
from phonodsl.phonology.specification import HARD
lazy from phonodsl.engine.likelihood import MAX_TRELLIS, Likelihood, Paths


class Exact:
    """The product of these automata, or `LimitError` if it would have more than `max_arcs`."""

    def __init__(self, parts: Sequence[Automaton], max_arcs: int = MAX_ARCS):
        narrow, self.columns = merged(parts)
        self.automaton = product_of(narrow, int(self.columns.max()) + 1, max_arcs)

    def has_room_for(self, longest: int) -> bool:
        """Whether `likelihood` can take words of this length, and one segment more."""
        return not longest or self.automaton.states * (longest + 2) <= MAX_TRELLIS

    def by_column(self, shares: Floats) -> Floats:
        """Each segment's share, added up within the automaton's columns."""
        return totals(self.columns, shares)

    def distribution(self, weights: Floats, terms: Floats) -> Distribution:
        return Distribution(self.automaton, weights, terms, self.columns)

    def likelihood(self, hard: Bools, lengths: Floats, pooled: bool = False) -> Likelihood:
        paths = Paths(self.automaton.successor, lengths, pooled)
        return Likelihood(self.automaton, paths, np.where(hard, HARD, 0.0), self.columns)
