"""The CMU Pronouncing Dictionary's own format: a spelling, then its segments, with no delimiter."""

import re

from phonodsl.phonology import arpabet
from phonodsl.tables.grid import Grid, check_lines
from phonodsl.tables.headers import WordTable

_SAMPLE_CHARACTERS = 20_000
_COMMENT = ";;;"
_VARIANT_NUMBER = re.compile(r"\(\d+\)$")


def is_dictionary(text: str) -> bool:
    """Whether the lines start with something that is not ARPAbet, and go on in ARPAbet.

    >>> is_dictionary("a AH0\\nabout AH0 B AW1 T"), is_dictionary("AH0 B AW1 T")
    (True, False)
    """
    lines = text[:_SAMPLE_CHARACTERS].split("\n")
    entries = [entry for line in lines if (entry := _entry(line))]
    fitting = sum(
        spelling not in arpabet.SEGMENTS
        and arpabet.SEGMENTS.issuperset(segments := form.split())
        and not arpabet.VOWELS.isdisjoint(segments)
        for spelling, form in entries
    )
    return 2 * fitting > len(entries)


def dictionary_table(text: str, name: str) -> WordTable:
    """The columns `form` and `word`, the spelling without the `(2)` of a second pronunciation."""
    check_lines(text, name)
    forms, spellings, lines = [], [], []
    for number, line in enumerate(text.split("\n"), 1):
        if entry := _entry(line):
            spelling, form = entry
            spellings.append(_VARIANT_NUMBER.sub("", spelling) if ")" in spelling else spelling)
            forms.append(form)
            lines.append(number)
    body = Grid(name, [spellings, forms], lines, [2] * len(lines))
    return WordTable(body, ["word", "form"], 1, has_header=True, chosen=True)


def _entry(line: str) -> tuple[str, str] | None:
    parts = line.partition(" #")[0].split(None, 1)
    if not parts or line.startswith(_COMMENT):
        return None
    return parts[0], parts[1] if len(parts) > 1 else ""
