"""Finding a word table's header, if it has one, and its column of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, islice

from phonodsl.errors import PhonodslError
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.reporter import option, warn
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.numbers import is_missing, is_number

WORD_NAMES = ("form", "word", "forms", "words")
COUNT_NAMES = ("count", "frequency", "counts", "freq")

_KNOWN_NAMES = frozenset({*WORD_NAMES, *COUNT_NAMES, "rating", "group", "n"})
_MAX_TITLE_ROWS = 20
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

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that there is, other than the words'."""
        keys = [_key(name) if at != self.words else None for at, name in enumerate(self.names)]
        return next((keys.index(key) for key in map(_key, names) if key in keys), None)


def word_table(grid: Grid, column: str | None = None) -> WordTable:
    """Part the header from the words. `column` is the name or the number of the words' column."""
    header = _header_row(grid, column)
    if header is None:
        _check_even(grid)
        names = _names([""] * len(grid.columns))
        words = _named(grid, names, column) if column else int(_is_numbered(grid))
        return WordTable(grid, _with_group(grid, names, words), words, False)
    if any(_could_be_entry(grid, row, sum(map(bool, grid.row(header)))) for row in range(header)):
        warn(f"{grid.source}: passed over what is above the header on line {grid.lines[header]}.")
    return headed_table(grid.below(header), grid.row(header), column, grid.widths[header])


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
    words = _named(body, names, column) if column else _word_column(body, names)
    return WordTable(body, names, words, True)


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether a column is meant as numbers: at least half of its first values are."""
    sample = list(islice(filterfalse(is_missing, cells), _SAMPLE_ROWS))
    return bool(sample) and 2 * sum(map(is_number, sample)) >= len(sample)


def is_filled(cells: Sequence[str]) -> bool:
    """A column that is mostly empty holds notes."""
    return 2 * cells.count("") <= len(cells)


def _is_numbered(grid: Grid) -> bool:
    """Whether the first column counts 1, 2, 3… beside words in the second."""
    if len(grid) < 2 or len(grid.columns) < 2 or not _has_segments(grid.columns[1]):
        return False
    numbers = grid.columns[0]
    return any(
        all(cell == str(number) for number, cell in enumerate(numbers, start)) for start in (0, 1)
    )


def _with_group(grid: Grid, names: list[str], words: int) -> list[str]:
    for at, cells in enumerate(grid.columns):
        if at > words and is_filled(cells) and not is_numeric(cells) and not _has_segments(cells):
            return [*names[:at], "group", *names[at + 1 :]]
    return names


def _key(name: str) -> str:
    return tidy_forms([name])[0].casefold().replace(" ", "_")


def _header_row(grid: Grid, column: str | None) -> int | None:
    word_names = set(WORD_NAMES)
    if column and not str(column).isdecimal():
        word_names.add(_key(str(column)))
    ranks = {}
    for row in range(min(len(grid), _MAX_TITLE_ROWS + 1)):
        cells = [_key(cell) for cell in grid.row(row) if cell]
        known = word_names.union(_KNOWN_NAMES - {"n"} if cells[1:] else ()).intersection(cells)
        if len(known) > 1 or (known and not _is_entry(grid, row, cells, known)):
            ranks[row] = (len(known), len(cells), "form" in known)
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    # Names that we don't know still give themselves away by standing above numbers.
    first = grid.row(0)
    above_numbers = any(
        not is_missing(name) and not name.startswith("#") and is_numeric(cells[1:])
        for name, cells in zip(first[1:], grid.columns[1:], strict=True)
    )
    named = above_numbers and not any(map(is_number, first)) and not _is_segments(first[0])
    return 0 if named else None


def _is_entry(grid: Grid, row: int, cells: list[str], known: set[str]) -> bool:
    """Whether a row with one name in it has it as a word or a gloss: `word,20`, `k a,group`."""
    if cells[1:] and (all(map(is_number, cells[1:])) or _is_segments(grid.columns[0][row])):
        return True
    if row == 0 or not _could_be_entry(grid, row - 1, len(cells)):
        return False
    if cells[0] not in known:
        return True
    set_apart = grid.lines[row] - grid.lines[row - 1] > 1
    return not set_apart and not any(" " in cell for cell in grid.columns[0][:_SAMPLE_ROWS])


def _could_be_entry(grid: Grid, row: int, width: int) -> bool:
    return sum(map(bool, grid.row(row))) >= width


def _is_segments(cell: str) -> bool:
    """Whether the cell is more like `b l ɪ k` than like `item number`."""
    parts = cell.split()
    return len(parts) > 1 and max(map(len, parts)) <= len("t͡ʃʰ")


def _has_segments(cells: Sequence[str]) -> bool:
    """Whether the column is one of spaced words. Labels such as `no cue` are few and repeat."""
    sample = set(cells[:_SAMPLE_ROWS])
    return any(_is_segments(cell) and min(map(len, cell.split())) == 1 for cell in sample) and (
        2 * len(sample) > len(cells[:_SAMPLE_ROWS])
    )


def _names(header: list[str]) -> list[str]:
    """A distinct name for each column. The names that phonodsl knows are put in lower case."""
    names: dict[str, None] = {}
    for number, cell in enumerate(tidy_forms(header), 1):
        name = _key(cell) if _key(cell) in _KNOWN_NAMES else cell or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def _named(grid: Grid, names: list[str], column: str) -> int:
    column = str(column)
    keys = list(map(_key, names))
    if column in names:
        return names.index(column)
    if _key(column) in keys:
        return keys.index(_key(column))
    if column in map(str, range(1, len(names) + 1)):
        return int(column) - 1
    raise PhonodslError(f"{grid.source} has no column '{column}'. {listed_columns(names)}")


def _word_column(body: Grid, names: list[str]) -> int:
    for name in WORD_NAMES:
        if name in names:
            return names.index(name)
    unknown = [at for at, name in enumerate(names) if name not in _KNOWN_NAMES]
    if len(unknown) == 1:
        return unknown[0]
    raise PhonodslError(
        f"{body.source}: the header has no column 'form' or 'word'. {listed_columns(names)} "
        f"Say which holds the words with {option('column')}."
    )


def listed_columns(names: Sequence[str]) -> str:
    """A sentence for a message."""
    return f"Its columns are {', '.join(map(shown, names[:30]))}{', …' * (len(names) > 30)}."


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
    message = f"this row has {width} cell{'s' * (width != 1)}, but {norm}."
    if grid.delimiter in (",", ";"):
        message += f" Put double quotes around a cell that holds '{grid.delimiter}'."
    return grid.fault(row, message)
