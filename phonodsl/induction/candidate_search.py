"""Where the draft most overpredicts on one tier, and which constraints would mend that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonodsl.induction.criteria import Criterion, Gain, best_weight, gain
from phonodsl.induction.draft import Draft, LearnedConstraint
from phonodsl.induction.projection import Candidate, Projection
from phonodsl.induction.search import climb, contract, search
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.words import Words

_NOISE = 0.7
"""Nats added to the price, for each corpus word that a word of the sample stands for."""

_STARTS = 48
"""Sequences kept from the last climb, and fresh ones added, for each order."""

_CLIMB_CELLS = 4_000_000
"""Starts × the cells held for each, beyond which extra effort adds no more starts."""

_FULL_SEARCH = 3 * 10**9
"""Candidates × symbols beyond which a full search is too slow, and climbing stands alone."""


class CandidateSearch:
    """A tier's observed and expected counts, and a pool of the sequences that score best.

    Climbing from the pool and from fresh starts nearly always finds the best candidate, for a
    small part of a full search's cost. The full search has the last word on stopping.
    """

    def __init__(self, projection: Projection, words: Words, criterion: Criterion):
        self.projection = projection
        self.judge_by(criterion)
        self.observed = projection.grams.count(words)
        self.expected: list[Floats] = []
        self._pools: dict[int, Ints] = {n: np.zeros((0, n), np.intp) for n in projection.orders}
        self._random = np.random.default_rng(0)

    def judge_by(self, criterion: Criterion) -> None:
        self.criterion = criterion
        self._costs = criterion.costs(self.projection.terms).astype(np.float32)

    def _counts(self, order: int) -> Floats:
        return np.stack([self.observed[order - 1], self.expected[order - 1]], dtype=np.float32)

    def update(self, draft: Draft, max_arcs: int) -> None:
        """Exactly, or `LimitError` if that would take more arcs."""
        successor, grams = draft.automaton.successor, self.projection.grams
        self.expected = grams.expect(successor, draft.arc_values, draft.lengths, max_arcs)

    def estimate(self, sample: Words) -> None:
        """Roughly. A gain must then also pass what the sample's own noise would give."""
        self.expected = self.projection.grams.count(sample)
        if isinstance(criterion := self.criterion, Gain):
            noise = float(sample.counts @ sample.counts / sample.counts.sum())
            self._costs = (
                replace(criterion, price=criterion.price + _NOISE * noise)
                .costs(self.projection.terms)
                .astype(np.float32)
            )

    def climb(self, orders: range, effort: int) -> None:
        matrix = self.projection.matrix
        for order in self._among(orders):
            width = max(len(matrix), matrix.shape[1] ** (order - 1))
            count = min(_STARTS * effort, max(_STARTS, _CLIMB_CELLS // width))
            fresh = self._random.integers(len(matrix), size=(count, order))
            starts = np.vstack([self._pools[order][:count], fresh])
            climbed = climb(self._counts(order), matrix, self._costs, self.criterion, starts)
            self._pools[order] = climbed[1]

    def search(self, orders: range) -> None:
        """Add the very best sequence of each order to the pool, if any scores above 0."""
        terms, symbols = self.projection.matrix.shape
        for order in self._among(orders):
            if terms**order * symbols <= _FULL_SEARCH:
                found = [candidate.numbers for _, candidate in self.best(order, 0.0)]
                self._pools[order] = np.vstack([*found[::-1], self._pools[order]])

    def best(
        self, order: int, floor: float, allowed: Sequence[Ints] | None = None
    ) -> list[tuple[float, Candidate]]:
        """A full search's finds, the best one last."""
        matrix = self.projection.matrix
        found = search(self._counts(order), matrix, self._costs, self.criterion, floor, allowed)
        return [(score, Candidate(self.projection, numbers)) for score, numbers in found]

    def ranked(self, orders: range) -> list[tuple[float, Candidate]]:
        """The pool's candidates that score above 0, best first, and shortest first among equals."""
        scored: list[tuple[float, list[int]]] = []
        for order in self._among(orders):
            pool = self._pools[order]
            totals = contract(self._counts(order), self.projection.matrix, pool)[:, :, 0]
            scores = self.criterion.merit(*totals) - self._costs[pool].sum(axis=1)
            scored += zip(scores[scores > 0].tolist(), pool[scores > 0].tolist(), strict=True)
        scored.sort(key=lambda each: -each[0])
        return [(score, Candidate(self.projection, tuple(numbers))) for score, numbers in scored]

    def _among(self, orders: range) -> list[int]:
        return [order for order in self._pools if order in orders]

    def assess(self, candidate: Candidate, sigma2: float) -> tuple[float, LearnedConstraint]:
        """A candidate's score as the counts now stand, and its record."""
        observed, expected = candidate.total(self.observed), candidate.total(self.expected)
        totals = np.array([[observed], [expected]])
        score = self.criterion.merit(*totals)[0] - self._costs[list(candidate.numbers)].sum()
        weight = best_weight(observed, expected, sigma2)
        gained = float(gain(*totals)[0])
        return score, LearnedConstraint(
            candidate, observed, expected, gained, weight, gained - score
        )

    def discount(self, candidate: Candidate, weight: float) -> None:
        """Lower the expected counts roughly as adding the candidate would.

        This keeps candidates that mend the same fault out of one batch.
        """
        rows = [row.nonzero()[0] for row in self.projection.matrix[list(candidate.numbers)]]
        size, kept = len(rows), np.exp(-weight)
        removed = self.expected[size - 1][np.ix_(*rows)] * (1 - kept)
        for order, expected in enumerate(self.expected, 1):
            for start in range(abs(order - size) + 1):
                if order >= size:
                    expected[*[slice(None)] * start, *np.ix_(*rows)] *= kept
                else:
                    others = (*range(start), *range(start + order, size))
                    cells = np.ix_(*rows[start : start + order])
                    expected[cells] = (expected[cells] - removed.sum(axis=others)).clip(0)
