"""Sarver (2020), A Systematic Evaluation of Computational Models of Phonotactics."""

import pytest

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore:.*no feature tells")


def test_table_3_3():
    grammar = phonodsl.parse("inventory C V\n*#V weight 3\n*C# weight 2")
    words = ["CV", "CVC", "V"]
    assert grammar.violations(words).to_numpy().tolist() == [[0, 0], [0, 1], [1, 0]]
    scores = grammar.score(words)
    assert scores.penalty.tolist() == [0, 2, 3]
    assert scores.maxent.round(2).tolist() == [1, 0.14, 0.05]


def test_example_1_accepts_blick_and_rejects_bnick():
    grammar = phonodsl.parse(
        """
        inventory b k n l s ɪ
        feature consonantal: - ɪ, + else
        feature continuant: - b k n, + else
        feature liquid: + l, - else
        [+Cons] → [+Liquid] / # [−Cont] _
        """
    )
    scores = grammar.score(["blɪk", "bnɪk", "bɪk", "snɪk"])
    assert scores.accepted.tolist() == [True, False, True, True]


def test_example_1_with_just_the_features_that_it_prints():
    grammar = phonodsl.parse(
        """
        inventory b k n l ɪ
        feature continuant: - b k n, + else
        feature liquid: + l, - else
        [−Cont] → [+Liquid] / # [−Cont] _
        """
    )
    assert grammar.score(["blɪk", "bnɪk"]).accepted.tolist() == [True, False]
