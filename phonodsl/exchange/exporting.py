"""Choosing a format, and where its files go."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phonodsl.analysis.checking import warn_of_failed_examples
from phonodsl.errors import PhonodslError
from phonodsl.exchange.att import att_files
from phonodsl.exchange.records import constraint_table, grammar_json, otsoft_table
from phonodsl.exchange.ucla import ucla_files, ucla_words
from phonodsl.exchange.ucla_key import Key
from phonodsl.files import Source, write_file
from phonodsl.language.portability import check_nothing_is_outside, files_read, self_contained
from phonodsl.overwriting import check_replaceable, ensure_protection, note_input
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.render.html import page_html
from phonodsl.render.latex import page_latex
from phonodsl.render.markdown import page_markdown
from phonodsl.render.outline import outline
from phonodsl.reporter import command, option, warn
from phonodsl.tables.corpora import WordSource, as_corpus
from phonodsl.tables.writing import render_table

FORMATS = ("phon", "latex", "markdown", "html", "tsv", "csv", "json", "ucla", "otsoft", "att")

PARTS = {
    "ucla": ("grammar", "features", "projections", "key", "words"),
    "att": ("automaton", "symbols"),
}
"""The files of each format that has several. The first is the one that is printed."""

_UCLA_NAMES = {"words": "LearningData"}


def export(
    spec: Specification,
    to: str,
    *,
    output: Source | None = None,
    part: str | None = None,
    words: WordSource | None = None,
    unknown: str = "error",
    fragment: bool = False,
    detail: bool = False,
    force: bool = False,
    allow_outside: bool = False,
    statistics: Table | None = None,
) -> str:
    """The grammar in another format, also written to `output` if that is given.

    For `ucla`, `output` is a folder of files; for `att`, the symbols go beside it in a `.syms`
    file. `part` picks just one such file. `otsoft` needs `words`, and `ucla` takes them. A
    `fragment` of `latex` or `html` is for pasting into a document. A grammar that reads files
    outside its own folder needs `allow_outside`. The formats for reading fold a learned grammar's
    `detail` into a line unless it is asked for; the others always have it. They can show
    the `statistics` of the weights. See docs/sharing.md.

    >>> from phonodsl.language.reader import parse
    >>> export(parse("inventory p a \\n *p p"), "otsoft", words=["p a", "p p"]).split("\\n")
    ['\\t\\t\\t*p p', '\\t\\t\\t*p p', 'word\\tp a\\t1\\t0', '\\tp p\\t1\\t1', '']
    """
    _check_options(to, part, words is not None, fragment)
    if not allow_outside:
        check_nothing_is_outside(spec)
    warn_of_failed_examples(spec)
    to_file = output is not None and os.fspath(output) != "-"
    encoded = None if words is None else encode(as_corpus(words), spec.inventory, unknown)
    if encoded is not None and not len(encoded):
        raise PhonodslError("There are no words to export.")
    if to in PARTS:
        files = _ucla_files(spec, encoded) if to == "ucla" else att_files(spec)
        text = files[part or PARTS[to][0]]
        if output is not None and to_file and part is None:
            with _sparing_sources(spec, force):
                _write_parts(to, files, Path(output))
            return text
    elif encoded is not None:
        text = otsoft_table(spec, encoded, spreadsheet=to_file)
    else:
        text = _text(spec, to, fragment, detail, to_file, statistics)
    if output is not None:
        # Without a byte-order mark, Excel opens a CSV file in a code page that has no IPA.
        with _sparing_sources(spec, force):
            write_file(output, ("\ufeff" if to == "csv" and to_file else "") + text)
    return text


def symbols_path(automaton: Source) -> Path:
    return Path(automaton).parent / f"{Path(automaton).stem}.syms"


def _check_options(to: str, part: str | None, has_words: bool, fragment: bool) -> None:
    if to not in FORMATS:
        raise PhonodslError(f"Unknown format {to!r}: choose {', '.join(FORMATS)}.")
    if part is not None and part not in PARTS.get(to, ()):
        parts = f"the parts {', '.join(PARTS[to])}" if to in PARTS else "no parts"
        raise PhonodslError(f"{option('part', part)}: the format {to} has {parts}.")
    if to == "otsoft" and not has_words:
        raise PhonodslError(
            f"An OTSoft table counts violations in words: give them with {option('words')}."
        )
    if part == "words" and not has_words:
        raise PhonodslError(f"Give the words to respell with {option('words')}.")
    if to not in ("otsoft", "ucla") and has_words:
        raise PhonodslError(
            f"{option('words')} goes with otsoft and ucla. For a tableau in another format, "
            f"use {command('explain')}."
        )
    if fragment and to not in ("latex", "html"):
        raise PhonodslError(f"{option('fragment', True)} goes with latex and html.")


def _ucla_files(spec: Specification, words: Words | None) -> dict[str, str]:
    files = ucla_files(spec)
    if words is not None:
        files["words"] = ucla_words(spec, words)
    if changes := Key.of(spec).changes():
        examples = ", ".join(f"{old} as {new}" for _, old, new in changes[:4])
        advice = ""
        if words is None and changes[0][0] == "segment":
            advice = f" {option('words')} respells your word list to match."
        warn(
            f"The UCLA learner cannot read some names, so they are respelled, such as {examples}. "
            f"The key lists them all.{advice}"
        )
    return files


def _text(
    spec: Specification,
    to: str,
    fragment: bool,
    detail: bool,
    to_file: bool,
    statistics: Table | None,
) -> str:
    match to:
        case "phon":
            return self_contained(spec)
        case "latex":
            return page_latex(outline(spec, detail, statistics), fragment=fragment)
        case "markdown":
            return page_markdown(outline(spec, detail, statistics))
        case "html":
            return page_html(outline(spec, detail, statistics), fragment=fragment)
        case "json":
            return grammar_json(spec)
    if spec.baseline:
        warn(
            "A table of constraints cannot hold the baseline, so it gives the same penalties but "
            f"not the same probabilities. {option('to', 'json')} and {option('to', 'phon')} keep "
            "it."
        )
    return render_table(constraint_table(spec), to, spreadsheet=to_file or to == "csv")


@contextmanager
def _sparing_sources(spec: Specification, force: bool) -> Iterator[None]:
    """In Python, the grammar's files were read before this job began."""
    with ensure_protection(force=force):
        for source in filter(None, [spec.path, *files_read(spec)]):
            note_input(source)
        yield


def _write_parts(to: str, files: dict[str, str], output: Path) -> None:
    if to == "att":
        if symbols_path(output) == output:
            raise PhonodslError(f"{output} is where the symbols go. End the name in .att instead.")
        check_replaceable(symbols_path(output), files["symbols"].encode())
        write_file(output, files["automaton"])
        write_file(symbols_path(output), files["symbols"], editable=True)
        return
    paths = {
        output / f"{_UCLA_NAMES.get(part, part.capitalize())}.txt": text
        for part, text in files.items()
    }
    # A key with only its header is worth writing just to replace an earlier one.
    if files["key"].count("\n") == 1 and not (output / "Key.txt").exists():
        del paths[output / "Key.txt"]
    # The user named only the folder, which may well hold their own files under these names.
    for path, text in paths.items():
        check_replaceable(path, text.encode())
    try:
        output.mkdir(exist_ok=True)
    except OSError as error:
        raise PhonodslError(f"Cannot make the folder {output}: {error.strerror}.") from None
    for path, text in paths.items():
        write_file(path, text, editable=True)
