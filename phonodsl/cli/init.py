"""`phonodsl init`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.drafting.settings import InitSettings
lazy from phonodsl.tables.corpora import read_words


@click.command("init")
@click.argument("words")
@options.output(required=False)
@options.of(InitSettings)
@options.word_file
def command(
    words: str, output: str | None, column: str | None, sheet: str | None, **settings: Any
) -> None:
    """Start a grammar from a word list.

    WORDS are in IPA, with or without spaces, or in ARPAbet. The grammar has their segments, a
    feature table and the usual classes, and its comments say what to check. It has no constraints:
    write some, or run learn.
    """
    corpus = read_words(words, column=column, sheet=sheet)
    phonodsl.init(corpus, **settings).save(output or "-")
