import numpy as np
import pytest

import phonodsl
from tests.analysis.enumeration import forms, random_grammar

CORPUS = {"a b": 9, "b a c": 4, "c c a": 2, "a": 5, "a a b c": 1, "∅": 2, "b b": 3}
EVERY = forms("abc", 4)
WORDS = [form.strip("∅").split() for form in EVERY]
LENGTHS = np.array(list(map(len, WORDS)))
SEEN = np.array([CORPUS.get(form, 0) for form in EVERY])


def expectation(counts, odds):
    shares = odds / np.bincount(LENGTHS, odds)[LENGTHS]
    return (np.bincount(LENGTHS, SEEN)[LENGTHS] * shares) @ counts


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize("seed", range(10))
def test_against_enumeration(seed):
    grammar = random_grammar(seed, size=4, weights=("weight 0.5", "weight 2", "weight 60"))
    counts = grammar.violations(EVERY).to_numpy()
    weights = np.array(list(grammar.weights.values()))
    tokens = {s: SEEN @ [word.count(s) for word in WORDS] for s in "abc"}
    by_segments = np.array([np.prod([tokens[s] for s in word]) for word in WORDS])
    for number, row in grammar.audit(CORPUS, frequency="counts", baseline="uniform").iterrows():
        own = counts[:, number]
        without = np.exp(-(counts @ weights - weights[number] * own))
        assert row.observed == SEEN @ own
        assert row.expected == pytest.approx(expectation(own, without))
        assert row.chance == pytest.approx(expectation(own, by_segments))
        assert row.words == np.count_nonzero(SEEN * own)


def test_a_pattern_is_tried_against_the_whole_grammar():
    grammar = phonodsl.parse("inventory a b c\n*c weight 2\n*b b b hard")
    (row,) = grammar.audit(
        CORPUS, pattern="*b a", frequency="counts", baseline="uniform"
    ).itertuples()
    counts = np.array([form.count("b a") for form in EVERY])
    expected = expectation(counts, grammar.score(EVERY).maxent.to_numpy())
    assert (row.observed, row.examples) == (4, "b a c")
    assert (row.expected, row.o_over_e) == pytest.approx((expected, 4 / expected))


def test_a_grammar_without_weights_is_fitted_first():
    grammar = phonodsl.parse("inventory a b c\n*c\n*a a\n*b b b hard")
    np.testing.assert_allclose(
        grammar.audit(CORPUS).expected, grammar.fit(CORPUS).audit(CORPUS).expected, rtol=1e-3
    )


def test_a_corpus_may_break_a_hard_constraint():
    with pytest.warns(phonodsl.PhonodslWarning, match=r"violates `\*c`"):
        hard = phonodsl.parse("inventory a b c\n*c hard\n*a b weight 1").audit(CORPUS)
    soft = phonodsl.parse("inventory a b c\n*c\n*a b").audit(CORPUS)
    assert hard.expected.tolist() == soft.expected.tolist()
    assert hard.examples[0] == "a a b c, b a c, c c a"


def test_a_grammar_too_large_to_sum_over_is_audited_by_sampling():
    # No word is long enough to break the second constraint, so it changes nothing.
    table, exact = (
        phonodsl.parse(f"inventory a b c\n*c c{more}").audit(CORPUS, frequency="counts")
        for more in (f"\n*a {'[]' * 18} b", "")
    )
    assert table.observed.tolist() == [2, 0]
    assert table.expected.tolist() == pytest.approx([exact.expected[0], 0], rel=0.05)
    assert table.chance.tolist() == pytest.approx([exact.chance[0], 0])


def test_the_command_lists_exceptions(run):
    arguments = ("audit", "english-onsets", "cmu-onsets", "--pattern")
    lines = run(*arguments, "*C C R", "--exceptions").stdout.splitlines()
    assert [line.split("\t")[1] for line in lines] == ["form", "S T R", "S K R", "S P R"]
    assert "error" in run(*arguments, "C C", status=1).stderr
