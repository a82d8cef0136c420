"""`phonodsl sample`."""

import re
from collections.abc import Callable
from typing import Any

import click

import phonodsl
from phonodsl.cli import options
lazy from phonodsl.api.sampling import sample_table
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.tables.corpora import read_words


def _range_of(number: Callable[[str], float]) -> Callable[..., tuple[float | None, ...] | None]:
    """Reads `3`, `3-5`, `3-` and `-5`."""

    def read(_: click.Context, __: click.Parameter, text: str | None) -> Any:
        if text is None:
            return None
        ends = re.split(r"[-–:]|\.\.", text.replace(" ", ""), maxsplit=1)
        try:
            return tuple(number(end) if end else None for end in (ends[0], ends[-1]))
        except ValueError:
            raise click.BadParameter(f"expected 3, 3-5, 3- or -5, but found {text}") from None

    return read


@click.command("sample")
@click.argument("model")
@click.option("-n", type=click.IntRange(min=1), default=10, show_default=True, help="How many.")
@options.seed
@click.option(
    "--length",
    metavar="MIN-MAX",
    callback=_range_of(int),
    help="Only words of so many segments, such as 4 or 3-5.",
)
@click.option(
    "--penalty",
    metavar="MIN-MAX",
    callback=_range_of(float),
    help="Only words with such a penalty, such as 0, 2-4.5 or 10-.",
)
@click.option("--template", metavar="PATTERN", help='Only words of this shape, such as "C C V C".')
@click.option(
    "--exclude", metavar="LEXICON", help="Only words that are not in this file, with any stress."
)
@click.option(
    "--pairs",
    multiple=True,
    metavar="CONSTRAINT",
    help="Minimal pairs, in which the bad word breaks this constraint. Give it twice for a 2 × 2.",
)
@click.option(
    "--match",
    multiple=True,
    metavar="MODEL",
    help="Keep each pair alike on this model too: a file, or a kind such as density, which is "
    "trained on --exclude. Repeatable.",
)
@click.option("--unique", is_flag=True, help="No word twice.")
@options.reading
@options.unknown
@options.word_file
@options.table_output
def command(
    model: str,
    exclude: str | None,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Draw nonce words or minimal pairs, with their scores.

    Samples are exact from a MaxEnt grammar or a language model, and uniform from a categorical
    grammar. A grammar that has not been fitted gives words of 1 to 6 segments by default.
    """
    loaded = phonodsl.load(model)
    lexicon = None if exclude is None else read_words(exclude, column=column, sheet=sheet)
    print_table(sample_table(loaded, exclude=lexicon, **settings), table_format, output)
