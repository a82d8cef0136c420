"""The `export` command: where its files go, and what it refuses."""

import csv
import io
import json
from pathlib import Path

import pytest

import phonodsl
from phonodsl.cli.export import command
from phonodsl.exchange.exporting import FORMATS

FEATURES = "\tsyllabic\tvoice\np\t-\t-\nt\t-\t0\nb\t-\t+\na\t+\t+\n"
DECLARATIONS = 'features from "table.txt"\ntier voiced = [+voice]\n'
GRAMMAR = DECLARATIONS + "constraint =x: *b # weight 1.5\nconstraint +son: *a [] on voiced weight 2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.txt").write_text(FEATURES)
    Path("g.phon").write_text(GRAMMAR)
    Path("words.txt").write_text("a b\t2\np a\t0.5\na b\t1\n")


def cells(text, delimiter="\t"):
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def test_the_command_offers_every_format():
    assert next(each.type.choices for each in command.params if each.name == "to") == FORMATS


@pytest.mark.parametrize("to", FORMATS)
def test_printing_gives_what_python_returns(run, to):
    options = {"words": "words.txt"} if to == "otsoft" else {}
    printed = run("export", "g.phon", "--to", to, *(f"--{k}={v}" for k, v in options.items()))
    assert printed.stdout == phonodsl.load("g.phon").export(to, **options)


def test_phon_needs_no_other_file(run):
    Path("main.phon").write_text('include "g.phon"\n*a [] on voiced weight 3')
    run("export", "main.phon", "--to", "phon", "-o", "whole.phon")
    Path("whole.phon").replace("main.phon")
    Path("table.txt").unlink()
    Path("g.phon").unlink()
    assert phonodsl.load("main.phon").score(["a p b"]).penalty.tolist() == [3]


@pytest.mark.parametrize("to", FORMATS[:3])
@pytest.mark.parametrize("line", ['include "secret.txt"', 'features from "secret.txt"'])
def test_a_strangers_grammar_leaks_no_file(run, to, line):
    Path("secret.txt").write_text("user\tpassword\nroot\thunter2\n")
    Path("stranger.phon").write_text(f"inventory p a\n{line}\n")
    assert "hunter2" not in run("export", "stranger.phon", "--to", to, status=1).output


def test_piped_tsv_is_exact_and_files_hold_no_formulas(run):
    assert cells(run("export", "g.phon", "--to", "tsv").stdout) == [
        ["name", "constraint", "projection", "weight"],
        ["=x", "*b #", "default", "1.5"],
        ["+son", "*a []", "voiced", "2.0"],
    ]
    for to, delimiter in [("tsv", "\t"), ("csv", ",")]:
        run("export", "g.phon", "--to", to, "-o", "out")
        rows = cells(Path("out").read_text(encoding="utf-8-sig"), delimiter)
        assert [row[0] for row in rows] == ["name", "'=x", "'+son"]
    run("export", "g.phon", "--to", "otsoft", "--words", "words.txt", "-o", "out")
    assert cells(Path("out").read_text())[0] == ["", "", "", "'=x", "'+son"]


def test_otsoft_adds_up_repeated_words(run):
    assert cells(run("export", "g.phon", "--to", "otsoft", "--words", "words.txt").stdout) == [
        ["", "", "", "=x", "+son"],
        ["", "", "", "=x", "+son"],
        ["word", "a b", "3", "1", "1"],
        ["", "p a", "0.5", "0", "0"],
    ]


def test_ucla_files(run):
    run("export", "g.phon", "--to", "ucla", "-o", "ucla")
    assert {file.name: file.read_text() for file in Path("ucla").iterdir()} == {
        "Grammar.txt": "*[-syllabic,+voice][+word_boundary]\t(tier=default)\t1.5\n"
        "*[+syllabic][-word_boundary]\t(tier=voiced)\t2\n",
        "Features.txt": FEATURES,
        "Projections.txt": "voiced +voice : syllabic, voice, word_boundary  Grams: 3\n",
    }
    assert run("export", "g.phon", "--to", "ucla", "--part", "features").stdout == FEATURES


def test_ucla_keeps_the_users_own_files(run):
    Path("Features.txt").write_text("mine")
    assert "--force" in run("export", "g.phon", "--to", "ucla", "-o", ".", status=1).stderr
    assert Path("Features.txt").read_text() == "mine"
    assert not Path("Grammar.txt").exists()
    run("export", "g.phon", "--to", "ucla", "-o", ".", "--force")
    assert Path("Features.txt").read_text() == FEATURES


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("*p ... b weight 1", "a star or `...`"),
        ("*[αvoice][-αvoice] weight 1", "a variable"),
        ("*{p, a} weight 1", "{p, a} is neither a natural class nor"),
        ("*p hard", "it is hard"),
        ("*# p a p a weight 1", "it has 5 positions"),
        ("require a weight 1", "`require`"),
        ("*p on odd weight 1\ntier odd = {p, a}", "no feature values pick out"),
    ],
)
def test_ucla_names_what_it_cannot_express(run, body, reason):
    Path("g.phon").write_text(f"{DECLARATIONS}*b weight 1\nconstraint Culprit: {body}")
    message = run("export", "g.phon", "--to", "ucla", "-o", "ucla", status=1).stderr
    assert "Culprit" in message
    assert reason in message
    assert not Path("ucla").exists()


ODD = """
features
        "+ATR"  2nd  word_boundary  "s.g."
  t     -       -    -              -
  "t:"  -       +    -              -
  "p'"  -       -    -              +
  t2    -       +    +              -
  "=x"  +       +    +              -
  "3"   +       -    +              -
  ʃ     +       -    +              +
end
tier back-vowels = {"=x", "3", ʃ} grams 6
tier default = {t, "t:", "p'"}
*"t:" "p'" weight 2
*"3" ʃ on back-vowels weight 3
*t t on default weight 0.5
"""


