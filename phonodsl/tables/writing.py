"""Tables as TSV, CSV and JSON, with every float to full precision."""

import json
import math
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
lazy import msgspec

from phonodsl.errors import PhonodslError
from phonodsl.files import Source, ending_of, write_file
from phonodsl.phonology.table import Table

_ROWS_AT_ONCE = 5_000
_MANY_ROWS = 3_000
"""From here, a faster speller of numbers repays its loading."""

_DELIMITERS = {"tsv": "\t", "csv": ","}
# What a spreadsheet would run. A lone sign and a signed number are harmless.
_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?!$|[0-9.]+(?:[eE][-+]?[0-9]+)?$)|[\t\r]")
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def render_table(table: Table, format: str, *, spreadsheet: bool | None = None) -> str:
    r"""The table as `tsv`, `csv` or `json`.

    TSV is exact: only a cell that holds a tab or a line break is quoted. JSON is a list of rows,
    with null for NaN and the strings "Infinity" and "-Infinity", which JSON has no numbers for.
    With `spreadsheet`, text that Excel would run as a formula gets an apostrophe before it;
    that is the default for CSV, which is what spreadsheets open.

    >>> render_table({"form": ["+son"], "h": [0.1], "ok": [True]}, "csv")
    "form,h,ok\n'+son,0.1,true\n"
    """
    return "".join(render_pieces(table, format, spreadsheet=spreadsheet))


def render_pieces(table: Table, format: str, *, spreadsheet: bool | None = None) -> Iterator[str]:
    """The same text a few rows at a time, so that a long table is never all in memory."""
    if format == "json":
        yield from _json_pieces(table)
        return
    if format not in _DELIMITERS:
        raise PhonodslError(f"Unknown format {format!r}: choose tsv, csv or json.")
    delimiter = _DELIMITERS[format]
    if spreadsheet is None:
        spreadsheet = format == "csv"
    special = re.compile(f'[{delimiter}\n\r"]' if format == "csv" or spreadsheet else "[\t\n\r]")

    def spell(cell: Any) -> str:
        if not isinstance(cell, str):
            cell = cell_text(cell)
        elif spreadsheet:
            cell = guard_formula(cell)
        return '"' + cell.replace('"', '""') + '"' if special.search(cell) else cell

    def spell_all(cells: Any) -> list[str]:
        if not isinstance(cells[0], str) or set(map(type, cells)) != {str}:
            return _spelled(cells, spell)
        exact = not special.search("".join(cells))
        if exact and not (spreadsheet and any(map(_FORMULA.match, cells))):
            return cells
        return list(map(spell, cells))

    yield delimiter.join(map(spell, table)) + "\n"
    for columns in _slices(table):
        texts: list[list[str]] = []
        for numeric, neighbours in groupby(columns, _is_numeric):
            if numeric and len(columns[0]) >= _MANY_ROWS:
                texts.append(_joined_numbers(list(neighbours), delimiter))
            else:
                texts += map(spell_all, neighbours)
        yield "\n".join(map(delimiter.join, zip(*texts, strict=True))) + "\n"


def write_table(path: Source, table: Table, format: str | None = None) -> None:
    """Write the table to a file, by default in the format that its suffix names, or else TSV."""
    suffix = ending_of(path).removeprefix(".")
    if suffix in ("xlsx", "xls", "ods"):
        raise PhonodslError(f"Cannot write {path}: tables are written as .tsv, .csv or .json.")
    format = format or (suffix if suffix in ("csv", "json") else "tsv")
    # Without a byte-order mark, Excel opens a CSV file in a code page that has no IPA.
    write_file(path, ("\ufeff" if format == "csv" else "") + render_table(table, format))


def guard_formula(text: str) -> str:
    """The text as a spreadsheet will show it rather than run it."""
    return "'" + text if _FORMULA.match(text) else text


def unguard_formula(cell: str) -> str:
    """The cell without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and guard_formula(cell[1:]) == cell else cell


def cell_text(cell: Any, spell_float: Callable[[float], str] = repr) -> str:
    """One cell as text. None and NaN are missing, and so empty."""
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float | np.floating):
        return "" if math.isnan(cell) else spell_float(float(cell) + 0.0)  # Never -0.0.
    return "" if cell is None else str(cell)


def rounded_float(value: float, decimals: int) -> str:
    """A number for people. One too small for the decimals takes an exponent, never to show as 0."""
    fixed = value == 0 or 10**-decimals <= abs(value) < 1e12
    return f"{value:.{decimals}f}" if fixed else f"{value:.1e}"


def _slices(table: Table) -> Iterator[list[Any]]:
    for start in range(0, max(map(len, table.values()), default=0), _ROWS_AT_ONCE):
        yield [column[start : start + _ROWS_AT_ONCE] for column in table.values()]


def _is_numeric(cells: Any) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf"


def _spelled(cells: Any, spell: Callable[[Any], str]) -> list[str]:
    if not _is_numeric(cells):
        return list(map(spell, cells))
    # Scores repeat a great deal, and finding a float's shortest digits is slow.
    values, places = np.unique(cells, return_inverse=True)
    numbers = (values + 0 if cells.dtype.kind == "f" else values).tolist()  # Never -0.0.
    plain = cells.dtype.kind != "b" and np.isfinite(values).all()
    texts = np.array(list(map(repr if plain else spell, numbers)), dtype=object)
    return texts[places].tolist()


def _joined_numbers(columns: list[Any], delimiter: str) -> list[str]:
    """Each row of these numeric columns, as `cell_text` spells them but many times faster."""
    rows = msgspec.json.encode(list(zip(*map(_for_msgspec, columns), strict=True))).decode()
    return rows[2:-2].replace(",", delimiter).split(f"]{delimiter}[")


def _for_msgspec(cells: Any) -> list[Any]:
    """It finds the same digits as `repr`, but sets some sizes out differently: 1e-7 for 1e-07."""
    if cells.dtype.kind != "f":
        return cells.tolist()
    values = cells.astype(float) + 0  # Never -0.0.
    numbers, sizes = values.tolist(), np.abs(values)
    (unlike,) = (~((sizes < 1e-9) | (sizes >= 1e-4) & (sizes < 1e16))).nonzero()
    for at, text in zip(unlike.tolist(), _spelled(values[unlike], cell_text), strict=True):
        numbers[at] = msgspec.Raw(text)
    return numbers


def _json_pieces(table: Table) -> Iterator[str]:
    keys = [_to_json(name) + ": " for name in table]
    opening = "[\n"
    for columns in _slices(table):
        members = [
            map(key.__add__, _spelled(cells, _json_value))
            for key, cells in zip(keys, columns, strict=True)
        ]
        yield opening + "  {" + "},\n  {".join(map(", ".join, zip(*members, strict=True))) + "}"
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def _json_value(cell: Any) -> str:
    if isinstance(cell, str):
        return _to_json(cell)
    if isinstance(cell, float | np.floating) and math.isinf(cell):
        return '"Infinity"' if cell > 0 else '"-Infinity"'
    if cell is None or isinstance(cell, int | float | np.number | np.bool_):
        return cell_text(cell) or "null"
    return _to_json(cell)
