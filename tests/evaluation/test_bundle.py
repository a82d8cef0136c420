"""`compare --bundle`, and a reader's `run` of it on another computer."""

import hashlib
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import phonodsl

COMPARE = (
    *("compare", "bare.phon", "weighted.phon:as=categorical", "ngram:order=2", "--folds", "2"),
    *("--train", "train.tsv", "--heldout", "heldout.tsv", "--ratings", "other.tsv"),
    *("--rating", "liking", "--by", "block", "--draws", "50", "--seed", "4", "--bundle", "b"),
)


@pytest.fixture(autouse=True)
def quick(files, monkeypatch):
    """The report's figures are slow to draw, and have their own tests."""
    monkeypatch.setattr("phonodsl.reporting.comparison.report_html", lambda *given: "report")
    files("other.tsv", Path("ratings.tsv").read_text().replace("rating", "liking"))


def test_a_reader_gets_every_figure_again(run):
    made = pd.read_csv(pd.io.common.StringIO(run(*COMPARE).stdout), sep="\t")
    block = tomllib.loads(Path("b/experiment.toml").read_text())["published"][0]
    stored = {each["statistic"]: each["value"] for each in block["figures"]}
    for name in ("pearson", "spearman_low", "cv_logprob", "heldout_logprob", "aic"):
        assert stored[name] == pytest.approx(made[name][0], abs=1e-6)
    assert phonodsl.load("b/models/bare.fitted.phon").weights["NoTL"] > 0
    assert "figures come out" in run("run", "b/experiment.toml", "--format", "table").stdout

    shutil.copytree("b", "elsewhere/far/b")
    assert "does not hold other.tsv" in run("run", "elsewhere/far/b", status=1).stderr
    Path("elsewhere/far/b/data").mkdir()
    for name in ("other.tsv", "train.tsv", "heldout.tsv"):
        shutil.copy(name, "elsewhere/far/b/data")
    assert phonodsl.run("elsewhere/far/b/experiment.toml").reproduced.all()


def test_changed_data_is_named_with_the_figures_that_it_changes(run):
    run(*COMPARE, "--with-data")
    for line in Path("b/checksums.txt").read_text().splitlines():
        digest, name = line.split("  ")
        assert hashlib.sha256(Path("b", name).read_bytes()).hexdigest() == digest
    heldout = Path("b/data/heldout.tsv")
    heldout.write_text(heldout.read_text() + "t l a\t1\n")
    assert "Changed since: heldout.tsv" in run("run", "b", status=1).stderr
    table = pd.read_csv("experiment-results/published.tsv", sep="\t")
    assert set(table.figure[~table.reproduced].str[:15]) == {"heldout_logprob"}


def test_models_and_data_that_were_never_files_are_written_out():
    ratings = pd.read_csv("ratings.tsv", sep="\t").assign(participant="x")
    models = {'a "b"': phonodsl.train("ngram", "train.tsv"), "c": phonodsl.load("weighted.phon")}
    phonodsl.compare(models, ratings=ratings, draws=20, good="legal", bundle="b")
    table = phonodsl.run("b")
    assert table.reproduced.all()
    assert {'a "b" less c', 'c added to a "b"', "c, group legal"} <= set(table.source)


def test_the_training_corpus_is_read_from_the_same_column(run, files):
    files("two.csv", "form,other\np a,t l a\ns a p,p p a\nl a t,s s a\n")
    given = ("--train", "two.csv", "--train-column", "other", "--ratings", "ratings.tsv")
    run("compare", "ngram", *given, "--draws", "0", "--bundle", "b")
    assert not Path("b/data").exists()
    assert phonodsl.run("b").reproduced.all()
