"""Each format carries a fitted grammar's baseline and priors, or says that it cannot."""

import json

import pytest

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning

pytestmark = pytest.mark.filterwarnings("ignore:.*onsets:phonodsl.PhonodslWarning")

FEATURES = "inventory p t a\nfeature syllabic: + a, - else\n"
DISTINCT = FEATURES + "feature labial: + p, - else\n"
FITTED = "*[-syllabic] # weight 2\nbaseline p: 1.5, t: 0.25, a: 0\n"


def test_ucla_scores_are_penalty_and_baseline(tmp_path):
    phonodsl.parse(DISTINCT + FITTED).export("ucla", output=tmp_path)
    back = phonodsl.import_grammar(tmp_path / "Grammar.txt", features=tmp_path / "Features.txt")
    assert back.score(["p a t", "t a", "a"]).penalty.tolist() == [3.75, 0.25, 0]


def test_formats_that_cannot_hold_the_baseline_say_so():
    with pytest.warns(PhonodslWarning, match="cannot hold the baseline"):
        assert phonodsl.parse(FEATURES + FITTED).export("ucla").count("\n") == 1
    with pytest.warns(PhonodslWarning, match="cannot hold the baseline"):
        phonodsl.parse(DISTINCT + FITTED).export("csv")


def test_the_other_formats():
    grammar = phonodsl.parse(DISTINCT + FITTED)
    assert json.loads(grammar.export("json"))["baseline"] == {"p": 1.5, "t": 0.25, "a": 0}
    assert "0\t1\tp\tp\t1.5\n" in grammar.export("att")
    assert grammar.export("otsoft", words=["p a p"]).endswith("p a p\t1\t1\t2\t0\t1\n")
    assert all("0.25" in grammar.export(to) for to in ("latex", "html", "markdown"))


def test_priors_and_rewards_come_back_from_a_table(tmp_path):
    text = "tier C = {p, t}\n*p t on C prior mean -1 variance 2 allow negative weight -0.5"
    grammar = phonodsl.parse(DISTINCT + text)
    grammar.export("csv", output=tmp_path / "table.csv")
    back = phonodsl.import_grammar(tmp_path / "table.csv", features=grammar)
    assert back.constraints == grammar.constraints
    with pytest.raises(PhonodslError, match="its weight is negative"):
        grammar.export("ucla")
