import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest

import phonodsl
from tests.analysis.enumeration import forms, random_grammar

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

WEIGHTS = ("weight 0.5", "weight 2", "weight 3.25", "weight 1", "weight 0", "hard")
INVENTORIES = [("abc", "abc"), ("abc", "cab"), ("abc", "dbac"), ("cab", "abd")]


def pair(seed):
    one, other = INVENTORIES[seed % 4]
    return random_grammar(seed, one, 3, WEIGHTS), random_grammar(seed + 999, other, 4, WEIGHTS)


def shared(a, b):
    return sorted(a.inventory.everything & b.inventory.everything)


def size(form):
    return len(form.strip("∅").split())


def accepted(grammar, longest):
    scores = grammar.score(forms(grammar.inventory.segments, longest), reading="categorical")
    return set(scores.form[scores.accepted])


def diff(one, other, inventory="inventory a b c\ntier T = {a, b}\n", **options):
    a, b = (phonodsl.parse(inventory + text) for text in (one, other))
    return phonodsl.diff(a, b, **options)


@pytest.mark.parametrize("seed", range(48))
def test_parting_words_against_enumeration(seed):
    a, b = pair(seed)
    difference = phonodsl.diff(a, b)
    table = pd.DataFrame(difference.parting)
    longest = max([5, *map(size, table.form)])
    ours, theirs = accepted(a, longest), accepted(b, longest)
    assert difference.equivalent == (ours == theirs)
    for name, only in (("A", ours - theirs), ("B", theirs - ours)):
        listed = table.form[table.accepted_by == name].tolist()
        assert set(listed) <= only
        assert [size(form) for form in listed[:1]] == sorted(map(size, only))[:1]


@pytest.mark.parametrize("seed", range(48))
def test_matches_against_enumeration(seed):
    a, b = pair(seed)
    segments = shared(a, b)
    every = forms(segments, 6)
    counts = a.violations(every), b.violations(every)
    ours, theirs = ({name: set(c.index[c[name] > 0]) for name in c} for c in counts)

    def relation(one, other):
        if not (one and other):
            return "equivalent" if one == other and seed % 4 < 2 else "unique"
        if one <= other or one >= other:
            return "equivalent" if one == other else "narrower" if one < other else "broader"
        return "overlapping" if overlaps(one, other) or overlaps(other, one) else "unique"

    def overlaps(one, other):
        return min(map(size, one)) in map(size, one & other) and edges(other) <= edges(one)

    def edges(banned):
        """The edges at which one more segment can mend a banned word."""
        short = [form for form in banned if size(form) < 6]
        return {
            padding
            for padding in ("{0} {1}", "{1} {0}")
            for form, segment in itertools.product(short, segments)
            if padding.format(form, segment).strip("∅ ") not in banned
        }

    closeness = {"equivalent": 3, "broader": 2, "narrower": 2, "overlapping": 1, "unique": 0}
    truth = {(i, j): relation(ours[i], theirs[j]) for i in ours for j in theirs}
    twinned = [pair for pair, kind in truth.items() if kind == "equivalent"]
    for (i, j), kind in truth.items():
        if kind == "overlapping" and any(i == one or j == other for one, other in twinned):
            truth[i, j] = "unique"
    matches = phonodsl.diff(a, b).matches
    columns = (matches[name] for name in ("a", "b", "relation", "same_counts"))
    found = {(i, j): (kind, same) for i, j, kind, same in zip(*columns, strict=True)}
    for (i, j), (kind, same) in found.items():
        assert kind == truth.get((i, j), "unique")
        assert same == (counts[0][i].equals(counts[1][j]) if kind == "equivalent" else None)
    for side, names in enumerate((ours, theirs)):
        for name in names:
            best = max(closeness[kind] for key, (kind, _) in found.items() if key[side] == name)
            assert best == max(closeness[kind] for key, kind in truth.items() if key[side] == name)


@pytest.mark.parametrize("seed", range(48))
def test_gaps_against_enumeration(seed):
    a, b = pair(seed)
    every = forms(shared(a, b), 4, shortest=1)
    ours, theirs = (g.score(every, reading="maxent").set_index("form").penalty for g in (a, b))
    gaps = (ours - theirs).fillna(0)
    searched = pd.DataFrame(phonodsl.diff(a, b, max_length=4).gaps)
    ranked = pd.DataFrame(phonodsl.diff(a, b, words=every + every, n=7).gaps)
    for name, truth in (("A", gaps[gaps > 0]), ("B", -gaps[gaps < 0])):
        rows = searched[searched.worse_in == name]
        assert rows.gap.tolist()[:1] == truth.nlargest(1).tolist()
        assert rows.gap.tolist() == truth[rows.form.tolist()].tolist()
        assert rows.penalty_a.tolist() == ours[rows.form.tolist()].tolist()
        assert ranked.gap[ranked.worse_in == name].tolist() == truth.nlargest(7).tolist()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("*{a, b} c", "*a c\n*b c"),
        ("*a b on T", "*a c* b"),
        ("*a ... b\n*c", "*a b\n*c"),
        ("require # (a b)* #", "*c\n*# b\n*a a\n*b b\n*a #"),
        ("*a # b", ""),
        ("", ""),
    ],
)
def test_grammars_that_accept_the_same_words(one, other):
    difference = diff(one, other)
    assert difference.equivalent
    assert "accept the same words" in str(difference)


