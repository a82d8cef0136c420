"""Where results go: files, documents and narrow terminals."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phonodsl.cli.output import print_message
from phonodsl.render.blocks import Page, block_of
from phonodsl.render.text import page_text

GRAMMAR = "inventory p ʃ a\nconstraint NoCoda: *{p, ʃ} # weight 2\n"
WORDS = "form,rating\nʃ a,5\np a ʃ,2\np a,4\na p,1\n"
TABLES = [
    ("score", "g.phon", "w.csv"),
    ("explain", "g.phon", "p a ʃ"),
    ("audit", "g.phon", "w.csv"),
    ("classes", "g.phon", "{p, ʃ}"),
    ("sample", "g.phon"),
    ("diff", "g.phon", "g.phon"),
    ("evaluate", "g.phon", "--ratings", "w.csv", "--draws", "20"),
    ("data", "extract", "w.csv"),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.phon").write_text(GRAMMAR, encoding="utf-8")
    Path("w.csv").write_text(WORDS, encoding="utf-8")
    Path("f.csv").write_text("segment,syllabic\np,-\nʃ,-\na,+\n", encoding="utf-8")


@pytest.mark.parametrize("command", TABLES, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("o.csv", "csv"),
        ("o.txt", "tsv"),
        ("o.TEX", "latex"),
        ("o.md", "markdown"),
        ("o.html", "html"),
    ],
)
def test_a_file_holds_what_its_format_prints(run, command, name, format):
    printed = run(*command, "--format", format).stdout
    assert run(*command, "-o", name).stdout == ""
    assert Path(name).read_text(encoding="utf-8") == "\ufeff" * (format == "csv") + printed


def test_a_given_format_wins_over_the_name(run):
    run("score", "g.phon", "w.csv", "--format", "json", "-o", "o.csv")
    rows = json.loads(Path("o.csv").read_text(encoding="utf-8"))
    assert [row["penalty"] for row in rows] == [0, 2, 0, 2]


@pytest.mark.parametrize(
    "command",
    [
        "fit g.phon w.csv -o w.csv",
        "fit f.csv w.csv -o f.csv",
        "learn g.phon w.csv -o ./w.csv",
        "learn w.csv -o w.csv",
        "score g.phon w.csv -o w.csv",
        "data extract w.csv -o w.csv",
        "data extract w.csv --features f.csv -o f.csv",
        "compare g.phon --ratings w.csv -o w.csv",
        "export g.phon --to latex -o g.phon",
    ],
)
def test_no_input_is_replaced_by_something_else(run, command):
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert "would replace an input" in run(*command.split(), status=1).stderr
    assert target.read_bytes() == before


def test_a_packed_file_has_the_format_of_its_inner_name(run):
    run("score", "g.phon", "w.csv", "-o", "o.csv.gz")
    assert gzip.decompress(Path("o.csv.gz").read_bytes()).decode("utf-8-sig").startswith("form,")
    run("fit", "g.phon", "w.csv", "-o", "g.phon.gz")
    assert "logprob" in run("score", "g.phon.gz", "w.csv").stdout


def test_a_grammar_can_be_fitted_in_place(run):
    assert "Fitted 1 constraint:" in run("fit", "g.phon", "w.csv", "-o", "g.phon").stderr
    assert "lengths" in Path("g.phon").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["o.pdf", "o.docx", "o.xlsx"])
def test_text_is_not_written_under_a_name_that_would_not_open(run, name):
    run("export", "g.phon", "--to", "latex", "-o", name, status=1)
    assert not Path(name).exists()


def test_columns_past_the_terminals_edge_go_on_below():
    table = {"form": ["t͡ʃ a"], "penalty": [1.5], "maxent": [0.25], "accepted": [True]}
    assert page_text(Page([block_of("", table)]), 21).splitlines() == [
        "form  penalty  maxent",
        "────  ───────  ──────",
        "t͡ʃ a    1.500   0.250",
        "",
        "form  accepted",
        "────  ────────",
        "t͡ʃ a  true",
    ]


@pytest.mark.parametrize(
    ("terminal", "shown"),
    [
        (True, "w.csv: read the words from\n  column 2.\n  The first is: p a ʃ\n"),
        (False, "w.csv: read the words from column 2. The first is: p a ʃ\n"),
    ],
)
def test_a_long_message_is_wrapped_only_on_a_terminal(terminal, shown, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    print_message("w.csv: read the words from column 2. The first is: p a ʃ")
    assert capsys.readouterr().err == shown


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
@pytest.mark.parametrize("command", [TABLES[2], TABLES[6]], ids=["audit", "evaluate"])
def test_a_table_compiles_and_fits_the_page(run, command):
    run(*command, "-o", "o.tex")
    subprocess.run(["xelatex", "-interaction=batchmode", "o.tex"], check=True, capture_output=True)
    assert "Overfull" not in Path("o.log").read_text(encoding="utf-8", errors="replace")
