"""Fitting, scoring and saving a grammar, through the API and the commands."""

import io
import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning

TEXT = """\
// Syllables.
inventory p t a

class C = {p, t}   // the stops
constraint NoCluster: *C C  // marked
// Codas come next.
*C #
*a a
"""
CORPUS = {"p a": 30, "t a": 25, "a": 8, "p a t": 6, "p t a": 2, "a p a": 9, "a t": 3, "a a": 1}


def forms(longest):
    return [" ".join(w) for n in range(longest + 1) for w in itertools.product("pta", repeat=n)]


def frame(result):
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


@pytest.fixture(scope="module")
def fitted():
    return phonodsl.parse(TEXT).fit(CORPUS, frequency="counts")


@pytest.fixture
def files(tmp_path):
    (tmp_path / "g.phon").write_text(TEXT, encoding="utf-8")
    (tmp_path / "c.tsv").write_text("".join(f"{form}\t{n}\n" for form, n in CORPUS.items()))
    return tmp_path / "g.phon", tmp_path / "c.tsv"


@pytest.mark.parametrize("normalizer", ["length", "global"])
@pytest.mark.parametrize("sigma2", [1, 20])
def test_weights_are_the_optimum_by_enumeration(normalizer, sigma2):
    grammar = phonodsl.parse(TEXT)
    every = forms(3)
    counts = grammar.violations(every).to_numpy()
    seen = np.array([CORPUS.get(form, 0) for form in every])
    groups = np.array([len(form.split()) * (normalizer == "length") for form in every])

    def loss(weights):
        harmonies = -counts @ weights
        log_z = np.array([logsumexp(harmonies[groups == group]) for group in groups])
        return -seen @ (harmonies - log_z) + weights @ weights / (2 * sigma2)

    best = minimize(loss, np.ones(3), bounds=[(0, None)] * 3, tol=1e-13).x
    settings = {"normalizer": normalizer, "sigma2": sigma2, "baseline": "uniform"}
    found = grammar.fit(CORPUS, frequency="counts", **settings).weights
    np.testing.assert_allclose(list(found.values()), best, atol=2e-4)


def test_fitting_leaves_the_original_alone_and_repeats(fitted):
    grammar = phonodsl.parse(TEXT)
    assert str(grammar.fit(CORPUS, frequency="counts")) == str(fitted)
    assert set(grammar.weights.values()) == {None}
    assert fitted.fit(dict(reversed(CORPUS.items())), frequency="counts").weights == fitted.weights


def test_the_commands_agree_with_the_api_and_keep_comments(run, files, fitted, tmp_path):
    run("fit", *files, "--frequency", "counts", "-o", tmp_path / "out.phon")
    text = (tmp_path / "out.phon").read_text(encoding="utf-8")
    added = ("phon", "lengths", "baseline", "fitted")
    kept = [line for line in text.splitlines() if not line.startswith(added)]
    for name, weight in zip(["*C C", "*C #", "*a a"], fitted.weights.values(), strict=True):
        kept = [line.replace(f"{name} weight {weight:g}", name) for line in kept]
    assert "\n".join(kept).strip() == TEXT.strip()
    scores = frame(run("score", tmp_path / "out.phon", files[1], "--violations"))
    ours = fitted.score(list(CORPUS), violations=True)
    pd.testing.assert_frame_equal(scores[ours.columns], ours, check_dtype=False, rtol=1e-12)


def test_a_grammar_saved_in_another_folder_still_loads(tmp_path, monkeypatch):
    for folder in ("here", "there/deeper"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "here/table.tsv").write_text("\tsyllabic\tlabial\np\t-\t+\nt\t-\t-\na\t+\t0\n")
    (tmp_path / "here/base.phon").write_text('features from "table.tsv"\nclass C = [-syll]\n')
    (tmp_path / "here/g.phon").write_text('include "base.phon"\n*C C\n')
    monkeypatch.chdir(tmp_path / "here")
    fitted = phonodsl.load("g.phon").fit(CORPUS)
    fitted.save("../there/deeper/out.phon")
    monkeypatch.chdir(tmp_path)
    assert phonodsl.load("there/deeper/out.phon") == fitted


def test_hard_constraints_stay_hard_and_take_all_probability():
    fitted = phonodsl.parse(TEXT + "*t t hard").fit(CORPUS)
    assert fitted.weights["*t t"] == math.inf
    row = fitted.score(["a t t a"]).iloc[0]
    assert (row.penalty, row.maxent, row.wellformedness) == (math.inf, 0, 0)
    assert (row.logprob, row.accepted) == (-math.inf, False)


def test_training_words_that_break_a_hard_constraint_are_listed():
    with pytest.raises(PhonodslError, match=r'\*p t: "p t a"'):
        phonodsl.parse(TEXT + "*p t hard").fit(CORPUS)


def test_probabilities_sum_to_one():
    fitted = phonodsl.parse(TEXT + "*[][][][][] hard\n*t t hard").fit(CORPUS)
    assert logsumexp(fitted.score(forms(5)).logprob) == pytest.approx(0, abs=1e-12)


def test_unseen_lengths_share_what_little_probability_is_left(fitted):
    scores = fitted.score(forms(7))
    assert np.isfinite(scores.logprob).all()
    assert 1 - 1 / sum(CORPUS.values()) < np.exp(scores.logprob).sum() < 1


