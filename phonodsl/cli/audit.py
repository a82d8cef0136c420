"""`phonodsl audit`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.engine.settings import WeightSettings
lazy from phonodsl.cli.output import chosen_format, print_table
lazy from phonodsl.models.loading import load_grammar


@click.command("audit")
@click.argument("grammar")
@click.argument("corpus")
@click.option(
    "--pattern",
    multiple=True,
    metavar="CONSTRAINT",
    help='Try out a constraint, such as "*C C C", instead of the grammar\'s own. Repeatable.',
)
@click.option("--exceptions", is_flag=True, help="List every word that violates each constraint.")
@options.of(WeightSettings, "baseline")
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
    """Count a corpus's violations of each constraint.

    `expected` is what the rest of the grammar predicts without that constraint, and `chance` is
    what segment frequencies alone predict. A ratio near 0 marks a real gap in the corpus.
    A fitted grammar keeps its own baseline, unless another is asked for.
    """
    loaded = load_grammar(grammar)
    words = phonodsl.read_corpus(corpus, column=column, sheet=sheet)
    table = loaded.audit_table(words, **settings)
    if chosen_format(table_format, output) == "table" and loaded.kind == "categorical":
        table.pop("weight", None)  # It is empty, and the rest then fits a narrow terminal.
    print_table(table, table_format, output)
