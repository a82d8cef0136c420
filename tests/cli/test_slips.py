"""A newcomer's slips each get the result that was meant, or a message that names the way out."""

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
