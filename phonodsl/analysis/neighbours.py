"""The words that are one segment away from others, held as rows of cells."""

from dataclasses import dataclass

import numpy as np

from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words

GAP = -1


@dataclass(frozen=True)
class Neighbours:
    """Each row of `cells` is word number `source` with one segment changed, added or removed.

    `distance` is how unlike the two
    segments are, from 0 to 1, and is 1 where one of them is missing.
    """

    cells: Ints
    source: Ints
    distance: Floats

    @classmethod
    def of(cls, words: Words, inventory: Inventory, *, same_length: bool = False) -> Neighbours:
        rows = cells_of(words)
        width = rows.shape[1]
        open_cells = rows != GAP if same_length else np.arange(width) <= 2 * words.lengths[:, None]
        open_cells &= rows < len(inventory.everything)  # A morpheme boundary stays as it is.
        values = sorted(inventory.codes[segment] for segment in inventory.everything)
        values += [] if same_length else [GAP]
        source, cell = (each.repeat(len(values)) for each in open_cells.nonzero())
        new, old = np.resize(values, len(source)), rows[source, cell]
        changed = (new != old) & ((new != GAP) | (words.lengths[source] > 1))
        source, cell, new, old = (each[changed] for each in (source, cell, new, old))
        cells = rows[source]
        cells[np.arange(len(cells)), cell] = new
        return cls(cells, source, _distances(inventory)[old, new])


def cells_of(words: Words) -> Ints:
    """A row for each word, with a cell for each segment and an empty one on each side of it."""
    width = 2 * int(words.lengths.max(initial=0)) + 1
    rows = np.full((len(words), width), GAP, dtype=np.int16)
    rows[:, 1::2][np.arange(width // 2) < words.lengths[:, None]] = words.codes
    return rows


def unspelled(cells: Ints) -> Words:
    """Words for counting violations only, since spelling them out would take longer."""
    filled, rows = cells != GAP, np.arange(len(cells))
    return Words((), cells[filled], filled.sum(axis=1), np.ones(len(rows)), rows)


def spelled(cells: Ints, inventory: Inventory) -> Words:
    words = unspelled(cells)
    return Words.from_codes(words.codes, words.lengths, inventory.segments)


def _distances(inventory: Inventory) -> Floats:
    """The share of features on which two segments differ. The last row and column are the gap's."""
    size = len(inventory.segments)
    distances = np.ones((size + 1, size + 1))
    distances[:size, :size] = 0.5
    if inventory.features:
        values = np.array([list(row) for row in inventory.values])
        known = len(values)
        distances[:known, :known] = (values[:, None] != values[None]).mean(axis=2)
    return distances
