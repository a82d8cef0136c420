"""Human judgments: a word list with a rating or a group for each word."""

import re
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.files import Source
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.reporter import option, warn
from phonodsl.tables.cells import with_bare_words
from phonodsl.tables.columns import is_filled, is_numeric, listed_columns, numbers_rows
from phonodsl.tables.corpora import forms_of, frame_table, is_frame, read_word_table
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.headers import WordTable, position_of
from phonodsl.tables.numbers import is_missing, read_numbers
from phonodsl.tables.trials import responses_only

MAX_RATING = 1e15

_ONE_ANSWER = re.compile(r'\{"[^"]*": *"?([^",{}]*)"?\}')
_LABELLED = re.compile(r"([0-9]+) *[-–=:.(] *[^\W\d]\D*|[^\W\d]\D*\(([0-9]+)\)")
_YES_OR_NO = {"yes": "1", "y": "1", "true": "1", "no": "0", "n": "0", "false": "0"}


def read_ratings(
    source: Source,
    *,
    column: str | None = None,
    sheet: str | None = None,
    rating: str | None = None,
) -> Ratings:
    """Read judgments from a file, from a known data set, or from standard input (`-`).

    `column` names the column of words, `rating` that of ratings, and `sheet` a workbook's sheet.
    Several rows for one word are several responses. Words that have only a `group` get NaN.

    >>> ratings = read_ratings("scholes1966")
    >>> ratings.items[0], float(ratings.values[0]), ratings.groups[0]
    ('G R', 1.0, 'attested')
    """
    table, checksum = read_word_table(source, column, sheet, may_be_wide=not (column or rating))
    return _ratings(table, rating, checksum)


def as_ratings(ratings: Any) -> Ratings:
    """Ratings as they are, or from a path, a data set's name or a DataFrame."""
    if isinstance(ratings, Ratings):
        return ratings
    if isinstance(ratings, str | PathLike):
        return read_ratings(ratings)
    if is_frame(ratings):
        return _ratings(frame_table(ratings, "ratings", may_be_wide=True), None, "")
    raise PhonodslError(
        f"Expected ratings, but got {type(ratings).__name__}. "
        "Give a file's name, a DataFrame, or the result of read_ratings."
    )


def _ratings(table: WordTable, rating: str | None, checksum: str) -> Ratings:
    if not table.has_header and rating is None:
        table = _with_rating(table)
    rated = position_of(table.body, table.names, rating) if rating else table.find("rating")
    grouped, sized = table.find("group"), table.find("n")
    if rated == table.words:
        raise PhonodslError(f"{table.body.source}: the column '{rating}' holds the words.")
    if rated is None and grouped is None:
        raise PhonodslError(
            f"{table.body.source} has no column 'rating'. {listed_columns(table.names)} Name the "
            f"ratings' column with {option('rating')}, or put labels in a column 'group'."
        )
    if rated is not None:
        table = responses_only(_with_plain_answers(table, rated), rated)
    table = with_bare_words(table) if checksum else table
    body, forms = table.body, forms_of(table)
    values = np.full(len(forms), np.nan) if rated is None else _values(body, body.columns[rated])
    kept = range(len(forms)) if rated is None else np.flatnonzero(~np.isnan(values)).tolist()
    groups = [""] * len(forms) if grouped is None else _groups(body, forms, body.columns[grouped])
    rows_of: dict[tuple[str, str], list[int]] = {}
    for row in kept:
        rows_of.setdefault((forms[row], groups[row]), []).append(row)
    items = list(rows_of.values())

    rows = np.concatenate(items)
    owners = np.repeat(np.arange(len(items)), [len(item) for item in items])
    sizes = (
        np.ones(len(rows)) if sized is None else _sizes(body, body.columns[sized], rows.tolist())
    )
    totals = np.bincount(owners, sizes).astype(float)
    # A row that is itself a mean of n responses weighs n.
    means = np.bincount(owners, values[rows] * (sizes / totals[owners])).astype(float)
    others = {
        name: body.columns[at]
        for at, name in enumerate(table.names)
        if at not in (table.words, rated)
    }
    columns = {name: [cells[item[0]] for item in items] for name, cells in others.items()}
    lines = [body.lines[item[0]] for item in items]
    words = [form for form, _ in rows_of]
    layout = table.layout(words[0], ratings=rated) if checksum else None
    return Ratings(
        Corpus(words, np.ones(len(items)), lines, columns, body.source, checksum, layout=layout),
        means,
        [values[item] for item in items],
        None if sized is None else totals,
        None if grouped is None else [group for _, group in rows_of],
        None if sized is None else sizes,
        {name: [cells[row] for item in items for row in item] for name, cells in others.items()},
    )


