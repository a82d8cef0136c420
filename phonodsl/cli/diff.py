"""`phonodsl diff`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
lazy from phonodsl.analysis.diff.difference_page import report_page
lazy from phonodsl.cli.output import READABLE, chosen_format, print_page, print_table
lazy from phonodsl.tables.corpora import read_words


@click.command("diff")
@click.argument("a")
@click.argument("b")
@click.option(
    "-n",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="The most words to list of each kind, in each direction.",
)
@click.option(
    "--max-length",
    type=click.IntRange(min=1),
    metavar="N",
    help="Compare penalties on words of up to N segments. Default: 5, or the longest in training.",
)
@click.option("--words", metavar="FILE", help="Compare penalties on these words instead.")
@options.detail
@options.unknown
@options.word_file
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["table", "tsv", "csv", "json", "latex", "markdown", "html"]),
    help="Default: a report. The others give its rows as tables.",
)
@options.table_file
def command(
    a: str,
    b: str,
    words: str | None,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Compare two grammars by what they ban.

    This matches their constraints however they are spelled, finds the shortest words that one
    accepts and the other rejects, and lists the words whose penalties differ most. With large
    or learned grammars, it opens with the generalisations that both have and that only one has.
    """
    listed = None if words is None else read_words(words, column=column, sheet=sheet)
    difference = phonodsl.diff(a, b, words=listed, **settings)
    table_format = chosen_format(table_format, output) if output else table_format or "table"
    if table_format == "table":
        print_page(report_page(difference), table_format, output)
    elif table_format in READABLE:
        print_page(difference.page(), table_format, output)
    else:
        print_table(difference.table(), table_format, output)
