"""`phonodsl compare`, and all that `evaluate` shares with it."""

from collections.abc import Sequence
from typing import Any

import click

from phonodsl.cli import options
from phonodsl.cli.options import Command
from phonodsl.evaluation.settings import TABLES, CompareSettings
lazy from phonodsl.cli.output import (
    READABLE,
    chosen_format,
    print_page,
    print_table,
    terminal_width,
)
lazy from phonodsl.evaluation.results import filled
lazy from phonodsl.render.blocks import text_of
lazy from phonodsl.reporting.comparison import Comparison
lazy from phonodsl.tables.corpora import read_corpus
lazy from phonodsl.tables.ratings import read_ratings

_PAGE_WIDTH = 92
_OPTIONS = (
    click.option("--ratings", metavar="FILE", help="Words with human ratings, or with labels."),
    click.option("--heldout", metavar="CORPUS", help="Real words that the models have not seen."),
    click.option("--train", metavar="CORPUS", help="Train kinds, and fit unweighted grammars."),
    click.option(
        "--show", type=click.Choice(TABLES), default="statistics", help="The table to print."
    ),
    options.table_output,
    click.option("--report", metavar="OUT.html", help="Also write a self-contained report."),
    click.option("--figures", metavar="FOLDER", help="Also save the report's figures here."),
    click.option(
        "--figure-format",
        type=click.Choice(["pdf", "svg", "png"]),
        default="pdf",
        show_default=True,
        help="The format of --figures.",
    ),
    click.option(
        "--bundle",
        metavar="FOLDER",
        help="Also write a supplement: grammars, report, checksums, and a file for run to check.",
    ),
    click.option("--with-data", is_flag=True, help="Put copies of the data in the bundle."),
    click.option(
        "--allow-outside",
        is_flag=True,
        help="Let the bundle copy from files that a grammar names outside its own folder.",
    ),
    click.option(
        "--features",
        metavar="GRAMMAR",
        help="The declarations for whatever is trained. Default: the first grammar listed.",
    ),
    click.option("--good", multiple=True, metavar="GROUP", help="A group of well-formed items."),
    click.option("--bad", multiple=True, metavar="GROUP", help="A group of ill-formed items."),
    options.of(CompareSettings),
    click.option("--rating", metavar="COLUMN", help="The column that holds the ratings."),
    options.word_file,
    click.option("--train-column", metavar="COLUMN", help="The column of the training words."),
    click.option("--train-sheet", metavar="SHEET", help="The sheet of the training words."),
)


def comparison_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command("compare")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@comparison_options
def command(models: tuple[str, ...], **arguments: Any) -> None:
    """Compare models on ratings and unseen words.

    A MODEL is a grammar or a trained model. With --train it may also be learn, or a kind such as
    ngram, with any settings after a colon: ngram:order=2,smoothing=add-k

    --column and --sheet apply to the ratings or, without any, to the held-out words.
    """
    print_comparison(models, **arguments)


def print_comparison(
    models: Sequence[str],
    *,
    ratings: str | None,
    heldout: str | None,
    show: str,
    table_format: str | None,
    output: str | None,
    report: str | None,
    figures: str | None,
    figure_format: str,
    bundle: str | None,
    with_data: bool,
    allow_outside: bool,
    rating: str | None,
    column: str | None,
    sheet: str | None,
    train: str | None,
    train_column: str | None,
    train_sheet: str | None,
    **settings: Any,
) -> None:
    if not (ratings or heldout or train):
        raise click.UsageError("There is nothing to test against: give --ratings or --heldout.")
    if with_data and not bundle:
        raise click.UsageError("--with-data goes with --bundle.")
    if (train_column or train_sheet) and not train:
        raise click.UsageError("--train-column and --train-sheet go with --train.")
    layout = {"column": column, "sheet": sheet}
    comparison = Comparison(
        models,
        ratings=read_ratings(ratings, rating=rating, **layout) if ratings else None,
        heldout=read_corpus(heldout, **({} if ratings else layout)) if heldout else None,
        train=read_corpus(train, column=train_column, sheet=train_sheet) if train else None,
        **settings,
    )
    # The table comes first, so that a file that can't be written doesn't cost the results.
    if report != "-":
        table_format = chosen_format(table_format, output)
        readable = table_format in READABLE
        if readable and show == "statistics":
            width = terminal_width() if table_format == "table" else _PAGE_WIDTH
            print_page(comparison.summary().page(width), table_format, output)
        else:
            table = comparison.table(show)
            print_table((filled(table) or table) if readable else table, table_format, output)
            if show == "statistics":
                for line in comparison.summary().verdict:
                    click.echo(text_of(line), err=True)
    if report:
        comparison.report(report, constraints=show == "constraints")
        if report != "-":
            click.echo(f"Wrote {report}.", err=True)
    if figures:
        paths = comparison.save_figures(figures, figure_format)
        click.echo(f"Wrote {', '.join(path.name for path in paths)} in {figures}.", err=True)
    if bundle:
        comparison.bundle(
            bundle,
            train_column=train_column,
            train_sheet=train_sheet,
            with_data=with_data,
            allow_outside=allow_outside,
            rating=rating if ratings else None,
            **layout,
        )
        click.echo(f"Wrote the bundle in {bundle}.", err=True)
