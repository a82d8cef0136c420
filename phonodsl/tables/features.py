"""Feature tables, with segments in rows or in columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phonodsl.datasets.locate import locate
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import Source, decode, name_of, read_bytes
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.inventory import BOUNDARY_FEATURES, Inventory
from phonodsl.reporter import warn
from phonodsl.tables.cells import check_not_garbled
from phonodsl.tables.comments import without_comments
from phonodsl.tables.grid import (
    EXCEL_ERRORS,
    Grid,
    excel_damage,
    is_workbook,
    parse_grid,
    shown,
    split_text,
)
from phonodsl.tables.spaces import quoted_with_tabs

MAX_TABLE_CELLS = 1_000_000

_VALUES = {
    **dict.fromkeys(("+", "1", "+1", "1.0", "1,0"), "+"),
    **{dash + one: "-" for dash in "-−–—‐‑" for one in ("", "1", "1.0", "1,0")},
    **dict.fromkeys(("0", "", "0.0", "0,0"), "0"),
}
_CONTOUR = re.compile(r"[-+−0](?: *[,|/] *[-+−0])+")
_BOUNDARIES = frozenset({"#", "<#", "#>"})
_FEATURE_STEMS = (
    *("syl", "cons", "son", "cont", "approx", "nas", "voi", "lab", "cor", "ant", "dor"),
    *("lat", "strid", "high", "low", "back", "front", "round", "tense", "long", "stress"),
)
_SEGMENT_HEADINGS = ("segment", "segments", "phoneme", "symbol", "ipa")
_LONGEST_SLIP = len("false")
_MAX_TITLE_ROWS = 20


def read_features(source: Source, *, sheet: str | None = None) -> Inventory:
    """Read a feature table from a file or a known data set: see `parse_features`."""
    return parse_features(read_bytes(locate(source, prefer_data=True)), name_of(source), sheet)


def parse_features(data: bytes, name: str, sheet: str | None = None) -> Inventory:
    r"""A feature table, without the rows and the feature that stand for the word boundary.

    A grammar from a stranger can name any file, so no message quotes from one that is not
    recognisably a feature table.

    >>> inventory = parse_features(b",p,b,a\nsyllabic,-,-,+\nvoice,-1,1,", "features.csv")
    >>> inventory.segments, inventory.values
    (('p', 'b', 'a'), ('--', '-+', '+0'))
    """
    if is_workbook(data) or sheet is not None:
        grid = parse_grid(data, name, sheet)
    else:
        grid = split_text(quoted_with_tabs(without_comments(decode(data, name), name)[0]), name)
    if len(grid.columns) == 1:  # The columns may be lined up with spaces.
        grid = _split_at_spaces(grid)
    if len(grid) * len(grid.columns) > MAX_TABLE_CELLS:
        raise LimitError(
            f"{name} has more than {MAX_TABLE_CELLS:,} cells, the limit for a feature table. "
            "Keep only the segments that you need."
        )
    grid, contours = _without_contours(grid)
    header = _header_row(grid)
    grid = _segments_first(grid, header)
    if not _is_recognisable(grid, header):
        raise PhonodslError(
            f"{name} is not a feature table, which has a header of feature names and then a row "
            "for each segment, with the cells +, - or 0 (or the same, the other way round)."
        )
    check_not_garbled(grid, grid.columns[0])
    inventory = _inventory(grid, header)
    if contours:
        warn(
            f"{name}, line {contours[0]}: a value that changes within a segment, such as +,-, is "
            f"read as 0, unspecified ({len(contours):,} in all). Write + or - to choose one."
        )
    return inventory


def _without_contours(grid: Grid) -> tuple[Grid, list[int]]:
    """With one value for each cell such as `+,-`, and the line of each that had two."""
    cells = {cell for column in grid.columns[1:] for cell in column} - _VALUES.keys()
    parts = {
        cell: {_VALUES[sign] for sign in re.findall("[-+−0]", cell)}
        for cell in filter(_CONTOUR.fullmatch, cells)
    }
    if not parts:
        return grid, []
    single = {cell: min(signs) if len(signs) == 1 else "0" for cell, signs in parts.items()}
    lines = [line for line, row in grid.rows() for cell in row[1:] if len(parts.get(cell, ())) > 1]
    columns = [[single.get(cell, cell) for cell in column] for column in grid.columns[1:]]
    return replace(grid, columns=[grid.columns[0], *columns]), lines


def is_feature_table(grid: Grid) -> bool:
    """Whether what was given as something else is beyond doubt a feature table."""
    cells = {cell for column in grid.columns[1:] for cell in column[1:50]}
    return len(grid.columns) > 3 and "+" in cells and cells <= _VALUES.keys()


def _split_at_spaces(grid: Grid) -> Grid:
    if len(grid) > MAX_TABLE_CELLS:
        return grid
    rows = dict(zip(grid.lines, grid.columns[0], strict=True))
    lines = ("\t".join(rows.get(line, "").split()) for line in range(1, grid.lines[-1] + 1))
    return split_text("\n".join(lines), grid.source)


def _header_row(grid: Grid) -> int:
    """The fullest row above the values. Segments named 0 and 1 make a header look like values."""
    rows = [
        [cell for cell in grid.row(row)[1:] if cell]
        for row in range(min(len(grid), _MAX_TITLE_ROWS + 2))
    ]
    first_values = next((at for at, row in enumerate(rows) if any(map(_is_value, row))), 0)
    if not any(rows[:first_values]):
        return first_values
    return max(range(first_values), key=lambda row: len(rows[row]))


def _is_value(cell: str) -> bool:
    return cell in _VALUES or cell in EXCEL_ERRORS


def _is_recognisable(grid: Grid, header: int) -> bool:
    """Most cells must be values. Ones and zeros alone also fill tables about other things."""
    cells = Counter(cell for column in grid.columns[1:] for cell in column[header + 1 :] if cell)
    if 2 * sum(n for cell, n in cells.items() if _is_value(cell)) <= cells.total():
        return False
    signed = any(cell == "+" or _VALUES.get(cell) == "-" for cell in cells)
    names = [*grid.row(header), *grid.columns[0]]
    return signed or bool(_known_features(names)) or names[0].casefold() in _SEGMENT_HEADINGS


def _known_features(names: Sequence[str]) -> int:
    return sum(name.casefold().startswith(_FEATURE_STEMS) for name in names)


def _segments_first(grid: Grid, header: int) -> Grid:
    """The table with the column headed `segment`, if there is one, moved to the front."""
    headings = [name.casefold() for name in grid.row(header)]
    at = next((headings.index(name) for name in _SEGMENT_HEADINGS if name in headings), 0)
    return replace(grid, columns=[grid.columns[at], *grid.columns[:at], *grid.columns[at + 1 :]])


def _value_columns(body: Grid, across: list[str]) -> list[int]:
    """The positions of the columns to read: not the empty ones, nor those of notes or examples."""
    kept = []
    for at, (name, cells) in enumerate(zip(across, body.columns[1:], strict=True)):
        filled = list(filter(None, cells))
        # A feature marked yes and no is a fault to report, not a column of notes.
        wordy = len(set(filled)) > 2 or any(len(cell) > _LONGEST_SLIP for cell in filled)
        if name and wordy and not any(map(_is_value, filled)):
            warn(f"{body.source}: passed over column {at + 2}, which holds no feature values.")
        elif name or filled:
            kept.append(at)
    return kept


def _inventory(grid: Grid, header: int) -> Inventory:
    body = grid.below(header)
    corner, *across = tidy_forms(grid.row(header))
    # A header with no corner cell is one short of every row.
    if corner and grid.widths[header] < min(min(body.widths), len(grid.columns)):
        corner, across = "", [corner, *across[:-1]]
    down = tidy_forms(body.columns[0])
    kept = _value_columns(body, across)
    _check_cells(body, across, kept)
    columns = [[_VALUES[cell] for cell in body.columns[at + 1]] for at in kept]

    places = {
        "across": [(across[at], grid.lines[header]) for at in kept],
        "down": list(zip(down, body.lines, strict=True)),
    }
    if _features_run_down(corner, [across[at] for at in kept], down):
        segments, features, rows = places["across"], places["down"], columns
    else:
        segments, features = places["down"], places["across"]
        rows = [list(row) for row in zip(*columns, strict=True)]
    features = [(name.replace(" ", "_"), line) for name, line in features]
    _check_names(grid.source, "segment", segments)
    _check_names(grid.source, "feature", [(name.casefold(), line) for name, line in features])

    real = [at for at, (name, _) in enumerate(features) if name.casefold() not in BOUNDARY_FEATURES]
    values = {
        segment: "".join(row[at] for at in real)
        for (segment, _), row in zip(segments, rows, strict=True)
        if segment not in _BOUNDARIES
    }
    if not values:
        raise PhonodslError(f"{grid.source} lists no segments.")
    return Inventory(tuple(values), tuple(features[at][0] for at in real), tuple(values.values()))


def _check_cells(body: Grid, across: list[str], kept: list[int]) -> None:
    width = max(at for at, name in enumerate(["corner", *across]) if name)
    for row, (_, (_, *cells)) in enumerate(body.rows()):
        if body.widths[row] <= width or any(cells[width:]):
            found = body.widths[row] - 1
            values = f"{found} value{'s' if found != 1 else ''}"
            raise body.fault(row, f"this row has {values}, but the header names {width}.")
        for at in kept:
            if cells[at] in EXCEL_ERRORS:
                raise body.fault(row, excel_damage(cells[at]))
            if cells[at] in _VALUES:
                continue
            # A column of other things may be what an unrelated table has to hide.
            stray = sum(cell not in _VALUES for cell in body.columns[at + 1])
            value = f"the value in column {at + 2}"
            if stray <= max(1, len(body) // 2) and len(cells[at]) <= _LONGEST_SLIP:
                value = f"the value {shown(cells[at])} under {shown(across[at])}"
            raise body.fault(row, f"{value} is not +, -, 0, 1, -1 or empty.")


def _features_run_down(corner: str, across: Sequence[str], down: Sequence[str]) -> bool:
    """Features are known by their names, else by the corner cell, else as the longer names."""
    known_across, known_down = _known_features(across), _known_features(down)
    if known_across != known_down:
        return known_down > known_across
    if corner.casefold().startswith(("feat", *_SEGMENT_HEADINGS)):
        return corner.casefold().startswith("feat")
    return len("".join(down)) / len(down) > len("".join(across)) / len(across)


def _check_names(source: str, kind: str, names: list[tuple[str, int]]) -> None:
    seen: dict[str, int] = {}
    for name, line in names:
        if not name:
            fault = f"a {kind} has values but no name."
        elif name.upper() in EXCEL_ERRORS:
            fault = excel_damage(name.upper())
        elif " " in name:
            fault = f"a {kind}'s name has a space in it, which in a word would part two segments."
        elif name in seen:
            first = f", first on line {seen[name]}" if seen[name] != line else ""
            fault = f"the {kind} {shown(name)} is listed twice{first}."
        else:
            seen[name] = line
            continue
        raise PhonodslError(f"{source}, line {line}: {fault}")
