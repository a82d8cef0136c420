"""`phonodsl explain`."""

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.errors import PhonodslError
from phonodsl.reporter import warn
lazy from phonodsl.cli.output import (
    chosen_format,
    print_table,
    print_text,
    terminal_width,
)
lazy from phonodsl.cli.words import words_given
lazy from phonodsl.render.blocks import Page, block_of
lazy from phonodsl.render.text import page_text

_DOCUMENTS = ("latex", "markdown", "html")


@click.command("explain")
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@options.reading
@options.detail
@options.unknown
@options.word_file
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["table", "tsv", "csv", "json", *_DOCUMENTS]),
    help="Default: a table on a terminal, TSV when piped.",
)
@options.table_file
def command(
    model: str,
    words: tuple[str, ...],
    reading: str | None,
    detail: bool,
    unknown: str,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
    output: str | None,
) -> None:
    """Show which constraints words violate, and where.

    Put each word in quotes, as in "b n ɪ k", or name one file of words.
    """
    loaded = phonodsl.load(model)
    if not (grammar := loaded.grammar):
        raise PhonodslError(
            f"{model} is a model of kind {loaded.kind}, so it has no constraints to show. "
            "`phonodsl score` gives its numbers for these words."
        )
    given = words_given(words, column, sheet)
    tableau = grammar.explain(given, reading=reading, unknown=unknown, detail=detail)
    if len(words) > 1 and grammar.inventory.codes.keys() >= set(words):
        warn(f'These are {len(words)} words. For one word, use quotes: "{" ".join(words)}"')
    table_format = chosen_format(table_format, output)
    if table_format in _DOCUMENTS:
        print_text(tableau.render(table_format), output)
    elif table_format == "table":
        grid = Page([block_of("", tableau.table(brief=True))])
        print_text(f"{page_text(grid, terminal_width())}\n{tableau}", output)
    else:
        print_table(tableau.table(), table_format, output)
