"""Files are kept safe, jobs can be stopped, and each result's command repeats it."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from openpyxl import Workbook
from websockets.sync.client import connect

WORDS = {"name": "words.xlsx", "sheet": "Lexicon", "column": "old"}
FORMS = [f"{c} {v} {d} a" for c in "ptkbm" for v in "ai" for d in "tkn"] + ["p t a", "a m"]


@pytest.fixture(scope="module")
def server(module_workbench):
    book = Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet("Lexicon")
    for row in [("form", "old"), *(("a", form) for form in FORMS)]:
        sheet.append(row)
    book.save(module_workbench.folder / "words.xlsx")
    rows = "form,rating\np a,7\nt i k a,6\np a m,4\nk t a,3\np t a k,1\n"
    (module_workbench.folder / "rated.csv").write_text(rows)
    return module_workbench


@pytest.fixture
def repeat(server, run, monkeypatch):
    """Run a result's command in the project's folder."""
    monkeypatch.chdir(server.folder)
    return lambda result, *more: run(*result["command"], *more).stdout


def test_a_save_must_quote_the_version_that_it_replaces(server):
    path = server.folder / "saved.phon"
    path.write_bytes(b"inventory p\r\n")
    version = json.loads(server.send("GET", "api/file?name=saved.phon").text)["version"]
    saving = f"api/file?name=saved.phon&version={version}"
    assert server.send("PUT", saving, "inventory t\n").status == 200
    assert server.send("PUT", saving, "inventory k\n").status == 409
    assert path.read_bytes() == b"inventory t\r\n"


def test_a_new_file_never_replaces_an_old_one(server):
    sent = (server.send("POST", "api/file?name=list.txt", text) for text in ("pa", "ta", "pa"))
    assert [json.loads(each.text)["name"] for each in sent] == [
        "list.txt",
        "list-2.txt",
        "list.txt",
    ]
    assert server.text_of("list.txt") == "pa"


def test_a_preview_offers_the_other_sheets_and_columns(server):
    preview = server.query("preview", data=WORDS, rated=False)
    assert (preview["sheets"], preview["columns"]) == (["Sheet", "Lexicon"], ["form", "old"])
    assert server.query("rows", data=WORDS, rated=False, start=31)["rows"][0][:2] == ["33", "a m"]


@pytest.mark.parametrize(
    ("task", "keywords"),
    [
        ("init", {"settings": {"tone": False}}),
        ("fit", {"grammar": "mine.phon", "settings": {"sigma2": 3, "keep_weights": True}}),
        ("learn", {"grammar": "mine.phon", "afresh": True, "settings": {"max_constraints": 2}}),
    ],
)
def test_a_saved_grammar_is_the_one_that_its_command_writes(server, repeat, task, keywords):
    result = server.job(task, words=WORDS, **keywords)["result"]
    saved = Path(result["saved"]).read_bytes()
    Path(result["saved"]).unlink()
    repeat(result)
    assert Path(result["saved"]).read_bytes() == saved


COMPARED = {"models": ["mine.phon", "ngram"], "words": WORDS, "settings": {}}


@pytest.mark.parametrize(
    ("task", "keywords"),
    [
        ("export", {"grammar": "mine.phon", "to": "latex"}),
        ("scores", {"grammar": "mine.phon", "words": WORDS, "unknown": None}),
        ("tableau", {"grammar": "mine.phon", "words": ["p t a", "a m"]}),
        ("report", {**COMPARED, "ratings": {"name": "rated.csv"}}),
    ],
)
def test_a_download_is_the_file_that_its_command_writes(server, repeat, task, keywords):
    result = server.job(task, **keywords)["result"]
    file = Path(result["download"]["name"])
    assert not file.exists()
    repeat(result)
    assert file.read_bytes().decode() == result["download"]["text"]


def test_without_ratings_models_are_cross_validated(server, repeat):
    result = server.job("compare", **COMPARED, ratings=None)["result"]
    printed = repeat(result, "--format", "table")
    assert "cross-validated" in result["tables"][0]["header"]
    assert all(cell.strip() in printed for row in result["tables"][0]["rows"] for cell in row)


def test_exceptions_are_those_that_audit_lists(server, repeat):
    grammar = {"name": "mine.phon", "text": server.text_of("mine.phon")}
    asked = {"grammar": grammar, "words": WORDS, "start": 0, "unknown": None}
    result = server.query("exceptions", name="NoCluster", **asked)
    assert [(row["symbols"], row["places"]) for row in result["rows"]] == [
        (["#", "p", "t", "a", "#"], [[1, 2]])
    ]
    assert [line.split("\t")[1] for line in repeat(result).splitlines()] == ["form", "p t a"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal for another process")
def test_ctrl_c_ends_it_quietly_in_the_middle_of_a_job(capfd, workbench):
    workbench.begin("learn", grammar="mine.phon", words={"name": "cmu"}, afresh=True, settings={})
    with connect(f"ws://{workbench.host}{workbench.prefix}api/editor", proxy=None):
        workbench.process.send_signal(signal.SIGINT)
        assert workbench.process.wait(60) == 0
    assert "Traceback" not in capfd.readouterr().err


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [Path("/proc", child) for each in lists for child in each.read_text().split()]


def has_ended(process):
    try:
        return "(zombie)" in (process / "status").read_text()
    except OSError:
        return True


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc")
def test_a_long_job_leaves_nothing_behind_when_stopped_or_orphaned(workbench):
    (workbench.folder / "english.phon").write_text('include "english-words"')
    before = sorted(workbench.folder.iterdir())
    long = {"grammar": "english.phon", "words": {"name": "cmu"}, "afresh": False, "settings": {}}
    job = workbench.begin("learn", **long)
    workbench.wait_until(lambda: "progress" in workbench.state(job))
    [worker] = children_of(workbench.process)
    assert json.loads(workbench.send("DELETE", job).text) == {"status": "stopped"}
    assert has_ended(worker)

    workbench.begin("learn", **long)
    workbench.wait_until(lambda: children_of(workbench.process))
    [worker] = children_of(workbench.process)
    time.sleep(0.3)
    workbench.crash()
    workbench.wait_until(lambda: has_ended(worker))
    assert sorted(workbench.folder.iterdir()) == before
    workbench.start()
