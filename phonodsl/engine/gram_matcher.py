"""Matching many plain n-grams at once, with a bit for each of them.

For each position in an n-gram, a table says which n-grams admit each symbol there. Those that end
at a place are then the `&` of one row from each table.
"""

from collections.abc import Sequence

import numpy as np

from phonodsl.phonology.arrays import Bools, Ints


def set_bits(packed: Ints) -> Ints:
    """The numbers of the bits that are 1. They are rare, so only bytes with one are unpacked."""
    octets = packed.ravel().view(np.uint8)
    (used,) = (octets != 0).nonzero()
    (bits,) = np.unpackbits(octets[used], bitorder="little").view(bool).nonzero()
    return used[bits >> 3] << 3 | bits & 7


class GramMatcher:
    """Each of the `grams` is a sequence of rows of `members`, which is sets × symbols."""

    def __init__(self, grams: Sequence[Sequence[int]], members: Bools):
        order, self._width = max(map(len, grams)), -(-len(grams) // 64) * 64
        anything, nothing = len(members), len(members) + 1
        members = np.vstack([members, np.ones_like(members[0]), np.zeros_like(members[0])])
        steps = np.full((order, self._width), nothing)
        for column, gram in enumerate(grams):  # From its last symbol back.
            steps[:, column] = [*reversed(gram), *[anything] * (order - len(gram))]
        tables = [np.packbits(members[sets].T, axis=1, bitorder="little") for sets in steps]
        self._tables = list(map(np.ascontiguousarray, tables))

    def find(self, line: Ints, gap: int) -> tuple[Ints, Ints]:
        """The last place and the n-gram of each match. No set has the symbol `gap`."""
        reach = len(self._tables) - 1
        padded = np.append(np.full(reach, gap), line)
        matches = self._tables[0].take(padded[reach:], axis=0)
        for back, table in enumerate(self._tables[1:], 1):
            matches &= table.take(padded[reach - back : -back], axis=0)
        return np.divmod(set_bits(matches), self._width)
