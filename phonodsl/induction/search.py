"""Finding the best of all Kⁿ sequences of terms, from tensors of observed and expected counts.

`counts` stacks the two tensors of one order. Multiplying an axis by the terms' membership
matrix gives O and E for every term at that position at once. A sequence's score is the merit of
its O and E, less the cost of each of its terms.
"""

from collections.abc import Sequence

import numpy as np

from phonodsl.induction.criteria import Criterion
from phonodsl.phonology.arrays import Floats, Ints

_BAND = 2**16
"""Candidates scored in one step, which keeps the arrays in the cache."""


def search(
    counts: Floats,
    matrix: Floats,
    costs: Floats,
    criterion: Criterion,
    floor: float,
    allowed: Sequence[Ints] | None = None,
) -> list[tuple[float, tuple[int, ...]]]:
    """Scores above `floor` with their sequences, each better than the one before.

    The last is the best there is: branch and bound passes over only those prefixes that cannot
    beat the best so far. `allowed` limits the terms at each position.
    """
    allowed = allowed or [np.arange(len(matrix))] * (counts.ndim - 1)
    if not all(map(len, allowed)):
        return []
    matrices, prices = [matrix[each] for each in allowed], [costs[each] for each in allowed]
    last = len(allowed) - 1
    found: list[tuple[float, tuple[int, ...]]] = []

    def finish(cells: Floats, spent: Floats, prefix: tuple[int, ...], tails: Ints) -> None:
        """Try every last term after each of several prefixes."""
        nonlocal floor
        scores = criterion.merit(*(cells @ matrices[last].T)) - prices[last] - spent[:, None]
        row, term = np.unravel_index(scores.argmax(), scores.shape)
        if scores[row, term] > floor:
            floor = float(scores[row, term])
            found.append((floor, (*prefix, *tails[row].tolist(), int(allowed[last][term]))))

    def descend(cells: Floats, spent: float, prefix: tuple[int, ...]) -> None:
        depth = len(prefix)
        narrowed = matrices[depth] @ cells.reshape(2, matrix.shape[1], -1)
        paid = spent + prices[depth]
        bounds = criterion.bound(*narrowed) - paid - sum(p.min() for p in prices[depth + 1 :])
        hopeful = (bounds > floor).nonzero()[0]
        hopeful = hopeful[np.argsort(-bounds[hopeful], kind="stable")]
        step = 1 if depth + 1 < last else _BAND // len(allowed[last]) + 1
        for first in range(0, len(hopeful), step):
            terms = hopeful[first : first + step]
            if bounds[terms[0]] <= floor:
                break
            if depth + 1 < last:
                term = terms[0]
                descend(narrowed[:, term], paid[term], (*prefix, int(allowed[depth][term])))
            else:
                finish(narrowed[:, terms], paid[terms], prefix, allowed[depth][terms, None])

    if last:
        descend(counts, 0.0, ())
    else:
        finish(counts[:, None], np.zeros(1, counts.dtype), (), np.zeros((1, 0), np.intp))
    return found


def climb(
    counts: Floats, matrix: Floats, costs: Floats, criterion: Criterion, sequences: Ints
) -> tuple[Floats, Ints]:
    """Improve each sequence by choosing the best term for one position after another.

    Returns the distinct results and their scores, best first.
    """
    order = sequences.shape[1]
    for position in [*range(order)] * min(order, 2):
        others = np.delete(sequences, position, axis=1)
        _, distinct = np.unique(others @ len(matrix) ** np.arange(order - 1), return_index=True)
        sequences, others = sequences[distinct], others[distinct]
        if order < 4:
            cells = contract(np.moveaxis(counts, position + 1, -1), matrix, others)
        elif position % 2 == 0:  # One pass over the counts serves this position and the next.
            planes = _other_half(counts, matrix, sequences, position)
            cells = (planes @ matrix[sequences[:, position + 1], :, None])[..., 0]
        else:
            cells = (matrix[sequences[:, position - 1], None] @ planes[:, distinct])[:, :, 0]
        sequences[:, position], scores = _best_terms(cells, matrix, costs, criterion)
        scores -= costs[others].sum(axis=1)
    ranking = np.argsort(-scores, kind="stable")
    return scores[ranking], sequences[ranking]


def _best_terms(
    cells: Floats, matrix: Floats, costs: Floats, criterion: Criterion
) -> tuple[Ints, Floats]:
    """For each row of counts over symbols, the best term and its score."""
    rows = np.arange(cells.shape[1])
    terms, scores = np.zeros(len(rows), np.intp), np.full(len(rows), -np.inf, cells.dtype)
    step = _BAND // len(rows) + 1
    for first in range(0, len(matrix), step):
        totals = cells.reshape(2 * len(rows), -1) @ matrix[first : first + step].T
        options = criterion.merit(*totals.reshape(2, len(rows), -1))
        options -= costs[first : first + step]
        best = options.argmax(axis=1)
        better = options[rows, best] > scores
        terms[better], scores[better] = first + best[better], options[rows, best][better]
    return terms, scores


def _other_half(counts: Floats, matrix: Floats, sequences: Ints, position: int) -> Floats:
    """The counts of `position` and the next, summed over the other two terms of each 4-gram."""
    symbols = matrix.shape[1]
    first, second = matrix[sequences[:, 2 - position]], matrix[sequences[:, 3 - position]]
    pairs = (first[:, :, None] * second[:, None]).reshape(-1, symbols**2)
    square = counts.reshape(2, symbols**2, symbols**2)
    planes = pairs @ (square if position else square.swapaxes(1, 2))
    return planes.reshape(2, -1, symbols, symbols)


def contract(counts: Floats, matrix: Floats, sequences: Ints) -> Floats:
    """For each sequence, sum the leading axes over its terms: 2 × sequences × remaining cells."""
    symbols = matrix.shape[1]
    if not sequences.shape[1]:
        return counts.reshape(2, 1, -1)
    if sequences.shape[1] == 4:
        cells, done = _other_half(counts, matrix, sequences, 2), 2
    else:
        cells, done = matrix[sequences[:, 0]] @ counts.reshape(2, symbols, -1), 1
    for terms in sequences.T[done:]:
        cells = (matrix[terms][:, None] @ cells.reshape(2, len(terms), symbols, -1))[:, :, 0]
    return cells
