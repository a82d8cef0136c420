"""Grammars against published corpora and test items, and the figures in docs/library.md."""

import re
from pathlib import Path

import pandas as pd
import pytest

import phonodsl
from phonodsl.datasets.locate import shipped_grammars
from phonodsl.datasets.registry import SHIPPED

PAGE = (Path(__file__).parents[2] / "docs/library.md").read_text(encoding="utf-8")
SHARES = re.findall(r"^\| `(\S+)` \| `(\S+)` \| ([\d,]+ of [\d,]+ \(.*%\)) \|", PAGE, re.MULTILINE)


@pytest.fixture
def published(reference, monkeypatch, tmp_path):
    monkeypatch.setenv("PHONODSL_DATA", str(reference))
    monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path))
    return reference


def judged(grammar, words):
    return phonodsl.load(grammar).score(words, reading="categorical")


def test_the_page_describes_every_grammar_and_audits_six():
    assert [name for name in shipped_grammars() if f"| `{name}` |" not in PAGE] == []
    assert len({grammar for grammar, _, _ in SHARES}) == 6


@pytest.mark.parametrize(("grammar", "corpus", "figure"), SHARES)
def test_the_share_of_a_corpus_that_is_accepted(request, grammar, corpus, figure):
    if corpus not in SHIPPED:
        request.getfixturevalue("published")
    verdicts = judged(grammar, corpus).accepted
    assert f"{verdicts.sum():,} of {len(verdicts):,} ({verdicts.mean():.1%})" == figure


def test_finnish_test_words(published):
    items = judged("finnish-harmony", published / "finnish/test.tsv")
    assert len(items) == 20_000
    assert (items.accepted == (items.group == "harmonic")).all()


def test_gallaghers_quechua_items(published):
    items = judged("quechua-laryngeals", published / "quechua/gallagher2019_test.tsv")
    assert len(items) == 75
    assert (items.accepted != items.group.str.startswith("illicit")).all()


def test_gouskova_and_gallaghers_quechua_roots(published):
    # Their N is the palatal nasal, where the other lists' N is the velar, so no alias serves both.
    theirs = "b d z g G P T C K Q N nk nq y rq Lq wq yq"
    ours = "p+ t+ c+ k+ q+ ph th ch kh qh Nj N Nq j r L w j"
    spelling = dict(zip(theirs.split(), ours.split(), strict=True))
    file = published / "quechua/original/gouskova_gallagher_roots_TestingData.txt"
    items = pd.read_csv(file, sep="\t", names=["form", "group"])
    words = [" ".join(spelling.get(each, each) for each in form.split()) for form in items.form]
    missed = items[judged("quechua-laryngeals", words).accepted != (items.group == "legal")]
    assert (len(items), len(missed)) == (23_506, 228)
    # Their labels leave out the ban on an aspirate after h.
    assert missed.form.str.contains("h .*[PTCKQ]").all()
    assert set(missed.group) == {"legal"}


def test_shona_test_forms_are_good_then_marginal_then_bad(published):
    items = phonodsl.load("shona-harmony").score("shona-test").query("group != 'Real'")
    good, marginal, bad = (
        items.penalty[items.group.str.endswith(label)] for label in ("good", "Marginal", "bad")
    )
    assert (len(good), len(marginal), len(bad)) == (33, 4, 26)
    assert good.max() == 0 < marginal.min() <= marginal.max() < bad.min()


def test_shonas_weights_are_those_that_fit_gives(published):
    grammar = phonodsl.load("shona-harmony")
    assert grammar.fit("shona", frequency="counts", baseline="uniform").weights == pytest.approx(
        grammar.weights, abs=1e-3
    )


def test_zimmers_turkish_items(published):
    items = judged("turkish-harmony", published / "turkish/zimmer1969.tsv")
    missed = items[items.accepted != (items.group == "grammatical")]
    # The file calls this grammatical in both experiments, though ü after e is disharmonic.
    assert (len(items), missed.form.tolist()) == (36, ["t e r y z"] * 2)


def test_albright_and_hayess_words(published):
    items = judged("english-words", published / "english/albright_hayes2003.tsv")
    counts = items.groupby("group").accepted.agg(["sum", "size"])
    assert counts.to_dict("index") == {
        "valid": {"sum": 66, "size": 71},
        "invalid": {"sum": 10, "size": 15},
    }


def test_english_words_fits_the_dictionary(run, tmp_path):
    run("fit", "english-words", "cmu", "-o", tmp_path / "fitted.phon")
    scores = phonodsl.load(tmp_path / "fitted.phon").score(["B L IH1 K", "B N IH1 K"])
    blick, bnick = scores.itertuples()
    assert blick.penalty == 0 < bnick.penalty
    assert bnick.logprob < blick.logprob < 0
