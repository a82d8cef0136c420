import numpy as np
import pytest
from scipy.stats import chisquare

import phonodsl
from phonodsl import LimitError, PhonodslError
from tests.analysis.enumeration import forms

TEXT = """
inventory a b c
tier T = {a, b}
*a b on T weight 1.5
*c weight 4
*b # weight 0.5
*c c c hard
"""
UNFITTED = phonodsl.parse(TEXT)
FITTED = phonodsl.parse(TEXT + "*[][][][][] hard\nlengths 0: 5, 1: 20, 2: 40, 4: 30")
EVERY = forms("abc", 4)


def assert_follows(samples, odds):
    """A χ² test, with the rare words pooled."""
    odds = odds[odds > 0]
    assert set(samples.form) <= set(odds.index)
    expected = odds / odds.sum() * len(samples)
    observed = samples.form.value_counts().reindex(odds.index, fill_value=0)
    cells = np.where(expected < 10, -1, np.arange(len(odds)))
    assert chisquare(observed.groupby(cells).sum(), expected.groupby(cells).sum()).pvalue > 1e-3


def scores(grammar, words=EVERY, **options):
    return grammar.score(words, **options).set_index("form")


def test_a_fitted_grammar_is_sampled_by_its_probabilities():
    assert_follows(phonodsl.sample(FITTED, 30_000), np.exp(scores(FITTED).logprob))


@pytest.mark.parametrize("penalty", [(0, 0), (None, 1.5), (2, 6), (9, None), (12, 14)])
def test_a_range_of_penalties_keeps_the_odds_within_it(penalty):
    table = scores(FITTED)
    inside = table.penalty.between(penalty[0] or 0, np.inf if penalty[1] is None else penalty[1])
    assert_follows(phonodsl.sample(FITTED, 10_000, penalty=penalty), np.exp(table.logprob) * inside)


def test_penalties_that_even_random_strings_seldom_have():
    grammar = phonodsl.parse("inventory a b c\n*a weight 1\n*c c hard")
    samples = phonodsl.sample(grammar, 200, length=20, penalty=(19, None))
    assert samples.penalty.between(19, 20).all()
    # 40 words have one other segment, each e times as likely as the word of twenty a's.
    assert (samples.penalty == 19).mean() > 0.95


def test_lengths_and_a_lexicon():
    lexicon = ["a a", "b a"]
    odds = np.exp(scores(FITTED, forms("abc", 3, shortest=2)).logprob).drop(lexicon)
    assert_follows(phonodsl.sample(FITTED, 10_000, length=(2, 3), exclude=lexicon), odds)


def test_without_lengths_one_normaliser_covers_them_all():
    odds = scores(UNFITTED, forms("abc", 6, shortest=1)).maxent
    assert_follows(phonodsl.sample(UNFITTED, 30_000), odds)


def test_a_categorical_grammar_is_sampled_uniformly():
    grammar = phonodsl.parse("inventory a b c\n*a a\n*c #\nrequire b")
    samples = phonodsl.sample(grammar, 10_000, length=range(5))
    assert_follows(samples, scores(grammar).wellformedness)
    samples = phonodsl.sample(FITTED, 2_000, reading="categorical")
    assert_follows(samples, scores(FITTED, EVERY[1:], reading="categorical").wellformedness)


def test_a_language_model():
    model = phonodsl.train("ngram", ["a b", "a a c", "b"])
    odds = np.exp(scores(model, forms("abc", 2, shortest=2)).logprob).drop("a b")
    assert_follows(phonodsl.sample(model, 1_000, length=2, exclude=["a b"]), odds)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"length": 5}, PhonodslError, "no word of such a length"),
        ({"length": (3, 2)}, PhonodslError, "from 3 to 2"),
        ({"length": 2.5}, PhonodslError, "whole number"),
        ({"length": 5000}, LimitError, "at most 1,000"),
        ({"penalty": (0.1, 0.2)}, LimitError, "0 passed the filters"),
        ({"penalty": (3, 1)}, PhonodslError, "from 3 to 1"),
        ({"penalty": (0, 1), "reading": "categorical"}, PhonodslError, "with weights"),
        ({"length": 1, "unique": True}, LimitError, "3 different ones"),
        ({"length": 1, "exclude": ["a", "b", "c"]}, LimitError, "0 passed"),
        ({"n": 10**9}, LimitError, "limit of"),
        ({"n": 0}, PhonodslError, "from 1 up"),
    ],
)
def test_requests_that_cannot_be_met(options, error, message):
    with pytest.raises(error, match=message):
        phonodsl.sample(FITTED, **options)


def test_the_command_repeats_and_agrees_with_the_api(run, tmp_path):
    FITTED.save(tmp_path / "g.phon")
    arguments = ("sample", tmp_path / "g.phon", "--length", "2-", "--penalty", "1-6", "--unique")
    output = run(*arguments, "--seed", 3).stdout
    assert output == run(*arguments, "--seed", 3).stdout != run(*arguments).stdout
    ours = phonodsl.sample(FITTED, seed=3, length=(2, None), penalty=(1, 6), unique=True)
    assert [line.split("\t")[0] for line in output.splitlines()[1:]] == ours.form.tolist()
    run("sample", tmp_path / "g.phon", "--length", "long", status=2)
