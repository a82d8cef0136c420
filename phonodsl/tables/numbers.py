"""Numbers as people and spreadsheets write them, in any country."""

import math
import re
from collections.abc import Sequence

import numpy as np

from phonodsl.phonology.arrays import Floats
from phonodsl.tables.grid import EXCEL_ERRORS, Grid, excel_damage, shown

_PLAIN = re.compile(r"[-+]?(?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?")
_GROUPED = re.compile(r"([-+]?[1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\2[0-9]{3})*)(?!\2)([.,][0-9]+)?")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?"})


def is_number(cell: str) -> bool:
    """Whether the cell is a number under some country's conventions."""
    return bool(_readings(cell))


def is_missing(cell: str) -> bool:
    """Whether the cell, in a column of numbers, says that there is none."""
    return cell.casefold() in _MISSING


def read_numbers(grid: Grid, cells: Sequence[str], what: str, *, large: bool = False) -> Floats:
    """One of the grid's columns as numbers, with NaN for the missing ones.

    `1,234` has two readings. It is a decimal, except in a column of `large` numbers, such as
    counts: there the other cells decide, and where they don't it is an error.
    """
    readings = {cell: _readings(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    for cell, found in readings.items():
        if not found:
            fault = f"the {what} {shown(cell)} is not a number."
            raise grid.fault(
                cells.index(cell), excel_damage(cell) if cell in EXCEL_ERRORS else fault
            )

    marks = {mark for found in readings.values() if len(found) == 1 for mark in found}
    # Points are decimals unless something suggests a country where they part thousands.
    doubt_points = grid.delimiter == ";" or (
        grid.delimiter == "\t" and any(map(str.isdecimal, readings))
    )
    values = {}
    for cell, found in readings.items():
        if len(set(found.values())) == 1:
            values[cell] = next(iter(found.values()))
        elif large and len(marks) == 1:
            values[cell] = found[next(iter(marks))]
        elif not large or ("." in cell and not doubt_points):
            values[cell] = min(found.values(), key=abs)
        else:
            low, high = sorted(found.values())
            raise grid.fault(
                cells.index(cell),
                f"the {what} {shown(cell)} could be {high:g} or {low:g}. Write the numbers without "
                "thousands separators, and give a decimal a fourth digit.",
            )
    return np.array([values.get(cell, math.nan) for cell in cells], dtype=float)


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it makes sense."""
    text = cell.replace("−", "-").replace("–", "-")
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    spellings = {}
    if _PLAIN.fullmatch(text):
        spellings = {mark: text for mark, other in (".,", ",.") if other not in text}
    if grouped := _GROUPED.fullmatch(text):
        whole, separator, fraction = grouped.groups("")
        for mark in fraction[:1] or ".,".replace(separator, ""):
            spellings[mark] = whole.replace(separator, "") + fraction
    values = {mark: float(text.replace(",", ".")) / scale for mark, text in spellings.items()}
    return {mark: value for mark, value in values.items() if math.isfinite(value)}
