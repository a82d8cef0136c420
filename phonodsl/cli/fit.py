"""`phonodsl fit`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.endings import TABLE_FORMATS, OutputFile, check_ending, format_named
from phonodsl.cli.protection import grammar_to_rewrite
from phonodsl.engine.settings import FitSettings
lazy from phonodsl.cli.output import READABLE, chosen_format, print_page, print_table
lazy from phonodsl.models.fitting import fitting
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.models.weight_statistics import statistics_of
lazy from phonodsl.overwriting import check_before_work
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.render.blocks import Page
lazy from phonodsl.render.weights import weights_block


@click.command("fit")
@click.argument("grammar")
@click.argument("corpus")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=OutputFile("phon", *TABLE_FORMATS),
    help="The .phon file to write or, with --show, a file for the table. Default: print.",
)
@click.option(
    "--show",
    type=click.Choice(["weights"]),
    help="Print each weight with its standard error, 95% interval and likelihood-ratio test.",
)
@options.table_format
@options.of(FitSettings)
@options.word_file
def command(
    grammar: str,
    corpus: str,
    output: str | None,
    show: str | None,
    table_format: str | None,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Fit a grammar's weights to a corpus.

    The grammar's comments, order and layout are kept.
    """
    if table_format and not show:
        raise click.UsageError("--format goes with --show weights.")
    saves = not show or format_named(output or "") == "phon"
    if saves:
        check_ending(output, ["phon"])
    loaded = grammar_to_rewrite(grammar) if saves else load_grammar(grammar)
    check_before_work(output or "-")
    words = phonodsl.read_corpus(corpus, column=column, sheet=sheet)
    result = fitting(loaded.spec, words, FitSettings.resolve(settings))
    if saves:
        phonodsl.Grammar(result.spec).save(output or "-")
    if saves and output:
        count = len(loaded.constraints)
        click.echo(f"Fitted {count} constraint{'s' if count != 1 else ''}: {output}", err=True)
    if show:
        _print_weights(statistics_of(result), table_format, None if saves else output)


def _print_weights(table: Table, table_format: str | None, output: str | None) -> None:
    if (table_format := chosen_format(table_format, output)) in READABLE:
        print_page(Page([weights_block(table)]), table_format, output)
    else:
        print_table(table, table_format, output)
