"""Titled tables as a reader sees them, before they are set as text, HTML, LaTeX or Markdown."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any, Literal

import numpy as np

from phonodsl.phonology.table import Table
from phonodsl.tables.writing import cell_text, rounded_float

_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


@dataclass(frozen=True)
class Notation:
    """Text in the grammar's language: a whole `statement`, or the `sequence` of a pattern.

    If the grammar is `syllabic`, a dot is the edge of a syllable.
    """

    text: str
    rule: str = "statement"
    syllabic: bool = False


@dataclass(frozen=True)
class Marked:
    """A word's symbols, with those at some positions picked out."""

    symbols: Sequence[str]
    positions: Sequence[int]


Cell = str | Notation | Marked
"""A string is the user's own text, which every format must escape."""


@dataclass(frozen=True)
class Block:
    """A table. `align` has `l`, `c` or `r` for each column, and an empty header is not shown.

    In a `chart` or a `tableau` the first column names the rows, and is repeated if the table has
    to be cut to fit a page. A chart's headings are turned on their side; a tableau is ruled.
    In `prose`, which has no header, the last column wraps in plain text. In a `paired` table,
    each two rows belong together.
    """

    title: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    align: str
    style: Literal["plain", "chart", "tableau", "prose", "paired"] = "plain"
    note: str = ""


@dataclass(frozen=True)
class Page:
    """Tables between a title with a few lines of credits, and a closing note.

    In a note, a line break parts two remarks.
    """

    blocks: Sequence[Block]
    title: str = ""
    credits: Sequence[str] = ()
    note: str = ""


def text_of(cell: str | Notation) -> str:
    """The cell on one line, without the control codes that no format can show."""
    return _CONTROL_CODES.sub(" ", cell.text if isinstance(cell, Notation) else cell)


def block_of(title: str, table: Table, note: str = "") -> Block:
    """A table of results, with its numbers rounded and to the right.

    >>> block_of("Scores", {"form": ["p a", "a"], "n": [2.0, 1.0], "h": [1 / 3, math.inf]}).rows
    [('p a', '2', '0.333'), ('a', '1', '∞')]
    """
    columns, align = [], ""
    for column in table.values():
        cells = column.tolist() if isinstance(column, np.ndarray) else column
        kinds = set(map(type, cells)) - {type(None)}
        numeric = bool not in kinds and all(issubclass(kind, Number) for kind in kinds)
        whole = numeric and all(cell % 1 == 0 for cell in cells if cell and math.isfinite(cell))
        columns.append([rounded(cell, 0 if whole else 3) for cell in cells])
        align += "r" if numeric else "l"
    return Block(title, list(table), list(zip(*columns, strict=True)), align, note=note)


def rounded(cell: Any, decimals: int) -> str:
    """A cell as text, with a number rounded and infinity as a symbol."""

    def spell(value: float) -> str:
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        return rounded_float(value, decimals)

    return cell_text(cell, spell)
