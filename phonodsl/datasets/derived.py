"""Tables made from published files that lack a header, labels, or a common alphabet."""

import csv
import re
from collections.abc import Iterable, Sequence

from phonodsl.phonology import arpabet
from phonodsl.phonology.lookalikes import without_stress_digit

_FINNISH_FRONT = frozenset({"y", "oe", "ae"})
_FINNISH_BACK = frozenset({"u", "o", "a"})
_FINNISH_TRANSPARENT = frozenset({"i", "e"})


def join_daland(scores: str, ipa: str) -> str:
    """Daland et al.'s ratings beside Mayer & Nelson's IPA, which lists the words in that order."""
    rows = []
    for item, form in zip(csv.DictReader(scores.splitlines()), _words(ipa), strict=True):
        segments = [
            without_stress_digit(segment.removesuffix("Coda"))
            for segment in item["phono_cmu"].split()
        ]
        onset = segments[: [segment in arpabet.VOWELS for segment in segments].index(True)]
        ratings = (item["likert_rating"], item["attestedness"], item["score"])
        spellings = (" ".join(segments), " ".join(onset), item["ortho"])
        rows.append((" ".join(form), *ratings, *spellings, item["SON"]))
    return _tsv("form rating group head_to_head arpabet onset ortho sonority", rows)


def label_finnish(words: str) -> str:
    """A word with both a front and a back vowel is disharmonic.

    The span is the longest run of transparent vowels between two of the others.
    """
    kinds = (
        dict.fromkeys(_FINNISH_FRONT, "F")
        | dict.fromkeys(_FINNISH_BACK, "B")
        | dict.fromkeys(_FINNISH_TRANSPARENT, "t")
    )
    rows = []
    for word in _words(words):
        vowels = "".join(kinds.get(segment, "") for segment in word)
        group = "disharmonic" if "F" in vowels and "B" in vowels else "harmonic"
        span = max(map(len, re.split("[FB]", vowels.strip("t"))))
        rows.append((" ".join(word), group, str(span)))
    return _tsv("form group max_transparent_span", rows)


def label_quechua(words: str) -> str:
    """An ejective, which ends in `+`, may not follow a stop. The test's stops are k and q."""
    rows = []
    for word in _words(words):
        if word[0].endswith("+"):
            group = "other-ejective-initial"
        elif any(segment.endswith("+") for segment in word):
            group = {"k": "illicit-k", "q": "illicit-uvular"}.get(word[0], "licit")
        else:
            group = "other-no-ejective"
        rows.append((" ".join(word), group))
    return _tsv("form group", rows)


def head_zimmer(ratings: str) -> str:
    """The file has no header; the columns' meanings are inferred."""
    rows = [[cell.strip() for cell in line.split("\t")] for line in ratings.splitlines()]
    return _tsv("form rating group experiment", rows)


def unstressed(table: str) -> str:
    """The table with no stress digits in its first column, as `uci-english` has none."""
    return re.sub(r"(?m)^[^\t]*", lambda form: re.sub(r"\d", "", form[0]), table)


def _words(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines() if line.strip()]


def _tsv(header: str, rows: Iterable[Sequence[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in [header.split(), *rows])
