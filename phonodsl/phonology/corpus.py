"""Word lists and ratings as the user gave them, before any inventory is applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from phonodsl.phonology.arrays import Floats


@dataclass(frozen=True, eq=False)
class Corpus(Sequence[str]):
    """One row for each input word, in input order, repeats included.

    `forms` are in NFC with single spaces, and the empty word is `∅`. A form with no space may
    still hold several segments: `encoding.encode` splits it by a model's inventory. `columns`
    holds the input's other columns as text. `source` and `lines` locate a row in messages, and
    `sha256` is the file's checksum.
    """

    forms: Sequence[str] = field(repr=False)
    counts: Floats = field(repr=False)
    lines: Sequence[int] = field(repr=False)
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    source: str = "words"
    sha256: str = ""

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, row):  # type: ignore[no-untyped-def]
        return self.forms[row]


@dataclass(frozen=True, eq=False)
class Ratings:
    """Human judgments, one item for each distinct word, in order of first appearance.

    `values` is each item's mean rating. `responses` holds the ratings behind each mean, one for
    each row that the file had for the word. `n` and `groups` come from those columns, if present.
    """

    items: Corpus
    values: Floats = field(repr=False)
    responses: Sequence[Floats] = field(repr=False)
    n: Floats | None = field(default=None, repr=False)
    groups: Sequence[str] | None = field(default=None, repr=False)
