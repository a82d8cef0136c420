"""Where results go: aligned for a person at a terminal, exact for a program, or to a file."""

import math
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import PurePath
from typing import Any

import click
import numpy as np
lazy from wcwidth import wcswidth

from phonodsl.errors import PhonodslError
from phonodsl.files import ending_of, write_file
from phonodsl.phonology.table import Table
from phonodsl.tables.writing import cell_text, render_pieces, rounded_float, write_table
lazy from phonodsl.render.blocks import Page, block_of
lazy from phonodsl.render.latex import page_latex
lazy from phonodsl.render.markdown import page_markdown

DOCUMENTS = ("latex", "markdown")

_DECIMALS = 3
_GAP = "  "
_RULE = 1  # The row under the header, which is as long as the table is wide.
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SUFFIXES = {".csv": "csv", ".json": "json", ".tex": "latex", ".md": "markdown"}
_INSTEAD = {
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "Excel opens a .csv file"),
    **dict.fromkeys((".docx", ".doc"), "Word opens an .html file, and takes tables from Excel"),
    ".pdf": "XeLaTeX makes one from a .tex file",
}


def check_output(output: str | None, *inputs: str | None) -> None:
    """Before any work, refuse a file that would cost an input, or that would not open."""
    if inputs.count("-") > 1:
        raise click.UsageError("Only one file can come from standard input.")
    if output is None or output == "-":
        return
    if instead := _INSTEAD.get(suffix := ending_of(output)):
        raise PhonodslError(f"Cannot write {output}: phonodsl writes no {suffix}. {instead}.")
    for source in filter(None, inputs):
        with suppress(OSError, ValueError):
            if os.path.isfile(output) and os.path.samefile(output, source):  # noqa: PTH113, PTH121
                raise PhonodslError(f"-o {output} would replace an input. Give it another name.")


def unless_grammar(source: str) -> str | None:
    """A grammar may be replaced by a later state of itself, but a table in its place may not."""
    return None if ".phon" in PurePath(source).name.lower() else source


def chosen_format(table_format: str | None, output: str | None = None) -> str:
    """The format given, or else the file's, or else a table on a terminal and TSV when piped."""
    if output is not None and output != "-":
        return table_format or _SUFFIXES.get(ending_of(output), "tsv")
    return table_format or ("table" if sys.stdout.isatty() else "tsv")


def terminal_width() -> int:
    """The columns that a line can take before it wraps. A pipe has no end of them."""
    with suppress(OSError, ValueError):
        return os.get_terminal_size(sys.stdout.fileno()).columns or sys.maxsize
    return sys.maxsize


def print_table(table: Table, table_format: str | None = None, output: str | None = None) -> None:
    """Print in the chosen format, or write to `output`.

    A closed pipe raises BrokenPipeError, on which click ends the command quietly.
    """
    table_format = chosen_format(table_format, output)
    if table_format in DOCUMENTS:
        print_document([("", table)], table_format, output)
    elif output is None or output == "-":
        sys.stdout.writelines(
            aligned_lines(table, terminal_width())
            if table_format == "table"
            else render_pieces(table, table_format)
        )
        sys.stdout.flush()
    elif table_format == "table":
        print_text("".join(aligned_lines(table)), output)
    else:
        write_table(output, table, table_format)
        click.echo(f"Wrote {output}.", err=True)


def print_document(
    tables: Iterable[tuple[str, Table]], document: str, output: str | None, note: str = ""
) -> None:
    """Titled tables as one of the `DOCUMENTS`."""
    page = Page([block_of(title, table) for title, table in tables], note=note)
    print_text(page_latex(page) if document == "latex" else page_markdown(page), output)


def print_text(text: str, output: str | None) -> None:
    write_file(output or "-", text.rstrip("\n") + "\n")
    if output and output != "-":
        click.echo(f"Wrote {output}.", err=True)


def aligned_lines(table: Table, width: int = sys.maxsize) -> Iterator[str]:
    """Lines with text to the left and rounded numbers to the right. No cell is ever cut.

    Columns past `width` go on below, beside the first column again.

    >>> print(*aligned_lines({"form": ["t͡ʃ a", "p"], "penalty": [1 / 3, 12.0]}), sep="", end="")
    form  penalty
    ────  ───────
    t͡ʃ a    0.333
    p      12.000
    """
    columns = [_aligned(name, cells) for name, cells in table.items()]
    parts = [columns[:2]]
    for column in columns[2:]:
        if len(_GAP.join(each[_RULE] for each in [*parts[-1], column])) > width:
            parts.append(columns[:1])
        parts[-1].append(column)
    for part in parts:
        if part is not parts[0]:
            yield "\n"
        for number, row in enumerate(zip(*part, strict=True)):
            line = _GAP.join(row).rstrip()
            yield (line[:width] if number == _RULE else line) + "\n"


def _aligned(name: str, cells: Any) -> list[str]:
    cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
    kinds = set(map(type, cells)) - {type(None)}
    numeric = bool not in kinds and all(issubclass(kind, Number) for kind in kinds)
    whole = numeric and all(cell % 1 == 0 for cell in cells if cell and math.isfinite(cell))
    spell = "{:.0f}".format if whole else partial(rounded_float, decimals=_DECIMALS)
    texts = [name, *(cell_text(cell, spell) for cell in cells)]
    # A user's text must not move the cursor or recolour the terminal.
    if _CONTROL_CODES.search("".join(texts)):
        texts = [_CONTROL_CODES.sub(" ", text) for text in texts]
    widths = [len(text) if text.isascii() else wcswidth(text) for text in texts]
    full = max(widths)
    header, *body = (
        " " * (full - width) + text if numeric else text + " " * (full - width)
        for text, width in zip(texts, widths, strict=True)
    )
    return [header, "─" * full, *body]
