"""A grammar in words: `phonodsl.core` and `phonodsl.review`."""

lazy import pandas as pd

from phonodsl.analysis import core as analysis
from phonodsl.files import Source
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.table import Table, to_frame
from phonodsl.phonology.words import Words
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.analysis import review as reviewing


def core(
    grammar: Grammar | Source,
    corpus: WordSource | None = None,
    *,
    frequency: str | None = None,
    unknown: str = "error",
) -> pd.DataFrame:
    """A row for each constraint but a learned grammar's detail, with its topic and its gloss.

    `words` counts those that break it, `words_by_chance` those that would by chance, and
    `exceptions` has the commonest. They are as `learn` wrote them, or else counted in `corpus`.
    `better` and `worse` are a pair that the constraint tells apart.

    >>> core("turkish-harmony").gloss[1]
    'A high vowel agrees in rounding with the vowel before it.'
    """
    return to_frame(core_table(grammar, corpus, frequency=frequency, unknown=unknown))


def core_table(
    grammar: Grammar | Source,
    corpus: WordSource | None = None,
    *,
    frequency: str | None = None,
    unknown: str = "error",
) -> Table:
    """`core` as plain columns."""
    spec = load_grammar(grammar).spec
    words = None if corpus is None else as_in_training(spec, corpus, frequency, unknown)
    return analysis.core_table(spec, words)


def review(
    grammar: Grammar | Source,
    corpus: WordSource,
    *,
    frequency: str | None = None,
    unknown: str = "error",
) -> pd.DataFrame:
    """What learning from `corpus` says of the hand-written constraints that `grammar` began with.

    The `verdict` on a constraint of the core is `missed`. On one of the author's it is `sound`,
    `not needed` (for a `reason`), or `too broad` or `too narrow`, with one to have `instead`.

    >>> from itertools import product
    >>> import phonodsl
    >>> mine = phonodsl.parse("features from hayes2009 \\n inventory p t b d m a i \\n *b #")
    >>> words = list(map(" ".join, product("ptbdm", "ai", "ptbdm", "ai", "ptm")))
    >>> review(mine.fit(words), words)[["verdict", "instead"]].values.tolist()
    [['too narrow', '*[-sonorant, +voice] #']]
    """
    return to_frame(review_table(grammar, corpus, frequency=frequency, unknown=unknown))


def review_table(
    grammar: Grammar | Source,
    corpus: WordSource,
    *,
    frequency: str | None = None,
    unknown: str = "error",
) -> Table:
    """`review` as plain columns."""
    spec = load_grammar(grammar).spec
    words = as_in_training(spec, corpus, frequency, unknown)
    return reviewing.review_table(reviewing.review(spec, words))


def as_in_training(
    spec: Specification, corpus: WordSource, frequency: str | None, unknown: str
) -> Words:
    """The words, counted as the grammar's own fit counted them unless `frequency` is given."""
    scheme = frequency or spec.fitted.get("frequency")
    scheme = scheme if isinstance(scheme, str) else None
    return counted(as_corpus(corpus), spec.inventory, scheme, unknown)[0]
