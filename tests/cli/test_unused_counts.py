"""A command that has no use for counts doesn't fault them."""

from pathlib import Path

import pytest

import phonodsl


@pytest.fixture(autouse=True)
def stimuli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.phon").write_text("inventory p a\n*p p weight 2\n")
    Path("w.csv").write_text("form,frequency\np a,12\na p p,\np p a,n/a\n")


@pytest.mark.parametrize(
    "command",
    ["score g.phon", "explain g.phon", "diff g.phon g.phon --words", "sample g.phon --exclude"],
)
def test_nonce_words_may_have_no_frequency(run, command):
    assert "frequency" not in run(*command.split(), "w.csv").stderr


def test_the_column_is_kept_as_typed():
    scores = phonodsl.load("g.phon").score("w.csv")
    assert scores.frequency.tolist() == ["12", "", "n/a"]
    assert scores.penalty.tolist() == [0, 2, 2]


def test_training_still_needs_every_count(run):
    assert "w.csv, line" in run("fit", "g.phon", "w.csv", status=1).stderr
