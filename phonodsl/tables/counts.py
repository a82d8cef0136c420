"""Finding and reading the counts of a word list."""

import re
from dataclasses import replace

import numpy as np

from phonodsl.phonology.arrays import Floats
from phonodsl.reporter import warn
from phonodsl.tables.columns import COUNT_NAMES, is_filled, is_numeric, numbers_rows
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.headers import WordTable
from phonodsl.tables.numbers import read_numbers

MAX_COUNT = 1e15

_LIKE_A_COUNT = re.compile(r"freq|^tokens$|^occurrences$|(?:token|type|word).?count", re.IGNORECASE)


def with_count(table: WordTable) -> WordTable:
    """With no header, numbers next to the words are counts, unless they number the rows."""
    columns = table.body.columns
    at = table.words + 1
    if len(columns) == at == 2 and not numbers_rows(columns[0]):
        at = 0
    if table.has_header or at == len(columns) or not is_numeric(columns[at]):
        return table
    return replace(table, names=[*table.names[:at], "count", *table.names[at + 1 :]])


def count_column(table: WordTable) -> int | None:
    """`n` holds counts only if there are no other numbers, such as ratings, for it to describe."""
    if (at := table.find(*COUNT_NAMES)) is not None or (at := table.find("n")) is None:
        return at
    numeric = [
        other
        for other, cells in enumerate(table.body.columns)
        if other != table.words and is_numeric(cells) and (other > 0 or not numbers_rows(cells))
    ]
    return at if numeric == [at] else None


def read_counts(table: WordTable) -> Floats:
    """Each row's count, which is 1 where the table has no counts."""
    body, at = table.body, count_column(table)
    if at is None:
        _warn_of_unread(table)
        return np.ones(len(body))
    name, cells = table.names[at], body.columns[at]
    # Lists of stimuli often have a frequency that is `high` or `low`.
    if name.startswith("freq") and all(cell.isalpha() for cell in cells):
        warn(f"{body.source}: the column '{name}' has no numbers, so it isn't counts.")
        return np.ones(len(body))
    if table.has_header:
        return _counts(body, cells)
    counts = _counts(body, [cell or "1" for cell in cells])
    _warn_of_title(body, cells)
    return counts


def _warn_of_unread(table: WordTable) -> None:
    for at, (name, cells) in enumerate(zip(table.names, table.body.columns, strict=True)):
        likely = _LIKE_A_COUNT.search(name) if table.has_header else at > table.words
        if likely and at != table.words and is_numeric(cells) and is_filled(cells):
            warn(
                f"{table.body.source}: {shown(name)} is not read as counts, so each row counts "
                "once. If it holds counts, head it 'count', and the words 'form'."
            )
            return


def _warn_of_title(body: Grid, counts: list[str]) -> None:
    uncounted = counts.count("")
    if 0 < uncounted < len(counts) / 2 and not any(counts[:uncounted]):
        warn(
            f"{body.source}, line {body.lines[0]}: this has no count, and is read as a word seen "
            "once. If it is a title, put a header (form, count) under it."
        )


def _counts(body: Grid, cells: list[str]) -> Floats:
    counts = read_numbers(body, cells, "count", large=True)
    faults = (
        (np.isnan(counts), "this row has no count. Give it one, or rename the column."),
        (counts < 0, "the count {} is negative."),
        (counts > MAX_COUNT, f"the count {{}} is above the limit of {MAX_COUNT:.0e}."),
    )
    for faulty, message in faults:
        if faulty.any():
            row = int(faulty.argmax())
            raise body.fault(row, message.format(shown(cells[row])))
    return counts
