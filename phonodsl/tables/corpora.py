"""Word lists, from files and from Python."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from phonodsl.datasets.locate import locate, names_a_file, names_shipped_data
from phonodsl.errors import PhonodslError
from phonodsl.files import Source, decode, is_model, name_of, read_bytes
from phonodsl.phonology.corpus import Corpus, Ratings, tidy_forms
from phonodsl.phonology.layout import passed_over
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import warn
from phonodsl.tables import cmu
from phonodsl.tables.cells import with_bare_words, without_wordless
from phonodsl.tables.comments import named_by_comments, without_comments
from phonodsl.tables.counts import count_column, read_counts, with_count
from phonodsl.tables.features import is_feature_table
from phonodsl.tables.grid import (
    EXCEL_ERRORS,
    Grid,
    excel_damage,
    is_workbook,
    parse_grid,
    shown,
    split_text,
)
from phonodsl.tables.headers import WordTable, headed_table, word_table
from phonodsl.tables.numbers import is_number
from phonodsl.tables.records import records_grid
from phonodsl.tables.spaces import parted_at_spaces, quoted_with_tabs
from phonodsl.tables.wide import long_table

WordSource = Corpus | Ratings | Source | Mapping[str, float] | Iterable[Any]
"""Whatever `as_corpus` takes."""

_GRAMMAR_LINE = re.compile(
    r'^(?:phon \d+$|features from \S|constraint \S+: |title ")', re.MULTILINE
)
_TOTAL = re.compile(r"(?:Grand [Tt]otal|Totals?|TOTALS?|Sum|SUM|Mean|Average):?")
_ORDER = "Are the arguments in the wrong order? The grammar or model comes first."


def read_corpus(source: Source, *, column: str | None = None, sheet: str | None = None) -> Corpus:
    """Read a word list from a file, from a known data set, or from standard input (`-`).

    `column` names the column that holds the words, and `sheet` a workbook's sheet.

    >>> corpus = read_corpus("scholes1966", column="word")
    >>> len(corpus), corpus[0], corpus.columns["yes"][0]
    (61, 'G R AH N', '33')
    """
    return _file_corpus(source, column, sheet, counts=True)


def read_words(source: Source, *, column: str | None = None, sheet: str | None = None) -> Corpus:
    """As `read_corpus`, for scoring: every row counts 1, and a column of counts is only text."""
    return _file_corpus(source, column, sheet, counts=False)


def as_corpus(words: WordSource, *, counts: bool = True) -> Corpus:
    """Words in any shape that Python code holds them in.

    That is a corpus, ratings, a path, a DataFrame, a mapping from forms to counts, or an iterable
    of words, each a string or a sequence of segments. A bare string is a file or data set if it
    names one or looks like a file's name, and otherwise one word. Without `counts`, a
    table is read as by `read_words`.

    >>> list(as_corpus(["b l", ("b", "n"), ""])), list(as_corpus("b l"))
    (['b l', 'b n', '∅'], ['b l'])
    """
    if isinstance(words, Corpus):
        return words
    if isinstance(words, Ratings):
        return words.items
    if isinstance(words, PathLike) or (isinstance(words, str) and names_a_file(words)):
        return read_corpus(words) if counts else read_words(words)
    if is_frame(words):
        return _corpus(frame_table(words, "words"), counts=counts)
    if isinstance(words, bytes) or not isinstance(words, Iterable):
        raise PhonodslError(f"Expected words, but got {type(words).__name__}. {_ORDER}")

    listed = [words] if isinstance(words, str) else words
    forms = tidy_forms([word if type(word) is str else _spelled(word) for word in listed])
    if isinstance(words, set | frozenset):
        forms.sort()
    if not all(forms):
        forms = [form or EMPTY_WORD for form in forms]
    lines = range(1, len(forms) + 1)
    if not isinstance(words, Mapping):
        return Corpus(forms, np.ones(len(forms)), lines)
    cells = list(map(str, words.values()))
    body = Grid("words", [forms, cells], lines, [2] * len(forms))
    return _corpus(WordTable(body, ["form", "count"], 0, has_header=True), counts=counts)


def read_word_table(
    source: Source, column: str | None, sheet: str | None, *, may_be_wide: bool = False
) -> tuple[WordTable, str]:
    """A file of words parted into named columns, and the file's checksum.

    Ratings that `may_be_wide` can have a column for each participant or each word.
    """
    if not isinstance(source, str | PathLike):
        raise PhonodslError(f"Expected the name of a file, but got {type(source).__name__}.")
    path, name = locate(source, prefer_data=True), name_of(source)
    data = read_bytes(path)
    checksum = hashlib.sha256(data).hexdigest()
    if is_model(data):
        raise PhonodslError(f"{name} is a trained model, not a list of words. {_ORDER}")
    if is_workbook(data) or sheet is not None:
        grid = parse_grid(data, name, sheet)
        return (may_be_wide and long_table(grid)) or _grid_table(grid, column), checksum
    text = decode(data, name)
    if os.fspath(path).endswith(".phon") or _GRAMMAR_LINE.search(text[:10_000]):
        raise PhonodslError(f"{name} is a grammar, not a list of words. {_ORDER}")
    if records := records_grid(text, name):
        header = records.row(0)
        table = headed_table(records.below(0), header, column, len(header))
        return replace(table, header_line=1), checksum
    if column in (None, "form") and cmu.is_dictionary(text):
        return cmu.dictionary_table(text, name), checksum
    return _text_table(text, name, column, may_be_wide), checksum


def _text_table(text: str, name: str, column: str | None, may_be_wide: bool) -> WordTable:
    text, comments = without_comments(text, name)
    grid = split_text(quoted_with_tabs(text), name)
    if named := named_by_comments(grid, comments):
        body, header, line = named
        table = replace(headed_table(body, header, column, len(header)), header_line=line)
    elif may_be_wide and (long := long_table(grid)):
        table = long
    else:
        table = _grid_table(grid, column, quoted=text.lstrip().startswith('"'))
    return table.passing_over(passed_over("a comment", "comments", list(comments)))


def _grid_table(grid: Grid, column: str | None, quoted: bool = False) -> WordTable:
    if column is None and is_feature_table(grid):
        raise PhonodslError(f"{grid.source} is a feature table, not a list of words. {_ORDER}")
    if parted := parted_at_spaces(grid):
        return _without_total(word_table(parted, column).changed("parted the columns at spaces"))
    return _without_total(word_table(grid, column, quoted))


def is_frame(value: object) -> bool:
    """Whether this is a DataFrame, without loading pandas to ask."""
    return hasattr(value, "columns") and hasattr(value, "iloc")


def frame_table(frame: Any, name: str, *, may_be_wide: bool = False) -> WordTable:
    """A DataFrame as if it had been read from a file, its rows numbered from 1."""
    header = list(map(str, frame.columns))
    columns = [
        [
            ""
            if missing
            else _spelled(cell)
            if isinstance(cell, list | tuple | np.ndarray)
            else str(cell)
            for cell, missing in zip(cells.tolist(), cells.isna().tolist(), strict=True)
        ]
        for _, cells in frame.items()
    ]
    body = Grid(name, columns, range(1, len(frame) + 1), [len(header)] * len(frame))
    if may_be_wide:
        headed = [[title, *cells] for title, cells in zip(header, columns, strict=True)]
        whole = Grid(name, headed, range(len(frame) + 1), [len(header), *body.widths])
        if long := long_table(whole):
            return long
    return headed_table(body, header, None, len(header))


def forms_of(table: WordTable) -> list[str]:
    """The table's words, tidied and checked."""
    body, cells = table.body, table.cells
    forms = tidy_forms(cells)
    if not all(forms):
        raise body.fault(forms.index(""), f"this row has no word. The empty word is {EMPTY_WORD}.")
    text = "".join(cells)
    if "#" in text and (damaged := EXCEL_ERRORS.intersection(forms)):
        row = min(map(forms.index, damaged))
        raise body.fault(row, excel_damage(forms[row]))
    if "\n" in text:
        row = next(row for row, cell in enumerate(cells) if "\n" in cell)
        raise body.fault(row, "this word runs over several lines. Is a quotation mark astray?")
    return forms


