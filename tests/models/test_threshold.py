"""One rule says which words a weighted grammar accepts."""

import numpy as np
import pytest
from scipy.optimize import linprog

import phonodsl
from phonodsl.engine.threshold import Threshold


def test_the_line_is_the_quantile_regression():
    random = np.random.default_rng(1)
    lengths = random.integers(2, 12, 300)
    penalties = random.gamma(lengths, 0.5)
    # As a linear programme: base + slope × length + above − below = penalty.
    terms = np.column_stack([np.ones(300), lengths, np.eye(300), -np.eye(300)])
    costs = np.concatenate([[0, 0], np.full(300, 0.95), np.full(300, 0.05)])
    bounds = [(None, None)] * 2 + [(0, None)] * 600
    base, slope = linprog(costs, A_eq=terms, b_eq=penalties, bounds=bounds).x[:2]
    found = Threshold.fitted_to(penalties, lengths)
    assert (found.base, found.slope) == pytest.approx((base, slope), abs=2e-3)


def test_english_words_of_any_length_pass_and_bnick_fails():
    words = sorted(set(phonodsl.read_corpus("cmu")))[::10]
    grammar = phonodsl.parse(str(phonodsl.load("english-words").fit(words)))
    tried = ["Y UW2 N AH0 V ER1 S AH0 T IY0", "K AE1 T", "B N IH1 K"]
    assert grammar.score(tried).accepted.tolist() == [True, True, False]
    assert grammar.explain(tried).accepted.tolist() == [True, True, False]
    accepted = grammar.score(words).accepted
    assert 0.95 <= accepted.mean() < 0.97
    by_length = accepted.groupby([min(len(word.split()) // 4, 3) for word in words]).mean()
    assert by_length.min() > 0.9


@pytest.mark.parametrize("threshold", [None, 0.5])
def test_compare_accepts_the_words_that_score_does(threshold):
    grammar = phonodsl.load("english-onsets").fit("cmu-onsets")
    scores = grammar.score("scholes1966", threshold=threshold).drop_duplicates("form")
    table = phonodsl.evaluate(grammar, ratings="scholes1966", show="confusion", threshold=threshold)
    assert table.accepted.tolist() == scores.groupby("group").accepted.sum().tolist()


def test_with_no_stored_threshold_a_penalty_of_3_rejects():
    grammar = phonodsl.parse("inventory p a\n*p p weight 2.9\n*a a weight 3")
    words = ["p a", "p p a", "p a a"]
    assert grammar.score(words).accepted.tolist() == [True, True, False]
    assert grammar.score(words, threshold=0).accepted.all()
    assert grammar.score(words, threshold=0.5).accepted.tolist() == [True, False, False]
