"""A tier seen one piece at a time: each coda, say, or each morpheme, as if it were a word."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from phonodsl.induction.grams import Grams
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Role
from phonodsl.phonology.specification import Tier
from phonodsl.phonology.structure import END, Structure
from phonodsl.phonology.words import Words

type Piece = Literal["onset", "coda", "contact", "syllable", "morpheme", "root"]
"""A `contact` is the two segments on either side of a break between syllables."""


@dataclass(frozen=True, kw_only=True)
class View(Tier):
    """It has the members of its `base`, which is None for the whole word."""

    piece: Piece
    base: Tier | None


@lru_cache(maxsize=2)  # The corpus, and the latest sample.
def _structure(inventory: Inventory, words: Words) -> Structure:
    return Structure.of(inventory, words.codes, words.lengths)


def pieces(inventory: Inventory, words: Words, piece: Piece) -> Words:
    """Each piece with its word's count, and with that word's number in `rows`."""
    structure = _structure(inventory, words)
    begins: Ints
    ends: Ints
    if piece == "contact":
        begins = np.flatnonzero(structure.breaks) - 1
        ends = begins + 2
    elif piece == "onset" or piece == "coda":
        # A nucleus or a word's end lies between any two runs of one role.
        inside = (structure.roles == Role[piece.upper()]) & (structure.codes != END)
        begins, ends = np.flatnonzero(np.diff(inside, prepend=False)).reshape(-1, 2).T
    else:
        begins, ends = structure.stretches(piece)
    lengths, rows = ends - begins, structure.words[begins]
    slots = (begins - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(lengths.sum())
    return Words((), structure.codes[slots], lengths, words.counts[rows], rows)


class ViewGrams(Grams):
    """The n-grams of the pieces, in which the boundary is a piece's edge."""

    def __init__(self, inventory: Inventory, view: View, order: int):
        super().__init__(inventory, view.members, order)
        self._inventory, self._piece = inventory, view.piece

    def read(self, words: Words) -> tuple[Ints, Ints]:
        cut = pieces(self._inventory, words, self._piece)
        if not len(cut):
            return cut.rows, cut.rows
        numbers, owners = super().read(cut)
        return numbers, cut.rows[owners]
