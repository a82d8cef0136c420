"""What is written for a learned grammar, and how each command then shows it."""

import itertools
import random
import re
from dataclasses import replace

import pytest

import phonodsl
from phonodsl.induction.writing import Finding, write_learned
from phonodsl.language.formatter import format_text
from phonodsl.language.parts import constraint_sections
from phonodsl.language.reader import parse_constraint
from phonodsl.phonology.frequency import counted
from phonodsl.tables.corpora import as_corpus

START = phonodsl.parse("""
features from hayes2009
inventory p t b d m n a i
class V = [+syllabic]
constraint Mine: *# V weight 1
""")
CHANCE = random.Random(0)
CORPUS = {
    " ".join(word): CHANCE.randint(1, 9)
    for word in itertools.product("ptbdmn", "ai", "ptbdmn", "ai", "ptmn")
} | {"p a b": 2, "t a d": 50, "m a i": 1}
CORE = {"*V V": 3.0, "*[-sonorant, +voice] #": 2.5, "*C C": 4.0}
DETAIL = {"*m i": 0.25, "*t a p": 0.5}


def written(grammar, core, detail, declarations=("class C = [-syllabic]",)):
    spec, corpus = grammar.spec, as_corpus(CORPUS)
    declared = phonodsl.parse("\n".join([spec.text, *declarations])).spec
    findings = [
        Finding(replace(parse_constraint(declared, text), weight=weight), text in core, 0, 9, 9)
        for text, weight in (core | detail).items()
    ]
    words, _ = counted(corpus, spec.inventory, "types")
    weights = list(grammar.weights.values())
    grown, weights = write_learned(spec, declarations, findings, weights, words, "gain", corpus)
    assert weights == [each.weight for each in grown.constraints]
    return phonodsl.Grammar(grown)


def parts(grammar):
    sections = constraint_sections(grammar.spec)
    return {c.name: (s.part, s.topic) for c, s in zip(grammar.constraints, sections, strict=True)}


LEARNED = written(START, CORE, DETAIL)
PARTS = {
    "Mine": ("own", ""),
    "FinalDevoicing": ("core", "Word edges"),
    "NoCluster": ("core", "Clusters"),
    "NoHiatus": ("core", "Vowel sequences"),
    "*m i": ("detail", ""),
    "*t a p": ("detail", ""),
}


def test_an_entry_has_its_gloss_its_counts_and_its_commonest_exceptions():
    assert list(parts(LEARNED).items()) == list(PARTS.items())
    segments = [segment for form in CORPUS for segment in form.split()]
    chance = len(CORPUS) * sum(segment in "bd" for segment in segments) / len(segments)
    entry = (
        "// A word does not end in a voiced obstruent.\n"
        f'// 2 words break this, where {chance:.0f} would by chance: "t a d" and "p a b".\n'
        "constraint FinalDevoicing: *[-sonorant, +voice] # weight 2.5\nprefer "
    )
    assert entry in str(LEARNED)
    row = phonodsl.core(LEARNED).set_index("constraint").loc["FinalDevoicing"]
    assert (row.words, row.words_by_chance, row.exceptions) == (2, round(chance), "t a d, p a b")


def test_each_pair_is_told_apart_by_its_constraint_alone():
    assert LEARNED.check() == []
    for row in phonodsl.core(LEARNED).query("learned").itertuples():
        better, worse = LEARNED.violations([row.better, row.worse]).to_numpy()
        assert (worse - better).tolist() == [name == row.constraint for name in LEARNED.weights]
        assert row.better in CORPUS
        assert row.worse not in CORPUS


def test_bans_without_weights_get_examples_that_check_runs():
    bans = written(phonodsl.parse(str(START).replace(" weight 1", "")), dict.fromkeys(CORE), {})
    assert [each.kind for each in bans.spec.examples] == ["accept", "reject"] * 3
    assert bans.check() == []
    assert phonodsl.core(bans).worse.notna().sum() == 3


