"""A newcomer's slips each get the result that was meant, or a message that names the way out."""

import json
import re
from pathlib import Path

import pytest

import phonodsl


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.phon").write_text("inventory p a\n*p # weight 2\n")
    Path("rich.phon").write_text("{\\rtf1\\ansi inventory p a}")
    Path("named.phon").write_text('features from "wargamay-features"\n')


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["chek", "g.phon"], 2, "Did you mean 'check'?"),
        (["score", "-", "-"], 2, "Only one file can come from standard input"),
        (["check", "g"], 1, "Did you mean g.phon?"),
        (["check", "rich.phon"], 1, "Make Plain Text"),
        (["check", "named.phon"], 1, "phonodsl data get wargamay-features -o"),
        (["explain", "g.phon", "p", "a"], 0, 'For one word, use quotes: "p a"'),
        (["classes", "g.phon", "p, a"], 1, "expected the end of the line, but found `,`"),
        (["score", "g.phon", "data/words"], 1, "There is no file data/words"),
        (["score", "g.phon", "my words.xlsx"], 1, "There is no file my words.xlsx"),
    ],
)
def test_on_the_command_line(run, arguments, status, message):
    assert message in run(*arguments, status=status).stderr


def test_score_takes_one_word(run):
    assert run("score", "g.phon", "a p").stdout == run("score", "g.phon", "-", stdin="a p").stdout


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: phonodsl.parse("g.phon"), "use phonodsl.load"),
        (lambda: phonodsl.parse(Path("g.phon")), "use phonodsl.load"),
        (lambda: phonodsl.load("inventory p\n*p"), "use phonodsl.parse"),
        (lambda: phonodsl.Grammar("g.phon"), "phonodsl.load"),
        (lambda: phonodsl.learn(["p a"], "g.phon"), "wrong order"),
        (lambda: phonodsl.load("g.phon").score(["a"], threshhold=1), "It has .*threshold"),
    ],
)
def test_in_python(slip, message):
    with pytest.raises(phonodsl.PhonodslError, match=message):
        slip()


@pytest.mark.parametrize(("rows", "count"), [(23, "23 errors"), (70, "at least 50 errors")])
def test_the_count_of_errors_is_never_too_low(run, rows, count):
    table = "".join(f"  s{number} + +\n" for number in range(rows))
    Path("bad.phon").write_text(f"features\n  voice\n  p -\n{table}end\n")
    assert run("check", "bad.phon", status=1).stdout == f"bad.phon: failed, {count}\n"


def test_a_fault_met_many_times_does_not_hide_later_ones(run):
    uses = "".join(f"*{'p ' * number}Bad\n" for number in range(60))
    Path("bad.phon").write_text(f"inventory p a\npattern Bad = x\n{uses}*y\n")
    assert run("check", "bad.phon", status=1).stdout == "bad.phon: failed, 2 errors\n"


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("score g.phon w.txt -o o.png", ".tsv, .csv, .json, .tex, .md or .html"),
        ("score g.phon w.txt -o o.phon", ".tsv"),
        ("fit g.phon w.txt -o o.html", ".phon"),
        ("export g.phon --to latex -o o.html", ".tex"),
        ("evaluate g.phon --ratings w.txt --report o.tex", ".html"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(run, command, advice):
    assert f"End its name in {advice}" in run(*command.split(), status=1).stderr
    assert not list(Path().glob("o.*"))


def test_export_takes_its_format_from_the_name(run):
    run("export", "g.phon", "-o", "o.tex")
    assert Path("o.tex").read_text() == run("export", "g.phon", "--to", "latex").stdout
    assert "--to" in run("export", "g.phon", "-o", "o.txt", status=2).stderr
    assert "Word opens" in run("export", "g.phon", "-o", "o.docx", status=1).stderr


def test_several_words_are_not_taken_for_models(run):
    assert "put them in a file" in run("score", "g.phon", "p a", "a p", status=2).stderr


def test_a_word_needs_no_spaces(run):
    printed = run("score", "finnish-harmony", "talossa", "--format", "json")
    expected = phonodsl.load("finnish-harmony").score("talossa")
    assert [row["form"] for row in json.loads(printed.stdout)] == expected.form.tolist()
    Path("talossa.txt").write_text("t a l o")
    assert "whole name: talossa.txt" in run("score", "finnish-harmony", "talossa").stderr


def test_fit_tells_of_a_preference_that_the_weights_reverse(run):
    text = 'inventory p a\n*p p\n*a a\nprefer "a a" > "p p"\n'
    Path("g.phon").write_text(text)
    Path("w.txt").write_text("p a\na p\np p\np p a\na p p\np a p")
    told = run("fit", "g.phon", "w.txt").stderr
    assert "g.phon:4:1: warning: `a a` should have a lower penalty than `p p`" in told
    Path("g.phon").write_text(text.replace('"a a" > "p p"', '"p p" > "a a"'))
    assert "should" not in run("fit", "g.phon", "w.txt").stderr


def test_learn_advises_only_options_that_it_has(run):
    Path("w.txt").write_text("цапа\nпацша\n", encoding="utf-8")  # Not IPA, so no features.
    told = run("learn", "w.txt").stderr
    assert "put spaces between segments" in told
    usage = run("learn", "--help").stdout
    assert [flag for flag in re.findall(r"--[a-z-]+", told) if flag not in usage] == []
