"""`phonodsl score`."""

from pathlib import Path
from typing import Any

import click

import phonodsl
from phonodsl.cli import options
lazy from phonodsl.api.sheet import sheet as side_by_side
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.cli.words import words_given


@click.command("score")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@click.argument("words")
@click.option("--violations", is_flag=True, help="Add a column of counts for each constraint.")
@options.reading
@click.option(
    "--threshold",
    type=float,
    metavar="P",
    help="Accept words whose maxent is above P. Default: the grammar's own threshold.",
)
@click.option("--temperature", type=float, metavar="T", help="The T of wellformedness, e^(-h/T).")
@click.option("--onsets", is_flag=True, help="Score each word only up to its first vowel.")
@options.unknown
@options.word_file
@options.table_output
def command(
    models: tuple[str, ...],
    words: str,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
    **scoring: Any,
) -> None:
    """Score each word in a file.

    MODEL is a grammar or a trained model. The rows keep the order and other columns of WORDS,
    which can also be one word, as in talossa or "b n ɪ k".

    Several models get one column each, of their wellformedness, headed by the model's name.
    """
    for name in models[1:]:
        if " " in name and not Path(name).suffix and not Path(name).exists():
            raise click.UsageError(
                f'"{name}" stands where a model should. To score several words, put them in a '
                "file, one to a line, or give them to `phonodsl explain`."
            )
    if len(models) == 1:
        loaded = phonodsl.load(models[0])
        table = loaded.score_table(words_given([words], column, sheet), **scoring)
    elif scoring.pop("violations") | (scoring.pop("threshold") is not None):
        raise click.UsageError("--violations and --threshold are for one model at a time.")
    else:
        table = side_by_side(models, words_given([words], column, sheet), **scoring)
    print_table(table, table_format, output)
