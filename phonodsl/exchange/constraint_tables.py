"""Reading a table of constraints: maxent2's, the UCLA learner's, or one typed from a paper."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import Source, decode, name_of, read_bytes
from phonodsl.language.diagnostics import listed
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.specification import HARD
from phonodsl.reporter import option
from phonodsl.tables.grid import EXCEL_ERRORS, Grid, excel_damage, is_workbook, parse_grid, shown
from phonodsl.tables.numbers import is_missing, is_number, read_numbers
from phonodsl.tables.writing import unguard_formula

MAX_CONSTRAINTS = 10_000
MAX_CONSTRAINT_CHARACTERS = 5_000

_HEADINGS = {
    "constraint": ("constraint", "constraints"),
    "weight": ("weight", "weights"),
    "tier": ("projection", "tier"),
    "name": ("name",),
    "regexp": ("regexp",),
    "language": ("language",),
}
_HARD = ("hard", "inf", "infinity", "∞")
_MAX_TITLE_ROWS = 20
_CONSTRAINT = re.compile(r"\*?\[|\*.")
_UCLA_TIER = re.compile(r"\(\s*tier\s*=\s*(.*?)\s*\)", re.IGNORECASE)
_UNSPLIT = re.compile(r"[\t;]|^[^\[\n]*,|\][^\[\]\n]*,", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """One constraint as its file gives it. A cell that the file lacks is empty."""

    line: int
    constraint: str
    tier: str
    weight: float | None
    name: str
    regexp: str


@dataclass(frozen=True)
class ConstraintTable:
    """`maxent2` says whether the file is that learner's, whose `[]` also matches a boundary."""

    source: str
    rows: Sequence[Row]
    maxent2: bool

    def fault(self, row: Row, message: str) -> PhonodslError:
        return PhonodslError(f"{self.source}, line {row.line}: {message}")


def read_constraint_table(
    source: Source,
    *,
    sheet: str | None = None,
    language: str | None = None,
    weight_column: str | None = None,
) -> ConstraintTable:
    """The rows of a text table or workbook, found by its header or else by what its cells hold."""
    grid = _read_grid(source, sheet)
    if len(grid) > MAX_CONSTRAINTS + 1:
        raise LimitError(
            f"{grid.source} has more than the limit of {MAX_CONSTRAINTS:,} constraints. "
            "Is it a word list?"
        )
    body, places = _by_header(grid, weight_column) or _by_content(grid, weight_column)
    if not len(body):
        raise PhonodslError(f"{grid.source} lists no constraints.")
    cells = {
        role: list(map(unguard_formula, tidy_forms(body.columns[places[role]])))
        if role in places
        else [""] * len(body)
        for role in _HEADINGS
    }
    for row, cell in enumerate(cells["constraint"]):
        if cell in EXCEL_ERRORS:
            raise body.fault(row, excel_damage(cell))
        if not cell:
            raise body.fault(row, "this row has no constraint.")
        if len(cell) > MAX_CONSTRAINT_CHARACTERS:
            raise LimitError(
                f"{grid.source}, line {body.lines[row]}: a constraint in a table can be at most "
                f"{MAX_CONSTRAINT_CHARACTERS:,} characters long. Write it in a .phon file."
            )
    tiers = [found[1] if (found := _UCLA_TIER.fullmatch(cell)) else cell for cell in cells["tier"]]
    weights = _weights(body, cells["weight"], cells["constraint"])
    rows = map(
        Row,
        body.lines,
        cells["constraint"],
        tiers,
        weights,
        cells["name"],
        cells["regexp"],
        strict=False,
    )
    # Without its `regexp` column, maxent2's output still shows: no star, and the tier first.
    starless = all(cell.startswith("[") and cell.endswith("]") for cell in cells["constraint"])
    maxent2 = "regexp" in places or (
        starless
        and places.get("tier") == 0
        and any(re.search(r"[-+]wb\b", cell) for cell in cells["constraint"])
    )
    chosen = _of_language(grid.source, list(rows), cells["language"], language)
    return ConstraintTable(grid.source, chosen, maxent2)


def _read_grid(source: Source, sheet: str | None) -> Grid:
    data, name = read_bytes(source), name_of(source)
    if not is_workbook(data) and not _UNSPLIT.search(text := decode(data, name)):
        # A single column, whose commas are all inside feature matrices.
        data = re.sub(r"(?m)^(.+)$", r"\1\t-", text).encode()
        grid = parse_grid(data, name, sheet)
        return Grid(name, grid.columns[:1], grid.lines, [1] * len(grid))
    return parse_grid(data, name, sheet)


