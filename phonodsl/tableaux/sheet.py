"""The cells of a sheet of tableaux, in OTSoft's layout or maxent.ot's."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.reporter import warn
from phonodsl.tables.grid import EXCEL_ERRORS, Grid, excel_damage, shown
from phonodsl.tables.numbers import is_number, read_numbers
from phonodsl.tables.writing import unguard_formula

INPUT, CANDIDATE, FREQUENCY, FIRST_CONSTRAINT = range(4)

MAX_TABLEAU_NUMBER = 1e12

_BLANK = ("", "NA")  # R writes an empty cell as NA.
_FREQUENCY_STEMS = ("freq", "count", "obs", "prob", "prop", "token", "type", "win", "share", "%")
_LAYOUT = (
    "The columns are the input, the candidate, its frequency, and then one for each constraint, "
    "under a row of the constraints' names."
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows below the header. `names` and `short_names` head the constraints' columns."""

    body: Grid
    names: list[str]
    short_names: list[str]
    skipped: int

    @classmethod
    def of(cls, grid: Grid) -> Sheet:
        # A title fills only the first cell of its row.
        top = next((row for row in range(len(grid)) if any(grid.row(row)[1:])), 0)
        has_row_numbers = [cell.casefold() for cell in grid.row(top)[:2]] == ["", "input"]
        if has_row_numbers:  # R writes them unless told not to.
            widths = [width - 1 for width in grid.widths]
            grid = replace(grid, columns=grid.columns[1:], widths=widths)
        header = grid.row(top)
        if len(header) <= FREQUENCY or is_number(header[FREQUENCY]) or top + 1 == len(grid):
            raise PhonodslError(f"{grid.source} does not hold tableaux. {_LAYOUT}")
        _check_frequency_heading(grid, header[FREQUENCY])
        short = grid.row(top + 1)
        has_two_headers = not any(short[:FIRST_CONSTRAINT]) or short[:3] == header[:3]
        names = list(map(unguard_formula, header[FIRST_CONSTRAINT:]))
        short_names = list(map(unguard_formula, short[FIRST_CONSTRAINT:]))
        body = grid.below(top + has_two_headers)
        sheet = cls(body, names, short_names if has_two_headers else names, int(has_row_numbers))
        sheet._check_header(grid.lines[top])
        sheet._check_rows()
        return sheet

    def cell(self, row: int, column: int) -> str:
        """As a spreadsheet names it, such as D5."""
        letters, number = "", column + self.skipped + 1
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.body.lines[row]}"

    def fault(self, row: int, column: int, message: str) -> PhonodslError:
        heading = ["input", "candidate", "frequency", *self.names][column]
        under = f" ({heading})" if heading else ""
        return self.body.fault(row, f"cell {self.cell(row, column)}{under} {message}")

    def texts(self, column: int) -> list[str]:
        cells = self.body.columns[column]
        if damaged := EXCEL_ERRORS.intersection(cells):
            cell = min(damaged)
            raise self.fault(cells.index(cell), column, f"is lost. {excel_damage(cell)}")
        return list(map(unguard_formula, cells))

    def numbers(self, column: int) -> Floats:
        """A column of counts, in which an empty cell is 0."""
        cells = self.body.columns[column]
        distinct = dict.fromkeys(cells)
        for cell in distinct:
            if cell not in _BLANK and not is_number(cell):
                stars = " Write the number of stars." if set(cell) <= set("*!") else ""
                message = f"holds {shown(cell)}, which is not a number.{stars}"
                raise self.fault(cells.index(cell), column, message)
        if all(cell.isdecimal() or cell in _BLANK for cell in distinct):
            meanings = {cell: 0.0 if cell in _BLANK else float(cell) for cell in distinct}
            values = np.fromiter(map(meanings.__getitem__, cells), float, len(cells))
        else:
            values = read_numbers(self.body, cells, "count", large=column == FREQUENCY)
            values = np.nan_to_num(values)
        for row in np.flatnonzero((values < 0) | (values > MAX_TABLEAU_NUMBER))[:1].tolist():
            rule = "be negative" if values[row] < 0 else f"pass {MAX_TABLEAU_NUMBER:g}"
            raise self.fault(row, column, f"holds {cells[row]}, but a count cannot {rule}.")
        return values

    def starts(self) -> Ints:
        """Each tableau's first row. Its input may be on every row, or only on that one."""
        inputs, candidates = self.body.columns[INPUT], self.body.columns[CANDIDATE]
        if not inputs[0]:
            raise self.fault(0, INPUT, "is empty, but the first candidate needs an input.")
        starts = [0]
        for row, own in enumerate(inputs[1:], 1):
            first = starts[-1]
            # The same input may come again at once, which shows in its first candidate.
            if own and (
                own != inputs[row - 1]
                or (candidates[row] == candidates[first] and self._are_alike(row, first))
            ):
                starts.append(row)
        return np.array(starts)

    def _are_alike(self, row: int, other: int) -> bool:
        columns = self.body.columns[FIRST_CONSTRAINT:]
        return all((column[row] or "0") == (column[other] or "0") for column in columns)

    def _check_header(self, line: int) -> None:
        source = self.body.source
        if not len(self.body):
            raise PhonodslError(f"{source} has no candidates. {_LAYOUT}")
        for column, name in enumerate(self.names, FIRST_CONSTRAINT):
            cells = self.body.columns[column]
            if name in EXCEL_ERRORS:
                raise PhonodslError(f"{source}, line {line}: {excel_damage(name)}")
            if not name and (filled := next(filter(None, cells), "")):
                message = f"holds {shown(filled)}, but no constraint heads that column."
                raise self.fault(cells.index(filled), column, message)
        for name, count in Counter(filter(None, self.names)).items():
            if count > 1:
                raise PhonodslError(f"{source}, line {line}: {shown(name)} heads {count} columns.")

    def _check_rows(self) -> None:
        body = self.body
        if "" in body.columns[CANDIDATE]:
            message = "is empty. Each row needs a candidate; write ∅ for a silent one."
            raise self.fault(body.columns[CANDIDATE].index(""), CANDIDATE, message)
        if min(body.widths) >= len(body.columns) or self._lost_only_trailing_tabs():
            return
        row = next(row for row, width in enumerate(body.widths) if width < len(body.columns))
        message = f"is missing: this row has {body.widths[row]} cells, not {len(body.columns)}."
        raise self.fault(row, body.widths[row], message)

    def _lost_only_trailing_tabs(self) -> bool:
        """Editors strip them. Then no row ends in an empty cell, and blanks stand for zeros."""
        columns = self.body.columns
        return (
            self.body.delimiter == "\t"
            and not any("0" in column for column in columns[FIRST_CONSTRAINT:])
            and all(
                width <= len(columns) and columns[width - 1][row]
                for row, width in enumerate(self.body.widths)
            )
        )


def _check_frequency_heading(grid: Grid, heading: str) -> None:
    folded = heading.casefold()
    if folded not in ("", "n", "f") and not any(stem in folded for stem in _FREQUENCY_STEMS):
        warn(f"{grid.source}: the third column, {shown(heading)}, is read as the frequencies.")
