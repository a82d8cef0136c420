"""From a text table or a workbook to cells, each row with its line number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress, repeat

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import decode
lazy from phonodsl.tables.workbooks import sheet_columns

MAX_ROWS = 5_000_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 25_000_000

EXCEL_ERRORS = frozenset(
    {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#N/A", "#SPILL!", "#ERROR!"}
    | {"#NOM?", "#¿NOMBRE?", "#NOME?", "#NAAM?"}
)

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAMPLE_CHARACTERS = 50_000
# Control codes, which `decode` lets through in no text, stand in for a quoted cell's delimiters
# and line breaks while the text is split.
_DELIMITER, _BREAK = "\x01", "\x02"


@dataclass(frozen=True, eq=False)
class Grid:
    """A table's cells, trimmed, without its empty rows and its empty outer columns.

    The columns are of equal length; `widths` says how many cells each row had before padding.
    `delimiter` is empty for a workbook, and `margin` counts the empty columns on the left.
    """

    source: str
    columns: list[list[str]]
    lines: Sequence[int]
    widths: Sequence[int]
    delimiter: str = ""
    margin: int = 0

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and cells."""
        return zip(self.lines, map(list, zip(*self.columns, strict=True)), strict=True)

    def below(self, row: int) -> Grid:
        """The rows after this one."""
        return self.take(slice(row + 1, None))

    def take(self, rows: slice) -> Grid:
        columns = [column[rows] for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])

    def select(self, rows: Sequence[int]) -> Grid:
        columns = [[column[row] for row in rows] for column in self.columns]
        lines, widths = [self.lines[row] for row in rows], [self.widths[row] for row in rows]
        return replace(self, columns=columns, lines=lines, widths=widths)

    def fault(self, row: int, message: str) -> PhonodslError:
        return PhonodslError(f"{self.source}, line {self.lines[row]}: {message}")


def parse_grid(data: bytes, name: str, sheet: str | None = None) -> Grid:
    """The cells of a workbook, or of text separated by tabs, semicolons or commas.

    >>> list(parse_grid(b'form;count\\n\\n"a; b";2,5', "words.csv").rows())
    [(1, ['form', 'count']), (3, ['a; b', '2,5'])]
    """
    if is_workbook(data):
        columns = sheet_columns(data, name, sheet)
        height = len(columns[0]) if columns else 0
        return _trimmed(Grid(name, columns, range(1, height + 1), [len(columns)] * height))
    if sheet is not None:
        raise PhonodslError(f"{name} is not an Excel workbook, so it has no sheet '{sheet}'.")
    return split_text(decode(data, name), name)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_SIGNATURES)


def split_text(text: str, name: str) -> Grid:
    """The cells of delimited text, split a whole file at a time for speed."""
    text = text.rstrip("\n")
    check_lines(text, name)
    delimiter = _delimiter(text)
    text = _unquote(text, delimiter)
    rows = text.split("\n")
    lines: Sequence[int] = range(1, len(rows) + 1)
    if _BREAK in text:
        lines = list(accumulate((row.count(_BREAK) + 1 for row in rows[:-1]), initial=1))

    if delimiter in text:
        widths = [gaps + 1 for gaps in map(str.count, rows, repeat(delimiter))]
        columns = _columns(rows, widths, delimiter, name)
    else:
        widths, columns = [1] * len(rows), [rows]
    if _DELIMITER in text or _BREAK in text:
        columns = [
            [cell.replace(_DELIMITER, delimiter).replace(_BREAK, "\n") for cell in column]
            for column in columns
        ]
    return _trimmed(Grid(name, columns, lines, widths, delimiter))


def check_lines(text: str, name: str) -> None:
    """Refuse too many lines, or too long a line, before splitting takes any memory."""
    if text.count("\n", 0, -1) >= MAX_ROWS:
        raise LimitError(
            f"{name} has more than the limit of {MAX_ROWS:,} lines. "
            "Split it, or list each word once with its count."
        )
    start = 0
    while len(text) - start > MAX_LINE_CHARACTERS:
        end = text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
        if end < 0:
            line = text.count("\n", 0, start) + 1
            raise LimitError(
                f"{name}, line {line}: this line is longer than the limit of "
                f"{MAX_LINE_CHARACTERS:,} characters. Put each word on a line of its own."
            )
        start = end + 1


def excel_damage(cell: str) -> str:
    """What to say about a cell that is in `EXCEL_ERRORS`."""
    return (
        f"Excel has replaced a cell with {cell}. It takes what starts with +, - or = for a "
        "formula: format the cells as Text, and type them again."
    )


