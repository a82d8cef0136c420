"""Finding the title and the header at the top of a table of words."""

import re

from phonodsl.phonology.corpus import tidy_forms
from phonodsl.tables.columns import (
    KNOWN_NAMES,
    TRANSCRIPTION_NAME,
    WORD_NAMES,
    is_numeric,
)
from phonodsl.tables.grid import Grid
from phonodsl.tables.likeness import Likeness, is_enclosed, letter_count, likeness, sample_of
from phonodsl.tables.numbers import is_missing, is_number

_MAX_TITLE_ROWS = 20
_SAMPLE_ROWS = 200
_LIST_NAME = re.compile(r"stimul(?:i|us)|items|onsets?|lexicon|wordlist|V1", re.IGNORECASE)
_VECTOR_NAMES = ("x", "0", "value")  # As R, pandas and the tidyverse head a lone column.
_PROSE = re.compile(r"[A-Z][a-z]{2}|[A-Z]{4}")


def title_rows(grid: Grid) -> int:
    """How many rows at the top are prose, alone on their lines, in a file with no other prose."""
    first = grid.columns[0]
    top = range(min(len(grid) - 2, _MAX_TITLE_ROWS))
    count = next((r for r in top if not _PROSE.search(first[r]) or any(grid.row(r)[1:])), len(top))
    if not count and _starts_with_a_phrase(grid):
        count = 1
    if not count or len(grid) - count < 2:
        return 0
    symbols = set(" ".join(sample_of(first[count:])).split())
    if any(2 * len(symbols.intersection(cell.split())) > cell.count(" ") for cell in first[:count]):
        return 0  # Such as `Ngw a`, a word after all.
    set_apart = grid.lines[count] - grid.lines[count - 1] > 1
    unbroken = grid.lines[-1] - grid.lines[count] == len(grid) - count - 1
    wider = len(grid.columns) > 1 and all(grid.columns[1][count:])
    alone = not any(map(_PROSE.search, sample_of(first[count:])))
    return count if (alone and count <= 3) or (set_apart and unbroken) or wider else 0


def _starts_with_a_phrase(grid: Grid) -> bool:
    """Whether a few words, with no capital to mark them, stand above the only blank line."""
    if len(grid) < 4 or any(grid.row(0)[1:]) or not re.search(r"\w{3}[ :]", grid.columns[0][0]):
        return False
    return grid.lines[1] - grid.lines[0] > 1 and grid.lines[-1] - grid.lines[1] == len(grid) - 2


def name_key(name: str) -> str:
    return tidy_forms([name])[0].casefold().replace(" ", "_")


def header_row(grid: Grid, column: str | None, quoted: bool) -> int | None:
    word_names = set(WORD_NAMES)
    if column and not str(column).isdecimal():
        word_names.add(name_key(str(column)))
    ranks = {}
    for row in range(min(len(grid), _MAX_TITLE_ROWS + 1)):
        cells = [name_key(cell) for cell in grid.row(row) if cell]
        known = word_names.union(KNOWN_NAMES - {"n"} if cells[1:] else ()).intersection(cells)
        if cells[1:] and not any(is_segments(cell) or is_enclosed(cell) for cell in grid.row(row)):
            known |= set(filter(TRANSCRIPTION_NAME.fullmatch, cells[1:] if row else cells))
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
    entry = any(is_number(cell) or is_segments(cell) or is_enclosed(cell) for cell in first)
    if above_numbers and not entry:
        return 0
    return 0 if len(grid) > 1 and _is_unlike_the_rest(grid, quoted) else None


def _is_unlike_the_rest(grid: Grid, quoted: bool) -> bool:
    """Whether the first row names its columns, though in names that we don't know."""
    first, rest = grid.row(0), [cells[1 : _SAMPLE_ROWS + 1] for cells in grid.columns]
    if len(first) == 1:
        name = first[0]
        if name in _VECTOR_NAMES and (quoted or _is_alone(name, rest[0])):
            return True
        named = TRANSCRIPTION_NAME.fullmatch(name) or _LIST_NAME.fullmatch(name)
        # `ipa` and `token` could be words, where words have no spaces.
        return bool(named) and (len(name) > 6 or not name.islower() or bool(likeness(rest[0])))
    row_names = all(map(str.isdecimal, rest[0])) and len(set(rest[0])) == len(rest[0])
    short = grid.widths[0] < min(grid.widths[1:_SAMPLE_ROWS]) and not is_number(first[0])
    if row_names and (not first[0] or (short and rest[0][0] == "1")):
        return True
    if any(is_segments(cell) or is_enclosed(cell) or is_number(cell) for cell in first):
        return False
    return any(
        name.isascii() and letter_count(name) > 3 and likeness(cells) >= Likeness.ENCLOSED
        for name, cells in zip(first, rest, strict=True)
    )


def _is_entry(grid: Grid, row: int, cells: list[str], known: set[str]) -> bool:
    """Whether a row with one name in it has it as a word or a gloss: `word,20`, `k a,group`."""
    if cells[1:] and (all(map(is_number, cells[1:])) or is_segments(grid.columns[0][row])):
        return True
    if row == 0 or not could_be_entry(grid, row - 1, len(cells)):
        return False
    if cells[0] not in known:
        return True
    set_apart = grid.lines[row] - grid.lines[row - 1] > 1
    return not set_apart and not any(" " in cell for cell in grid.columns[0][:_SAMPLE_ROWS])


def _is_alone(name: str, cells: list[str]) -> bool:
    """Whether it is the only one-segment word of several, and that segment is in no other."""
    spaced = len(cells) > 2 and all(" " in cell for cell in cells)
    return spaced and name not in " ".join(cells).split()


def could_be_entry(grid: Grid, row: int, width: int) -> bool:
    return sum(map(bool, grid.row(row))) >= width


def is_segments(cell: str) -> bool:
    """Whether the cell is more like `b l ɪ k` than like `item number`."""
    parts = cell.split()
    return len(parts) > 1 and max(map(len, parts)) <= len("t͡ʃʰ")
