"""Standard errors, intervals and tests, against enumeration and repeated sampling."""

import itertools
import math

import numpy as np
import pytest
from scipy.optimize import brentq, minimize
from scipy.special import logsumexp, softmax
from scipy.stats import chi2

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore:.*(onsets|second step):phonodsl.PhonodslWarning")

INVENTORY = "inventory p t a\nclass C = {p, t}\n"
CORPUS = {"p a": 30, "t a": 25, "a": 8, "p a t": 6, "p t a": 2, "a p a": 9, "a t": 3, "a a": 1}
FORMS = [" ".join(word) for n in (1, 2, 3) for word in itertools.product("pta", repeat=n)]
LENGTHS = np.array([len(form.split()) for form in FORMS])
SEEN = np.array([CORPUS.get(form, 0) for form in FORMS])
TOKENS = np.array([[form.count(segment) for segment in "pta"] for form in FORMS])


def statistics(text, corpus=CORPUS, **settings):
    grammar = phonodsl.parse(INVENTORY + text)
    return grammar.weight_statistics(corpus, frequency="counts", **settings)


@pytest.mark.parametrize("baseline", ["uniform", "segments"])
def test_against_enumeration(baseline):
    text = "*C C\n*C #\n*a a allow negative\n*t t\n*# C"
    features = phonodsl.parse(INVENTORY + text).violations(FORMS).to_numpy()
    bounds = [(0, 30), (0, 30), (-30, 30), (0, 30), (0, 30)]
    with_prior, without = [1 / 4] * 5, [0] * 5
    if baseline == "segments":
        features, bounds = np.hstack([features, TOKENS]), bounds + [(-30, 30)] * 3
        with_prior, without = with_prior + [0.1] * 3, without + [0.1] * 3
    groups = [n == LENGTHS for n in (1, 2, 3)]

    def least(precision, number=None, value=0):
        def loss(point):
            harmonies = -features @ point
            log_z = sum(SEEN[own].sum() * logsumexp(harmonies[own]) for own in groups)
            expected = sum(
                SEEN[own].sum() * softmax(harmonies[own]) @ features[own] for own in groups
            )
            value = log_z - SEEN @ harmonies + point**2 @ precision / 2
            return value, SEEN @ features - expected + point * precision

        held = [(value, value) if at == number else each for at, each in enumerate(bounds)]
        return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=held, tol=1e-12)

    best = least(with_prior)
    curvature = np.diag(with_prior)
    for own in groups:
        shares = softmax(-features[own] @ best.x)
        curvature += SEEN[own].sum() * np.cov(features[own].T, aweights=shares, bias=True)
    errors = np.sqrt(np.linalg.inv(curvature).diagonal())
    table = statistics(text, sigma2=4, baseline=baseline)
    assert list(table) == ["constraint", "weight", "se", "low", "high", "lr", "p"]
    for number, row in table.iterrows():

        def excess(value, number=number):
            return 2 * (least(with_prior, number, value).fun - best.fun) - chi2.ppf(0.95, 1)

        floor, weight = bounds[number][0], best.x[number]
        low = brentq(excess, floor, weight, xtol=1e-4) if excess(floor) > 0 else floor
        high = brentq(excess, weight, 20, xtol=1e-4) if SEEN @ features[:, number] else math.inf
        lr = 2 * (least(without, number).fun - least(without).fun)
        p = chi2.sf(lr, 1) / (1 if floor else 2) if lr > 1e-4 else 1
        assert row.se == pytest.approx(errors[number], rel=1e-4)
        assert (row.weight, row.low, row.high, row.lr) == pytest.approx(
            (weight, low, high, lr), abs=3e-3
        )
        assert row.p == pytest.approx(p, rel=0.01)
    assert table.high.tolist().count(math.inf) == 1 and table.p[4] == 1


def test_intervals_cover_the_true_weights_and_an_idle_constraint_is_seldom_significant():
    text, true = "*C C\n*a a\n*p #", np.array([1.2, 0.6, 0.0])
    forms = np.array(FORMS)[LENGTHS == 3].tolist()
    counts = phonodsl.parse(INVENTORY + text).violations(forms).to_numpy()
    shares = softmax(-counts @ true - TOKENS[LENGTHS == 3] @ [0.8, 0.3, 0])
    random = np.random.default_rng(0)
    covered, significant = [], 0
    for _ in range(120):
        corpus = dict(zip(forms, random.multinomial(600, shares).tolist(), strict=True))
        table = statistics(text, corpus, sigma2=100)
        covered += ((table.low <= true) & (true <= table.high)).tolist()[:2]
        significant += table.p[2] < 0.05
    assert 0.91 <= np.mean(covered) <= 0.985
    assert 1 <= significant <= 12


def test_constraints_too_alike_are_named():
    with pytest.warns(phonodsl.PhonodslWarning, match="Too alike.*: One and Other\\. "):
        table = statistics("constraint One: *C C\n*a a\nconstraint Other: *{p, t} C")
    assert table.lr[0] == table.lr[2] == 0


def test_hard_kept_learned_and_length_constraints():
    text = "*t t hard\n*C # weight 1\n*[][][]\n// == Core ==\n*C C"
    table = statistics(text, keep_weights=True)
    assert table.weight.tolist()[:2] == [math.inf, 1]
    assert table.se.isna().tolist() == table.lr.isna().tolist() == [True, True, False, False]
    assert table.p.isna().tolist() == [True, True, False, True]


def test_the_commands(run, tmp_path):
    saved = tmp_path / "fitted.phon"
    shown = run("fit", "english-onsets", "cmu-onsets", "--show", "weights", "-o", saved).stdout
    header, first = (line.split("\t") for line in shown.splitlines()[:2])
    assert header == ["constraint", "weight", "se", "low", "high", "lr", "p"]
    assert float(first[1]) == phonodsl.load(saved).weights["NoEngma"]
    for to in "latex", "html":
        page = run("export", saved, "--to", to, "--corpus", "cmu-onsets").stdout
        assert all(f"{float(cell):.2f}" in page for cell in first[2:4])
    (tmp_path / "other.txt").write_text("B L\nT\nS T\n")
    refused = run("export", saved, "--to", "html", "--corpus", tmp_path / "other.txt", status=1)
    assert "statistics are for fitted weights" in refused.stderr
