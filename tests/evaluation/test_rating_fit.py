"""Weights from judgments, against the textbook formulas and data simulated from known weights."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning
from phonodsl.phonology.splits import folds

TEXT = "inventory p t k a\nconstraint P: *p\nconstraint T: *t\nconstraint K: *k\n"
GRAMMAR = phonodsl.parse(TEXT)
FORMS = [" ".join(each) for each in product("ptka", repeat=3)]
COUNTS = GRAMMAR.violations(FORMS).to_numpy()
TRUE = np.array([0.5, 1.0, 1.5])


def responses(seed=0, people=20, weights=TRUE, spread=0.0):
    """Yes or no, with an effect of each item, and each participant's own intercept and weights."""
    random = np.random.default_rng(seed)
    own = weights + random.normal(0, spread, (people, 3))
    odds = 2 - own @ COUNTS.T + random.normal(0, spread, (people, 1))
    odds += random.normal(0, spread, len(FORMS))
    yes = random.random(odds.shape) < expit(odds)
    who = np.arange(people).repeat(len(FORMS))
    return pd.DataFrame({"subject": who, "form": FORMS * people, "rating": yes.ravel() * 1})


def regression(x, y):
    return LogisticRegression(C=np.inf, tol=1e-12, max_iter=1000).fit(x, y)


def test_weights_and_errors_are_those_of_a_logistic_regression_clustered_twice():
    data = responses(spread=0.4)
    fit = phonodsl.fit_ratings(GRAMMAR, data, sigma2=1e12)
    counts = GRAMMAR.violations(data.form).to_numpy()
    peer = regression(-counts, data.rating)
    x, p = np.column_stack([np.ones(len(data)), -counts]), peer.predict_proba(-counts)[:, 1]
    bread = np.linalg.inv(x.T @ (x * (p * (1 - p))[:, None]))
    scores = pd.DataFrame(x * (data.rating - p).to_numpy()[:, None])

    def sandwich(*by):
        sums = scores.groupby([data[each] for each in by]).sum().to_numpy()
        return bread @ sums.T @ sums @ bread * len(sums) / (len(sums) - 1)

    se = np.sqrt(np.diag(sandwich("form") + sandwich("subject") - sandwich("form", "subject")))
    table = fit.to_frame()
    np.testing.assert_allclose(table.weight, peer.coef_[0], atol=1e-4)
    np.testing.assert_allclose([fit.intercept.se, *table.se], se, rtol=1e-3)
    np.testing.assert_allclose(table.high - table.weight, stats.t.ppf(0.975, 19) * table.se)
    saved = phonodsl.parse(str(fit.grammar))
    np.testing.assert_allclose(saved.score(data.form).wellformedness, p, atol=1e-3)
    assert saved.score(data.form).accepted.tolist() == (p > 0.5).tolist()


def test_intervals_cover_the_populations_weights():
    population = phonodsl.fit_ratings(GRAMMAR, pd.concat(
        responses(1000 + seed, 5, spread=0.4).drop(columns="subject") for seed in range(150)
    )).to_frame().weight  # fmt: skip
    covered = []
    for seed in range(40):
        table = phonodsl.fit_ratings(GRAMMAR, responses(seed, spread=0.4)).to_frame()
        covered += ((table.low < population) & (population < table.high)).tolist()
    assert 0.88 < np.mean(covered) < 1


def test_every_way_of_writing_the_responses_gives_the_same_weights():
    data = responses()
    expected = phonodsl.fit_ratings(GRAMMAR, data).grammar.weights
    shares = data.groupby("form").rating.agg(rating="mean", n="size").reset_index()
    words = data.assign(rating=data.rating.map({1: "Yes", 0: "no"}))
    for same in (shares, words, data.assign(rating=1 + 6 * data.rating)):
        assert phonodsl.fit_ratings(GRAMMAR, same).grammar.weights == pytest.approx(
            expected, abs=2e-4
        )
    with pytest.raises(PhonodslError, match="from 0 to 1"):
        phonodsl.fit_ratings(GRAMMAR, data, lowest=1, highest=7)