def _with_rating(table: WordTable) -> WordTable:
    """With no header, numbers after the words are ratings, if no others could be."""
    columns = table.body.columns
    numeric = [
        at
        for at, cells in enumerate(columns)
        if at > table.words and is_numeric(cells) and is_filled(cells)
    ]
    if not numeric:
        return table
    at = numeric[0]
    if at + 1 in numeric or (numeric[1:] and numbers_rows(columns[at])):
        *others, last = (str(each + 1) for each in numeric)
        raise PhonodslError(
            f"{table.body.source} has no header, and columns {', '.join(others)} and {last} all "
            f"hold numbers. Say which holds the ratings, as in {option('rating', last)}."
        )
    names = [*table.names[:at], "rating", *table.names[at + 1 :]]
    return replace(table, names=names, chosen=table.chosen or len(numeric) > 1)


def _with_plain_answers(table: WordTable, rated: int) -> WordTable:
    columns = list(table.body.columns)
    answers = {cell: _plain_answer(cell) for cell in set(columns[rated])}
    columns[rated] = [answers[cell] for cell in columns[rated]]
    return replace(table, body=replace(table.body, columns=columns))


def _plain_answer(cell: str) -> str:
    """A survey may wrap its one answer in JSON, and label the points of its scale.

    >>> [_plain_answer(cell) for cell in ('{"Q0":5}', "7 - very good", "Impossible (1)", "1-2")]
    ['5', '7', '1', '1-2']
    """
    cell = wrapped[1] if (wrapped := _ONE_ANSWER.fullmatch(cell)) else cell
    return labelled[1] or labelled[2] if (labelled := _LABELLED.fullmatch(cell)) else cell


def _values(body: Grid, cells: list[str]) -> Floats:
    if all(cell.casefold() in _YES_OR_NO or is_missing(cell) for cell in set(cells)):
        cells = [_YES_OR_NO.get(cell.casefold(), cell) for cell in cells]
    values = read_numbers(body, cells, "rating")
    if (huge := np.abs(values) > MAX_RATING).any():
        row = int(huge.argmax())
        raise body.fault(row, f"the rating {shown(cells[row])} is beyond {MAX_RATING:.0e}.")
    missing = np.flatnonzero(np.isnan(values))
    if len(missing) == len(values):
        raise PhonodslError(f"{body.source}: every rating is missing.")
    if len(missing):
        warn(
            f"{body.source}: left out {len(missing):,} of {len(values):,} rows, whose rating is "
            f"missing. The first is on line {body.lines[int(missing[0])]}."
        )
    return values


def _sizes(body: Grid, cells: list[str], rows: list[int]) -> Floats:
    sizes = read_numbers(body, cells, "n", large=True)
    for row in rows:
        if not 0 < sizes[row] <= MAX_RATING:
            raise body.fault(row, f"n is {shown(cells[row])}, but must be a number of responses.")
    return sizes[rows]


def _groups(body: Grid, forms: list[str], cells: list[str]) -> list[str]:
    """Each row's group. A row that gives none takes the first that its word has."""
    first: dict[str, str] = {}
    for form, cell in zip(forms, cells, strict=True):
        if cell:
            first.setdefault(form, cell)
    groups = [cell or first.get(form, "") for form, cell in zip(forms, cells, strict=True)]
    for form, group, line in zip(forms, groups, body.lines, strict=True):
        if group != first.get(form, ""):
            warn(
                f"{body.source}, line {line}: {shown(form)} is in the groups {shown(first[form])} "
                f"and {shown(group)}. A word in several groups is a separate item in each."
            )
            break
    _warn_of_respelled(body, groups)
    return groups


def _warn_of_respelled(body: Grid, groups: list[str]) -> None:
    """`Attested` and `attested` may be a slip, but `CVC` and `cvc` may not, so both are kept."""
    spellings: dict[str, str] = {}
    for group in dict.fromkeys(groups):
        if (first := spellings.setdefault(group.casefold().rstrip("."), group)) != group:
            warn(
                f"{body.source}, line {body.lines[groups.index(group)]}: {shown(group)} and "
                f"{shown(first)} are two groups. If they are one, spell them alike."
            )
            return
