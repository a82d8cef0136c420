"""The cells of one sheet of an Excel or OpenDocument workbook, as text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import plain_text
from phonodsl.reporter import option, warn

MAX_UNPACKED_BYTES = 300_000_000
MAX_SHEET_CELLS = 10_000_000

_ODS_ERROR = re.compile(rb'<table:table-cell [^<>]*calcext:value-type="error"[^<>]*>')
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def sheet_columns(data: bytes, name: str, sheet: str | None) -> list[list[str]]:
    """The columns of the named sheet, or else of the first visible one that isn't empty."""
    with _opened(data, name) as workbook:
        title = _first(workbook, name) if sheet is None else _named(workbook, name, sheet)
        rows = _sheet(workbook, title).to_python(skip_empty_area=False)
    return [list(map(_text, column)) for column in zip(*rows, strict=True)]


def sheet_names(data: bytes, name: str) -> list[str]:
    with _opened(data, name) as workbook:
        return workbook.sheet_names


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            data = _vetted(data, name)
        yield CalamineWorkbook.from_filelike(BytesIO(data))
    except (*_UNREADABLE, OSError):
        raise PhonodslError(
            f"{name} is a binary file, but not a workbook that can be read. If it is one, it is "
            "damaged or has a password: save it again as .xlsx."
        ) from None


def _vetted(data: bytes, name: str) -> bytes:
    """The workbook, checked for size, with its error cells retyped as text.

    Calamine reads #NAME? as an empty cell, which in a feature table would silently mean 0. It
    also lays a sheet out in full, and aborts if one stray cell far away makes that too large.
    """
    copy = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as original, zipfile.ZipFile(copy, "w") as vetted:
        if sum(member.file_size for member in original.infolist()) > MAX_UNPACKED_BYTES:
            raise LimitError(
                f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                'Save the sheet that you need as "CSV UTF-8".'
            )
        for member in dict.fromkeys(original.namelist()):
            content = original.read(member)
            if member.startswith("xl/worksheets/"):
                content = content.replace(b' t="e"', b' t="str"')
                if _area(content) > MAX_SHEET_CELLS:
                    raise LimitError(
                        f"A sheet of {name} spans more than the limit of {MAX_SHEET_CELLS:,} "
                        "cells. Delete the rows and columns that you don't need."
                    )
            elif member == "content.xml":
                content = _ODS_ERROR.sub(_as_its_text, content)
            vetted.writestr(zipfile.ZipInfo(member), content)
    return copy.getvalue()


def _as_its_text(cell: re.Match[bytes]) -> bytes:
    """An OpenDocument error cell has an empty value, which hides the text that it shows."""
    valueless = re.sub(rb' office:(?:string-)?value="[^"]*"', b"", cell[0])
    return re.sub(rb'value-type="\w+"', b'value-type="string"', valueless)


def _area(sheet: bytes) -> int:
    """Rows times columns, from A1 to the farthest cells that hold something."""
    height, letters = 0, set()
    for cell in re.finditer(rb'c r="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>', sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column), default=b"")
    return height * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))


def _sheet(workbook: CalamineWorkbook, title: str) -> CalamineSheet:
    return workbook.get_sheet_by_name(title, load_merged_cells=False)


def _first(workbook: CalamineWorkbook, name: str) -> str:
    filled = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and _sheet(workbook, sheet.name).height
    ]
    if not filled:
        raise PhonodslError(f"{name} is empty.")
    if len(filled) > 1:
        warn(
            f"{name} has {len(filled)} sheets. Reading the first; {option('sheet')} names another."
        )
    return filled[0]


def _named(workbook: CalamineWorkbook, name: str, sheet: str) -> str:
    titles = workbook.sheet_names
    numbered = {str(number): title for number, title in enumerate(titles, 1)}
    choices = numbered | {plain_text(title).casefold(): title for title in titles}
    if (wanted := plain_text(str(sheet)).casefold()) not in choices:
        raise PhonodslError(f"{name} has no sheet '{sheet}'. Its sheets are: {', '.join(titles)}.")
    return choices[wanted]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    # A workbook stores the segment or count 1 as the number 1.0.
    return str(cell).removesuffix(".0") if isinstance(cell, float) else plain_text(str(cell))
