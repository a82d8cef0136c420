"""How a command ends when the system, and not its input, is at fault."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

from phonodsl.cli import main

PHONODSL = [sys.executable, "-m", "phonodsl"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.phon").write_text("inventory p a\n*p p weight 2\n")
    Path("w.txt").write_text("p a\na p a\n")


@linux
@pytest.mark.parametrize("command", ["score g.phon w.txt", "--help"])
def test_a_full_disk_is_one_line(command):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*PHONODSL, *command.split()], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"error: No space left on device.\n")


def test_a_pipe_closed_on_windows_ends_quietly(capsys, monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(SystemExit):
        main.cli(["score", "g.phon", "w.txt"])
    assert capsys.readouterr().err == ""


def test_windows_leaves_a_constraint_alone(monkeypatch):
    asked = {}
    monkeypatch.setattr(main, "prepare", lambda: None)
    monkeypatch.setattr(click.Group, "main", lambda self, **settings: asked.update(settings))
    main.main()
    assert asked["windows_expand_args"] is False


def test_a_list_of_files_still_takes_wildcards(run):
    Path("h.phon").write_text("inventory p a\n")
    assert run("check", "*.phon").stdout == run("check", "g.phon", "h.phon").stdout


def living(group):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, own_group = file.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(own_group) == group and state != "Z":
            found.append(file.parent.name)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@linux
def test_sigterm_leaves_no_worker_or_draft(tmp_path):
    Path("e.toml").write_text('models = ["ngram"]\ncorpora = "cmu-onsets"\nfolds = 50\n')
    (temporary := tmp_path / "temporary").mkdir()
    process = subprocess.Popen(
        [*PHONODSL, "run", "e.toml", "-j", "2"],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(temporary), "JOBLIB_TEMP_FOLDER": str(temporary)},
        start_new_session=True,
    )
    try:
        assert process.stderr.readline().startswith(b"[1/")
        assert len(living(process.pid)) > 2
        process.terminate()
        assert process.wait(90) == 143
        wait_until(lambda: not living(process.pid))
        assert b"Traceback" not in process.stderr.read()
    finally:
        if living(process.pid):
            os.killpg(process.pid, signal.SIGKILL)
        process.stderr.close()
    assert [*temporary.iterdir(), *tmp_path.rglob("*.tmp")] == []


@pytest.mark.skipif(not find_spec("torch"), reason="needs the neural extra")
def test_a_network_leaves_no_report_of_leaks():
    command = [*PHONODSL, "train", "rnn-lm", "w.txt", "--epochs", "1", "-o", "m.model"]
    told = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "leaked" not in told


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_the_language_server_exits_as_the_protocol_says(methods, status):
    messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": each} | ({"id": 2} if each == "shutdown" else {}) for each in methods]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    result = subprocess.run([*PHONODSL, "lsp"], input=sent.encode(), capture_output=True)
    assert result.returncode == status
