"""Where results go: aligned for a person at a terminal, exact for a program, or to a file."""

import os
import sys
from contextlib import suppress
from pathlib import PurePath

import click

from phonodsl.errors import PhonodslError
from phonodsl.files import ending_of, write_file
from phonodsl.phonology.table import Table
from phonodsl.tables.writing import render_pieces, write_table
lazy from phonodsl.render.blocks import Page, block_of
lazy from phonodsl.render.formats import render_page

READABLE = ("table", "latex", "markdown", "html")
"""The formats for people. The others are for programs."""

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
    if table_format in READABLE:
        print_page(Page([block_of("", table)]), table_format, output)
    elif output is None or output == "-":
        sys.stdout.writelines(render_pieces(table, table_format))
        sys.stdout.flush()
    else:
        write_table(output, table, table_format)
        click.echo(f"Wrote {output}.", err=True)


def print_page(page: Page, page_format: str, output: str | None = None) -> None:
    """Print in one of the `READABLE` formats, or write to `output`."""
    width = terminal_width() if output in (None, "-") else sys.maxsize
    print_text(render_page(page, page_format, width), output)


def print_text(text: str, output: str | None) -> None:
    write_file(output or "-", text.rstrip("\n") + "\n")
    if output and output != "-":
        click.echo(f"Wrote {output}.", err=True)
