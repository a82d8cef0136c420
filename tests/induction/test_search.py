"""The tensor search and the n-gram counts under it, against trying everything."""

import itertools
import math

import numpy as np
import pytest

import phonodsl
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.matcher import Matcher
from phonodsl.induction.criteria import Accurate, Gain, Unbroken
from phonodsl.induction.projection import Candidate, Projection
from phonodsl.induction.search import search
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.phonology.words import Words

GRAMMAR = phonodsl.parse(
    """
    inventory p b a i
    feature syllabic: + a i, - p b
    feature voice: + b a i, - p
    feature high: + i, - a
    tier vowels = [+syllabic]
    *[-syllabic][-syllabic] weight 1.5
    *a i on vowels weight 2
    *b ... p # weight 1
    """
)
INVENTORY = GRAMMAR.inventory
AUTOMATON = compile_grammar(INVENTORY, GRAMMAR.constraints)


def random_words(seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(0, 6, size=300)
    codes = random.choice(4, lengths.sum(), p=random.dirichlet([2] * 4))
    return Words.from_codes(codes, lengths, INVENTORY.segments).for_training()


def counts_of(projection, words):
    values = np.exp(-AUTOMATON.penalties(GRAMMAR.weight_vector))
    lengths = np.bincount(words.lengths, words.counts)
    expected = projection.grams.expect(AUTOMATON.successor, values, lengths)
    return projection.grams.count(words), expected


@pytest.mark.parametrize("tier", [None, *GRAMMAR.spec.tiers])
@pytest.mark.parametrize("order", [2, 3, 4])
def test_tensors_give_each_candidates_own_counts(tier, order):
    words = random_words(order)
    projection = Projection(Vocabulary(GRAMMAR.spec), tier, order, complements=True)
    observed, expected = counts_of(projection, words)
    random = np.random.default_rng(0)
    drawn = [random.integers(len(projection.terms), size=n) for n in [*range(2, order + 1)] * 15]
    for candidate in (Candidate(projection, tuple(numbers)) for numbers in drawn):
        constraint = candidate.constraint()
        joint = compile_grammar(INVENTORY, [*GRAMMAR.constraints, constraint])
        distribution = Distribution(joint, np.append(GRAMMAR.weight_vector, 0))
        wanted = distribution.expected(np.bincount(words.lengths, words.counts))[-1]
        assert candidate.total(expected) == pytest.approx(wanted, abs=1e-9)
        assert candidate.total(observed) == Matcher(INVENTORY, [constraint]).observed(words)[0]


@pytest.mark.parametrize("criterion", [Gain(1.0), Unbroken(2), Accurate(0.3)])
@pytest.mark.parametrize("order", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_full_search_finds_the_best_of_all_candidates(criterion, order, seed):
    projection = Projection(Vocabulary(GRAMMAR.spec), None, order, complements=order < 4)
    observed, expected = counts_of(projection, random_words(seed))
    costs = criterion.costs(projection.terms)

    def score(numbers):
        candidate = Candidate(projection, numbers)
        totals = np.array([[candidate.total(observed)], [candidate.total(expected)]])
        return criterion.merit(*totals)[0] - costs[list(numbers)].sum()

    best = max(map(score, itertools.product(range(len(costs)), repeat=order)))
    counts = np.stack([observed[-1], expected[-1]])
    found = search(counts, projection.matrix, costs, criterion, -math.inf)
    assert (score(found[-1][1]) if found else -math.inf) == pytest.approx(best)