def _without_total(table: WordTable) -> WordTable:
    """A spreadsheet's last row often sums up the others."""
    body = table.body
    cells = body.row(-1)
    if len(body) < 2 or not _TOTAL.fullmatch(cells[table.words]) or not any(map(is_number, cells)):
        return table
    warn(f"{body.source}, line {body.lines[-1]}: left out the row {shown(cells[table.words])}.")
    table = replace(table, body=body.take(slice(-1)))
    return table.passing_over(passed_over("a total", "totals", [body.lines[-1]]))


def _file_corpus(source: Source, column: str | None, sheet: str | None, *, counts: bool) -> Corpus:
    table, checksum = read_word_table(source, column, sheet)
    if names_shipped_data(source):  # The user has no choice of ours to check.
        table = replace(table, chosen=False)
    return _corpus(with_bare_words(without_wordless(table)), checksum, counts=counts)


def _corpus(table: WordTable, checksum: str = "", *, counts: bool) -> Corpus:
    table = with_count(table)
    body, forms = table.body, forms_of(table)
    numbers = read_counts(table) if counts else np.ones(len(forms))
    columns = {name: body.columns[at] for at, name in enumerate(table.names) if at != table.words}
    counted = count_column(table) if counts else None
    if counted is not None and table.names[counted] == "n":
        table = replace(table, chosen=True)
    layout = table.layout(forms[0], counted) if checksum else None
    return Corpus(forms, numbers, body.lines, columns, body.source, checksum, layout=layout)


def _spelled(word: object) -> str:
    if isinstance(word, str):
        return str(word)
    if isinstance(word, Iterable) and not isinstance(word, bytes):
        segments = list(word)
        if all(isinstance(segment, str) for segment in segments):
            return " ".join(segments)
    advice = ""
    if isinstance(word, float):
        advice = " pandas reads the words NA, nan and null as missing: pass keep_default_na=False."
    raise PhonodslError(
        f"A word is a string or a sequence of segments, but one is {shown(repr(word))}.{advice}"
    )
