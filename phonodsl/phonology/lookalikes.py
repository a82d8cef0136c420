"""Symbols that look or mean the same. They are suggested, and never merged silently."""

import re
import unicodedata
from collections.abc import Callable, Iterable

TIE_BARS = "\u0361\u035c"

_SAME_LOOK = str.maketrans(
    {"ɡ": "g", "ː": ":", "꞉": ":", "ǝ": "ə", "ә": "ə", "ε": "ɛ", "ɩ": "ɪ", "ι": "ɪ", "ɷ": "ʊ"}
    | {"α": "ɑ", "γ": "ɣ", "φ": "ɸ", "ϕ": "ɸ", "ß": "β", "ꞵ": "β", "ꭓ": "χ", "ϑ": "θ", "ǃ": "!"}
    | {"∫": "ʃ", "ӡ": "ʒ", "ȝ": "ʒ", "η": "ŋ", "∂": "ð", "đ": "ð", "ɫ": "ł", "?": "ʔ", "ɂ": "ʔ"}
    | {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}
    | dict(zip("аеіјорсухνο", "aeijopcyxvo", strict=True))  # Cyrillic and Greek
    | dict.fromkeys("ʼ’‘ʻ′´`ˈꞌ", "'")
    | dict.fromkeys(TIE_BARS + "‿", "")
)
_SAME_SOUND = str.maketrans(
    {"ɹ": "r", "ɚ": "ɝ", "č": "tʃ", "š": "ʃ", "ž": "ʒ", "ǰ": "dʒ", "ñ": "ɲ"}
)
_STRESS_DIGIT = re.compile(r"(?<=[^\W\d])[012]$")


def lookalike(symbol: str, candidates: Iterable[str]) -> str | None:
    """The candidate that the symbol was most likely meant as, if any.

    >>> inventory = ["ɡ", "t͡ʃ", "aː", "AH"]
    >>> [lookalike(symbol, inventory) for symbol in ["g", "ʧ", "a:", "AH0", "x"]]
    ['ɡ', 't͡ʃ', 'aː', 'AH', None]
    """
    others = [candidate for candidate in candidates if candidate != symbol]
    for reduce in _REDUCTIONS:
        reduced = reduce(symbol)
        for candidate in others:
            if reduce(candidate) == reduced:
                return candidate
    # A stress digit may be missing on either side, but `AH2` is no slip for `AH1`.
    for reduce in _REDUCTIONS:
        reduced = reduce(symbol)
        for candidate in others:
            other = reduce(candidate)
            if without_stress_digit(other) == reduced or other == without_stress_digit(reduced):
                return candidate
    return None


def without_stress_digit(segment: str) -> str:
    """`AH` for `AH0`. A digit that is a whole segment stays."""
    return _STRESS_DIGIT.sub("", segment)


def appearance(symbol: str) -> str:
    """What symbols that look alike have in common."""
    return symbol.translate(_SAME_LOOK)


def _sound(symbol: str) -> str:
    """NFKC also makes `pʰ` the same as `ph`."""
    return unicodedata.normalize("NFKC", appearance(symbol).translate(_SAME_SOUND))


# From the closest likeness to the loosest.
_REDUCTIONS: tuple[Callable[[str], str], ...] = (
    appearance,
    _sound,
    lambda symbol: _sound(symbol.casefold()),
)
