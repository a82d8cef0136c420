"""`phonodsl fit`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.protection import grammar_to_rewrite
from phonodsl.engine.settings import FitSettings
lazy from phonodsl.overwriting import check_before_work


@click.command("fit")
@click.argument("grammar")
@click.argument("corpus")
@options.output(required=False)
@options.of(FitSettings)
@options.word_file
def command(
    grammar: str,
    corpus: str,
    output: str | None,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Fit a grammar's weights to a corpus.

    The grammar's comments, order and layout are kept.
    """
    loaded = grammar_to_rewrite(grammar)
    check_before_work(output or "-")
    fitted = loaded.fit(phonodsl.read_corpus(corpus, column=column, sheet=sheet), **settings)
    fitted.save(output or "-")
    if output:
        count = len(fitted.constraints)
        click.echo(f"Fitted {count} constraint{'s' * (count != 1)}: {output}", err=True)
