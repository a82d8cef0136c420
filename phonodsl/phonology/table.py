"""Results as named columns. Commands print these directly, so that they need not load pandas."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray
lazy import pandas as pd

Table = dict[str, Sequence[Any] | NDArray[Any]]
"""Columns of equal length, in order. None is a missing cell."""


def rows_of(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def to_frame(table: Table) -> pd.DataFrame:
    """The table as the Python API returns it."""
    return pd.DataFrame(table)
