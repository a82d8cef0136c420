"""Feature tables, with segments in rows or in columns."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from phonodsl.datasets.locate import locate
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.inventory import Inventory
from phonodsl.tables.files import Source, name_of, read_bytes
from phonodsl.tables.grid import EXCEL_ERRORS, Grid, excel_damage, parse_grid, shown, split_text

MAX_TABLE_CELLS = 1_000_000

_VALUES = {
    **dict.fromkeys(("+", "1", "+1", "1.0", "1,0"), "+"),
    **{dash + one: "-" for dash in "-−–—‐‑" for one in ("", "1", "1.0", "1,0")},
    **dict.fromkeys(("0", "", "0.0", "0,0"), "0"),
}
_BOUNDARIES = frozenset({"#", "<#", "#>"})
_BOUNDARY_FEATURES = frozenset({"word_boundary", "wb"})
_FEATURE_STEMS = (
    *("syl", "cons", "son", "cont", "approx", "nas", "voi", "lab", "cor", "ant", "dor"),
    *("lat", "strid", "high", "low", "back", "front", "round", "tense", "long", "stress"),
)
_MAX_TITLE_ROWS = 20


def read_features(source: Source, *, sheet: str | None = None) -> Inventory:
    """Read a feature table, passing over the rows and the feature that stand for the boundary.

    A grammar from a stranger can name any file, so no message quotes from one that is not
    recognisably a feature table.
    """
    name = name_of(source)
    grid = parse_grid(read_bytes(locate(source)), name, sheet)
    if len(grid.columns) == 1:  # The columns may be lined up with spaces.
        grid = _split_at_spaces(grid)
    if len(grid) * len(grid.columns) > MAX_TABLE_CELLS:
        raise LimitError(
            f"{name} has more than {MAX_TABLE_CELLS:,} cells, the limit for a feature table. "
            "Keep only the segments that you need."
        )
    header = _header_row(grid)
    if header is None or not _is_mostly_values(grid.below(header)):
        raise PhonodslError(
            f"{name} is not a feature table, which has a header of feature names and then a row "
            "for each segment, with the cells +, - or 0 (or the same, the other way round)."
        )
    return _inventory(grid, header)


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


def _header_row(grid: Grid) -> int | None:
    """The last row with names in it before the first row of values."""
    header = None
    for row in range(min(len(grid), _MAX_TITLE_ROWS + 2)):
        cells = [cell for cell in grid.row(row)[1:] if cell]
        if not cells:
            continue
        if header is not None and any(cell in _VALUES or cell in EXCEL_ERRORS for cell in cells):
            # Segments named 0 and 1 can head the columns, under a title that holds a comma.
            return header if grid.columns[0][row] or row + 1 == len(grid) else row
        header = row
    return None


def _is_mostly_values(body: Grid) -> bool:
    cells = Counter(cell for column in body.columns[1:] for cell in column if cell)
    values = sum(n for cell, n in cells.items() if cell in _VALUES or cell in EXCEL_ERRORS)
    return 2 * values > cells.total()


def _inventory(grid: Grid, header: int) -> Inventory:
    body = grid.below(header)
    corner, *across = tidy_forms(grid.row(header))
    # A header with no corner cell is one short of every row.
    if corner and grid.widths[header] < min(min(body.widths), len(grid.columns)):
        corner, across = "", [corner, *across[:-1]]
    down = tidy_forms(body.columns[0])
    kept = [at for at, name in enumerate(across) if name or any(body.columns[at + 1])]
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

    real = [
        at for at, (name, _) in enumerate(features) if name.casefold() not in _BOUNDARY_FEATURES
    ]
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
            raise body.fault(
                row,
                f"this row has {body.widths[row] - 1} values, but the header names {width} columns.",
            )
        for at in kept:
            if cells[at] in EXCEL_ERRORS:
                raise body.fault(row, excel_damage(cells[at]))
            if cells[at] in _VALUES:
                continue
            # A column of other things may be what an unrelated table has to hide.
            stray = sum(cell not in _VALUES for cell in body.columns[at + 1])
            value = f"the value in column {at + 2}"
            if 2 * stray <= len(body) and len(cells[at]) <= len("+,-,+"):
                value = f"the value {shown(cells[at])} under {shown(across[at])}"
            raise body.fault(row, f"{value} is not +, -, 0, 1, -1 or empty.")


def _features_run_down(corner: str, across: Sequence[str], down: Sequence[str]) -> bool:
    """Features are known by their names, else by the corner cell, else as the longer names."""
    known_across, known_down = (
        sum(name.casefold().startswith(_FEATURE_STEMS) for name in names)
        for names in (across, down)
    )
    if known_across != known_down:
        return known_down > known_across
    if corner.casefold().startswith(("seg", "feat")):
        return corner.casefold().startswith("feat")
    return mean(map(len, down)) > mean(map(len, across))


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
            first = f", first on line {seen[name]}" * (seen[name] != line)
            fault = f"the {kind} {shown(name)} is listed twice{first}."
        else:
            seen[name] = line
            continue
        raise PhonodslError(f"{source}, line {line}: {fault}")
