"""Ratings with a column for each participant or each word, made into a row for each response."""

import re
from dataclasses import replace

from phonodsl.tables.columns import KNOWN_NAMES, WORD_NAMES, is_numeric
from phonodsl.tables.grid import Grid
from phonodsl.tables.header_rows import name_key
from phonodsl.tables.headers import WordTable, headed_table
from phonodsl.tables.likeness import likeness
from phonodsl.tables.numbers import is_missing

_PARTICIPANT = re.compile(r"(?:p|pp|s|sub|subj|subject|participant|rater|speaker)_?[0-9]+")
_CODE = re.compile(r"[A-Za-z]*[0-9][0-9_.]*|.*_.*")
_BETWEEN_PHRASES = re.compile(r' [-–] |[\[\]()"“”]|[?:.] ')
_SCALE = frozenset(f"{point}{ending}" for point in range(11) for ending in ("", ".0"))
_FEWEST_WORDS = 8
"""So many columns on one small scale are hardly anything but a questionnaire."""
_MOST_HEADERS = 3  # Qualtrics gives each question its code, its text and its number.


def long_table(grid: Grid) -> WordTable | None:
    """None if the ratings are not laid out wide."""
    keys = list(map(name_key, grid.row(0)))
    if len(grid) < 3 or (KNOWN_NAMES - {*WORD_NAMES, "group"}).intersection(keys):
        return None
    return _by_participant(grid, keys) or _by_word(grid, keys)


def _by_participant(grid: Grid, keys: list[str]) -> WordTable | None:
    header, body = grid.row(0), grid.below(0)
    people = [
        at
        for at, key in enumerate(keys)
        if _PARTICIPANT.fullmatch(key) and is_numeric(body.columns[at])
    ]
    others = [at for at in range(len(keys)) if at not in people]
    if len(people) < 2 or not others:
        return None
    answered = _answered(body, people)
    columns = [[body.columns[at][row] for row, _ in answered] for at in others]
    columns.append([header[at] for _, at in answered])
    names = [*(header[at] for at in others), "participant"]
    table = _table(body, answered, columns, names, grid.lines[0])
    return table.changed(f"took {len(people):,} columns for one participant's ratings each")


def _by_word(grid: Grid, keys: list[str]) -> WordTable | None:
    if KNOWN_NAMES.intersection(keys):
        return None
    for headers in range(1, min(_MOST_HEADERS + 1, len(grid))):
        body = grid.below(headers - 1)
        rated = [at for at, cells in enumerate(body.columns) if _is_on_a_scale(cells)]
        if len(rated) >= _FEWEST_WORDS:
            break
    else:
        return None
    rated = _longest_run(rated)
    heading = min(1, headers - 1)
    words = _without_question([grid.columns[at][heading] for at in rated])
    if len(rated) < _FEWEST_WORDS or not all(words) or any(map(_CODE.fullmatch, words)):
        return None
    if any(likeness(cells) for cells in body.columns if not is_numeric(cells)):
        return None  # The words are in a column after all.
    word_at, answered = dict(zip(rated, words, strict=True)), _answered(body, rated)
    columns = [[word_at[at] for _, at in answered], [str(row + 1) for row, _ in answered]]
    table = _table(body, answered, columns, ["form", "participant"], grid.lines[heading])
    return table.changed(f"took {len(rated):,} headings for words, and each row for a participant")


def _table(
    body: Grid,
    answered: list[tuple[int, int]],
    columns: list[list[str]],
    names: list[str],
    line: int,
) -> WordTable:
    columns = [*columns, [body.columns[at][row] for row, at in answered]]
    lines = [body.lines[row] for row, _ in answered]
    long = Grid(body.source, columns, lines, [len(columns)] * len(lines), body.delimiter)
    return replace(headed_table(long, [*names, "rating"], None, len(columns)), header_line=line)


def _answered(body: Grid, places: list[int]) -> list[tuple[int, int]]:
    """The row and column of each response. Nobody need have rated every word."""
    cells = ((row, at) for row in range(len(body)) for at in places)
    return [(row, at) for row, at in cells if not is_missing(body.columns[at][row])]


def _is_on_a_scale(cells: list[str]) -> bool:
    given = {cell for cell in set(cells) if not is_missing(cell)}
    return bool(given) and given <= _SCALE


def _longest_run(places: list[int]) -> list[int]:
    runs: list[list[int]] = []
    for at in places:
        if not runs or runs[-1][-1] != at - 1:
            runs.append([])
        runs[-1].append(at)
    return max(runs, key=len)


def _without_question(headings: list[str]) -> list[str]:
    """What differs from one heading to the next.

    >>> _without_question(["How good is it? [blik]", "How good is it? [bnik]"])
    ['blik', 'bnik']
    """
    phrases = [list(map(str.strip, _BETWEEN_PHRASES.split(each))) for each in headings]
    shared = set(phrases[0]).intersection(*phrases)
    return [" ".join(phrase for phrase in own if phrase not in shared) for own in phrases]
