"""Choosing the column that holds the words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, islice, pairwise

from phonodsl.errors import PhonodslError
from phonodsl.reporter import option
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.likeness import Likeness, ipa_share, is_segment, likeness, sample_of
from phonodsl.tables.numbers import is_missing, is_number

WORD_NAMES = ("form", "word", "forms", "words")
COUNT_NAMES = ("count", "frequency", "counts", "freq")
KNOWN_NAMES = frozenset({*WORD_NAMES, *COUNT_NAMES, "rating", "group", "n"})
TRANSCRIPTION_NAME = re.compile(
    r"(?:\w+[_.])?(?:ipa|(?:transcription|pronunciation|pron|phoneme|phone|segment|token)s?"
    r"|phon(?:o|etic|emic|ology|ological)?|arpabet|x?-?sampa)(?:[_.]\S+)?",
    re.IGNORECASE,
)

_SAMPLE_ROWS = 200
_MOST_ONSETS = 1_000


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether a column is meant as numbers: at least half of its first values are."""
    sample = list(islice(filterfalse(is_missing, cells), _SAMPLE_ROWS))
    return bool(sample) and 2 * sum(map(is_number, sample)) >= len(sample)


def is_filled(cells: Sequence[str]) -> bool:
    """A column that is mostly empty holds notes."""
    return 2 * cells.count("") <= len(cells)


def numbers_rows(cells: Sequence[str]) -> bool:
    """Whether the column holds whole numbers that only go up."""
    sample = cells[:_SAMPLE_ROWS]
    whole = bool(sample) and all(cell.isdecimal() and len(cell) < 20 for cell in sample)
    return whole and all(int(before) < int(after) for before, after in pairwise(sample))


def listed_columns(names: Sequence[str]) -> str:
    """A sentence for a message."""
    more = ", …" if names[30:] else ""
    return f"Its columns are {', '.join(map(shown, names[:30]))}{more}."


def unheaded_words(grid: Grid) -> int:
    """The first column, unless it holds spellings or numbers and another holds transcriptions."""
    if len(grid.columns) == 1:
        return 0
    texts = _text_columns(grid)
    first = grid.columns[0]
    best = _likeliest(grid, texts)
    if 0 in texts:
        short = 2 * sum(map(is_segment, sample_of(first))) > len(sample_of(first))
        onsets = (
            short
            and len(grid) <= _MOST_ONSETS
            and all(ord(max(cell)) < 0x590 for cell in sample_of(first))
        )
        return best[0] if best and not onsets and _outranks(grid, best[0], 0) else 0
    if len(best) == 1 or (best and likeness(grid.columns[best[0]]) == Likeness.SPACED):
        return best[0]
    # Numbers may themselves be the words, as stress patterns are.
    if len(grid) < 2 or not numbers_rows(first) or not texts:
        return 0
    if len(texts) == 1:
        return texts[0] if first[:2] in (["0", "1"], ["1", "2"]) and len(grid) > 3 else 0
    examples = ", ".join(f"{at + 1} has {shown(grid.columns[at][0])}" for at in texts[:8])
    raise PhonodslError(
        f"{grid.source} has no header, and its first column numbers the rows. Which column holds "
        f"the words? Column {examples}. Give its number with {option('column')}."
    )


def headed_words(body: Grid, names: list[str]) -> int:
    """`form`; else `word`, unless it holds spellings; else the one column of transcriptions."""
    named = next((names.index(name) for name in WORD_NAMES if name in names), None)
    if named is not None and names[named].startswith("form"):
        return named
    unknown = [at for at, name in enumerate(names) if name not in KNOWN_NAMES]
    if named is None and len(unknown) == 1:
        return unknown[0]
    texts = [at for at in _text_columns(body) if at in unknown]
    announced = [at for at in texts if _announces_transcriptions(names[at])]
    best = _likeliest(body, announced) or announced or _likeliest(body, texts)
    if named is not None:
        plain = likeness(body.columns[named]) == Likeness.PLAIN
        better = best and (_outranks(body, best[0], named) or (plain and best[0] in announced))
        return best[0] if better else named
    if len(best or texts) == 1:
        return (best or texts)[0]
    raise PhonodslError(
        f"{body.source}: the header has no column 'form' or 'word'. {listed_columns(names)} "
        f"Say which holds the words with {option('column')}."
    )


def with_words_last(grid: Grid) -> Grid:
    """Where only some lines have numbers between spelling and segments, line the segments up."""
    if len(grid.columns) < 3 or all(grid.columns[-1]):
        return grid
    rows = [list(filter(None, cells)) for _, cells in grid.take(slice(_SAMPLE_ROWS)).rows()]
    if any(len(row) < 2 or not all(map(is_number, row[1:-1])) for row in rows):
        return grid
    if likeness([row[-1] for row in rows]) < Likeness.ENCLOSED:
        return grid
    lined_up = []
    for _, cells in grid.rows():
        last = max(at for at, cell in enumerate(cells) if cell)
        cells[last], cells[-1] = (cells[-1], cells[last]) if last else (cells[0], "")
        lined_up.append(cells)
    columns = [list(column) for column in zip(*lined_up, strict=True)]
    return replace(grid, columns=columns, widths=[len(columns)] * len(grid))


def _announces_transcriptions(name: str) -> bool:
    """As `IPA`, `broad transcription` and CELEX's `PhonStrsDISC` do."""
    return bool(TRANSCRIPTION_NAME.fullmatch(re.sub(r" |(?<=[a-z])(?=[A-Z])", "_", name)))


def _text_columns(grid: Grid) -> list[int]:
    return [
        at
        for at, cells in enumerate(grid.columns)
        if 5 * cells.count("") < 4 * len(cells) and not is_numeric(cells)
    ]


def _likeliest(grid: Grid, candidates: list[int]) -> list[int]:
    """Those most like transcriptions, or none if none is at all like them."""
    ranks = {at: likeness(grid.columns[at]) for at in candidates}
    top = max(ranks.values(), default=Likeness.PLAIN)
    best = [at for at in candidates if ranks[at] == top > Likeness.PLAIN]
    if top == Likeness.IPA:  # Some spellings use ɛ, ɔ or ŋ, but fewer of them.
        most = max(ipa_share(grid.columns[at]) for at in best)
        return [at for at in best if ipa_share(grid.columns[at]) > most - 0.15]
    return best


def _outranks(grid: Grid, challenger: int, holder: int) -> bool:
    """Unless the holder is as good, or is itself in spaced segments."""
    sample = sample_of(grid.columns[holder])
    symbols = " ".join(sample).split()
    spaced = 4 * sum(" " in cell for cell in sample) >= len(sample)
    if spaced and 10 * sum(map(is_segment, symbols)) >= 9 * len(symbols):
        return False
    return _likeliest(grid, [holder, challenger]) == [challenger]
