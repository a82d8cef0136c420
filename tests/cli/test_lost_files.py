"""No command costs the user a file."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import phonodsl
from phonodsl.cli.protection import protected
from phonodsl.files import read_text, write_file
from phonodsl.overwriting import protecting

WORDS = "form,rating\nt a,5\np a t,2\np a,4\na p,1\n"
TABLE = "segment\tsyllabic\tlabial\np\t-\t+\nt\t-\t-\na\t+\t-\n"
FILES = {
    "g.phon": "// My analysis\ninventory p t a\n*{p, t} #\n",
    "h.phon": 'features from "F.tsv"\n*[-syllabic] # weight 1\n',
    "outer.phon": 'include "h.phon"\n*p p\n',
    "thesis.phon": "// Three years of work\ninventory k i\n",
    "F.tsv": TABLE,
    "table.phon.tsv": TABLE,
    "w.csv": WORDS,
    "lexicon.phonemic.csv": WORDS,
    "words.phon": "p a\nt a\n",
    "c.tsv": "constraint\tweight\n*[+labial]\t1\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def refusal(run, command):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    message = run(*command.split(), status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return message


@pytest.mark.parametrize(
    "command",
    [
        "learn lexicon.phonemic.csv -o lexicon.phonemic.csv",
        "learn words.phon -o words.phon",
        "learn table.phon.tsv w.csv -o table.phon.tsv",
        "compare g.phon:sigma2=10 --train w.csv --ratings w.csv -o g.phon",
        "compare h.phon --ratings w.csv --report F.tsv",
        "score h.phon w.csv -o F.tsv",
        "score outer.phon w.csv -o F.tsv",
        "score outer.phon w.csv -o h.phon",
        "fit outer.phon w.csv -o h.phon",
        "import c.tsv --features h.phon -o h.phon",
        "export h.phon --to phon -o h.phon",
        "export outer.phon --to phon -o h.phon",
        "train ngram w.csv --features h.phon -o F.tsv",
    ],
)
def test_not_even_force_replaces_a_file_that_was_read(run, command):
    refusal(run, f"{command} --force")


def test_a_link_is_the_same_file(run):
    Path("link.csv").hardlink_to("w.csv")
    assert "would replace an input" in refusal(run, "score g.phon w.csv -o link.csv")


def test_so_is_redirected_standard_input():
    command = [sys.executable, "-m", "phonodsl", "score", "g.phon", "-", "-o", "w.csv"]
    with Path("w.csv").open() as words:
        result = subprocess.run(command, stdin=words, capture_output=True, text=True)
    assert "would replace an input" in result.stderr
    assert Path("w.csv").read_text() == WORDS


@pytest.mark.parametrize(
    "command",
    [
        "learn w.csv",
        "fit g.phon w.csv",
        "import c.tsv --features F.tsv",
        "export h.phon --to phon",
        "grammars sonority",
    ],
)
def test_own_writing_needs_force_and_untouched_output_does_not(run, command):
    command += " -o thesis.phon"
    assert "--force" in refusal(run, command)
    run(*command.split(), "--force")
    Path("w.csv").write_text(WORDS + "a a a,3\n")
    Path("F.tsv").write_text(TABLE + "i\t+\t+\n")
    run(*command.split())
    Path("thesis.phon").write_text(read_text("thesis.phon") + "// A note\n", encoding="utf-8")
    assert "--force" in refusal(run, command)


@pytest.mark.parametrize("command", ["fit g.phon w.csv -o g.phon", "learn g.phon w.csv -o g.phon"])
def test_a_grammar_rewritten_in_place_is_still_its_authors(run, command):
    run(*command.split())
    run("fmt", "g.phon")
    assert "My analysis" in read_text("g.phon")
    assert "lengths" in read_text("g.phon")
    assert "--force" in refusal(run, "learn w.csv -o g.phon")


def test_output_rewritten_in_place_is_still_output(run):
    for _ in range(2):
        run("learn", "w.csv", "-o", "o.phon")
        run("fit", "o.phon", "w.csv", "--sigma2", "5", "-o", "o.phon")
    assert phonodsl.load("o.phon").provenance["sigma2"] == 5


def test_output_that_has_become_the_only_copy_is_kept(run):
    run("fit", "g.phon", "w.csv", "-o", "o.phon")
    Path("g.phon").unlink()
    assert "--force" in refusal(run, "learn w.csv -o o.phon")


def test_a_colleague_can_run_the_same_command(run, monkeypatch, tmp_path_factory):
    run("fit", "g.phon", "w.csv", "-o", "o.phon")
    monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path_factory.mktemp("colleague")))
    run("fit", "g.phon", "w.csv", "-o", "o.phon")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("learn absent.txt -o none/o.phon", "there is no folder none"),
        ("train ngram absent.txt -o .", "it is a folder"),
        ("compare absent.phon --ratings w.csv --report none/r.html", "there is no folder none"),
        ("compare absent.phon --ratings w.csv --figures w.csv/figures", "is not a folder"),
        ("compare absent.phon --ratings w.csv --report r.html -o r.html", "Two outputs"),
    ],
)
def test_the_place_is_checked_before_anything_is_read(run, output, message):
    assert message in refusal(run, output)


def test_a_new_command_needs_no_code_of_its_own():
    @protected
    @click.command()
    @click.argument("target")
    def shout(target):
        write_file(target, read_text("w.csv").upper())

    assert "would replace an input" in str(CliRunner().invoke(shout, ["w.csv"]).exception)
    assert "own writing" in str(CliRunner().invoke(shout, ["thesis.phon"]).exception)


def test_each_job_has_its_own_inputs():
    def other_job():
        with protecting():
            write_file("w.csv", "new")

    with protecting(), ThreadPoolExecutor() as pool:
        read_text("w.csv")
        pool.submit(other_job).result()
        with pytest.raises(phonodsl.PhonodslError, match="would replace an input"):
            write_file("w.csv", "newer")
    assert read_text("w.csv") == "new"


@pytest.mark.parametrize(
    "command",
    [
        "score g.phon w.csv -o analysis.txt",
        "init w.csv -o analysis.txt",
        "fit g.phon w.csv -o other-words.txt",
        "learn g.phon w.csv -o other-words.txt",
    ],
)
def test_a_grammar_is_known_by_its_text_whatever_its_name(run, command):
    Path("analysis.txt").write_text(FILES["thesis.phon"])
    Path("other-words.txt").write_text("k i\n")
    assert "--force" in refusal(run, command)
    run(*command.split(), "--force")
    run(*command.split())


def test_a_bundle_spares_the_users_files_of_the_same_names(run):
    Path("paper").mkdir()
    Path("paper/report.html").write_text("Mine")
    command = ["compare", "h.phon", "--ratings", "w.csv", "--draws", "10", "--bundle", "paper"]
    assert "--force" in run(*command, status=1).stderr
    assert Path("paper/report.html").read_text() == "Mine"
    run(*command, "--force")
    run(*command, "--seed", "1")
