"""How much a column looks like transcriptions, rather than spellings, glosses or labels."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum

from phonodsl.phonology import arpabet, ipa

ENCLOSED = re.compile(r"/([^\s/](?:[^/]*[^\s/])?)/|\[([^\s\[\]](?:[^\[\]]*[^\s\[\]])?)\]")

_SAMPLE_ROWS = 300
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
    symbols = [symbol for cell in sample for symbol in cell.split()]
    single = sum(letter_count(each) == 1 or each.upper() in arpabet.SEGMENTS for each in symbols)
    if 2 * sum(" " in cell for cell in sample) >= len(sample) and 5 * single >= 3 * len(symbols):
        return Likeness.SPACED
    if 10 * sum(map(is_enclosed, sample)) >= 9 * len(sample):
        return Likeness.ENCLOSED
    return Likeness.IPA if ipa_share(cells) >= 0.1 else Likeness.PLAIN


def _is_template(sample: list[str]) -> bool:
    """Such as `C V C`, `[CVV]` or `H L`."""
    letters = set(filter(str.isalpha, "".join(sample)))
    return letters <= set("CVGN") or letters <= set("HLM")
