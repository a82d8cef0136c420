"""`phonodsl.diff`."""

import os

from phonodsl.analysis.diff import difference
from phonodsl.analysis.diff.difference import Difference
from phonodsl.files import Source
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.tables.corpora import WordSource, as_corpus


def diff(
    a: Grammar | Source,
    b: Grammar | Source,
    *,
    names: tuple[str, str] | None = None,
    n: int = 10,
    max_length: int | None = None,
    words: WordSource | None = None,
    unknown: str = "error",
    detail: bool = False,
) -> Difference:
    """How two grammars differ, with up to `n` words of each kind in each direction.

    Penalties are compared on `words`, or else on all words of up to `max_length` segments.
    The grammars are called by their files, or else A and B, unless `names` are given. A learned
    grammar's detail is always in the tables, but is printed only with `detail`.

    >>> import phonodsl
    >>> a, b = (phonodsl.parse(f"inventory p t a \\n {ban}") for ban in ("*p p", "*{p, t} p"))
    >>> difference = phonodsl.diff(a, b)
    >>> difference.equivalent, difference.matches["relation"], difference.parting["form"]
    (False, ['narrower'], ['t p'])
    """
    return difference.diff(
        load_grammar(a).spec,
        load_grammar(b).spec,
        names=names or (_name(a, difference.UNNAMED[0]), _name(b, difference.UNNAMED[1])),
        n=n,
        max_length=max_length,
        words=None if words is None else as_corpus(words, counts=False),
        unknown=unknown,
        detail=detail,
    )


def _name(grammar: Grammar | Source, otherwise: str) -> str:
    return otherwise if isinstance(grammar, Grammar) or grammar == "-" else os.fspath(grammar)