def test_over_and_underlearning_are_judged_on_one_scale():
    lexicon = phonodsl.parse("inventory p t k a\n*p weight 2\n*t weight 4\n*k weight 6")
    data = responses(people=60)
    fit = phonodsl.fit_ratings(lexicon, data)
    peer = regression(-lexicon.score(data.form)[["penalty"]], data.rating)
    assert fit.scale.value == pytest.approx(peer.coef_[0, 0], abs=1e-4)
    assert fit.scale.low < 0.25 < fit.scale.high
    assert fit.to_frame().verdict.tolist() == ["", "", ""]
    biased = phonodsl.fit_ratings(lexicon, responses(people=60, weights=np.array([1.2, 0.4, 1.5])))
    assert biased.to_frame().verdict.tolist()[:2] == ["overlearned", "underlearned"]


def test_weights_that_the_items_do_not_determine_get_no_error():
    more = "constraint Twin: *{k}\nconstraint Idle: *a a a a\nconstraint One: *p t k\n"
    with pytest.warns(PhonodslWarning, match="No rated item breaks 1 of the constraints"):
        table = phonodsl.fit_ratings(phonodsl.parse(TEXT + more), responses()).to_frame()
    assert table.constraint[table.se.isna()].tolist() == ["K", "Twin", "Idle", "One"]


def test_a_negative_estimate_is_reported_but_stored_only_if_allowed():
    data = responses(weights=np.array([-1, 1, 1.5]))
    fit = phonodsl.fit_ratings(GRAMMAR, data)
    assert fit.to_frame().high[0] < 0 == fit.grammar.weights["P"]
    allowed = phonodsl.parse(TEXT.replace("*p", "*p allow negative"))
    weight = phonodsl.fit_ratings(allowed, data).grammar.weights["P"]
    assert weight == pytest.approx(fit.to_frame().weight[0], abs=1e-4)


def test_compare_leaves_out_the_items_of_the_fit():
    data = responses()
    fitted = phonodsl.fit_ratings(GRAMMAR, data[data.form.isin(FORMS[::2])]).grammar
    with pytest.warns(PhonodslWarning, match="32 of 64"):
        items = phonodsl.evaluate(fitted, ratings=data, show="items")
    assert items.form.tolist() == FORMS[1::2]


def test_compare_cross_validates_where_the_fit_saw_every_item():
    data = responses()
    fitted = phonodsl.fit_ratings(GRAMMAR, data).grammar
    items = phonodsl.evaluate(fitted, ratings=data, show="items")
    penalties, intercepts = np.zeros(len(FORMS)), []
    for others, fold in folds(FORMS, 10, 0):
        part = data[data.form.isin([FORMS[at] for at in others])]
        fit = phonodsl.fit_ratings(GRAMMAR, part)
        penalties[fold] = fit.grammar.score([FORMS[at] for at in fold]).penalty
        intercepts.append(fit.intercept.value)
    np.testing.assert_allclose(items.maxent, expit(np.mean(intercepts) - penalties), atol=1e-3)


def test_the_command(run, files):
    files("g.phon", TEXT)
    files("lexicon.txt", "\n".join(FORMS[20:]))
    files("r.csv", responses().to_csv(index=False))
    fit = ("fit", "g.phon", "lexicon.txt", "--ratings", "r.csv")
    assert "Beside the lexicon's weights" in run(*fit, "-o", "out.phon").stdout
    assert phonodsl.load("out.phon").weights["K"] == pytest.approx(1.5, abs=0.2)
    assert run(*fit, "--show", "weights").stdout.startswith("constraint\titems\tweight\tse")
    assert "\\begin{document}" in run(*fit, "--show", "weights", "--format", "latex").stdout
    assert "--ratings" in run("fit", "g.phon", status=2).stderr
