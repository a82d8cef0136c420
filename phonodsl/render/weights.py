"""Weights with their standard errors, intervals and tests, as a paper prints them."""

import math
from collections.abc import Sequence

from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Block, Cell, rounded

_STATISTICS = ("se", "low", "high", "lr", "p")

NOTE = (
    "se is the weight's standard error, and low to high its 95% interval.\n"
    "lr and p are the likelihood-ratio test of dropping the constraint."
)


def weights_block(table: Table, title: str = "") -> Block:
    """From a table with the columns `constraint`, `weight`, `se`, `low`, `high`, `lr` and `p`.

    >>> row = ["*NG", 6.1, 0.37, 5.5, math.inf, 5043.4, 1e-9]
    >>> names = ["constraint", "weight", "se", "low", "high", "lr", "p"]
    >>> weights_block({name: [cell] for name, cell in zip(names, row)}).rows
    [('*NG', '6.10', '0.37', '5.50', '∞', '5043.4', '<0.001')]
    """
    weights = ["hard" if each == math.inf else rounded(each, 2) for each in table["weight"]]
    columns: list[Sequence[Cell]] = [list(table["constraint"]), weights]
    columns += [[_cell(name, value) for value in table[name]] for name in _STATISTICS]
    header = ["constraint", "weight", *_STATISTICS]
    return Block(title, header, list(zip(*columns, strict=True)), "lrrrrrr", note=NOTE)


def _cell(name: str, value: float | None) -> str:
    if name == "p":
        return "<0.001" if value is not None and value < 0.001 else rounded(value, 3)
    decimals = 1 if name == "lr" else 2
    return rounded(value and round(value, decimals), decimals)  # Not 5.2e-04 for a test of nothing.
