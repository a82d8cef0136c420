"""`phonodsl.cooccur`."""

import os
from collections.abc import Sequence

lazy import pandas as pd

from phonodsl.analysis.cooccurrence import cooccurrence
from phonodsl.files import Source, ending_of, write_file
from phonodsl.language.templates import with_usual_classes
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.table import Table, to_frame
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.reporting.figure_style import rendered
lazy from phonodsl.reporting.heat_map import heat_map


def cooccur(
    grammar: Grammar | Source,
    corpus: WordSource,
    classes: str | Sequence[str],
    *,
    tier: str | None = None,
    between: str | None = None,
    figure: Source | None = None,
    frequency: str | None = None,
    unknown: str = "error",
) -> pd.DataFrame:
    """An O/E table: a row for each ordered pair of `classes`, or of one class's segments.

    It counts neighbours, on the `tier` if one is given, or pairs with the pattern `between` them.
    E is row total × column total ÷ N, and `low` and `high` are a 95% interval for O/E. `figure`
    names a .pdf, .svg or .png file for a heat map.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("inventory p t a i")
    >>> table = cooccur(grammar, ["p a t", "p i t", "t a p", "t a t"], ["p", "t"], between="V")
    >>> table[["first", "second", "observed", "expected"]].values.tolist()[0]
    ['p', 'p', 0.0, 0.5]
    """
    return to_frame(
        cooccur_table(grammar, corpus, classes, tier, between, figure, frequency, unknown)
    )


def cooccur_table(
    grammar: Grammar | Source,
    corpus: WordSource,
    classes: str | Sequence[str],
    tier: str | None = None,
    between: str | None = None,
    figure: Source | None = None,
    frequency: str | None = None,
    unknown: str = "error",
) -> Table:
    """`cooccur` as plain columns."""
    spec = with_usual_classes(load_grammar(grammar).spec)
    words, _ = counted(as_corpus(corpus), spec.inventory, frequency, unknown)
    table = cooccurrence(
        spec, words, [classes] if isinstance(classes, str) else classes, tier, between
    )
    if figure is not None:
        format = ending_of(os.fspath(figure)).removeprefix(".")
        write_file(figure, rendered(heat_map(table), format))
    return table
