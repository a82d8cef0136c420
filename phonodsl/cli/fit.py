"""`phonodsl fit`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.engine.settings import FitSettings
lazy from phonodsl.cli.output import check_output, unless_grammar
lazy from phonodsl.models.loading import load_grammar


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
    check_output(output, unless_grammar(grammar), corpus)
    loaded = load_grammar(grammar)
    fitted = loaded.fit(phonodsl.read_corpus(corpus, column=column, sheet=sheet), **settings)
    fitted.save(output or "-")
    if output:
        count = len(fitted.constraints)
        click.echo(f"Fitted {count} constraint{'s' * (count != 1)}: {output}", err=True)
