"""`phonodsl tableaux`."""

from collections.abc import Callable
from typing import Any

import click

from phonodsl.cli import options
from phonodsl.cli.endings import format_named
from phonodsl.tableaux.settings import TableauSettings
lazy from phonodsl.cli.output import READABLE, chosen_format, print_page, print_table
lazy from phonodsl.files import write_file
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.render.blocks import Block, Page, block_of
lazy from phonodsl.render.weights import weights_block
lazy from phonodsl.reporting.figure_style import rendered
lazy from phonodsl.tableaux.comparing import model_table
lazy from phonodsl.tableaux.data import Miscount
lazy from phonodsl.tableaux.fitting import fit_each, rows_of
lazy from phonodsl.tableaux.reading import read_tableaux
lazy from phonodsl.tableaux.typesetting import tableaux_page


@click.command("tableaux")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, callback=options.wildcards)
@click.option(
    "--show",
    type=click.Choice(["weights", "predictions", "tableaux", "models", "miscounts"]),
    help="What to print. Default: weights, or models for several files or with --folds.",
)
@click.option("--grammar", metavar="GRAMMAR", help="Count its constraints on the candidates too.")
@click.option("--priors", metavar="FILE", help="A row for each constraint: its name, μ and σ.")
@options.of(TableauSettings, "sigma2", "folds", "seed")
@click.option("--predict", metavar="FILE", help="Apply the weights to these other tableaux.")
@click.option("--input", "inputs", multiple=True, help="Show only this input. Repeatable.")
@click.option("--figure", metavar="FILE", help="Plot the predictions in a .pdf, .svg or .png.")
@click.option("--sheet", help="The sheet to read from an Excel workbook.")
@options.table_output
def command(
    files: tuple[str, ...],
    show: str | None,
    grammar: str | None,
    predict: str | None,
    inputs: tuple[str, ...],
    figure: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Fit weights to input-output tableaux.

    Each FILE is a sheet for OTSoft, the MaxEnt Grammar Tool or maxent.ot: a row for each candidate,
    with its input, itself, its frequency and its violations. Several files are rival models.
    """
    if show is None and (predict or inputs):
        show = "predictions"
    show = show or ("models" if len(files) > 1 or settings["folds"] else "weights")
    if (predict or inputs) and show not in ("predictions", "tableaux"):
        raise click.UsageError("--predict and --input go with --show predictions or tableaux.")
    if settings["folds"] and (predict or show not in ("models", "predictions")):
        raise click.UsageError("--folds goes with --show models or predictions, of the same FILE.")
    if len(files) > 1 and (figure or show == "tableaux"):
        raise click.UsageError("--figure and --show tableaux take one FILE at a time.")
    if show == "miscounts" and (figure or not grammar):
        raise click.UsageError("--show miscounts needs --grammar, and makes no --figure.")

    counter = load_grammar(grammar) if grammar else None
    models = [read_tableaux(file, sheet=sheet, grammar=counter) for file in files]
    other = read_tableaux(predict, grammar=counter) if predict else None
    table_format = chosen_format(table_format, output)
    if show == "miscounts":
        tables: list[Table] = [
            {name: [getattr(cell, name) for cell in each.miscounts] for name in Miscount._fields}
            for each in models
        ]
        _print_each(files, tables, table_format, output)
        return

    fits = fit_each(models, **settings)
    if show == "models":
        print_table(model_table(fits), table_format, output)
    elif show == "weights":
        _print_each(
            files, [fit.weight_table() for fit in fits], table_format, output, weights_block
        )
    else:
        full = show == "tableaux"
        tables = [rows_of(fit.prediction_table(other, violations=full), inputs) for fit in fits]
        if full and table_format in READABLE:
            print_page(tableaux_page(tables[0], fits[0].weights), table_format, output)
        else:
            _print_each(files, tables, table_format, output)
    if figure:
        write_file(figure, rendered(fits[0].figure(other), format_named(figure) or "pdf"))
        click.echo(f"Wrote {figure}.", err=True)


def _print_each(
    files: tuple[str, ...],
    tables: list[Table],
    table_format: str,
    output: str | None,
    block: Callable[[Table, str], Block] = lambda table, title: block_of(title, table),
) -> None:
    """Several files' tables are titled for a reader, and joined for a program."""
    if table_format in READABLE:
        titles = files if len(files) > 1 else [""]
        print_page(Page(list(map(block, tables, titles, strict=True))), table_format, output)
    elif len(tables) == 1:
        print_table(tables[0], table_format, output)
    else:
        names = dict.fromkeys(name for table in tables for name in table)
        joined: dict[str, list[Any]] = {name: [] for name in ("model", *names)}
        for file, table in zip(files, tables, strict=True):
            height = len(next(iter(table.values())))
            joined["model"] += [file] * height
            for name in names:
                joined[name].extend(table.get(name, [None] * height))
        print_table({**joined}, table_format, output)
