"""`phonodsl explain`."""

import sys

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.errors import PhonodslError

_DOCUMENTS = ("latex", "markdown", "html")


@click.command("explain")
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option(
    "--as",
    "reading",
    type=click.Choice(["maxent", "categorical"]),
    help="How to read the grammar. Default: maxent if it has weights.",
)
@options.unknown
@options.word_file
@click.option(
    "--format",
    "table_format",
    type=click.Choice(["table", "tsv", "csv", "json", *_DOCUMENTS]),
    help="Default: a table on a terminal, TSV when piped.",
)
def command(
    model: str,
    words: tuple[str, ...],
    reading: str | None,
    unknown: str,
    column: str | None,
    sheet: str | None,
    table_format: str | None,
) -> None:
    """Show which constraints words violate, and where.

    Put each word in quotes, as in "b n ɪ k", or name one file of words.
    """
    from phonodsl.cli.output import print_table
    from phonodsl.datasets.locate import names_a_file
    from phonodsl.models.grammar import Grammar

    grammar = phonodsl.load(model)
    if not isinstance(grammar, Grammar):
        raise PhonodslError(
            f"{model} is a model of kind {grammar.kind}, so it has no constraints to show. "
            "`phonodsl score` gives its numbers for these words."
        )
    is_file = len(words) == 1 and (words[0] == "-" or names_a_file(words[0]))
    given = phonodsl.read_corpus(words[0], column=column, sheet=sheet) if is_file else words
    tableau = grammar.explain(given, reading=reading, unknown=unknown)
    table_format = table_format or ("table" if sys.stdout.isatty() else "tsv")
    if table_format in _DOCUMENTS:
        click.echo(tableau.render(table_format).rstrip("\n"))
    elif table_format == "table":
        print_table(tableau.table(brief=True), "table")
        click.echo(f"\n{tableau}")
    else:
        print_table(tableau.table(), table_format)