def _by_header(grid: Grid, weight_column: str | None) -> tuple[Grid, dict[str, int]] | None:
    headings = _HEADINGS | ({"weight": (weight_column.casefold(),)} if weight_column else {})
    for row in range(min(len(grid), _MAX_TITLE_ROWS)):
        header = [" ".join(cell.casefold().split()) for cell in grid.row(row)]
        places = {
            role: header.index(name)
            for role, names in headings.items()
            for name in reversed(names)
            if name in header
        }
        # A column of tiers that went unnoticed would put every constraint on the whole word.
        for at, name in enumerate(header):
            if name.startswith(("proj", "tier")):
                places.setdefault("tier", at)
        filled = sum(map(bool, header))
        if "constraint" not in places or (filled == 1 and len(grid.columns) > 1):
            continue
        names = listed(filter(None, grid.row(row)))
        near = any(name.startswith(("weight", "wt")) or name == "w" for name in header)
        if "weight" not in places and (weight_column or near):
            raise PhonodslError(
                f"{grid.source} has no column `{weight_column or 'weight'}`, but {names}. "
                f"Name the column of weights with {option('weight_column')}."
            )
        for role, at in places.items():
            if header.count(header[at]) > 1:
                raise grid.fault(row, f"two columns are headed `{role}`. Rename one.")
        body = grid.below(row)
        width = max(at for at, name in enumerate(header) if name) + 1
        for number, (_, cells) in enumerate(body.rows()):
            if any(cells[width:]) and grid.delimiter in (",", ";"):
                raise body.fault(
                    number,
                    f"this row has more cells than the header. Put double quotes around a cell "
                    f"that holds `{grid.delimiter}`, or separate the columns with tabs.",
                )
        return body, places
    return None


def _by_content(grid: Grid, weight_column: str | None) -> tuple[Grid, dict[str, int]]:
    """With no header: the constraint, its tier before or after it, and then its weight."""
    if weight_column:
        raise PhonodslError(f"{grid.source} has no header, so no column `{weight_column}`.")
    start, at = next(
        (
            (row, at)
            for row in range(min(len(grid), _MAX_TITLE_ROWS))
            for at, cell in enumerate(grid.row(row)[:2])
            if _CONSTRAINT.match(cell)
        ),
        (0, None),
    )
    titled = all(not any(grid.row(row)[1:]) for row in range(start))
    if at is None or not titled or (start and len(grid.columns) == 1):
        raise PhonodslError(
            f"{grid.source} is not a table of constraints. Expected a grammar file from the UCLA "
            "learner or maxent2, or a table headed `constraint`, `weight` and `projection`."
        )
    body = grid.take(slice(start, None))
    places = {"constraint": at}
    for place, column in enumerate(body.columns[:3]):
        if place != at and any(column):
            numeric = any(is_number(cell) or cell.casefold() in _HARD for cell in column)
            if not numeric:
                places.setdefault("tier", place)
            elif place > at:
                places.setdefault("weight", place)
    return body, places


def _weights(body: Grid, cells: list[str], constraints: list[str]) -> list[float | None]:
    numerals = ["" if cell.casefold() in _HARD else cell for cell in cells]
    # maxent2 parts thousands with commas, which shows when other weights have points.
    mixed = all(any(mark in cell for cell in numerals) for mark in ".,")
    numbers = read_numbers(body, numerals, "weight", large=mixed).tolist()
    for row, number in enumerate(numbers):
        if number < 0 and "allow negative" not in constraints[row]:
            raise body.fault(
                row,
                f"the weight {shown(cells[row])} is negative. A weight here is a penalty, 0 or "
                "more; if the table gives harmonies, change all their signs. For a reward, end "
                "its constraint with `allow negative`.",
            )
    return [
        None if is_missing(cell) else HARD if math.isnan(number) else number
        for cell, number in zip(cells, numbers, strict=True)
    ]


def _of_language(source: str, rows: list[Row], cells: list[str], wanted: str | None) -> list[Row]:
    languages = list(dict.fromkeys(filter(None, cells)))
    if wanted is None and len(languages) < 2:
        return rows
    if not languages:
        raise PhonodslError(f"{source} has no `language` column to choose {wanted} from.")
    chosen, current = [], ""
    for row, cell in zip(rows, cells, strict=True):
        current = cell or current  # A merged cell is filled only in its first row.
        if current.casefold() == (wanted or "").casefold():
            chosen.append(row)
    if not wanted or not chosen:
        raise PhonodslError(
            f"{source} holds a grammar for each of {listed(languages, most=40)}. "
            f"Choose one with {option('language')}."
        )
    return chosen
