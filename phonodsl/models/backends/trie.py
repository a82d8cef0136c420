"""A lexicon's distinct prefixes, numbered."""

from collections.abc import Iterator

import numpy as np

from phonodsl.models.backends.numbering import ABSENT, Numbering
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.words import Words


class Trie:
    """`levels[n]` numbers the prefixes of n + 1 segments, each a parent and a last segment."""

    def __init__(self, words: Words, segments: int) -> None:
        self.levels: list[Numbering] = []
        nodes = np.zeros(len(words), dtype=np.int64)
        for depth, going in _by_depth(words):
            level = Numbering(nodes[going], words.codes[words.starts[going] + depth], segments)
            nodes[going] = level.numbers
            self.levels.append(level)
        self.ends = nodes
        """Each word's number in the level where it ends."""
        self.size = 1 + sum(map(len, self.levels))

    def prefixes(self, words: Words) -> Ints:
        """For each word's prefixes, from the empty one up, a number below `size`, or `ABSENT`."""
        found = np.full(len(words.codes) + len(words), ABSENT)
        starts = words.starts + np.arange(len(words))
        found[starts] = 0
        nodes = np.zeros(len(words), dtype=np.int64)
        first = 1
        for level, (depth, going) in zip(self.levels, _by_depth(words), strict=False):
            nodes[going] = here = level.find(nodes[going], words.codes[words.starts[going] + depth])
            found[starts[going] + depth + 1] = np.where(here == ABSENT, ABSENT, here + first)
            first += len(level)
        return found


def _by_depth(words: Words) -> Iterator[tuple[int, Ints]]:
    """Each place in a word, with the words that reach it."""
    going = np.arange(len(words))
    for depth in range(words.lengths.max(initial=0)):
        going = going[words.lengths[going] > depth]
        yield depth, going
