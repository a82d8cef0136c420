"""A table of words: its rows, a name for each column, and the column that holds the words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from phonodsl.errors import PhonodslError
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.layout import Layout, PassedOver, passed_over
from phonodsl.reporter import warn
from phonodsl.tables.columns import (
    KNOWN_NAMES,
    WORD_NAMES,
    headed_words,
    is_filled,
    is_numeric,
    listed_columns,
    unheaded_words,
    with_words_last,
)
from phonodsl.tables.grid import Grid
from phonodsl.tables.header_rows import (
    could_be_entry,
    header_row,
    is_segments,
    name_key,
    title_rows,
)
from phonodsl.tables.likeness import likeness, sample_of

_SAMPLE_ROWS = 200


@dataclass(frozen=True, eq=False)
class WordTable:
    """The rows under a header, a name for each column, and the position of the words.

    With no header, the first column of labels is `group`. Any other column that the file doesn't
    name is called by its number: `column2`.
    """

    body: Grid
    names: list[str]
    words: int
    has_header: bool
    header_line: int | None = None
    passed: tuple[PassedOver, ...] = ()
    changes: tuple[str, ...] = ()
    chosen: bool = False

    @property
    def cells(self) -> list[str]:
        """The column of words."""
        return self.body.columns[self.words]

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that there is, other than the words'."""
        keys = [name_key(name) if at != self.words else None for at, name in enumerate(self.names)]
        return next((keys.index(key) for key in map(name_key, names) if key in keys), None)

    def keeping(self, rows: list[int]) -> WordTable:
        return replace(self, body=self.body.select(rows))

    def passing_over(self, passed: tuple[PassedOver, ...]) -> WordTable:
        return replace(self, passed=self.passed + passed)

    def changed(self, change: str) -> WordTable:
        return replace(self, changes=(*self.changes, change))

    def layout(self, first: str, counts: int | None = None, ratings: int | None = None) -> Layout:
        """What was read, given the first word and the positions of those columns."""
        return Layout(
            tuple(self.names),
            self.names[self.words],
            first,
            self.header_line,
            None if counts is None else self.names[counts],
            None if ratings is None else self.names[ratings],
            self.passed,
            self.changes,
            bool(self.chosen or self.passed or self.changes),
        )


def word_table(grid: Grid, column: str | None = None, quoted: bool = False) -> WordTable:
    """Part the header from the words. `column` is the name or the number of the words' column.

    `quoted` says that the first line is in quotation marks, as R writes its headers.
    """
    header = header_row(grid, column, quoted)
    if header is None:
        return _unheaded_table(grid, column)
    if any(could_be_entry(grid, row, sum(map(bool, grid.row(header)))) for row in range(header)):
        warn(f"{grid.source}: passed over what is above the header on line {grid.lines[header]}.")
    body, names, width = grid.below(header), grid.row(header), grid.widths[header]
    if _has_row_names(body, width):
        names, width = ["", *names[:-1]], width + 1
    table = replace(headed_table(body, names, column, width), header_line=grid.lines[header])
    return table.passing_over(passed_over("a title", "lines of title", list(grid.lines[:header])))


def _unheaded_table(grid: Grid, column: str | None) -> WordTable:
    title = title_rows(grid)
    passed = passed_over("a title", "lines of title", list(grid.lines[:title]))
    grid = with_words_last(grid.below(title - 1) if title else grid)
    _check_even(grid)
    names = _names([""] * len(grid.columns))
    words = position_of(grid, names, column) if column else unheaded_words(grid)
    others = [cells for cells in grid.columns[1:] if is_filled(cells) and not is_numeric(cells)]
    chosen = not column and (words > 0 or any(map(likeness, others)))
    return WordTable(grid, _with_group(grid, names, words), words, False, None, passed, (), chosen)


def headed_table(body: Grid, header: list[str], column: str | None, width: int) -> WordTable:
    """The table under a known header, which is `width` cells wide."""
    if not len(body):
        raise PhonodslError(f"{body.source} has a header but no words.")
    for cells in body.columns[width:]:
        if any(cells):
            row = next(row for row, cell in enumerate(cells) if cell)
            raise _ragged(body, row, f"the header has {width}")
    kept = [at for at, cells in enumerate(body.columns) if header[at] or any(cells)]
    body = Grid(
        body.source, [body.columns[at] for at in kept], body.lines, body.widths, body.delimiter
    )
    names = _names([header[at] for at in kept])
    words = position_of(body, names, column) if column else headed_words(body, names)
    chosen = not column and (names[words] not in WORD_NAMES or _has_rival(body, words))
    return WordTable(body, names, words, True, chosen=chosen)


def _has_rival(body: Grid, words: int) -> bool:
    """Whether the header's choice looks less like transcriptions than another column does."""
    if len(body.columns) == 1 or likeness(body.columns[words]):
        return False
    spaced = any(" " in cell for cell in sample_of(body.columns[words]))
    return not spaced and any(map(likeness, body.columns))


def _has_row_names(body: Grid, width: int) -> bool:
    """R puts no cell in the header above the rows' names, which are numbers unless it is told."""
    if len(body) < 2 or len(body.columns) != width + 1 or min(body.widths) <= width:
        return False
    names = body.columns[0]
    return all(map(str.isdecimal, names)) and len(set(names)) == len(names)


def _with_group(grid: Grid, names: list[str], words: int) -> list[str]:
    for at, cells in enumerate(grid.columns):
        if at > words and is_filled(cells) and not is_numeric(cells) and not _has_segments(cells):
            return [*names[:at], "group", *names[at + 1 :]]
    return names


def _has_segments(cells: Sequence[str]) -> bool:
    """Whether the column is one of spaced words. Labels such as `no cue` are few and repeat."""
    sample = set(cells[:_SAMPLE_ROWS])
    return any(is_segments(cell) and min(map(len, cell.split())) == 1 for cell in sample) and (
        2 * len(sample) > len(cells[:_SAMPLE_ROWS])
    )


def _names(header: list[str]) -> list[str]:
    """A distinct name for each column. The names that phonodsl knows are put in lower case."""
    names: dict[str, None] = {}
    for number, cell in enumerate(tidy_forms(header), 1):
        name = name_key(cell) if name_key(cell) in KNOWN_NAMES else cell or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def position_of(grid: Grid, names: list[str], column: str) -> int:
    """The column of this name or number."""
    column = str(column)
    keys = list(map(name_key, names))
    if column in names:
        return names.index(column)
    if name_key(column) in keys:
        return keys.index(name_key(column))
    if (number := column.removeprefix("column")) in map(str, range(1, len(names) + 1)):
        return int(number) - 1
    raise PhonodslError(f"{grid.source} has no column '{column}'. {listed_columns(names)}")


def _check_even(grid: Grid) -> None:
    """With no header to go by, a comma on only some lines may be part of a word or a number."""
    if grid.delimiter not in (",", ";") or len(grid.columns) == 1:
        return
    if len(grid.columns) == 2 and is_numeric(grid.columns[1]):
        return  # Counts are optional.
    widths = [min(width, len(grid.columns)) for width in grid.widths]
    for row, width in enumerate(widths):
        if width != widths[0]:
            raise _ragged(grid, row, f"line {grid.lines[0]} has {widths[0]}")


def _ragged(grid: Grid, row: int, norm: str) -> PhonodslError:
    width = grid.widths[row]
    message = f"this row has {width} cell{'s' if width != 1 else ''}, but {norm}."
    if grid.delimiter in (",", ";"):
        message += f" Put double quotes around a cell that holds '{grid.delimiter}'."
    return grid.fault(row, message)
