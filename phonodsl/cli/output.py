"""Printing a table: aligned for a person at a terminal, exact for a program."""

import math
import re
import sys
from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np

from phonodsl.phonology.table import Table
from phonodsl.tables.writing import cell_text, render_pieces

_DECIMALS = 3
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_table(table: Table, table_format: str | None = None) -> None:
    """Print in the given format; by default a table on a terminal, and TSV when piped.

    A closed pipe raises BrokenPipeError, on which click ends the command quietly.
    """
    table_format = table_format or ("table" if sys.stdout.isatty() else "tsv")
    sys.stdout.writelines(
        aligned_lines(table) if table_format == "table" else render_pieces(table, table_format)
    )
    sys.stdout.flush()


def aligned_lines(table: Table) -> Iterator[str]:
    """Lines with text to the left and rounded numbers to the right. No cell is ever cut.

    >>> print(*aligned_lines({"form": ["t͡ʃ a", "p"], "penalty": [1 / 3, 12.0]}), sep="", end="")
    form  penalty
    ────  ───────
    t͡ʃ a    0.333
    p      12.000
    """
    columns = [_aligned(name, cells) for name, cells in table.items()]
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _aligned(name: str, cells: Any) -> list[str]:
    from wcwidth import wcswidth

    cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
    kinds = set(map(type, cells)) - {type(None)}
    numeric = bool not in kinds and all(issubclass(kind, Number) for kind in kinds)
    whole = numeric and all(cell % 1 == 0 for cell in cells if cell and math.isfinite(cell))
    spell = "{:.0f}".format if whole else _rounded
    texts = [name, *(cell_text(cell, spell) for cell in cells)]
    # A user's text must not move the cursor or recolour the terminal.
    if _CONTROL_CODES.search("".join(texts)):
        texts = [_CONTROL_CODES.sub(" ", text) for text in texts]
    widths = [len(text) if text.isascii() else wcswidth(text) for text in texts]
    full = max(widths)
    header, *body = (
        " " * (full - width) + text if numeric else text + " " * (full - width)
        for text, width in zip(texts, widths, strict=True)
    )
    return [header, "─" * full, *body]


def _rounded(value: float) -> str:
    fixed = value == 0 or 10**-_DECIMALS <= abs(value) < 1e12
    return f"{value:.{_DECIMALS}f}" if fixed else f"{value:.1e}"
