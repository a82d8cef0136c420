"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

type Command = Callable[..., Any]

table_format = click.option(
    "--format",
    "table_format",
    type=click.Choice(["table", "tsv", "csv", "json", "latex", "markdown"]),
    help="Default: a table on a terminal, TSV when piped.",
)

table_file = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write it to a file instead: .csv for Excel, .tsv, .json, .tex or .md.",
)

unknown = click.option(
    "--unknown",
    type=click.Choice(["error", "skip"]),
    default="error",
    show_default=True,
    help="What to do about words with a segment that the model doesn't know.",
)

reading = click.option(
    "--as",
    "reading",
    type=click.Choice(["maxent", "categorical"]),
    help="How to read a grammar. Default: maxent if it has weights.",
)

seed = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)

sigma2 = click.option(
    "--sigma2",
    type=float,
    default=1.0,
    show_default=True,
    help="The variance of the prior on weights. A larger one lets weights grow.",
)


def word_file(command: Command) -> Command:
    """`--column` and `--sheet`, for a command that reads words."""
    column = click.option("--column", help="The column that holds the words.")
    sheet = click.option("--sheet", help="The sheet to read from an Excel workbook.")
    return column(sheet(command))


def frequency(default: str | None) -> Callable[[Command], Command]:
    """`--frequency`. With no default, each kind of model takes its own."""
    return click.option(
        "--frequency",
        type=click.Choice(["counts", "equal", "types", "log"]),
        default=default,
        show_default=default is not None,
        help="Count each form as the corpus does, all alike, once, or as 1 + log(count).",
    )


def table_output(command: Command) -> Command:
    """`--format` and `-o`. Windows PowerShell's `>` garbles IPA, so a table needs its own `-o`."""
    return table_format(table_file(command))


def output(*, required: bool = True) -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        required=required,
        metavar="FILE",
        help="The file to write." if required else "The file to write. Default: print.",
    )
