"""`phonodsl fit`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.endings import TABLE_FORMATS, OutputFile, check_ending, format_named
from phonodsl.cli.protection import grammar_to_rewrite
from phonodsl.engine.settings import FitSettings
from phonodsl.evaluation.rating_settings import RatingSettings
lazy from phonodsl.cli.output import (
    READABLE,
    chosen_format,
    print_page,
    print_table,
    terminal_width,
)
lazy from phonodsl.models.fitting import fitting
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.models.weight_statistics import check_testable, statistics_of
lazy from phonodsl.overwriting import check_before_work
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.render.blocks import Page
lazy from phonodsl.render.formats import render_page
lazy from phonodsl.render.weights import weights_block

_OF_RATINGS = ("participant", "lowest", "highest", "onsets")


@click.command("fit")
@click.argument("grammar")
@click.argument("corpus", required=False)
@click.option(
    "--ratings",
    metavar="FILE",
    help="Fit to these ratings, or yeses and noes, instead. The default --sigma2 is then 100.",
)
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
@options.of(RatingSettings, *_OF_RATINGS)
@click.option("--rating", metavar="COLUMN", help="The column that holds the ratings.")
@options.word_file
def command(
    grammar: str,
    corpus: str | None,
    ratings: str | None,
    rating: str | None,
    output: str | None,
    show: str | None,
    table_format: str | None,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Fit a grammar's weights to a corpus, or to judgments.

    The grammar's comments, order and layout are kept.

    With --ratings, a report sets the weights beside those that CORPUS gives or, with none, those
    that the grammar had. --column and --sheet then apply to the ratings.
    """
    of_ratings = {name: settings.pop(name) for name in _OF_RATINGS}
    if not ratings and corpus is None:
        raise click.UsageError("Give a CORPUS to fit to, or --ratings.")
    for name, value in (of_ratings | {"rating": rating}).items():
        if value is not None and not ratings:
            raise click.UsageError(f"--{name} goes with --ratings.")
    if table_format and not show:
        raise click.UsageError("--format goes with --show weights.")
    saves = not show or format_named(output or "") == "phon"
    if saves:
        check_ending(output, ["phon"])
        loaded = grammar_to_rewrite(grammar)
        check_before_work(output or "-")
    else:
        loaded = load_grammar(grammar)
    if ratings:
        judged = phonodsl.read_ratings(ratings, column=column, sheet=sheet, rating=rating)
        fit = phonodsl.fit_ratings(loaded, judged, corpus, **settings, **of_ratings)
        if saves:
            fit.grammar.save(output or "-")
        if show:
            _print_weights(fit.table(), fit.page(), table_format, None if saves else output)
        else:  # With no file to go to, the grammar has standard output.
            click.echo(
                render_page(fit.page(), "table", terminal_width()),
                nl=False,
                err=output in (None, "-"),
            )
        return
    assert corpus is not None
    if show:
        check_testable(loaded.spec)
    words = phonodsl.read_corpus(corpus, column=column, sheet=sheet)
    result = fitting(loaded.spec, words, FitSettings.resolve(settings))
    if saves:
        phonodsl.Grammar(result.spec).save(output or "-")
    if saves and output:
        count = len(loaded.constraints)
        click.echo(f"Fitted {count} constraint{'s' if count != 1 else ''}: {output}", err=True)
    if show:
        table = statistics_of(result)
        _print_weights(table, Page([weights_block(table)]), table_format, None if saves else output)


def _print_weights(table: Table, page: Page, table_format: str | None, output: str | None) -> None:
    if (table_format := chosen_format(table_format, output)) in READABLE:
        print_page(page, table_format, output)
    else:
        print_table(table, table_format, output)
