"""`phonodsl cooccur`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.endings import OutputFile
lazy from phonodsl.analysis.cooccurrence import matrix_page
lazy from phonodsl.api.cooccurring import cooccur_table
lazy from phonodsl.cli.output import READABLE, chosen_format, print_page, print_table
lazy from phonodsl.models.loading import load_grammar


@click.command("cooccur")
@click.argument("grammar")
@click.argument("corpus")
@click.option(
    "--class",
    "classes",
    multiple=True,
    required=True,
    metavar="SET",
    help='A row and column of the table, such as "[+labial]". Repeat it, or give just one to have '
    "a row for each of its segments.",
)
@click.option("--tier", metavar="NAME", help="Count neighbours on this tier of the grammar.")
@click.option(
    "--between",
    metavar="PATTERN",
    help='Count pairs with this between them, such as V, "V V*" or "..." for anything.',
)
@click.option(
    "--figure",
    metavar="FILE",
    type=OutputFile("pdf", "svg", "png"),
    help="Also draw a heat map, as .pdf, .svg or .png.",
)
@options.frequency
@options.unknown
@options.word_file
@options.table_output
def command(
    grammar: str,
    corpus: str,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Make a table of O/E for pairs of classes.

    O is how often the corpus has each pair. E is row total × column total ÷ N, over the pairs in
    the table, as in the literature on co-occurrence. Formats for reading show a matrix; the others
    have a row for each cell, with a 95% interval.
    """
    loaded = load_grammar(grammar)
    words = phonodsl.read_corpus(corpus, column=column, sheet=sheet)
    table = cooccur_table(loaded, words, **settings)
    if settings["figure"]:
        click.echo(f"Wrote {settings['figure']}.", err=True)
    if (chosen := chosen_format(table_format, output)) in READABLE:
        print_page(matrix_page(table), chosen, output)
    else:
        print_table(table, chosen, output)
