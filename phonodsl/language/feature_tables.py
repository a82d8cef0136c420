"""A grammar's feature tables, inline or in a file, and the symbols that can be segments."""

import re
from dataclasses import replace

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.diagnostics import each, fault, listed, past_limit
from phonodsl.language.features import feature_key, plain_sign
from phonodsl.language.includes import folder_of, named_file
from phonodsl.language.spelling import RESERVED_IN_DECLARATIONS, quote
from phonodsl.language.syntax import Node
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import EMPTY_WORD
lazy from phonodsl.datasets.registry import PUBLISHED
lazy from phonodsl.language.mistakes import COMMENT_HINT
lazy from phonodsl.tables.features import read_features

SIGNS = ("+", "-", "0")


def inline_rows(table: Node) -> list[tuple[Node, list[str]]]:
    """Each segment of a `features` … `end` table, with a value for each name in the header."""
    if len(table.children) < 2:
        raise fault(table.tokens[0], "this table needs a header and a row for each segment")
    header, *rows = table.children
    seen: set[str] = set()
    for name in header.children:
        if name.text in SIGNS:
            raise fault(header, "expected a header of feature names before the first row")
        if feature_key(name.value) in seen:
            raise fault(name, f"the feature `{name.value}` is listed twice")
        seen.add(feature_key(name.value))
    names = header.children
    cells = each(_cells, rows)
    if len({len(row) for row in cells}) == 1 and len(cells[0]) != len(names):
        message = f"the header has {len(names)} names, but each row has {len(cells[0])} values"
        hint = "put no heading over the segments, and `_` for a space in a name"
        raise fault(header, message, hint)
    segments: set[str] = set()

    def checked(item: tuple[Node, list[str]]) -> tuple[Node, list[str]]:
        row, values = item
        symbol = row.children[0]
        if len(values) != len(names):
            message = f"this row needs {len(names)} values, but has {len(values)}"
            raise fault(row, message, "write `0` where a feature does not apply")
        if new_symbol(symbol) in segments:
            raise fault(symbol, f"the segment `{symbol.value}` is listed twice")
        segments.add(symbol.value)
        return symbol, values

    return each(checked, zip(rows, cells, strict=True))


def table_file(name: Node) -> Inventory:
    """The table that a `features from` line names."""
    path = named_file(name)
    if path is None:
        hint = "a path starts at this grammar's folder"
        if name.value == "hayes2009":
            hint = "the chart's name takes no quotes: `features from hayes2009`"
        elif name.value in PUBLISHED:
            hint = (
                "a grammar downloads nothing; copy the table beside it with "
                f"`phonodsl data get {name.value} -o FILE`, and name that file"
            )
        raise fault(name, f"there is no file {name.text}", hint)
    try:
        table = read_features(path.absolute() if path.name == "-" else path)
    except LimitError as error:
        raise past_limit(name, str(error).removesuffix("."), "") from None
    except PhonodslError as error:
        raise fault(name, str(error).removesuffix(".")) from None
    # Any spreadsheet of ones and zeros reads as a table, and a stranger's grammar must not be
    # able to fetch one from elsewhere on the disk.
    nearby = path.resolve().is_relative_to(folder_of(name).resolve())
    if not nearby and not any("-" in values for values in table.values):
        message = f"{name.text} is outside this grammar's folder, and has no `-` values"
        raise fault(name, message, "if it is a feature table, copy it next to the grammar")
    return table


def _cells(row: Node) -> list[str]:
    cells = row.find("CELLS")
    values = []
    for cell in re.finditer(r"\S+", cells.text if cells else ""):
        values.append(plain_sign(cell[0]))
        if cells and values[-1] not in SIGNS:
            place = replace(cells, start=cells.start + cell.start(), end=cells.start + cell.end())
            hint = COMMENT_HINT if cell[0].startswith("#") else ""
            raise fault(place, f"expected {listed(SIGNS, 'or')}, but found `{cell[0]}`", hint)
    return values


def unreserved(symbol: Node) -> str:
    if symbol.text in RESERVED_IN_DECLARATIONS:
        hint = f"as a segment it needs quotes: `{quote(symbol.text)}`"
        raise fault(symbol, f"expected a segment, but found `{symbol.text}`", hint)
    return symbol.value


def new_spelling(symbol: Node) -> str:
    """One symbol, or a run of them with a space between each, as in `"t ʃ"`."""
    parts = symbol.value.split()
    return symbol.value if parts[1:] and " ".join(parts) == symbol.value else new_symbol(symbol)


def new_symbol(symbol: Node) -> str:
    segment = unreserved(symbol)
    if segment.split() != [segment]:
        raise fault(symbol, "a segment cannot be empty or hold a space")
    if segment == EMPTY_WORD:
        raise fault(symbol, f"`{EMPTY_WORD}` stands for the empty word, so it cannot be a segment")
    return segment
