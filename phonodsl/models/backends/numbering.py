"""Exact numbers for sequences of any length, so that arrays can count them and look them up."""

import numpy as np

from phonodsl.phonology.arrays import Ints

ABSENT = -1


class Numbering:
    """Numbers from 0 for the distinct pairs of a sequence's number and one more value.

    Numbering the pairs (sequence, next symbol) of one length gives the sequences of the next
    length: one level of a trie. Unlike digits in a fixed base, these numbers cannot overflow.

    >>> pairs = Numbering(np.array([0, 4, 0]), np.array([2, 1, 2]), base=3)
    >>> pairs.numbers.tolist(), pairs.find(np.array([4, 4]), np.array([1, 2])).tolist()
    ([0, 1, 0], [1, -1])
    """

    def __init__(self, firsts: Ints, seconds: Ints, base: int) -> None:
        self._base = base
        keys = firsts.astype(np.int64) * base + seconds
        self._keys, self.numbers = np.unique(keys, return_inverse=True)
        self.firsts, self.seconds = np.divmod(self._keys, base)

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, firsts: Ints, seconds: Ints) -> Ints:
        """Each pair's number, or `ABSENT`. A pair that has an `ABSENT` half is absent."""
        keys = firsts.astype(np.int64) * self._base + seconds
        if not len(self):
            return np.full(keys.shape, ABSENT)
        if self._keys[-1] - self._keys[0] < 8 * keys.size:  # A table beats searching.
            before = self._keys[0] - 1
            table = np.full(self._keys[-1] - before + 2, ABSENT)
            table[self._keys - before] = np.arange(len(self))
            return np.where(seconds != ABSENT, table.take(keys - before, mode="clip"), ABSENT)
        places = np.searchsorted(self._keys, keys).clip(max=len(self) - 1)
        return np.where((self._keys[places] == keys) & (seconds != ABSENT), places, ABSENT)
