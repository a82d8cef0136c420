"""Files of records with named fields, JSON and Toolbox's, as a table under a header."""

import json
import re
from typing import Any

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import plain_text
from phonodsl.tables.grid import MAX_CELLS, Grid, check_lines

type Record = dict[str, Any]

_JSON = re.compile(r'(?:[\s\[]|\{\},)*+\{\s*+"[^"\n]*+"\s*+:|\s*+\[\s*+"[^"\n]*+"\s*+,\s*+"')
_XML = re.compile(r"\s*+<(?:\?xml|!DOCTYPE)")
_FIELD = re.compile(r"^\\(\w+)[^\S\n]*(.*)", re.MULTILINE)
_TOOLBOX_NAMES = {"lx": "word", "ph": "phonetic", "ge": "gloss"}
_SAMPLE_CHARACTERS = 5_000
_MOST_FIELDS = 30


def records_grid(text: str, name: str) -> Grid | None:
    """None if the text is in neither format. In JSON, a row's line is the record's number.

    >>> list(records_grid('[{"form": "p a", "count": 2}]', "words.json").rows())
    [(1, ['form', 'count']), (1, ['p a', '2'])]
    """
    start = text[:_SAMPLE_CHARACTERS]
    if _XML.match(start):
        raise PhonodslError(
            f"{name} is XML or HTML. Export its words as CSV or tab-separated text."
        )
    if _JSON.match(start):
        records = _records(_json_values(text, name))
        lines = list(range(1, len(records) + 1))
    elif start.lstrip().startswith(("\\_sh ", "\\lx ")):
        check_lines(text, name)
        records, lines = _toolbox_records(text)
    else:
        return None
    header = list(dict.fromkeys(field for record in records for field in record))
    if not header:
        raise PhonodslError(f"{name} holds no words.")
    if len(header) * len(records) > MAX_CELLS:
        raise LimitError(
            f"{name} makes a table of more than the limit of {MAX_CELLS:,} cells. Remove the "
            "fields that you don't need."
        )
    columns = [[field, *(_cell(record.get(field)) for record in records)] for field in header]
    return Grid(name, columns, [1, *lines], [len(header)] * (len(records) + 1))


def _json_values(text: str, name: str) -> list[Any]:
    """One value, or several in a row, as JSON Lines and JATOS have them."""
    values, decoder, space = [], json.JSONDecoder(), re.compile(r"\s*")
    at = len(text) - len(text.lstrip())
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            at = end + len(gap[0]) if (gap := space.match(text, end)) else end
    except json.JSONDecodeError as error:
        raise PhonodslError(f"{name}, line {error.lineno}: this is not valid JSON.") from None
    except RecursionError, ValueError:
        raise PhonodslError(f"{name} is JSON that is too deep or too long to read.") from None
    return values


def _records(values: list[Any]) -> list[Record]:
    """Lists are opened, and so is a lone wrapper such as `{"trials": […]}`."""
    while any(isinstance(value, list) for value in values) or _is_wrapper(values):
        opened = values[0].values() if _is_wrapper(values) else values
        values = [each for value in opened for each in (value if type(value) is list else [value])]
    if len(values) == 1 and isinstance(values[0], dict) and not _is_one_record(values[0]):
        counted = all(type(value) in (int, float) for value in values[0].values())
        field = "count" if counted else "pronunciation"
        return [{"word": word, field: value} for word, value in values[0].items()]
    return [value if isinstance(value, dict) else {"form": value} for value in values]


def _is_one_record(fields: Record) -> bool:
    """Rather than a dictionary, which may have entries for `form` and `word` among many."""
    return len(fields) <= _MOST_FIELDS and ("form" in fields or "word" in fields)


def _is_wrapper(values: list[Any]) -> bool:
    if len(values) != 1 or not isinstance(values[0], dict) or len(values[0]) != 1:
        return False
    return isinstance(next(iter(values[0].values())), list | dict)


def _toolbox_records(text: str) -> tuple[list[Record], list[int]]:
    """Each headword starts an entry. Of a field that comes again, the first is kept."""
    records: list[Record] = []
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if field := _FIELD.match(line):
            if field[1] == "lx":
                records.append({})
                lines.append(number)
            if records:
                records[-1].setdefault(_TOOLBOX_NAMES.get(field[1], field[1]), field[2])
    return records, lines


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = " ".join(value)
    if isinstance(value, str):  # JSON's escapes can hide what `decode` would have tidied.
        return " ".join(plain_text(value.encode(errors="replace").decode()).split())
    return "" if value is None else json.dumps(value, ensure_ascii=False)
