"""`phonodsl learn`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.protection import grammar_to_rewrite
from phonodsl.induction.settings import LearnSettings
from phonodsl.reporter import quietly
lazy from phonodsl.analysis.summary import summary_page
lazy from phonodsl.api.generalisations import as_in_training
lazy from phonodsl.cli.output import print_page, terminal_width
lazy from phonodsl.language.parts import constraint_sections
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.learning import Interrupted, learn_to_the_end
lazy from phonodsl.overwriting import check_before_work
lazy from phonodsl.phonology.corpus import Corpus
lazy from phonodsl.render.text import page_text

_INTERRUPTED = 130


@click.command("learn")
@click.argument("grammar")
@click.argument("corpus", required=False)
@options.output(required=False)
@options.of(LearnSettings)
@options.detail
@options.word_file
def command(
    grammar: str,
    corpus: str | None,
    output: str | None,
    detail: bool,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Learn constraints from a corpus.

    GRAMMAR gives the features, the tiers and any constraints to start from. A feature table works
    too. Given a corpus alone, it starts as init does, or from bare segments if the words are not
    IPA or ARPAbet. Ctrl-C keeps the grammar so far.

    A summary shows the core, and says which of your own constraints are too broad, too narrow or
    no longer needed.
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
    if not status and learned.constraints:
        _summarise(learned, words, settings, detail, beside_grammar=output in (None, "-"))
    opening = "Interrupted after learning" if status else "Learned"
    ending = f": {output}" if output else "."
    click.echo(f"{opening} {added} constraint{'' if added == 1 else 's'}{ending}", err=True)
    raise SystemExit(status)


def _summarise(
    learned: Grammar, corpus: Corpus, settings: dict[str, Any], detail: bool, beside_grammar: bool
) -> None:
    """On standard error if standard output has the grammar itself."""
    words = None
    if any(section.part == "own" for section in constraint_sections(learned.spec)):
        with quietly():
            unknown = settings["unknown"] or "error"
            words = as_in_training(learned.spec, corpus, settings["frequency"], unknown)
    page = summary_page(learned.spec, words, detail)
    if beside_grammar:
        click.echo(page_text(page, terminal_width()), err=True)
    else:
        print_page(page, "table")
