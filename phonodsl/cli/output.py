"""Where results go: aligned for a person at a terminal, exact for a program, or to a file."""

import re
import sys
lazy import shutil
lazy import textwrap

import click

from phonodsl.cli.endings import format_named
from phonodsl.files import write_file
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.render.blocks import Page, block_of
lazy from phonodsl.render.formats import render_page
lazy from phonodsl.tables.writing import render_pieces, write_table

READABLE = ("table", "latex", "markdown", "html")
"""The formats for people. The others are for programs."""


def chosen_format(table_format: str | None, output: str | None = None) -> str:
    """The format given, or else the file's, or else a table on a terminal and TSV when piped."""
    if output is not None and output != "-":
        return table_format or format_named(output) or "tsv"
    return table_format or ("table" if sys.stdout.isatty() else "tsv")


def terminal_width() -> int:
    """The columns that a line can take before it wraps. A pipe has no end of them."""
    if not sys.stdout.isatty():
        return sys.maxsize
    return shutil.get_terminal_size(fallback=(sys.maxsize, 0)).columns


def print_message(message: str) -> None:
    """To standard error. A terminal would break a long line in the middle of a word.

    A message of several lines has its own layout, such as a caret under a quoted line.
    """
    if sys.stderr.isatty() and "\n" not in message:
        message = _wrapped(message, terminal_width())
    click.echo(message, err=True)


def _wrapped(message: str, width: int) -> str:
    """Broken between sentences, which keeps a quoted word's segments together, then at spaces."""
    if len(message) <= width:
        return message
    lines = [
        line
        for sentence in re.split(r"(?<=\S\.) (?=[A-Z][a-z])", message)
        for line in textwrap.wrap(
            sentence, max(width - 2, 1), break_long_words=False, break_on_hyphens=False
        )
    ]
    return "\n  ".join(lines)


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
