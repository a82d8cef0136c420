"""Word lists and ratings as the user gave them, before any inventory is applied."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
lazy import hashlib
lazy import json

from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.layout import Layout

# Soft hyphens, zero-width characters and writing-direction marks come along with pasted text.
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_SPACES = "\t\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


@dataclass(frozen=True, eq=False)
class Corpus(Sequence[str]):
    """One row for each input word, in input order, repeats included.

    `forms` are in NFC with single spaces, and the empty word is `∅`. A form with no space may
    still hold several segments: `encoding.encode` splits it by a model's inventory. `columns`
    holds the input's other columns as text. `source` and `lines` locate a row in messages, and
    `sha256` is the file's checksum. `layout` says which of a file's columns and rows were read.
    """

    forms: Sequence[str] = field(repr=False)
    counts: Floats = field(repr=False)
    lines: Sequence[int] = field(repr=False)
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    source: str = "words"
    sha256: str = ""
    layout: Layout | None = field(default=None, repr=False, kw_only=True)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, row):  # type: ignore[no-untyped-def]
        return self.forms[row]

    def __iter__(self) -> Iterator[str]:
        return iter(self.forms)

    def take(self, rows: Sequence[int]) -> Corpus:
        """Some rows, under a checksum of their own, so that they are never taken for the whole."""
        if len(rows) == len(self):
            return self
        return replace(
            self,
            forms=[self.forms[row] for row in rows],
            counts=self.counts[list(rows)],
            lines=[self.lines[row] for row in rows],
            columns={name: [cells[row] for row in rows] for name, cells in self.columns.items()},
            sha256=hashlib.sha256(json.dumps([self.sha256, list(rows)]).encode()).hexdigest(),
        )


@dataclass(frozen=True, eq=False)
class Ratings:
    """Human judgments, one item for each distinct word of each group, in order of appearance.

    `values` is each item's mean rating. `responses` holds the ratings behind each mean, one for
    each row that the file had for the word. `n` and `groups` come from those columns, if present.
    `response_sizes` and `response_columns` have an entry for each of those rows, item by item.
    """

    items: Corpus
    values: Floats = field(repr=False)
    responses: Sequence[Floats] = field(repr=False)
    n: Floats | None = field(default=None, repr=False)
    groups: Sequence[str] | None = field(default=None, repr=False)
    response_sizes: Floats | None = field(default=None, repr=False)
    response_columns: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)

    def take(self, rows: Sequence[int]) -> Ratings:
        """The ratings of some of the items."""
        edges = [0, *accumulate(map(len, self.responses))]
        kept = [at for row in rows for at in range(edges[row], edges[row + 1])]
        return Ratings(
            self.items.take(rows),
            self.values[list(rows)],
            [self.responses[row] for row in rows],
            None if self.n is None else self.n[list(rows)],
            None if self.groups is None else [self.groups[row] for row in rows],
            None if self.response_sizes is None else self.response_sizes[kept],
            {name: [cells[at] for at in kept] for name, cells in self.response_columns.items()},
        )


def tidy_forms(forms: Sequence[str]) -> list[str]:
    r"""Each form in NFC, with single spaces and nothing invisible.

    >>> tidy_forms([" b  l\xa0a\u0303\u200b", "p"])
    ['b l ã', 'p']
    """
    # One pass over all the forms at once is several times faster than a pass over each.
    joined = text = "\n".join(forms)
    if text.count("\n") >= len(forms):
        text = "\n".join(form.replace("\n", " ") for form in forms)
    for character in _INVISIBLE + _SPACES:
        text = text.replace(character, " " if character in _SPACES else "")
    while "  " in text:
        text = text.replace("  ", " ")
    text = text.replace(" \n", "\n").replace("\n ", "\n").strip(" ")
    text = unicodedata.normalize("NFC", text)
    return list(forms) if text == joined else text.split("\n")