def test_the_parts_survive_fit_fmt_and_export(tmp_path):
    assert parts(LEARNED.fit(list(CORPUS))) == PARTS
    assert parts(phonodsl.parse(format_text(str(LEARNED)))) == PARTS
    assert parts(phonodsl.parse(LEARNED.export("phon"))) == PARTS
    LEARNED.save(tmp_path / "learned.phon")
    (tmp_path / "mine.phon").write_text('include "learned.phon"\n*C C C')
    assert parts(phonodsl.load(tmp_path / "mine.phon")) == {"*C C C": ("own", "")}
    assert parts(phonodsl.parse(f"{LEARNED}\n*p p weight 1"))["*p p"] == ("own", "")


def test_learning_again_adds_to_the_same_parts_and_mends_a_pair_that_it_upsets():
    better = phonodsl.core(LEARNED).set_index("constraint").better["NoHiatus"]
    core = {"*V #": 1.0, "*C$1 V C$1": 1.0, "*# n": 1.0}
    again = written(LEARNED, core, {f"*# {better} #": 9.0}, declarations=())
    assert [topic for _, topic in parts(again).values()] == [
        *("", "Word edges", "Word edges", "Word edges", "Clusters", "Vowel sequences", "Identity"),
        *("", "", ""),
    ]
    assert str(again).count("// == Core") == str(again).count("// == Detail") == 1
    assert again.check() == []
    assert len(again.spec.examples) == 6


def test_a_reworded_gloss_is_kept():
    edited = phonodsl.parse(
        str(LEARNED).replace("A word does not have two vowels in a", "No VV in a")
    )
    assert "No VV in a row." in phonodsl.core(edited).gloss.tolist()
    assert "No VV in a row." in edited.export("markdown")


@pytest.mark.parametrize("to", ["markdown", "latex", "html"])
def test_documents_fold_the_detail_unless_asked(to):
    folded, whole = LEARNED.export(to), LEARNED.export(to, detail=True)
    assert "Not shown: the detail, 2 more constraints." in folded
    assert "0.25" not in folded
    assert "0.25" in whole
    assert "A word does not end in a voiced obstruent." in folded


@pytest.mark.parametrize("to", ["phon", "tsv", "json"])
def test_formats_for_programs_lose_nothing(to):
    assert "*t a p" in LEARNED.export(to)


def test_explain_sums_the_detail_unless_asked():
    tableau = LEARNED.explain("m i t a p a b")
    assert re.search(r"\+2.5 +FinalDevoicing.*\n +\+0.75 +the detail: 2 violations$", str(tableau))
    assert list(tableau.table(brief=True))[:3] == ["form", "FinalDevoicing", "detail"]
    assert "0.750" in tableau.render("markdown")
    assert set(PARTS) < set(tableau.to_frame())
    assert "+0.25  *m i" in str(LEARNED.explain("m i t a p a b", detail=True))


def test_diff_opens_with_what_is_shared_and_folds_the_detail():
    lines = ["*{a, i} {a, i}", "*b #", "*n ... n", "*# t a p"]
    hand = phonodsl.parse("inventory p t b d m n a i\n" + " weight 2\n".join([*lines, ""]))
    difference = phonodsl.diff(hand, LEARNED, n=2)
    found = zip(*map(difference.overview.get, ("held_by", "a", "relation", "b")), strict=True)
    assert set(found) == {
        ("both", "*{a, i} {a, i}", "is the same as", "NoHiatus"),
        ("both", "*b #", "is part of", "FinalDevoicing"),
        ("both", "*# t a p", "is mostly part of", "the detail"),
        ("A", "*n ... n", None, None),
        ("B", None, None, "Mine"),
        ("B", None, None, "NoCluster"),
        ("B", None, None, "FinalDevoicing"),
    }
    initial_vowel = difference.overview["rules_out"][difference.overview["b"].index("Mine")]
    assert initial_vowel == pytest.approx(0.4 * (1 - 1 / 2.718), abs=0.01)
    assert "*t a p" not in str(difference)
    assert "*t a p" in difference.table()["b"]
    assert "*t a p" in str(phonodsl.diff(hand, LEARNED, n=2, detail=True))


def test_a_learned_weight_does_not_fail_the_authors_accepted_word():
    assert phonodsl.parse(f'{LEARNED}\naccept "m i t a b"\nreject "p a b"').check() == []
    assert phonodsl.parse(f'{LEARNED}\naccept "a m i"').check()[0].message.endswith("`Mine`")
