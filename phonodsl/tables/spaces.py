"""Tables whose columns are parted by nothing but spaces, which also part segments."""

import re

from phonodsl.tables.grid import Grid, split_text
from phonodsl.tables.likeness import (
    Likeness,
    ipa_share,
    is_enclosed,
    is_segment,
    likeness,
    sample_of,
)
from phonodsl.tables.numbers import is_number

_CELL = re.compile(r'"(?:[^\s"][^"]*)?"|[^\s"]+')
_QUOTED_ROW = re.compile(f'(?=")(?:{_CELL.pattern})(?: +(?:{_CELL.pattern}))*')
_OPENING = re.compile(r" (?=[/\[])")
_SAMPLE_CHARACTERS = 20_000


def quoted_with_tabs(text: str) -> str:
    r"""With tabs between the cells, if all lines are like `"1" "p a" 12`.

    >>> quoted_with_tabs('"form" "count"\n"p a" 12')
    '"form"\t"count"\n"p a"\t12'
    """
    if not text.lstrip("\n").startswith('"'):
        return text
    sample = list(filter(None, text[:_SAMPLE_CHARACTERS].split("\n")[:100]))
    if sample[1:] and all(map(_QUOTED_ROW.fullmatch, sample)) and '" ' in sample[1]:
        return "\n".join("\t".join(_CELL.findall(line)) for line in text.split("\n"))
    return text


def parted_at_spaces(grid: Grid) -> Grid | None:
    """The columns of a one-column grid, if its lines hold spellings or numbers besides words."""
    if len(grid.columns) > 1 or len(grid) < 2:
        return None
    sample = [cell.split() for cell in sample_of(grid.columns[0])]
    if 10 * sum(len(row) > 1 for row in sample) < 9 * len(sample):
        return None
    if _is_even_table(sample):
        cells = ["\t".join(cell.split()) for cell in grid.columns[0]]
    elif _ends_enclosed(sample):
        cells = list(map(_parted_before_enclosed, grid.columns[0]))
    elif _starts_with_spellings(sample):
        cells = list(map(_dictionary_entry, grid.columns[0]))
    else:
        return None
    rows = dict(zip(grid.lines, cells, strict=True))
    text = "\n".join(rows.get(line, "") for line in range(1, grid.lines[-1] + 1))
    return split_text(text, grid.source)


def _is_even_table(sample: list[list[str]]) -> bool:
    """Unspaced words beside numbers, or beside their spellings. The header may be a cell short."""
    body = sample[1:]
    row_names = len(body[0]) == len(sample[0]) + 1 and body[0][0].isdecimal()
    if len({len(row) for row in (body if row_names else sample)}) > 1:
        return False
    columns = list(zip(*body, strict=True))
    wordy = [cells for cells in columns if 2 * sum(map(is_segment, cells)) < len(cells)]
    numeric = [cells for cells in columns if all(map(is_number, cells))]
    if not wordy or len(wordy) + len(numeric) < len(columns):
        return False
    return bool(numeric) or likeness(columns[0]) == Likeness.PLAIN < likeness(columns[-1])


def _ends_enclosed(sample: list[list[str]]) -> bool:
    """As in `ice cream - /aɪs kɹim/`. In `blik [rare]`, the brackets hold only a remark."""
    parts = [_parted_before_enclosed(" ".join(row)).partition("\t") for row in sample]
    firsts, _, lasts = zip(*parts, strict=True)
    if likeness(firsts) or 10 * sum(map(is_enclosed, lasts)) < 9 * len(sample):
        return False
    return lasts[0].startswith("/") or ipa_share(lasts) > 0


def _parted_before_enclosed(line: str) -> str:
    spelling, *rest = _OPENING.split(line, maxsplit=1)
    return "\t".join([spelling.rstrip(" -–—=:"), *rest])


def _starts_with_spellings(sample: list[list[str]]) -> bool:
    """Long first symbols that hardly recur, and then a transcription."""
    firsts = [row[0] for row in sample]
    rests = [" ".join(each for each in row[1:] if not is_number(each)) for row in sample]
    later = set(" ".join(rests).split())
    foreign = sum(first not in later and not _could_be_segment(first) for first in firsts)
    varied = 2 * len(set(firsts)) > len(firsts)
    return varied and 5 * foreign >= 3 * len(firsts) and likeness(rests) >= Likeness.ENCLOSED


def _could_be_segment(symbol: str) -> bool:
    """Two letters could, unless they are from a script such as Chinese."""
    return is_segment(symbol) and not re.search("[\u0590-\u1aaf\u2e80-\ud7ff]", symbol)


def _dictionary_entry(line: str) -> str:
    """A spelling, any numbers, and the rest."""
    spelling, *rest = line.split()
    numbers = next((at for at, each in enumerate(rest) if not is_number(each)), 0)
    return "\t".join([spelling, *rest[:numbers], " ".join(rest[numbers:])])