def test_adjusted_penalty_is_less_the_mean_for_that_length(fitted):
    scores = fitted.score(forms(5)[1:])
    for _, same in scores.groupby(scores.form.str.len()):
        mean = np.average(same.penalty, weights=same.maxent * np.exp(-same.baseline))
        np.testing.assert_allclose(same.adjusted_penalty, same.penalty - mean, atol=1e-12)


def test_a_constraint_on_length_alone_gets_a_real_weight():
    corpus = {"p": 600, "t": 600, "l": 600, "p l": 2}
    with pytest.warns(PhonodslWarning, match="second step"):
        (weight,) = phonodsl.parse("inventory p t l\n*[][]").fit(corpus).weights.values()

    def loss(w):
        # One normaliser over the 1 + 3 + 9 + 27 strings of up to three segments.
        return 2 * w + 1802 * np.log(4 + 9 * np.exp(-w) + 27 * np.exp(-2 * w)) + w**2 / 2

    assert weight > 5
    assert weight == pytest.approx(minimize(lambda w: loss(w[0]), [1.0]).x[0], abs=1e-3)


def test_weights_of_0_and_1000():
    grammar = phonodsl.parse(
        "inventory p a\n*p weight 1000\n*a weight 1001\n*p a weight 0\nlengths 2: 1"
    )
    scores = grammar.score(["p p", "p a", "a p", "a a"])
    assert scores.penalty.tolist() == [2000, 2001, 2001, 2002]
    assert grammar.score(["p p", "a a"], threshold=0).accepted.all()
    np.testing.assert_allclose(scores.logprob - scores.logprob[0], [0, -1, -1, -2], atol=1e-9)
    assert -1 < logsumexp(scores.logprob) < 0
    assert grammar.score(["p p"], threshold=0).accepted[0]
    assert phonodsl.parse("inventory p a\n*p weight 0").score(["p"]).maxent[0] == 1


def test_words_of_500_segments():
    corpus = {" ".join("p" * 100 + "a" * 400): 5, " ".join("pa" * 250): 5}
    fitted = phonodsl.parse("inventory p a\n*p").fit(corpus, sigma2=1e6, frequency="counts")
    assert fitted.weights["*p"] == pytest.approx(math.log(0.65 / 0.35), abs=1e-3)
    first, second = fitted.score(list(corpus)).logprob
    assert first - second == pytest.approx(150 * fitted.weights["*p"])
    assert -0.2 < second - 250 * math.log(0.35 * 0.65) < 0


def test_a_grammar_too_large_to_normalise_still_scores():
    grammar = phonodsl.parse(f"inventory p a\n*p {'[]' * 18} p weight 2\nlengths 3: 1")
    with pytest.warns(PhonodslWarning, match="logprob and adjusted_penalty are left out"):
        scores = grammar.score(["p" * 21, "p" * 19])
    assert scores.penalty.tolist() == [4, 0]
    assert "logprob" not in scores
    assert "logprob" in grammar.fit(["p a"]).score(["p a"])


def test_the_two_readings(run, files, fitted):
    words = ["p a", "a t", "p t"]
    assert phonodsl.parse(TEXT).score(words).wellformedness.tolist() == [1, 0, 0]
    assert fitted.score(words, reading="categorical").accepted.tolist() == [True, False, False]
    scores = fitted.score(words, temperature=2, threshold=0.1)
    np.testing.assert_allclose(
        scores.wellformedness, np.exp(-(scores.penalty + scores.baseline) / 2)
    )
    assert scores.accepted.tolist() == (scores.maxent > 0.1).tolist()
    assert "phonodsl fit" in run("score", *files, "--as", "maxent", status=1).stderr


def test_an_exported_grammar_reads_back(fitted):
    assert phonodsl.parse(fitted.export("phon")) == fitted


def test_only_some_weights_is_an_error_that_points_to_fit():
    with pytest.raises(PhonodslError, match=r"no weight yet for \*a\. Run `fit\(\)`"):
        phonodsl.parse("inventory p a\n*p weight 1\n*a").score(["p"])


def test_a_constraint_named_as_a_column_hides_nothing():
    grammar = phonodsl.parse("inventory p a\nconstraint penalty: *p weight 2")
    scores = grammar.score(["p p"], violations=True)
    assert (scores.penalty[0], scores["penalty (constraint)"][0]) == (4, 2)


@pytest.mark.parametrize("shape", [lambda frame: frame, lambda frame: frame.form])
def test_scores_line_up_with_the_rows_of_a_sorted_frame(shape):
    grammar = phonodsl.parse("inventory p a \n *p weight 1")
    frame = pd.DataFrame({"form": ["p p", "x a", "a a", "p a"]}).sort_values("form")
    with pytest.warns(PhonodslWarning, match="left out 1"):
        frame["penalty"] = grammar.score(shape(frame), unknown="skip").penalty
    assert frame.dropna().set_index("form").penalty.to_dict() == {"a a": 0, "p a": 1, "p p": 2}


def test_bans_added_to_a_fitted_grammar_call_for_a_new_fit():
    corpus = {"p a": 50, "a p": 50, "a a": 5}
    fitted = phonodsl.parse("inventory p a \n *a a").fit(corpus)
    with pytest.warns(PhonodslWarning, match="fitted without the new bans"):
        learned = phonodsl.learn(fitted, corpus, method="categorical", frequency="counts")
    assert learned.weights["*a a"] == fitted.weights["*a a"]
    assert learned.score(["p p"]).penalty[0] == math.inf
