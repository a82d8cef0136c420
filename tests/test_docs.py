"""Every example in the README and the docs, run top to bottom in an empty folder for each page.

- A `phon` block must pass `check`.
- A block with `title="NAME"` is also written to that file.
- In a `console` block, each `$ phonodsl …` must print what follows it, in a terminal of 80
  columns. `...` skips any text.
  It must succeed, unless what follows it shows an error.
- A `pycon` block is a doctest.
- A block that trains a network is passed over without the `neural` extra.

`python -m docs.refresh_examples PAGE…` rewrites the outputs from a real run.
"""

import doctest
import io
import os
import re
import runpy
import shlex
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import click
import pytest

import phonodsl
from phonodsl.cli.main import cli
from phonodsl.reporter import no_progress

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FAILURE = re.compile(r"\berror:|: failed\b|would be reformatted")
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


EACH_PAGE = pytest.mark.parametrize("page", PAGES, ids=name_of)


def output_of(arguments):
    """What a terminal would show, standard error included, and the exit status."""
    screen, file = io.BytesIO(), io.BytesIO()
    *arguments, _, target = arguments if ">" in arguments else [*arguments, ">", None]
    out = io.TextIOWrapper(file if target else screen, "utf-8", newline="\n", write_through=True)
    err = io.TextIOWrapper(screen, "utf-8", newline="\n", write_through=True)
    out.isatty = lambda: not target
    err.isatty = lambda: True
    with (
        patch.dict(os.environ, COLUMNS="80"),
        phonodsl.report_to(progress=no_progress),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        cli(arguments, prog_name="phonodsl")
    if target:
        Path(target).write_bytes(file.getvalue())
    return click.unstyle(screen.getvalue().decode()), end.value.code or 0


def check_console(text):
    for session in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, _, wanted = session.partition("\n")
        program, *arguments = shlex.split(line)
        assert program == "phonodsl", line
        shown, status = output_of(arguments)
        assert status == (1 if FAILURE.search(wanted) else 0), f"{line}\n{shown}"
        assert doctest.OutputChecker().check_output(wanted, shown, LOOSE), f"{line}\n{shown}"


@EACH_PAGE
@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
def test_examples(page, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if "rnn-" in text and not find_spec("torch"):
            continue
        if title:
            Path(title).write_text(text, encoding="utf-8")
        if kind == "phon":
            run("check", title or "-", stdin=text)
        elif kind == "console":
            check_console(text)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
            assert not doctest.DocTestRunner(optionflags=LOOSE).run(example, clear_globs=False)[0]
            names = example.globs


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    prose = re.sub(r"`[^`\n]*`", "", prose)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path}#{anchor}"


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_the_first_examples_fit_80_columns(name):
    blocks = BLOCK.findall((ROOT / name).read_text(encoding="utf-8"))
    lines = [line for kind, _, text in blocks if kind == "console" for line in text.splitlines()]
    assert max(map(len, lines)) <= 80


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    paths = map(name_of, PAGES[1:])
    assert [path for path in paths if f"({path})" not in readme] == []


def test_the_python_page_has_every_public_name():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in phonodsl.__all__ if not re.search(rf"`{name}[`(]", page)] == []


def test_every_page_that_the_source_cites_exists():
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / "phonodsl").rglob("*.py"))
    cited = set(re.findall(r"docs/[\w/-]+\.md", source))
    assert cited
    assert [path for path in cited if not (ROOT / path).exists()] == []


def test_the_command_reference_is_up_to_date():
    written = runpy.run_path(ROOT / "docs/write_reference.py")["reference"]()
    assert written == (ROOT / "docs/reference.md").read_text(encoding="utf-8")
