"""`phonodsl diff`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options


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
@options.unknown
@options.word_file
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["table", "tsv", "csv", "json"]),
    default="table",
    help="Default: a report. The others give all its rows as one table.",
)
def command(
    a: str,
    b: str,
    words: str | None,
    column: str | None,
    sheet: str | None,
    table_format: str,
    **settings: Any,
) -> None:
    """Compare two grammars by what they ban.

    This matches their constraints however they are spelled, finds the shortest words that one
    accepts and the other rejects, and lists the words whose penalties differ most.
    """
    from phonodsl.cli.output import print_table

    listed = None if words is None else phonodsl.read_corpus(words, column=column, sheet=sheet)
    difference = phonodsl.diff(a, b, words=listed, **settings)
    if table_format == "table":
        click.echo(difference)
    else:
        print_table(difference.table(), table_format)
