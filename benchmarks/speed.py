"""Time every command and its Python counterpart, and print a Markdown table. Needs Linux or macOS.

    PHONODSL_REFERENCE_DATA=FOLDER python benchmarks/speed.py [PATTERN] [--quick] [--against FOLDER]

A command's time is the wall time of the whole process, and its memory the peak resident size. A
Python time is one call in a fresh interpreter, with the imports that the call sets off. Each is
the median of five runs, or of three above 3 s, or one run above 20 s.
"""

import argparse
import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jobs import JOBS, Job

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
CALL = "import phonodsl as p, time; t = time.{0}(); {1}; print(time.{0}() - t)"
ONE_WORD = """
import phonodsl, timeit
grammar = phonodsl.load("cmu100.phon")
print(min(timeit.repeat(lambda: grammar.score(["b l ɪ k"]), number=200, repeat=5)) / 200)
"""
QUICK_PYTHON_SECONDS = 1.0
"""A longer job takes much the same time from Python, so a quick run does not repeat it there."""


class FailedError(Exception):
    """A process ended with a fault."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0.0


@dataclass(frozen=True)
class Timer:
    """Runs the phonodsl that is in the `checkout`."""

    checkout: Path
    cpu: bool
    once: bool

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"PYTHONPATH": str(self.checkout), "PYTHONUNBUFFERED": ""}

    def prepare(self, folder: Path) -> None:
        """Compile the source, as installing would, and add the inputs that the folder lacks."""
        compileall.compile_dir(self.checkout / "phonodsl", quiet=1)
        # A child's peak memory starts at its parent's, so this process must stay small.
        self.output(self.checkout / "benchmarks" / "inputs.py", folder)

    def process(self, *arguments: str | Path) -> Cost:
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen(
                arguments, stdout=subprocess.DEVNULL, stderr=errors, env=self.environment
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime if self.cpu else time.perf_counter() - start
            errors.seek(0)
            if status:
                raise FailedError(f"{arguments} failed:\n{errors.read().decode()}")
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def output(self, *arguments: str | Path) -> str:
        command = [sys.executable, "-W", "ignore", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, env=self.environment)
        if done.returncode:
            raise FailedError(f"{arguments} failed:\n{done.stderr}")
        return done.stdout

    def typical(self, measure: Callable[[], Cost]) -> Cost:
        runs = [measure()]
        more = 0 if self.once else 4 if runs[0].seconds < 3 else 2 if runs[0].seconds < 20 else 0
        return statistics.median_low(runs + [measure() for _ in range(more)])

    def command(self, line: str) -> Cost:
        def measure() -> Cost:
            remove_outputs()
            steps = [each.split() for each in line.split(" && ")]
            runs = [self.process(sys.executable, "-m", "phonodsl", *step) for step in steps]
            return Cost(sum(run.seconds for run in runs), max(run.megabytes for run in runs))

        return self.typical(measure)

    def python(self, code: str) -> float:
        def measure() -> Cost:
            remove_outputs()
            clock = "process_time" if self.cpu else "perf_counter"
            return Cost(float(self.output("-c", CALL.format(clock, code))))

        return self.typical(measure).seconds


def remove_outputs() -> None:
    """A command may refuse to replace what another has written."""
    for path in Path().glob("out.*"):
        path.unlink()


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def job_cells(job: Job, ours: Timer, other: Timer | None) -> list[object]:
    seconds, megabytes = ours.command(job.command)
    repeats = job.python and not (ours.once and seconds > QUICK_PYTHON_SECONDS)
    call = f"{ours.python(job.python):.2f}" if repeats else ""
    target = job.target or ""
    if job.target and seconds > job.target:
        target = f"{job.target} missed"
    cells: list[object] = [f"{seconds:.2f}", f"{megabytes:.0f}", call, target]
    if other is None:
        return cells
    try:
        theirs = other.command(job.command).seconds
    except FailedError:  # It lacks the command, an option or a form in the grammar.
        return [*cells, "", ""]
    return [*cells, f"{theirs:.2f}", f"{theirs / seconds:.1f}"]


def time_jobs(jobs: list[Job], ours: Timer, other: Timer | None) -> bool:
    """Print a row for each, and say whether all of them ran."""
    ran = True
    for job in jobs:
        try:
            row(job.name, *job_cells(job, ours, other))
        except FailedError as error:
            print(error, file=sys.stderr)
            ran = False
    return ran


def time_peer(timer: Timer, spare: list[str]) -> None:
    """The UCI Phonotactic Calculator on the `train … and score` jobs, installed apart."""
    if not Path("peer").exists():
        venv.create("peer", with_pip=True)
        subprocess.run(["peer/bin/pip", "install", "--quiet", PEER], check=True, stdout=sys.stderr)
    for name, (options, words) in PEER_JOBS.items():
        arguments = f"peer/bin/{PEER} --no-progress {options} uci.csv {words} peer.csv".split()
        seconds, megabytes = timer.typical(partial(timer.process, *arguments))
        row(f"UCI Calculator, {name}", f"{seconds:.2f}", f"{megabytes:.0f}", "", "", *spare)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pattern", nargs="?", default="", help="only jobs whose names match")
    parser.add_argument("--quick", action="store_true", help="run each once, and no slow ones")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="an earlier checkout")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--peer", action="store_true", help=f"also install and time {PEER}")
    parser.add_argument("--keep", type=Path, help="keep the inputs here, for the next run")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if data := os.environ.get("PHONODSL_REFERENCE_DATA"):
        os.environ["PHONODSL_DATA"] = str(Path(data).resolve())
    ours = Timer(HERE.parent, options.cpu, options.quick)
    other = replace(ours, checkout=options.against.resolve()) if options.against else None
    jobs = [job for job in JOBS if re.search(options.pattern, job.name)]
    if options.quick:
        jobs = [job for job in jobs if not job.slow]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "inputs")
        # An earlier version can't read a later one's grammars, so both use those that it makes.
        if other and not folder.exists():
            other.prepare(folder)
        ours.prepare(folder)
        os.chdir(folder)
        compared = ["Earlier, s", "Times faster"] if other else []
        spare = [""] * len(compared)
        row("Job", "Command, s", "MB", "Python, s", "Target, s", *compared)
        row("---", *["---:"] * (4 + len(compared)))
        ran = time_jobs(jobs, ours, other)
        one_word = float(ours.output("-c", ONE_WORD))
        row("score, one word, grammar loaded", "", "", f"{one_word:.5f}", 0.001, *spare)
        edit = float(ours.output(HERE / "editing.py", "cmu200.phon"))
        row("lsp, one edit, 200 constraints", f"{edit:.3f}", "", "", 0.1, *spare)
        if options.peer:
            time_peer(ours, spare)
    if not ran:
        sys.exit("Some jobs failed, and have no row.")


if __name__ == "__main__":
    main()
