"""Where a corpus's syllables and morphemes begin, and the role of each segment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.inventory import Inventory, Syllables
from phonodsl.phonology.patterns import Choice, Domain, Edge
from phonodsl.phonology.syllabifier import syllabifier
from phonodsl.phonology.words import Words

SYLLABLE_EDGE = "."
END = -1

UNKNOWN_SYLLABLES = Syllables(Choice(()), Choice(()), Choice(()))
"""For while the real ones are being worked out. Every word is one onset, and dots are dropped."""


@dataclass(frozen=True, eq=False)
class Structure:
    """A slot for each segment, and after each word one whose code is `END`. Boundaries have none.

    `words` gives each slot's word, and `places` its position among that word's symbols. `edges`
    says which slots have an edge of each kind just before them, and `roots` which begin a root.
    """

    codes: Ints
    roles: Ints
    words: Ints
    places: Ints
    edges: dict[Edge, Bools]
    roots: Bools

    @classmethod
    def of(cls, inventory: Inventory, codes: Ints, lengths: Ints) -> Structure:
        roles, starts = syllabifier(inventory).parse(codes, lengths)
        ends = lengths.cumsum()
        symbols = np.insert(codes, ends, END)
        words = np.arange(len(lengths)).repeat(lengths + 1)
        places = np.arange(len(symbols)) - (ends - lengths + np.arange(len(lengths)))[words]
        real = len(inventory.everything)
        kept = np.flatnonzero(symbols < real)
        before, symbols = symbols[kept - 1], symbols[kept]
        closing = symbols == END
        first = np.roll(closing, 1)
        mark = inventory.root_mark
        edges = {
            Edge.SYLLABLE: np.insert(starts, ends, True)[kept] | first,
            Edge.MORPHEME: (before >= real) & ~first & ~closing,
        }
        roots = (before == inventory.codes[mark]) | (first & closing) if mark else first
        return cls(
            symbols, np.insert(roles, ends, 0)[kept], words[kept], places[kept], edges, roots
        )

    @cached_property
    def first(self) -> Bools:
        """The slots that begin a word."""
        return np.roll(self.codes == END, 1)

    @cached_property
    def breaks(self) -> Bools:
        """The slots that begin a syllable other than a word's first."""
        return self.edges[Edge.SYLLABLE] & ~self.first & (self.codes != END)

    def stretches(self, domain: Domain | None) -> tuple[Ints, Ints]:
        """The first slot of each word, syllable, morpheme or root, and the slot after its last."""
        opens = self.first
        if domain:
            opens = opens | (self.breaks if domain == "syllable" else self.edges[Edge.MORPHEME])
        begins = np.flatnonzero(opens)
        following = np.append(begins[1:], len(opens))[: len(begins)]
        ends = following - (self.codes[following - 1] == END)
        chosen = self.roots[begins] if domain == "root" else slice(None)
        return begins[chosen], ends[chosen]


def syllabified(inventory: Inventory, words: Words) -> list[str]:
    """Each word with a dot between its syllables, before any boundary that is there too."""
    structure = Structure.of(inventory, words.codes, words.lengths)
    at = np.flatnonzero(structure.breaks)
    owners = structure.words[at]
    places = words.starts[owners] + structure.places[at - 1] + 1
    dotted = np.insert(words.codes, places, len(inventory.segments))
    lengths = words.lengths + np.bincount(owners, minlength=len(words))
    return list(Words.from_codes(dotted, lengths, (*inventory.segments, SYLLABLE_EDGE)).forms)
