"""The responses in an experiment's log, which has a row for every event."""

import re
from collections.abc import Iterator

from phonodsl.errors import PhonodslError
from phonodsl.phonology.layout import passed_over
from phonodsl.tables.columns import is_numeric
from phonodsl.tables.grid import shown
from phonodsl.tables.headers import WordTable
from phonodsl.tables.numbers import is_missing, is_number

_MOST_KINDS = 30
_LEAST_LOG_COLUMNS = 5
_PRESET = re.compile("initial|start|default", re.IGNORECASE)
_FINAL = re.compile("(?<![a-z])(?:end|final|submit)|^response$", re.IGNORECASE)
_KIND_NAME = re.compile("type|event|parameter", re.IGNORECASE)
_NO_WORD = ("NULL", "null", "undefined")


def responses_only(table: WordTable, rated: int) -> WordTable:
    """Without the rows for instructions, other events of a trial, and a slider's start."""
    for singular, plural, find in (
        ("a row with no word", "rows with no word", _wordless),
        ("a slider's starting value", "starting values of a slider", _preset),
        ("an unfinished response", "unfinished responses", _unfinished),
        ("another event", "rows of other events", _other_events),
    ):
        if (rows := find(table, rated)) and len(rows) < len(table.body):
            lines = [table.body.lines[row] for row in sorted(rows)]
            kept = table.keeping([row for row in range(len(table.body)) if row not in rows])
            table = kept.passing_over(passed_over(singular, plural, lines))
    return table


def _wordless(table: WordTable, rated: int) -> set[int]:
    """A rating with no word is a fault, unless a column shows that its row is of another kind."""
    log, responses = len(table.names) >= _LEAST_LOG_COLUMNS, table.body.columns[rated]
    rows = {
        row
        for row, cell in enumerate(table.cells)
        if not cell
        or (log and (cell in _NO_WORD or (cell[0] == "<" and not is_number(responses[row]))))
    }
    answered = {row for row in rows if is_number(responses[row])}
    if not answered:
        return rows
    for _, cells in _label_columns(table, rated) if log else ():
        worded = {cell for row, cell in enumerate(cells) if row not in rows}
        if worded.isdisjoint(cells[row] for row in answered):
            return rows
    return set()


def _preset(table: WordTable, rated: int) -> set[int]:
    """Rows that are labelled as a starting value, and that repeat the words of other rows."""
    for _, cells in _label_columns(table, rated):
        if len(set(cells)) > _MOST_KINDS:
            continue
        for kind, rows in _rows_by(cells).items():
            values = {table.body.columns[rated][row] for row in rows}
            fixed = len(values) == 1 and len(rows) > 1
            named = _PRESET.search(kind) and (fixed or "value" in kind.lower())
            if named and all(map(is_number, values)):
                others = {
                    word for word, cell in zip(table.cells, cells, strict=True) if cell != kind
                }
                if others.issuperset(table.cells[row] for row in rows):
                    return set(rows)
    return set()


def _unfinished(table: WordTable, rated: int) -> set[int]:
    """Numbers logged on the way to a word's response, where a column of types marks that."""
    responses = table.body.columns[rated]
    for name, cells in _label_columns(table, rated):
        final = list(filter(_FINAL.search, set(cells))) if _KIND_NAME.search(name) else []
        if len(final) != 1:
            continue
        rows = [row for row, response in enumerate(responses) if is_number(response)]
        answered = {table.cells[row] for row in rows if cells[row] == final[0]}
        others = {row for row in rows if cells[row] != final[0]}
        if answered.issuperset(table.cells[row] for row in others):
            return others
    return set()


def _other_events(table: WordTable, rated: int) -> set[int]:
    """Words in place of numbers are other events, if some column tells the two kinds apart."""
    cells = table.body.columns[rated]
    numbers = {cell for cell in set(cells) if is_number(cell)}
    words = {cell for cell in set(cells) - numbers if not is_missing(cell)}
    least = 1 if len(table.names) >= _LEAST_LOG_COLUMNS else 2  # One alone may be a slip.
    if not numbers or sum(cell in words for cell in cells) < least:
        return set()
    choices = []
    for name, labels in _label_columns(table, rated):
        kinds = _rows_by(labels)
        rating = {k: rows for k, rows in kinds.items() if any(cells[r] in numbers for r in rows)}
        clean = not any(cells[row] in words for rows in rating.values() for row in rows)
        if clean and len(rating) <= min(_MOST_KINDS, sum(map(len, rating.values())) / 2):
            choices.append((name, rating))
    if not choices:
        return set()
    name, rating = max(choices, key=lambda choice: len(choice[1]))
    return set(range(len(cells))).difference(*_one_response(table, name, rating))


def _one_response(table: WordTable, name: str, kinds: dict[str, list[int]]) -> list[list[int]]:
    """Two kinds of number for the same words, such as rating and confidence, must not be mixed."""
    words = [{table.cells[row] for row in rows} for rows in kinds.values()]
    if 2 * sum(map(len, words)) < 3 * len(set().union(*words)):
        return list(kinds.values())
    if len(final := list(filter(_FINAL.search, kinds))) == 1:
        return [kinds[final[0]]]
    raise PhonodslError(
        f"{table.body.source}: the same words have numbers in rows of several kinds: the column "
        f"{shown(name)} has {', '.join(map(shown, kinds))}. Keep only the rows with the ratings."
    )


def _label_columns(table: WordTable, rated: int) -> Iterator[tuple[str, list[str]]]:
    for at, (name, cells) in enumerate(zip(table.names, table.body.columns, strict=True)):
        if at not in (table.words, rated) and not is_numeric(cells):
            yield name, cells


def _rows_by(cells: list[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        rows.setdefault(cell, []).append(row)
    return rows
