"""Estimates by sampling, against the exact engine on grammars that both can do."""

import itertools
import math

import numpy as np
import pytest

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


def test_a_constraint_with_no_automaton_against_its_closed_form():
    random = np.random.default_rng(0)
    corpus = [" ".join(f"c{each}" for each in row) for row in random.integers(34, size=(3000, 3))]
    corpus = [form for at, form in enumerate(corpus) if len(set(form.split())) == 3 or at % 4 == 0]
    notes = []
    with phonodsl.report_to(note=notes.append):
        grammar = phonodsl.parse(f"inventory {MANY}\n*[]$1 ... []$1").fit(
            corpus, baseline="uniform", frequency="counts", sigma2=1e6
        )
    assert any("estimated" in each and "Monte Carlo error" in each for each in notes)
    (weight,) = grammar.weights.values()
    # The words of three segments that have no repeat, one and two.
    odds = np.array([34 * 33 * 32, 3 * 34 * 33, 34]) * np.exp(-weight * np.arange(3))
    repeats = sum(3 - len(set(form.split())) for form in corpus)
    assert len(corpus) * odds @ np.arange(3) / odds.sum() == pytest.approx(repeats, rel=0.06)
    assert grammar.spec.estimated["log_z"][3] == pytest.approx(math.log(odds.sum()), abs=0.002)

    with pytest.warns(phonodsl.PhonodslWarning, match="out of date"):
        edited = phonodsl.parse(str(grammar).replace(f"weight {weight:g}", "weight 9"))
    with pytest.warns(phonodsl.PhonodslWarning, match="logprob .* left out"):
        assert "logprob" not in edited.score(corpus[:1])