def shown(cell: str) -> str:
    """A cell as messages quote it: short, and on one line."""
    text = " ".join(cell[:80].split())
    return f"'{text}'" if len(text) <= 40 else f"'{text[:39]}…'"


def _delimiter(text: str) -> str:
    """The delimiter on most lines. Commas come last, since decimals and notes hold them too."""
    # What is in quotes, or between variants such as `/pa/, /ba/`, parts no cells.
    inner = r'"[^"\n\t]*"|(?<=[/\]])[,;] (?=[/\[])'
    sample = re.sub(inner, "x", text[:_SAMPLE_CHARACTERS]).split("\n")
    sample = [line for line in sample if line.strip()]
    if rare := _rare_delimiter(sample[:-1] if text[_SAMPLE_CHARACTERS:] else sample):
        return rare
    in_first = [mark for mark in "\t;," if sample and mark in sample[0].strip()]
    if len(in_first) == 1 and all(in_first[0] in line for line in sample):
        return in_first[0]
    tabs = sum("\t" in line.strip() for line in sample)
    semicolons, commas = (sum(mark in line for line in sample) for mark in ";,")
    if not tabs + semicolons + commas:
        return next((mark for mark in "\t;," if mark in text[_SAMPLE_CHARACTERS:]), "\t")
    if 2 * tabs >= max(semicolons, commas):
        return "\t"
    return ";" if semicolons >= commas else ","


def _rare_delimiter(lines: list[str]) -> str:
    """A backslash or a bar. Both are also in segments, so it takes numbers or a border to tell."""
    for mark in "\\|":
        if len(lines) < 2 or not all(mark in line and "\t" not in line for line in lines):
            continue
        rows = [line.strip().split(mark) for line in lines]
        bordered = all(not row[0] and not row[-1] and row[2:] for row in rows)
        columns = zip(*rows[1:], strict=False)
        if bordered or any(all(cell.strip().isdecimal() for cell in cells) for cells in columns):
            return mark
    return ""


def _unquote(text: str, delimiter: str) -> str:
    """Take the quotes off the cells that are wholly and properly quoted.

    The csv module would swallow lines after any cell that opens with a quotation mark, but that
    mark is also a segment: X-SAMPA's primary stress.
    """
    if '"' not in text:
        return text
    mark = re.escape(delimiter)
    any_lines = rf'(?![\s{mark}])(?:[^"]++|"")*+'
    # A mark with a space inside it is a segment, unless the cell is one that needs quoting.
    one_line = r'(?=[^"\n\t]*?(?:[,;]|""))(?:[^"\n\t]++|"")*+'
    quoted = rf'(?<![^\n{mark}]) *+"({any_lines}|{one_line})" *+(?![^\n{mark}])'
    return re.sub(
        quoted,
        lambda cell: (
            cell[1].replace('""', '"').replace(delimiter, _DELIMITER).replace("\n", _BREAK)
        ),
        text,
    )


def _columns(rows: list[str], widths: list[int], delimiter: str, name: str) -> list[list[str]]:
    width = max(widths)
    if width > MAX_COLUMNS:
        raise LimitError(
            f"{name} has a line of {width:,} cells, more than the limit of {MAX_COLUMNS:,} "
            "columns. Put each word on a line of its own."
        )
    if width * len(rows) > MAX_CELLS:
        raise LimitError(
            f"{name} has {len(rows):,} lines of up to {width:,} cells, more than the limit of "
            f"{MAX_CELLS:,} cells. Remove the columns that you don't need."
        )
    if min(widths) < width:
        rows = [row + delimiter * (width - own) for row, own in zip(rows, widths, strict=True)]
    cells = delimiter.join(rows).split(delimiter)
    return [cells[column::width] for column in range(width)]


def _trimmed(grid: Grid) -> Grid:
    columns = [list(map(str.strip, column)) for column in grid.columns]
    used = [position for position, column in enumerate(columns) if any(column)]
    if not used:
        raise PhonodslError(f"{grid.source} is empty.")
    columns = columns[used[0] : used[-1] + 1]
    lines = grid.lines
    widths = [width - used[0] for width in grid.widths] if used[0] else grid.widths
    if not all(columns[0]):
        filled = list(map(any, zip(*columns, strict=True)))
        columns = [list(compress(column, filled)) for column in columns]
        lines, widths = list(compress(lines, filled)), list(compress(widths, filled))
    return Grid(grid.source, columns, lines, widths, grid.delimiter, used[0])
