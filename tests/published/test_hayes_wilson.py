"""Hayes & Wilson (2008), with each constraint pasted as the paper prints it."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, quoting=3)


def english(reference, lines):
    features = (reference / "english/hw2008_features.tsv").as_posix()
    return phonodsl.parse("\n".join([f'features from "{features}"', *lines]))


@pytest.fixture(scope="module")
def table4(reference):
    return read(reference / "english/hw2008_table4_grammar.tsv")


@pytest.fixture(scope="module")
def onset_grammar(reference, table4):
    rows = zip(table4.constraint, table4.weight_tableau, strict=True)
    return english(reference, [f"{constraint} weight {weight}" for constraint, weight in rows])


@pytest.fixture(scope="module")
def scholes(reference):
    return read(reference / "english/scholes1966_onsets.tsv")


def correlation(penalties, ratings, temperature):
    return pearsonr(np.exp(-penalties / temperature), ratings).statistic


def test_table_4_gives_every_published_score(reference, onset_grammar):
    published = read(reference / "english/hw2008_scores.tsv")
    assert len(published) == 14_424
    penalties = onset_grammar.score(published.form).penalty
    # The published scores have single precision: 50.427 appears as 50.42699.
    assert (penalties - published.score).abs().round(10).max() <= 1e-5


def test_refitting_recovers_the_weights_of_table_4(reference, table4):
    fitted = english(reference, table4.constraint).fit(
        reference / "english/hw2008_onsets.tsv", baseline="uniform"
    )
    weights = list(fitted.weights.values())
    assert len(weights) == 23
    np.testing.assert_allclose(weights, table4.weight, rtol=0, atol=0.01)
    # Their tableau gives three decimals, and at that precision the weights agree to 0.002.
    assert (table4.weight_tableau - weights).abs().round(3).max() <= 0.002


def test_table_4_predicts_scholes_as_published(onset_grammar, scholes):
    penalties = onset_grammar.score(scholes.form).penalty
    assert round(correlation(penalties, scholes.rating, 7.4), 3) == 0.946
    assert round(correlation(penalties, scholes.rating, 1), 3) == 0.874
    assert round(spearmanr(-penalties.round(6), scholes.rating).statistic, 3) == 0.889


def test_clements_and_keyser_fitted_predict_scholes(reference, scholes):
    constraints = read(reference / "english/clements_keyser1983_constraints.tsv").constraint
    fitted = english(reference, constraints).fit(
        reference / "english/hw2008_onsets.tsv", baseline="uniform"
    )
    penalties = fitted.score(scholes.form).penalty
    tuned = max(correlation(penalties, scholes.rating, t) for t in np.arange(1, 20, 0.1))
    assert round(tuned, 3) == 0.935
    assert round(spearmanr(-penalties.round(6), scholes.rating).statistic, 3) == 0.868


def test_table_8_sorts_shona_vowel_pairs(reference):
    table8 = read(reference / "shona/hw2008_table8_grammar.tsv").query("table == '8'")
    assert len(table8) == 5
    lines = [
        f'features from "{(reference / "shona/original/Features.txt").as_posix()}"',
        "tier Vowel = [+syllabic]",
        *(
            f"{row.constraint} on {row.projection} weight {row.weight}"
            for row in table8.itertuples()
        ),
    ]
    text = (reference / "shona/original/TestingData.txt").read_text(encoding="utf-8")
    rows = [line.split("\t")[:2] for line in text.splitlines()]
    items = pd.DataFrame(
        [
            (form, label.split("_")[1])
            for form, label in rows
            if label[:7] in ("singleC", "Cluster")
        ],
        columns=["form", "label"],
    )
    scores = phonodsl.parse("\n".join(lines)).score(items)
    penalties = scores.penalty.round(6).groupby(scores.label).agg(list)
    assert penalties["good"] == [0] * 30
    assert penalties["bMarginal"] == [2.33, 2.26] * 2
    assert len(penalties["bad"]) == 16
    assert min(penalties["bad"]) == 4.24


STRESS = """
inventory 0 1 2
feature s: + 1 2, - 0
feature m: + 1, - 0 2
tier Default = []
tier Stress = [+s]
tier Main = [+m]
"""


def test_each_stress_grammar_accepts_exactly_its_patterns(reference):
    grammars = read(reference / "stress/hw2008_grammars.tsv")
    patterns = read(reference / "stress/gordon2002_patterns.tsv").groupby("language").form.agg(set)
    forms = [" ".join(each) for n in range(1, 9) for each in itertools.product("012", repeat=n)]
    assert grammars.language.nunique() == 33
    for language, rows in grammars.groupby("language"):
        lines = [f"{r.constraint} on {r.projection} weight {r.weight}" for r in rows.itertuples()]
        scores = phonodsl.parse(STRESS + "\n".join(lines)).score(forms, reading="categorical")
        assert set(scores.form[scores.accepted]) == patterns[language], language
