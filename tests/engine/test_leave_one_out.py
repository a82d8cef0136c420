from itertools import product

import numpy as np
import pytest

import phonodsl
from phonodsl.engine.exact import Exact
from phonodsl.engine.leave_one_out import LeaveOneOut
from phonodsl.engine.summation import compiled_parts

SEGMENTS = "ptai"
PAIRS = [f"*{a} {b} weight {at / 4}" for at, (a, b) in enumerate(product(SEGMENTS, repeat=2))]
OTHERS = ["*p {p, t} hard", "*{p, t} t hard", "*t # hard", "*# weight 1", "*a ... a weight 45"]


def test_against_listing_every_word():
    grammar = phonodsl.parse("\n".join([f"inventory {' '.join(SEGMENTS)}", *PAIRS, *OTHERS]))
    weights, shares = grammar.weight_vector, np.array([1, 0.5, 0.2, 0.7])
    lengths = np.array([0, 2.0, 0, 5, 3])
    wanted = np.zeros(len(weights))
    for length in lengths.nonzero()[0]:
        words = list(product(SEGMENTS, repeat=length))
        counts = grammar.violations(words).to_numpy()
        chances = np.prod(list(product(shares, repeat=length)), axis=1)
        costs = counts * np.minimum(weights, 1e4)
        for number in range(len(weights)):
            masses = chances * np.exp(-np.delete(costs, number, axis=1).sum(axis=1))
            wanted[number] += lengths[length] * np.average(counts[:, number], weights=masses)

    exact = Exact(compiled_parts(grammar.inventory, grammar.constraints))
    others = LeaveOneOut(exact.automaton, weights, exact.by_column(shares), lengths)
    assert list(others.expected(range(len(weights)))) == pytest.approx(wanted, rel=1e-10)
