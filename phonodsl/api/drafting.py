"""`phonodsl.init`."""

from typing import Any

from phonodsl.drafting.document import draft_grammar
from phonodsl.drafting.settings import InitSettings
from phonodsl.models.grammar import Grammar
from phonodsl.tables.corpora import WordSource, as_corpus


def init(words: WordSource, **settings: Any) -> Grammar:
    """A grammar with segments, features and classes for these words, and no constraints.

    The words are in IPA, with or without spaces, or in ARPAbet. `tone`, `stress` or `length` set
    to False leaves that out, and `min_count` drops the segments that fewer words have.

    >>> grammar = init(["ˈt͡ʃa.ⁿda", "maˈta"])
    >>> grammar.inventory.segments
    ('t', 'ⁿd', 't͡ʃ', 'm', 'a', 'ˈa')
    """
    chosen = InitSettings.resolve(settings)
    return Grammar(draft_grammar(as_corpus(words, counts=False), chosen))
