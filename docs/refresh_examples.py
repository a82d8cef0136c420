"""Rewrite the outputs of a page's examples from a real run: `python -m docs.refresh_examples PAGE…`

Where a line `...` leaves part of an output out, each part that is shown keeps its place and its
number of lines. Read the change before you commit it: the prose may quote the old figures.
"""

import doctest
import re
import shlex
import sys
import warnings
from contextlib import chdir
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from phonodsl import PhonodslWarning
from tests.test_docs import BLOCK, LOOSE, output_of

_SESSION = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def abridged(output: str, like: str) -> str:
    """`output` with the gaps that `like` has."""
    lines = output.splitlines(keepends=True)
    parts = [
        part.splitlines(keepends=True) for part in re.split(r"^\.\.\.\n", like, flags=re.MULTILINE)
    ]
    if len(parts) == 1:
        return output
    first, *middle, last = parts
    shown, at = [lines[: len(first)]], len(first)
    for part in middle:
        likeness = [SequenceMatcher(None, part[0], line).ratio() for line in lines[at:]]
        at += likeness.index(max(likeness))
        shown.append(lines[at : at + len(part)])
        at += len(part)
    shown.append(lines[len(lines) - len(last) :])
    return "...\n".join(map("".join, shown))


def _refreshed_session(session: re.Match[str]) -> str:
    command, old = session.groups()
    output, _ = output_of(shlex.split(command.replace("\\\n", " "))[1:])
    return f"$ {command}\n{abridged(output, like=old)}"


def _refreshed_doctest(text: str, names: dict[str, Any]) -> str:
    lines = text.splitlines(keepends=True)
    failures = []

    class Runner(doctest.DocTestRunner):
        def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
            failures.append((example, got))

    test = doctest.DocTestParser().get_doctest(text, names, "page", None, 0)
    Runner(optionflags=LOOSE).run(test, clear_globs=False)
    names |= test.globs
    for example, got in reversed(failures):
        start = example.lineno + example.source.count("\n")
        lines[start : start + example.want.count("\n")] = [re.sub(r" +\n", "\n", got)]
    return "".join(lines)


def refreshed(page: str) -> str:
    names: dict[str, Any] = {}

    def block(found: re.Match[str]) -> str:
        kind, title, text = found.groups()
        if title:
            Path(title).write_text(text, "utf-8")
        if kind == "console":
            text = _SESSION.sub(_refreshed_session, text)
        elif kind == "pycon":
            text = _refreshed_doctest(text, names)
        return page[found.start() : found.start(3)] + text + "```"

    with TemporaryDirectory() as folder, chdir(folder):
        return BLOCK.sub(block, page)


if __name__ == "__main__":
    warnings.simplefilter("ignore", PhonodslWarning)
    for path in map(Path, sys.argv[1:]):
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8", newline="\n")
