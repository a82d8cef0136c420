"""How much a column looks like transcriptions, rather than spellings, glosses or labels."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

from phonodsl.phonology import arpabet, ipa

ENCLOSED = re.compile(r"/([^\s/](?:[^/]*[^\s/])?)/|\[([^\s\[\]](?:[^\[\]]*[^\s\[\]])?)\]")

_SAMPLE_ROWS = 300
_SEPARATORS = ".-_"
_IPA_ONLY = re.compile(f"[\u0250-\u02b8ˈˌːˑ˥-˩θŋðæ\u0361\u032f\u0329{ipa.PRENASALS}{ipa.CLICKS}]")
_LIST_OF_ENCLOSED = re.compile(f"(?:{ENCLOSED.pattern})(?:(?: *[,;~] *| +)(?:{ENCLOSED.pattern}))*")


class Likeness(IntEnum):
    PLAIN = 0
    IPA = 1
    ENCLOSED = 2
    SPACED = 3


def sample_of(cells: Sequence[str]) -> list[str]:
    """Filled cells from all over the column, since a dictionary's first entries are odd ones."""
    return list(filter(None, cells[:: len(cells) // _SAMPLE_ROWS + 1]))


def letter_count(text: str) -> int:
    """Diacritics, stress marks and digits don't count.

    >>> letter_count("ˈt͡ʃʰa55")
    3
    """
    return sum(unicodedata.category(each) in ("Ll", "Lu", "Lo") for each in text)


def is_segment(symbol: str) -> bool:
    """Whether a run of characters is short enough to be one segment."""
    return letter_count(symbol) <= 2 or symbol in arpabet.SEGMENTS


def is_enclosed(cell: str) -> bool:
    """Whether it is `/pa/` or `[pa]`, or a list of such."""
    return bool(_LIST_OF_ENCLOSED.fullmatch(cell))


def separator_in(sample: list[str]) -> str:
    """What parts the segments in place of spaces, if anything does.

    >>> separator_in(["p.a.ts.i"]), separator_in(["AH0.B.AW1.T"]), separator_in(["pa.tsi"])
    ('.', '.', '')
    """
    for mark in _SEPARATORS if sample else "":
        if 5 * sum(mark in cell for cell in sample) < 3 * len(sample) or " " in "".join(sample):
            continue
        pieces = mark.join(sample).split(mark)
        bare = sum(not set(piece.lower()) & set(ipa.VOWELS) and piece.isalpha() for piece in pieces)
        if 4 * bare >= len(pieces) and 10 * sum(map(is_segment, pieces)) >= 9 * len(pieces):
            return mark
    return ""


def ipa_share(cells: Sequence[str]) -> float:
    """The share of cells with a symbol that few spellings use."""
    sample = sample_of(cells)
    return sum(bool(_IPA_ONLY.search(cell)) for cell in sample) / (len(sample) or 1)


def likeness(cells: Sequence[str]) -> Likeness:
    """The strongest sign that the column holds transcriptions.

    >>> [likeness([cell]).name for cell in ("ship", "ʃɪp", "/ʃɪp/", "ʃ ɪ p")]
    ['PLAIN', 'IPA', 'ENCLOSED', 'SPACED']
    """
    sample = sample_of(cells)
    if not sample or _is_template(sample):
        return Likeness.PLAIN
    if (mark := separator_in(sample)) and not _are_labels(sample, mark):
        sample = [cell.replace(mark, " ") for cell in sample]
    symbols = [symbol for cell in sample for symbol in cell.split()]
    single = sum(letter_count(each) == 1 or each.upper() in arpabet.SEGMENTS for each in symbols)
    if 2 * sum(" " in cell for cell in sample) >= len(sample) and 5 * single >= 3 * len(symbols):
        return Likeness.SPACED
    if 10 * sum(map(is_enclosed, sample)) >= 9 * len(sample):
        return Likeness.ENCLOSED
    return Likeness.IPA if ipa_share(cells) >= 0.1 else Likeness.PLAIN


def _are_labels(sample: list[str], mark: str) -> bool:
    """Such as `n.m`, `a_1` or `C-V-C`: short, numbered, without vowels, or few and repeated."""
    words = {
        cell for cell in sample if cell.count(mark) > 1 and set(cell.lower()) & set(ipa.VOWELS)
    }
    numbered = any(piece.isdecimal() for cell in words for piece in cell.split(mark))
    return numbered or 2 * len(words) <= len(sample)


def _is_template(sample: list[str]) -> bool:
    """Such as `C V C`, `[CVV]` or `H L`."""
    letters = set(filter(str.isalpha, "".join(sample)))
    return letters <= set("CVGN") or letters <= set("HLM")
