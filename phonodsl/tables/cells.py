"""From the cells of a file's column of words to the words themselves."""

import re
from dataclasses import replace
from functools import cache
lazy import html

from phonodsl.phonology.layout import passed_over
from phonodsl.reporter import warn
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.headers import WordTable
from phonodsl.tables.likeness import (
    ENCLOSED,
    is_enclosed,
    is_segment,
    letter_count,
    sample_of,
    separator_in,
)
from phonodsl.tables.numbers import is_number

_SEPARATORS = {".": "dots", "-": "hyphens", "_": "underscores"}
_VARIANTS = re.compile(" *[,;] +| +~ +")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_RECORDING = re.compile(r"(?:.*[/\\])?([^/\\]+)\.(?:wav|mp3|ogg|m4a|flac|aiff?)", re.IGNORECASE)
# The first bytes of UTF-8's accented letters, IPA letters and diacritics. Mac Roman's 0xCA is a
# no-break space, which may rightly stand before a letter.
_FIRST_BYTES = {"cp1252": b"\xc3\xc5\xc9\xca\xcb\xcc\xcd", "mac_roman": b"\xc3\xc5\xc9\xcb\xcc\xcd"}


def with_bare_words(table: WordTable) -> WordTable:
    """Without slashes and brackets, with a row for each variant, and spaced all alike."""
    check_not_garbled(table.body, table.cells)
    return _without_phrases(_spaced_at_separators(_unenclosed(_unwrapped(table))))


def without_wordless(table: WordTable) -> WordTable:
    """A dictionary may have a spelling with no pronunciation. A count with no word is a fault."""
    if all(table.cells) or not any(table.cells):
        return table
    empty = [row for row, cell in enumerate(table.cells) if not cell]
    if any(all(not cell or is_number(cell) for cell in table.body.row(row)) for row in empty):
        return table
    lines = [table.body.lines[row] for row in empty]
    kept = table.keeping([row for row, cell in enumerate(table.cells) if cell])
    return kept.passing_over(passed_over("a row with no word", "rows with no word", lines))


def check_not_garbled(grid: Grid, cells: list[str]) -> None:
    """Refuse UTF-8 that was once opened in another encoding, and saved so."""
    text = "\n".join(cells)
    for encoding, first_bytes in _FIRST_BYTES.items():
        if not any(first in text for first in first_bytes.decode(encoding)):
            continue
        pattern, byte_of = _garbling(encoding)
        if found := pattern.search(text):
            meant = bytes(byte_of[each] for each in found[0]).decode()
            raise grid.fault(
                next(row for row, cell in enumerate(cells) if found[0] in cell),
                f"the text was garbled by a wrong encoding: {shown(found[0])} was {shown(meant)}. "
                "Go back to the original file, and open it as UTF-8; in Excel, use Data > From "
                "Text/CSV.",
            )


@cache
def _garbling(encoding: str) -> tuple[re.Pattern[str], dict[str, int]]:
    byte_of = {bytes([byte]).decode(encoding, "ignore") or chr(byte): byte for byte in range(256)}
    later = "".join(
        each for each, byte in byte_of.items() if 0x80 <= byte < 0xC0 and each != "\xa0"
    )
    return re.compile(f"[{_FIRST_BYTES[encoding].decode(encoding)}][{later}]"), byte_of


def _unwrapped(table: WordTable) -> WordTable:
    """An experiment logs a stimulus as it was shown or played."""
    sample = sample_of(table.cells)
    if 2 * sum(bool(_TAG.match(cell)) and "</" in cell for cell in sample) > len(sample):
        cells = [html.unescape(_TAG.sub("", cell)).strip() for cell in table.cells]
        return _with_cells(table, cells).changed("took off the HTML tags")
    if 2 * sum(bool(_RECORDING.fullmatch(cell)) for cell in sample) > len(sample):
        cells = [
            found[1] if (found := _RECORDING.fullmatch(cell)) else cell for cell in table.cells
        ]
        return _with_cells(table, cells).changed("took the names of the recordings for the words")
    return table


def _unenclosed(table: WordTable) -> WordTable:
    sample = sample_of(table.cells)
    if 2 * sum(map(is_enclosed, sample)) > len(sample):
        table = table.changed("took off the slashes or brackets")
        variants = [
            [slashed or bracketed for slashed, bracketed in ENCLOSED.findall(cell)]
            if is_enclosed(cell)
            else [cell]
            for cell in table.cells
        ]
    elif any(map(_VARIANTS.search, sample)) and _is_unspaced(sample):
        variants = [_VARIANTS.split(cell) for cell in table.cells]
    else:
        return table
    words = [word for each in variants for word in each]
    if len(words) > len(variants):
        rows = [row for row, each in enumerate(variants) for _ in each]
        table = table.keeping(rows).changed("read each variant as a word")
    return _with_cells(table, words)


def _spaced_at_separators(table: WordTable) -> WordTable:
    """In `p.a.ts.i` the dots part segments. In `pa.tsi` they part syllables, and are left."""
    if mark := separator_in(sample_of(table.cells)):
        cells = [cell.replace(mark, " ") for cell in table.cells]
        return _with_cells(table, cells).changed(f"took the {_SEPARATORS[mark]} to part segments")
    return table


def _without_phrases(table: WordTable) -> WordTable:
    """A space in a few of many unspaced words must not make every other word one segment."""
    if not _is_unspaced(sample_of(table.cells)):
        return table
    rows = [row for row, cell in enumerate(table.cells) if " " in cell]
    phrases = [row for row in rows if not all(map(is_segment, table.cells[row].split()))]
    if 2 * len(phrases) <= len(rows):
        return table
    first = f"line {table.body.lines[phrases[0]]}"
    which = f"{len(rows):,} words have a space, such as {first}"
    which = f"{first} is the only one with a space" if len(rows) == 1 else which
    warn(
        f"{table.body.source}: {which}: {shown(table.cells[phrases[0]])}. Spaces don't part "
        "segments in this file, so such a phrase is read as one word."
    )
    return _with_cells(table, [cell.replace(" ", "") for cell in table.cells])


def _is_unspaced(sample: list[str]) -> bool:
    whole = sum(" " not in cell and letter_count(cell) >= 3 for cell in sample)
    return 2 * whole > len(sample)


def _with_cells(table: WordTable, cells: list[str]) -> WordTable:
    columns = [cells if at == table.words else old for at, old in enumerate(table.body.columns)]
    return replace(table, body=replace(table.body, columns=columns))
