"""The baseline of segment frequencies, against enumeration and on real languages."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

SEGMENTS = ["p", "t", "k", "a"]
INVENTORY = "inventory p t k a\nclass C = {p, t, k}\n"
CORPUS = {"p a": 30, "t a": 55, "a": 8, "p a t": 6, "p t a": 2, "a t a": 19, "a t": 3, "a a": 1}
WORDS = [word for n in range(4) for word in itertools.product(SEGMENTS, repeat=n)]
FORMS = [" ".join(word) or "∅" for word in WORDS]
TOKENS = np.array([[word.count(segment) for segment in SEGMENTS] for word in WORDS])
LENGTHS = TOKENS.sum(axis=1)
SEEN = np.array([CORPUS.get(form, 0) for form in FORMS])


def fit(text, **settings):
    return phonodsl.parse(INVENTORY + text).fit(CORPUS, frequency="counts", **settings)


def given_length(harmonies, groups=LENGTHS):
    log_z = [logsumexp(harmonies[groups == group]) for group in range(groups.max() + 1)]
    return harmonies - np.array(log_z)[groups]


def optimum(grammar, groups=LENGTHS, conditions=(), mean=0, variance=1, lower=0):
    counts, size = grammar.violations(FORMS).to_numpy(), len(grammar.constraints)

    def loss(point):
        weights, terms = point[:size], point[size:]
        prior = ((weights - mean) ** 2 / variance).sum() / 2 + terms @ terms / 20
        return prior - SEEN @ given_length(-counts @ weights - TOKENS @ terms, groups)

    best = minimize(
        loss,
        np.zeros(size + 4),
        method="SLSQP",
        bounds=[(low, None) for low in np.zeros(size) + lower] + [(None, None)] * 4,
        constraints=[{"type": "eq", "fun": lambda x, c=c: x[size:] @ c} for c in conditions],
        options={"ftol": 1e-13, "maxiter": 500},
    ).x
    return [*best[:size], *best[size:] - best[size:].min()]


def numbers(grammar):
    return pytest.approx([*grammar.weights.values(), *grammar.baseline.values()], abs=1e-3)


@pytest.mark.parametrize("normalizer", ["length", "global"])
def test_weights_and_terms_are_the_joint_optimum(normalizer):
    grammar = fit("*C C\n*C #\n*a a", normalizer=normalizer)
    assert optimum(grammar, LENGTHS * (normalizer == "length")) == numbers(grammar)
    assert min(grammar.baseline.values()) == 0


def test_a_constraint_on_single_segments_keeps_the_credit_for_its_gap():
    grammar = fit("*k\n*C C")
    assert optimum(grammar, conditions=[[1, 1, -3, 1]]) == numbers(grammar)
    assert grammar.weights["*k"] > 2
    assert grammar.audit(CORPUS, frequency="counts").expected[0] > 20
    assert fit("*C C").audit(CORPUS, pattern="*k", frequency="counts").expected[0] > 20
    assert grammar.weight_statistics(CORPUS).p[0] < 1e-6


def test_a_constraint_against_a_common_segment_costs_the_fit_nothing():
    with_it, without = fit("*a\n*C C", sigma2=100), fit("*C C", sigma2=100)
    assert with_it.weights["*a"] == 0
    assert with_it.baseline == pytest.approx(without.baseline, abs=0.15)
    assert with_it.weight_statistics(CORPUS).p[0] == 1


def test_priors_and_rewards():
    text = "*C C prior mean 3 variance 0.05\n*C a allow negative\n*a a prior variance 9"
    grammar = fit(text, sigma2=2)
    wanted = optimum(grammar, mean=[3, 0, 0], variance=[0.05, 2, 9], lower=[0, -50, 0])
    assert wanted == numbers(grammar)
    assert grammar.weights["*C a"] < -0.5
    assert phonodsl.parse(str(grammar)) == grammar
    assert grammar.score(["t a", "t t"], reading="categorical").accepted.tolist() == [True, False]
    assert phonodsl.parse(f'{INVENTORY}{text}\naccept "t a"').check() == []


@pytest.mark.parametrize("other", ["", "*a a weight 1"])
def test_diff_and_explain_know_a_reward_from_a_ban(other):
    plain = phonodsl.parse(INVENTORY + other)
    rewarding = phonodsl.parse(f"{INVENTORY}{other}\n*C a allow negative weight -3")
    difference = phonodsl.diff(rewarding, plain, max_length=4)
    assert difference.equivalent
    assert (max(difference.gaps["gap"]), set(difference.gaps["worse_in"])) == (6, {"B"})
    assert rewarding.explain(["t a"], reading="categorical").accepted.all()


def test_which_columns_have_the_terms():
    grammar = fit("*C C\n*C #")
    scores = grammar.score(FORMS)
    penalties = grammar.violations(FORMS).to_numpy() @ list(grammar.weights.values())
    terms = TOKENS @ list(grammar.baseline.values())
    np.testing.assert_allclose(scores.penalty, penalties)
    np.testing.assert_allclose(scores.baseline, terms, atol=1e-9)
    np.testing.assert_allclose(scores.maxent, np.exp(-penalties))
    np.testing.assert_allclose(scores.wellformedness, np.exp(-(penalties + terms) / 5))
    wanted = given_length(-penalties - terms)
    np.testing.assert_allclose(given_length(scores.logprob.to_numpy()), wanted, atol=1e-9)
    assert np.exp(scores.logprob).sum() == pytest.approx(1, abs=0.01)
    assert np.isfinite(grammar.score(["k a"]).logprob[0])  # Training has no k.


def test_samples_follow_both_parts():
    grammar = fit("*C C\n*C #")
    drawn = phonodsl.sample(grammar, 20_000, length=2).form.value_counts(normalize=True)
    scores = grammar.score(drawn.index.tolist())
    wanted = np.exp(-scores.penalty - scores.baseline).to_numpy()
    np.testing.assert_allclose(drawn, wanted / wanted.sum(), atol=0.012)


def test_a_constraint_on_length_alone_keeps_its_weight():
    default, uniform = (fit("*C C\n*[][][]", baseline=each) for each in ("segments", "uniform"))
    assert default.weights["*[][][]"] == uniform.weights["*[][][]"] > 1


def test_refitting_rewrites_the_statement_and_uniform_removes_it():
    grammar = fit("*C C")
    assert str(grammar.fit(CORPUS, frequency="counts")) == str(grammar)
    uniform = grammar.fit(CORPUS, frequency="counts", baseline="uniform")
    assert str(uniform) == str(fit("*C C", baseline="uniform"))
    assert "baseline" not in str(uniform) and "baseline" not in uniform.score(["a"])
    assert str(uniform.fit(CORPUS, frequency="counts")) == str(grammar)
    assert grammar.parameters == uniform.parameters + 3


def test_odd_segments_and_an_edited_inventory():
    grammar = phonodsl.parse('inventory a: "," prior\n*prior prior').fit(["a: , a:", "prior a:"])
    assert phonodsl.parse(str(grammar)).baseline == grammar.baseline
    edited = phonodsl.parse(str(grammar).replace("inventory a:", "inventory x"))
    assert edited.baseline["x"] == max(edited.baseline.values())
    assert "lacks `x`" in " ".join(each.message for each in edited.check())


def test_english_onsets_predict_scholes_better(reference):
    rated = pd.read_csv(reference / "english/scholes1966_onsets.tsv", sep="\t")

    def correlation(baseline):
        grammar = phonodsl.load("english-onsets").fit("cmu-onsets", baseline=baseline)
        return grammar.score(rated.form).wellformedness.corr(rated.rating)

    assert correlation("segments") > correlation("uniform") + 0.005
