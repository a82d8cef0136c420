import json

import pytest

import phonodsl

TEXT = """
inventory t͡ʃ s ʃ ã i
tier sibilants = {s, ʃ, t͡ʃ}
constraint Harmony: *s ʃ on sibilants weight 1.5
*t͡ʃ ã weight 2
*i # hard
"""


def test_places_are_marked_by_display_width():
    assert str(phonodsl.parse(TEXT).explain(["t͡ʃãsãʃ", "si", ""])).splitlines() == [
        "# t͡ʃ ã s ã ʃ #  penalty 3.5, maxent 0.0302",
        "       ^   ^    +1.5  Harmony: *s ʃ on sibilants",
        "  ^^^^          +2    *t͡ʃ ã",
        "",
        "# s i #  rejected",
        "    ^^^  hard  *i #",
        "",
        "# #  penalty 0, maxent 1",
    ]


def test_the_table_agrees_with_score():
    grammar, words = phonodsl.parse(TEXT), ["s ʃ s ʃ", "s ã ʃ i", "ã"]
    table, scores = grammar.explain(words).to_frame(), grammar.score(words, violations=True)
    assert table.drop(columns="places").equals(scores[table.columns.drop("places")])
    assert table.places[1] == "Harmony: # ⟨s⟩ ã ⟨ʃ⟩ i #; *i #: # s ã ʃ ⟨i #⟩"


def test_the_categorical_reading_has_no_weights():
    tableau = phonodsl.parse(TEXT).explain(["s ʃ", "s"], reading="categorical")
    assert tableau.weights is tableau.penalties is None
    assert tableau.accepted.tolist() == [False, True]


def test_the_command(run, tmp_path):
    (row,) = json.loads(run("explain", "english-onsets", "T L", "--format", "json").stdout)
    assert (row["NoTL"], row["NoSR"], row["accepted"]) == (1, 0, False)
    shown = run("explain", "english-onsets", "T L", "--format", "table").stdout
    assert "  ^^^    NoTL: " in shown
    assert "NoSR" not in shown
    (tmp_path / "words.txt").write_text("T L\nB L\n")
    assert len(run("explain", "english-onsets", tmp_path / "words.txt").stdout.splitlines()) == 3
    assert "not in the inventory" in run("explain", "english-onsets", "B X", status=1).stderr


@pytest.mark.parametrize(
    ("form", "mark"), [("latex", "\\begin"), ("markdown", "|"), ("html", "<table")]
)
def test_document_formats(run, form, mark):
    shown = run("explain", "english-onsets", "T L", "--format", form).stdout
    assert mark in shown
    assert "NoTL" in shown


def test_notebooks_get_html():
    grammar = phonodsl.parse(TEXT)
    for shown in (grammar, grammar.explain("s ʃ"), phonodsl.diff(grammar, grammar)):
        assert "<table" in shown._repr_html_()
        assert "Harmony" in shown._repr_html_()


def test_a_trained_model_has_nothing_to_explain(run, tmp_path):
    run("train", "ngram", "cmu-onsets", "-o", tmp_path / "m.model")
    assert "no constraints" in run("explain", tmp_path / "m.model", "B L", status=1).stderr
