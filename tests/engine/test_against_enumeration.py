"""The engine against brute force: every string listed, and matched by Python's `re`."""

import itertools
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf, Repeat, matches_empty
from phonodsl.phonology.specification import HARD, Constraint, Tier
from phonodsl.phonology.words import Words

INVENTORY = Inventory(tuple("abc"))
LONGEST = 4
STRINGS = ["".join(each) for n in range(LONGEST + 1) for each in itertools.product("abc", repeat=n)]
LENGTHS = np.array([len(string) for string in STRINGS])
CODES = np.array([INVENTORY.codes[segment] for segment in "".join(STRINGS)])
WORDS = Words.from_codes(CODES, LENGTHS, INVENTORY.segments)

sets = st.frozensets(st.sampled_from("abc"))
patterns = st.recursive(
    st.builds(OneOf, sets.filter(bool)) | st.builds(OneOf, sets) | st.just(Boundary()),
    lambda parts: (
        st.builds(Chain, st.lists(parts, max_size=4).map(tuple))
        | st.builds(Choice, st.lists(parts, min_size=1, max_size=3).map(tuple))
        | st.builds(Repeat, parts)
    ),
    max_leaves=7,
)
constraints = st.builds(
    Constraint,
    st.just("C"),
    st.builds(Chain, st.lists(patterns, min_size=1, max_size=3).map(tuple)),
    st.none() | st.builds(Tier, st.just("tier"), sets),
    st.sampled_from([False, False, True]),
    st.sampled_from([0.0, 0.3, 1.0, 2.5, 7.0, HARD]),
).filter(lambda each: each.required or not matches_empty(each.pattern))
grammars = st.lists(constraints, min_size=1, max_size=4)


def regex(pattern):
    match pattern:
        case OneOf(members):
            return f"[{''.join(members)}!]"
        case Boundary():
            return "#"
        case Chain(parts):
            return "".join(map(regex, parts))
        case Choice(options):
            return f"(?:{'|'.join(map(regex, options))})"
        case Repeat(body):
            return f"(?:{regex(body)})*"


def count(constraint, string):
    tier = constraint.tier.members if constraint.tier else "abc"
    text = "#" + "".join(segment for segment in string if segment in tier) + "#"
    if constraint.required:
        return int(not re.search(regex(constraint.pattern), text))
    ending = re.compile(regex(constraint.pattern) + "$")
    return sum(bool(ending.search(text[: end + 1])) for end in range(len(text)))


def enumerate_all(grammar, scale=1.0):
    counts = np.array([[count(each, string) for each in grammar] for string in STRINGS])
    weights = scale * np.array([each.weight for each in grammar])
    penalties = (np.where(counts > 0, weights, 0) * counts).sum(axis=1)
    log_z = np.array([logsumexp(-penalties[n == LENGTHS]) for n in range(LONGEST + 1)])
    given_length = np.exp(-penalties - np.where(np.isinf(log_z), 0, log_z)[LENGTHS])
    return counts, weights, penalties, log_z, given_length


@settings(max_examples=250)
@given(grammars)
def test_violation_counts(grammar):
    counts, weights, penalties, *_ = enumerate_all(grammar)
    matcher = Matcher(INVENTORY, grammar)
    assert (matcher.counts(WORDS) == counts).all()
    assert matcher.penalties(WORDS, weights) == pytest.approx(penalties)
    assert matcher.observed(WORDS) == pytest.approx(counts.sum(axis=0))
    for row in (0, 17, 77):
        places = matcher.places(WORDS.take(np.array([row])).codes)
        assert [len(each) for each in places] == counts[row].tolist()


@settings(max_examples=200)
@given(grammars, st.sampled_from([1.0, 1000.0]))
def test_normalisers_and_expectations_for_weights_of_any_size(grammar, scale):
    counts, weights, penalties, log_z, given_length = enumerate_all(grammar, scale)
    distribution = Distribution(compile_grammar(INVENTORY, grammar), weights)
    lengths = np.array([2.0, 0, 5, 1, 3.5])
    assert distribution.log_normalisers(LONGEST) == pytest.approx(log_z)
    assert (distribution.possible_lengths(LONGEST) == np.isfinite(log_z)).all()
    expected = (given_length * lengths[LENGTHS]) @ counts
    assert distribution.expected(lengths) == pytest.approx(expected, abs=1e-8)
    means = np.bincount(LENGTHS, given_length * np.where(np.isinf(penalties), 0, penalties))
    assert distribution.mean_penalties(LONGEST) == pytest.approx(means, abs=1e-6)


@settings(max_examples=200)
@given(grammars, st.booleans())
def test_gradients(grammar, pooled):
    counts, weights, penalties, log_z, given_length = enumerate_all(grammar)
    lengths = np.where(np.isinf(log_z), 0, [2.0, 0, 5, 1, 3.5])
    assume(lengths.any())
    if pooled:
        wanted = lengths.sum() * logsumexp(log_z)
        drawn = lengths.sum() * np.exp(-penalties - logsumexp(log_z))
    else:
        wanted = lengths[lengths > 0] @ log_z[lengths > 0]
        drawn = given_length * lengths[LENGTHS]
    automaton = compile_grammar(INVENTORY, grammar)
    hard = np.isinf(weights)
    paths = Paths(automaton.successor, lengths, pooled)
    likelihood = Likelihood(automaton, paths, np.where(hard, HARD, 0))
    log_normaliser, expected = likelihood(np.where(hard, 0, weights))
    assert log_normaliser == pytest.approx(wanted)
    assert expected == pytest.approx(drawn @ counts, abs=1e-9)


@settings(max_examples=25)
@given(grammars)
def test_samples_follow_the_distribution(grammar):
    _, weights, _, log_z, given_length = enumerate_all(grammar)
    assume(np.isfinite(log_z[3]))
    distribution = Distribution(compile_grammar(INVENTORY, grammar), weights)
    n, wanted = 20_000, given_length[LENGTHS == 3]
    codes = distribution.draw(np.full(n, 3), np.random.default_rng(0))
    drawn = np.bincount(codes.reshape(n, 3) @ [9, 3, 1], minlength=27)
    assert (np.abs(drawn - n * wanted) <= 5 * np.sqrt(n * wanted) + 2 * (wanted > 0)).all()


@given(constraints)
def test_spelling_does_not_change_the_automaton(constraint):
    anything = Repeat(OneOf(INVENTORY.everything))
    respelled = Chain((anything, Choice((constraint.pattern, constraint.pattern))))
    other = Constraint("C", respelled, constraint.tier, constraint.required)
    one, two = (compile_constraint(INVENTORY, each) for each in (constraint, other))
    assert np.array_equal(one.successor, two.successor)
    assert np.array_equal(one.violations(0), two.violations(0))


def test_a_very_long_word_keeps_its_closed_form():
    grammar = [Constraint("*a", OneOf(frozenset("a")))]
    automaton, weights = compile_grammar(INVENTORY, grammar), np.array([0.7])
    lengths = np.zeros(1001)
    lengths[1000] = 1
    wanted = 1000 * np.log(2 + np.exp(-0.7))
    likelihood = Likelihood(automaton, Paths(automaton.successor, lengths), np.zeros(1))
    assert likelihood(weights)[0] == pytest.approx(wanted)
    assert Distribution(automaton, weights).log_normalisers(1000)[-1] == pytest.approx(wanted)
