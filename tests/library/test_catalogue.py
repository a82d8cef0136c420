"""The `grammars` command, and the standard that every shipped grammar must meet."""

import json
import re

import pytest

import phonodsl
from phonodsl.datasets.locate import shipped_grammars

FILES = shipped_grammars()


@pytest.mark.parametrize("name", FILES)
def test_a_grammar_passes_all_its_examples_in_silence(run, name):
    result = run("check", "--strict", name)
    assert re.search(r" (\d+) of \1 examples passed$", result.stdout)
    assert result.stderr == ""
    assert {"accept", "reject"} <= {each.kind for each in phonodsl.load(name).spec.examples}


@pytest.mark.parametrize("name", FILES)
def test_a_copy_is_canonical_and_works_in_any_folder(run, tmp_path, name):
    copy = tmp_path / "mine.phon"
    run("grammars", name, "-o", copy)
    run("fmt", "--check", copy)
    assert phonodsl.load(copy) == phonodsl.load(name)


def test_the_list_has_every_grammar_with_a_title_and_a_citation(run):
    rows = json.loads(run("grammars", "--format", "json").stdout)
    assert rows == phonodsl.grammars().to_dict("records")
    assert [row["name"] for row in rows] == list(FILES)
    assert all(row["title"] and re.search(r"\(\d{4}", row["citation"]) for row in rows)


@pytest.mark.parametrize("name", ["sonority", "sonority.phon"])
def test_a_name_prints_the_shipped_grammar_not_a_local_file(run, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("inventory a")
    assert run("grammars", name).stdout == FILES["sonority"].read_text(encoding="utf-8")


def test_a_second_copy_does_not_wipe_out_edits(run, tmp_path):
    copy = tmp_path / "mine.phon"
    run("grammars", "sonority", "-o", copy)
    run("grammars", "sonority", "-o", copy)
    edited = copy.read_bytes() + b"*NG weight 5\n"
    copy.write_bytes(edited)
    assert "already exists" in run("grammars", "sonority", "-o", copy, status=1).stderr
    assert copy.read_bytes() == edited


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Finnish", "Did you mean finnish-harmony?"),
        ("sonorty", "Did you mean sonority?"),
        ("klingon", "`phonodsl grammars` lists them."),
    ],
)
def test_an_unknown_name_gets_advice(run, name, advice):
    assert advice in run("grammars", name, status=1).stderr


def test_options_that_would_do_nothing_are_refused(run, tmp_path):
    assert "needs the NAME" in run("grammars", "-o", tmp_path / "x.phon", status=2).stderr
    assert "export" in run("grammars", "sonority", "--format", "json", status=2).stderr
