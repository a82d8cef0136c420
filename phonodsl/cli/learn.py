"""`phonodsl learn`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.protection import grammar_to_rewrite
from phonodsl.induction.settings import LearnSettings
lazy from phonodsl.models.learning import Interrupted, learn_to_the_end
lazy from phonodsl.overwriting import check_before_work

_INTERRUPTED = 130


@click.command("learn")
@click.argument("grammar")
@click.argument("corpus", required=False)
@options.output(required=False)
@options.of(LearnSettings)
@options.word_file
def command(
    grammar: str,
    corpus: str | None,
    output: str | None,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Learn constraints from a corpus.

    GRAMMAR gives the features, the tiers and any constraints to start from. A feature table works
    too. Given a corpus alone, it learns over bare segments. Ctrl-C keeps the grammar so far.
    """
    start = grammar_to_rewrite(grammar) if corpus else None
    words = phonodsl.read_corpus(corpus or grammar, column=column, sheet=sheet)
    check_before_work(output or "-")
    try:
        learned, status = learn_to_the_end(start, words, **settings), 0
    except Interrupted as stop:
        learned, status = stop.grammar, _INTERRUPTED
    learned.save(output or "-")
    added = len(learned.constraints) - (len(start.constraints) if start else 0)
    opening = "Interrupted after learning" if status else "Learned"
    ending = f": {output}" if output else "."
    click.echo(f"{opening} {added} constraint{'s' * (added != 1)}{ending}", err=True)
    raise SystemExit(status)
