"""Estimates by sampling, against the exact engine on grammars that both can do."""

import itertools
import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import stirling2

import phonodsl
from phonodsl.engine import proposal, solver
from phonodsl.models import normalising

pytestmark = pytest.mark.filterwarnings("ignore:.*(onsets|second step):phonodsl.PhonodslWarning")

TEXT = """
inventory p t k s m a i u
class V = {a, i, u}
class C = [] except V
tier vowels = V
tier consonants = C
baseline p: 1, t: 0, k: 1, s: 0.5, m: 2, a: 0, i: 0.5, u: 1
*C C C weight 6
*V V weight 2
*m # hard
*i a on vowels weight 3
*u u u on vowels weight 1
*C$1 C$1 on consonants weight 1.5
*s [] s on consonants allow negative weight -1
*k weight 1
lengths 2: 1, 4: 3, 5: 3, 6: 2, 8: 1
"""
CORPUS = list(phonodsl.parse(TEXT).draw(1000, 0).forms)
MANY = " ".join(f"c{number}" for number in range(34))


@pytest.fixture(scope="module")
def exact():
    return phonodsl.parse(TEXT).fit(CORPUS, frequency="counts")


def sampled_fit(**settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "exact_sums", lambda *arguments: None)
        patch.setattr(proposal, "_PART_ARCS", 40)
        return phonodsl.parse(TEXT).fit(CORPUS, frequency="counts", **settings)


@pytest.fixture(scope="module")
def estimated():
    return sampled_fit()


def test_weights_are_within_their_stated_error(exact, estimated):
    error = estimated.provenance["weight_error"]
    assert 0 < error < 0.1
    assert estimated.weights == pytest.approx(exact.weights, abs=3 * error)
    assert estimated.baseline == pytest.approx(exact.baseline, abs=0.05)
    assert "samples" not in exact.provenance and "estimated" not in str(exact)


def test_stored_normalisers_are_within_their_stated_error(estimated):
    lines = str(estimated).splitlines()
    summed = phonodsl.parse("\n".join(line for line in lines if not line.startswith("estimated")))
    words = ["t a", "t a s i t", "t a" + " t a" * 3, "t a" + " t a" * 14]
    ours, true = phonodsl.parse(str(estimated)).score(words), summed.score(words)
    error = estimated.provenance["log_z_error"]
    assert 0 < error < 0.02
    np.testing.assert_allclose(ours.logprob[:3], true.logprob[:3], atol=4 * error)
    assert ours.logprob[3] == pytest.approx(true.logprob[3], abs=0.2)  # Past the stored lengths.
    assert not ours.logprob.equals(true.logprob)
    np.testing.assert_allclose(ours.adjusted_penalty[:3], true.adjusted_penalty[:3], atol=0.1)


def test_a_rough_fit_by_sampling_leaves_an_exact_one_as_it_was(exact, monkeypatch):
    monkeypatch.setattr(solver, "_SLOW", 0)
    hastened = phonodsl.parse(TEXT).fit(CORPUS, frequency="counts")
    assert hastened.weights == pytest.approx(exact.weights, abs=2e-4)
    assert not hastened.spec.estimated


def test_statistics_are_near_the_exact_ones(exact, monkeypatch):
    true = exact.weight_statistics(CORPUS).dropna()
    monkeypatch.setattr(solver, "exact_sums", lambda *arguments: None)
    ours = exact.weight_statistics(CORPUS).dropna()
    np.testing.assert_allclose(ours[["se", "lr"]], true[["se", "lr"]], rtol=0.15)
    np.testing.assert_allclose(ours[["low", "high"]], true[["low", "high"]], atol=0.15)


def test_the_same_input_gives_the_same_bytes(estimated):
    assert str(sampled_fit()) == str(estimated)


def test_one_normaliser_and_a_uniform_baseline():
    settings = {"normalizer": "global", "baseline": "uniform"}
    ours, true = (
        sampled_fit(**settings),
        phonodsl.parse(TEXT).fit(CORPUS, frequency="counts", **settings),
    )
    assert ours.weights == pytest.approx(true.weights, abs=4 * ours.provenance["weight_error"])
    assert ours.spec.lengths == pytest.approx(true.spec.lengths, rel=0.1)


def test_samples_follow_the_grammar(estimated, monkeypatch):
    monkeypatch.setattr(proposal, "_PART_ARCS", 40)
    monkeypatch.setattr(normalising, "compiled_parts", lambda _, each: [None] * len(each))
    grammar = phonodsl.parse(str(estimated))
    drawn = phonodsl.sample(grammar, 10_000, length=3).form.value_counts(normalize=True)
    every = list(map(" ".join, itertools.product(grammar.inventory.segments, repeat=3)))
    scores = grammar.score(every).set_index("form")
    odds = np.exp(-scores.penalty - scores.baseline)
    np.testing.assert_allclose(drawn.reindex(every, fill_value=0), odds / odds.sum(), atol=0.01)


@pytest.mark.parametrize(("length", "error"), [(3, 0.0005), (5, 0.04)])
def test_a_constraint_with_no_automaton_against_its_closed_form(length, error):
    """Words of three segments are few enough to list, and those of five are sampled."""
    rows = np.random.default_rng(0).integers(34, size=(2000, length)).tolist()
    rows = [row for at, row in enumerate(rows) if len(set(row)) == length or at % 4 == 0]
    corpus = [" ".join(f"c{each}" for each in row) for row in rows]
    notes = []
    with phonodsl.report_to(note=notes.append):
        grammar = phonodsl.parse(f"inventory {MANY}\n*[]$1 ... []$1").fit(
            corpus, baseline="uniform", frequency="counts", sigma2=1e6
        )
    assert any("estimated" in each and "Monte Carlo error" in each for each in notes)
    assert ("samples" in grammar.provenance) == (length == 5)

    repeats = np.arange(length)
    words = np.array(
        [stirling2(length, length - n) * math.perm(34, length - n) for n in range(length)]
    )
    observed = np.mean([length - len(set(row)) for row in rows])
    best = brentq(
        lambda w: np.average(repeats, weights=words * np.exp(-w * repeats)) - observed, 0, 9
    )
    (weight,) = grammar.weights.values()
    assert weight == pytest.approx(best, abs=error)
    log_z = math.log(words @ np.exp(-weight * repeats))
    assert grammar.spec.estimated["log_z"][length] == pytest.approx(log_z, abs=0.001)

    with pytest.warns(phonodsl.PhonodslWarning, match="out of date"):
        edited = phonodsl.parse(str(grammar).replace(f"weight {weight:g}", "weight 9"))
    with pytest.warns(phonodsl.PhonodslWarning, match="logprob .* left out"):
        assert "logprob" not in edited.score(corpus[:1])