@pytest.mark.parametrize(
    ("one", "other", "relations"),
    [
        ("*{a, b} c", "*{b, c} c", ["overlapping"]),
        ("*# {a, b}", "*# {b, c}", ["overlapping"]),
        ("*a b", "*b #", ["unique", "unique"]),
        ("*a b", "*b a", ["unique", "unique"]),
        ("*a b on T", "*a b", ["broader"]),
    ],
)
def test_relations(one, other, relations):
    assert diff(one, other).matches["relation"] == relations


def test_grammars_that_part_only_on_a_long_word():
    difference = diff("*" + "a " * 40, "*" + "a " * 41)
    assert difference.parting["form"] == [" ".join("a" * 40)]
    assert difference.parting["accepted_by"] == ["B"]


def test_a_segment_that_one_grammar_lacks_and_the_other_bans_parts_nothing():
    a, b = phonodsl.parse("inventory a b x\n*x\n*a b"), phonodsl.parse("inventory b a\n*a b")
    assert phonodsl.diff(a, b).equivalent


def test_aliases_line_segments_up():
    a = phonodsl.parse("inventory ʃ a\nalias SH = ʃ\n*ʃ a weight 1")
    b = phonodsl.parse("inventory a SH\n*SH a weight 3")
    for one, other in ((a, b), (b, a)):
        difference = phonodsl.diff(one, other, words=["SH a", "ʃ a a", "a ʃ"])
        assert difference.equivalent
        assert difference.gaps["gap"].tolist() == [2, 2]
    with pytest.raises(phonodsl.PhonodslError, match="no segment in common"):
        phonodsl.diff(a, phonodsl.parse("inventory x"))


def test_stimuli_each_show_another_constraint():
    difference = diff("*a b weight 9\n*c c weight 2\n*b # weight 1\n*b a weight 3", "*b a weight 3")
    assert set(difference.gaps["form"]) >= {"c c", "b", "a b"}
    assert len(difference.gaps["form"]) <= 5


def test_a_hard_constraint_makes_the_largest_gap():
    gaps = diff("*a b hard\n*c weight 1e6", "*a b weight 1").gaps
    assert (gaps["form"][0], gaps["gap"][0]) == ("a b", math.inf)


def test_tiers_whose_product_is_past_the_limit():
    segments = [f"s{n}" for n in range(24)]
    lines = [f"inventory {' '.join(segments)}"]
    for n in range(0, 24, 2):
        lines += [f"tier t{n} = {{s{n}, s{n + 1}}}", f"*s{n} [] s{n + 1} on t{n} weight 2"]
    a, b = phonodsl.parse("\n".join(lines)), phonodsl.parse("\n".join(lines[:-1]))
    difference = phonodsl.diff(a, b)
    assert difference.parting["form"] == ["s22 s22 s23", "s22 s23 s23"]
    assert np.isin(difference.gaps["worse_in"], "A").all()


def test_the_command(run, tmp_path):
    (tmp_path / "b.phon").write_text(
        str(phonodsl.load("english-onsets")).replace("*S R", "*S W"), "utf-8"
    )
    report = run("diff", "english-onsets", tmp_path / "b.phon").stdout
    assert "each accept words that the other rejects" in " ".join(report.split())
    assert "run `phonodsl fit`" in report
    rows = json.loads(run("diff", "english-onsets", tmp_path / "b.phon", "--format", "json").stdout)
    assert [row["form"] for row in rows if row["table"] == "Parting words"] == ["S W", "S R"]
    run("diff", "english-onsets", "english-onsets", "--words", "cmu-onsets", status=1)


def test_an_addition_does_not_overlap_a_constraint_that_both_grammars_have():
    before = "inventory a b c\n*{a, b} c\n"
    difference = phonodsl.diff(phonodsl.parse(before), phonodsl.parse(before + "*{b, c} c"))
    assert list(difference.matches["relation"]) == ["equivalent", "unique"]


def test_the_tables_have_a_key_only_if_the_grammars_have_names():
    grammar = phonodsl.parse("inventory p a \n *p p")
    assert "a is " not in phonodsl.diff(grammar, grammar)._repr_html_()
    named = phonodsl.diff(grammar, grammar, names=("old", "new"))
    assert "a is old and b is new" in named._repr_html_()