def test_ucla_respells_what_the_learner_refuses(run):
    words = ["t: p'", "3 t ʃ", "t =x t", "t2 p'"]
    Path("odd.phon").write_text(ODD, encoding="utf-8")
    Path("words.txt").write_text("\n".join(words), encoding="utf-8")
    told = run("export", "odd.phon", "--to", "ucla", "--words", "words.txt", "-o", "ucla").stderr
    assert "t: as t3" in told
    assert Path("ucla/LearningData.txt").read_text() == "t3 p\t1\nx3 t esh\t1\nt x t\t1\nt2 p\t1\n"
    header, *rows = cells(Path("ucla/Features.txt").read_text())
    assert header == ["", "ATR", "x2nd", "word_boundary2", "sg"]
    assert [row[0] for row in rows] == ["t", "t3", "p", "t2", "x", "x3", "esh"]
    projections = [line.split() for line in Path("ucla/Projections.txt").read_text().splitlines()]
    assert [(each[0], each[-1]) for each in projections] == [
        ("back_vowels", "4"),
        ("default2", "3"),
    ]
    again = phonodsl.import_grammar("ucla/Grammar.txt")
    assert again.score(words).penalty.tolist() == [2, 3, 0.5, 0]


@pytest.mark.parametrize("to", ["phon", "html", "json", "ucla"])
@pytest.mark.parametrize(
    "line", ['include "../g.phon"', 'features from "../table.txt"', 'include "inner.phon"']
)
def test_files_outside_the_grammars_folder_need_consent(run, to, line):
    Path("sent").mkdir()
    Path("sent/inner.phon").write_text('features from "../table.txt"')
    Path("sent/s.phon").write_text(f"{line}\n*[+voice] weight 1")
    refusal = run("export", "sent/s.phon", "--to", to, status=1)
    assert "table.txt" in refusal.stderr
    assert not refusal.stdout
    assert "voice" in run("export", "sent/s.phon", "--to", to, "--allow-outside").stdout


def test_no_other_command_copies_from_outside_unasked(run):
    Path("sent").mkdir()
    Path("sent/s.phon").write_text('features from "../table.txt"\n*[+voice] weight 1')
    Path("sent/c.tsv").write_text("constraint\tweight\n*[+voice]\t1\n")
    Path("sent/r.csv").write_text("form,rating\np a,3\nb a,1\nt,4\n")
    Path("sent/e.toml").write_text('models = "s.phon"\nratings = "r.csv"')
    for words in ("import sent/c.tsv --features sent/s.phon", "run sent/e.toml -j 1"):
        assert "--allow-outside" in run(*words.split(), status=1).stderr
        run(*words.split(), "--allow-outside")
    # An experiment's own folder is as good as the grammar's.
    Path("e.toml").write_text('models = "sent/s.phon"\nratings = "sent/r.csv"')
    run("run", "e.toml", "-j", "1")


def test_a_link_does_not_bring_a_file_inside_but_a_shipped_grammar_is_no_secret(run):
    Path("sent").mkdir()
    Path("sent/table.txt").symlink_to(Path("table.txt").resolve())
    Path("sent/s.phon").write_text('features from "table.txt"')
    assert "--allow-outside" in run("export", "sent/s.phon", "--to", "phon", status=1).stderr
    Path("sent/s.phon").write_text('include "english-onsets"')
    assert "NG" in run("export", "sent/s.phon", "--to", "phon").stdout


def test_a_failed_example_does_not_pass_unseen(run):
    Path("g.phon").write_text(f'{GRAMMAR}\nprefer "a b" > "p a"')
    told = run("export", "g.phon", "--to", "markdown").stderr
    assert "warning: `a b` should have a lower penalty than `p a`, but they have 3.5 and 0" in told


def test_att_writes_its_symbols_beside_it(run):
    run("export", "g.phon", "--to", "att", "-o", "g.att")
    assert Path("g.syms").read_text() == "<eps>\t0\np\t1\nt\t2\nb\t3\na\t4\n"
    assert Path("g.att").read_text().startswith("0\t0\tp\tp\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--to otsoft", "--words"),
        ("--to latex --words words.txt", "phonodsl explain"),
        ("--to att --part features", "automaton, symbols"),
        ("--to json --fragment", "latex and html"),
        ("--to att -o g.syms", "where the symbols go"),
        ("--to ucla -o words.txt", "Cannot make the folder"),
    ],
)
def test_options_that_do_not_fit(run, arguments, message):
    assert message in run("export", "g.phon", *arguments.split(), status=1).stderr


def test_att_needs_all_weights_or_none():
    with pytest.raises(phonodsl.PhonodslError, match=r"no weight yet for `\*a`"):
        phonodsl.parse("inventory p a\n*p weight 1\n*a").export("att")


@pytest.mark.parametrize("needed", ["table.txt", "g.phon"])
def test_an_export_replaces_no_file_that_the_grammar_reads(run, needed):
    Path("outer.phon").write_text('include "g.phon"\n*p p')
    before = Path(needed).read_text()
    refusal = run("export", "outer.phon", "--to", "tsv", "-o", needed, status=1).stderr
    assert f"{needed} would replace an input" in refusal
    assert Path(needed).read_text() == before


def test_json_says_how_the_words_are_transcribed():
    grammar = phonodsl.parse("transcription ipa\ntranscription without tone\ninventory p a")
    transcription = json.loads(grammar.export("json"))["transcription"]
    assert (transcription["alphabet"], transcription["without"]) == ("ipa", ["tone"])
