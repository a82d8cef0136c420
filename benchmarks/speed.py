"""Time every command and its Python counterpart, and print a Markdown table. Needs Linux or macOS.

    PHONODSL_REFERENCE_DATA=FOLDER python benchmarks/speed.py [PATTERN] [--peer] [--keep FOLDER]

A command's time is the wall time of the whole process, and its memory the peak resident size. A
Python time is one call in a fresh interpreter, with the imports that the call sets off. Each is
the median of five runs, or of three above 3 s, or one run above 20 s.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from jobs import JOBS

HERE = Path(__file__).parent.resolve()
PEER = "uci-phonotactic-calculator"
POSITIONAL = "--model ngram --position-strategy absolute --aggregate sum_plus1"
PEER_JOBS = {
    "ngram, 20,000 words": ("--model ngram", "nonce20k.txt"),
    "ngram, 200,000 words": ("--model ngram", "nonce200k.txt"),
    "positional, 200,000 words": (POSITIONAL, "nonce200k.txt"),
    # Its memory grows by about a megabyte for each of these words.
    "density, 2,000 words": ("--model neighbourhood", "nonce2k.txt"),
}
CALL = "import phonodsl as p, time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
ONE_WORD = """
import phonodsl, timeit
grammar = phonodsl.load("cmu100.phon")
print(min(timeit.repeat(lambda: grammar.score(["b l ɪ k"]), number=200, repeat=5)) / 200)
"""


def process(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        if status:
            sys.exit(f"{arguments} failed:\n{errors.read().decode()}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def command(line: str) -> tuple[float, float]:
    runs = [process(sys.executable, "-m", "phonodsl", *each.split()) for each in line.split(" && ")]
    return sum(seconds for seconds, _ in runs), max(memory for _, memory in runs)


def python(code: str) -> tuple[float]:
    return (float(subprocess.check_output([sys.executable, "-W", "ignore", "-c", code])),)


def typical(measure, *arguments) -> tuple[float, ...]:
    runs = [measure(*arguments)]
    more = 4 if runs[0][0] < 3 else 2 if runs[0][0] < 20 else 0
    return statistics.median_low(runs + [measure(*arguments) for _ in range(more)])


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def time_peer() -> None:
    """The UCI Phonotactic Calculator on the `train … and score` jobs, installed apart."""
    venv.create("peer", with_pip=True)
    subprocess.run(["peer/bin/pip", "install", "--quiet", PEER], check=True, stdout=sys.stderr)
    for name, (options, words) in PEER_JOBS.items():
        arguments = f"peer/bin/{PEER} --no-progress {options} uci.csv {words} peer.csv".split()
        seconds, memory = typical(process, *arguments)
        row(f"UCI Calculator, {name}", f"{seconds:.2f}", f"{memory:.0f}", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pattern", nargs="?", default="", help="only jobs whose names match")
    parser.add_argument("--peer", action="store_true", help=f"also install and time {PEER}")
    parser.add_argument("--keep", type=Path, help="keep the inputs here, for the next run")
    options = parser.parse_args()
    if data := os.environ.get("PHONODSL_REFERENCE_DATA"):
        os.environ["PHONODSL_DATA"] = str(Path(data).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "inputs")
        if not folder.exists():
            # A child's peak memory starts at its parent's, so this process must stay small.
            subprocess.run([sys.executable, HERE / "inputs.py", folder], check=True)
        os.chdir(folder)
        row("Job", "Command, s", "MB", "Python, s", "Target, s")
        row("---", *["---:"] * 4)
        for job in JOBS:
            if re.search(options.pattern, job.name):
                seconds, memory = typical(command, job.command)
                call = f"{typical(python, CALL.format(job.python))[0]:.2f}" if job.python else ""
                target = f"{job.target}{' missed' * (seconds > job.target)}" if job.target else ""
                row(job.name, f"{seconds:.2f}", f"{memory:.0f}", call, target)
        row("score, one word, grammar loaded", "", "", f"{python(ONE_WORD)[0]:.5f}", 0.001)
        edit = subprocess.check_output([sys.executable, HERE / "editing.py", "cmu200.phon"])
        row("lsp, one edit, 200 constraints", f"{float(edit):.3f}", "", "", 0.1)
        if options.peer:
            time_peer()


if __name__ == "__main__":
    main()
