"""The cells of a sheet of tableaux, in OTSoft's layout or maxent.ot's."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.reporter import note, warn
from phonodsl.tableaux.margins import (
    CANDIDATE,
    FIRST_CONSTRAINT,
    FREQUENCY,
    INPUT,
    candidate_rows,
    is_weights_row,
    result_columns,
)
from phonodsl.tables.grid import EXCEL_ERRORS, Grid, excel_damage, shown
from phonodsl.tables.numbers import is_number, read_numbers
from phonodsl.tables.writing import unguard_formula

MAX_TABLEAU_NUMBER = 1e12

_BLANK = ("", "NA")  # R writes an empty cell as NA.
_FREQUENCY = re.compile(r"^[nf]$|freq|count|obs|prob|prop|token|type|win|share|%", re.IGNORECASE)
_HEADINGS = (
    ("input", "inputs"),
    ("output", "outputs", "candidate"),
    ("frequency", "freq", "count"),
)
_REMARKS = re.compile(r"(note|comment|remark|source)s?|gloss(es)?")
_LAYOUT = (
    "The columns are the input, the candidate, its frequency, and then one for each constraint, "
    "under a row of the constraints' names."
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows below the header, with their columns in the usual order.

    `names` and `short_names` head the constraints' columns, and `places` says where in the file
    each column was.
    """

    body: Grid
    names: list[str]
    short_names: list[str]
    places: list[int]

    @classmethod
    def of(cls, grid: Grid) -> Sheet:
        # A title fills only the first cell of its row.
        top = next((row for row in range(len(grid)) if any(grid.row(row)[1:])), 0)
        if top + 1 < len(grid) and is_weights_row(grid.row(top)):
            top += 1
        places = _places(grid.row(top), grid.below(top))
        ordered = replace(grid, columns=[grid.columns[place] for place in places])
        results = result_columns(ordered.row(top), ordered.below(top))
        places = places[: len(places) - len(results)]
        grid = replace(grid, columns=ordered.columns[: len(places)])
        header = grid.row(top)
        if len(header) <= FREQUENCY or is_number(header[FREQUENCY]) or top + 1 == len(grid):
            raise PhonodslError(f"{grid.source} does not hold tableaux. {_LAYOUT}")
        if header[FREQUENCY] and not _FREQUENCY.search(header[FREQUENCY]):
            heading = shown(header[FREQUENCY])
            warn(f"{grid.source}: the third column, {heading}, is read as the frequencies.")
        headers, last = [header], top
        for row in range(top + 1, min(top + 3, len(grid))):
            cells = grid.row(row)
            if is_weights_row(cells):
                note(f"{grid.source}: passed over the weights on line {grid.lines[row]}.")
            elif not headers[1:] and (not any(cells[:3]) or cells[:3] == header[:3]):
                headers.append(cells)
            else:
                break
            last = row
        names, short_names = (
            list(map(unguard_formula, row[FIRST_CONSTRAINT:])) for row in (header, headers[-1])
        )
        sheet = cls(candidate_rows(grid.below(last), headers), names, short_names, places)
        sheet._check_header(grid.lines[top])
        sheet._check_rows()
        return sheet

    def cell(self, row: int, column: int) -> str:
        """As a spreadsheet names it, such as D5."""
        letters, number = "", self.body.margin + self.places[column] + 1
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
        needed = max(self.places) + 1
        if min(body.widths) >= needed or self._lost_only_trailing_tabs():
            return
        row, width = next((row, own) for row, own in enumerate(body.widths) if own < needed)
        column = self.places.index(min(place for place in self.places if place >= width))
        raise self.fault(row, column, f"is missing: this row has {width} cells, not {needed}.")

    def _lost_only_trailing_tabs(self) -> bool:
        """Editors strip them. Then no row ends in an empty cell, and blanks stand for zeros."""
        columns = dict(zip(self.places, self.body.columns, strict=True))
        return (
            self.body.delimiter == "\t"
            and not any("0" in column for column in self.body.columns[FIRST_CONSTRAINT:])
            and all(
                width - 1 in columns and columns[width - 1][row]
                for row, width in enumerate(self.body.widths)
            )
        )


def _places(header: list[str], below: Grid) -> list[int]:
    """The columns to read. Under their usual headings, the first three may be anywhere."""
    folded = [heading.casefold() for heading in header]
    places = [
        at
        for at, column in enumerate(below.columns)
        if not (_REMARKS.fullmatch(folded[at]) and not any(map(is_number, column)))
    ]
    found = [next((at for at in places if folded[at] in each), None) for each in _HEADINGS]
    leading = [at for at in found if at is not None]
    if len(leading) < len(found):
        if any(at not in (None, usual) for at, usual in zip(found, places, strict=False)):
            raise PhonodslError(f"{below.source} lacks a column. {_LAYOUT}")
        return places
    # R writes the rows' numbers first, under no heading.
    others = [at for at in places if header[at] or at > max(leading)]
    return [*leading, *(at for at in others if at not in leading)]
