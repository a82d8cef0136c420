"""Finding the words that are one insertion, deletion or substitution away."""

from dataclasses import replace

import numpy as np

from phonodsl.models.backends.numbering import ABSENT, Numbering
from phonodsl.models.backends.runs import offsets, owners, sums
from phonodsl.models.backends.trie import Trie
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.words import Words


class Neighbours:
    """An index of a lexicon, in which a look-up takes time in proportion to the word's length.

    A *cut* divides a word into a prefix and a suffix; a *slot* does so around one segment. Two
    words differ by a substitution where they share a slot, and by an insertion or a deletion where
    one's cut is the other's slot.
    """

    def __init__(self, lexicon: Words, segments: int) -> None:
        self.forwards = Trie(lexicon, segments)
        self._backwards = Trie(_reversed(lexicon), segments)
        before, after, slots, first = self._cuts(lexicon)
        self._cut_table = Numbering(before, after, self._backwards.size)
        self._slot_table = Numbering(before[slots], after[slots + 1], self._backwards.size)
        # Each sum is kept twice, for words and for their frequencies, and ends in 0 for `ABSENT`.
        each = (np.ones(len(lexicon)), lexicon.counts)
        cut, slot, lengths = self._cut_table, self._slot_table, lexicon.lengths
        self._whole = [sums(cut.numbers, np.repeat(w, lengths + 1), len(cut) + 1) for w in each]
        self._longer = [
            sums(slot.numbers, np.repeat(w, lengths) * first, len(slot) + 1) for w in each
        ]
        self._alike = [sums(slot.numbers, np.repeat(w, lengths), len(slot) + 1) for w in each]

    def count(self, words: Words) -> tuple[Ints, Floats]:
        """Each word's neighbours, and the sum of their frequencies. It is not its own neighbour."""
        before, after, slots, first = self._cuts(words)
        around = (before[slots], after[slots + 1])
        itself = self._cut_table.find(before[slots], after[slots])
        substituted = self._slot_table.find(*around)
        deleted = np.where(first, self._cut_table.find(*around), ABSENT)
        inserted = self._slot_table.find(before, after)
        by_slot, by_cut = owners(words.lengths), owners(words.lengths + 1)
        number, weight = (
            sums(by_slot, alike[substituted] - whole[itself] + whole[deleted], len(words))
            + sums(by_cut, longer[inserted], len(words))
            for whole, longer, alike in zip(self._whole, self._longer, self._alike, strict=True)
        )
        return number.astype(np.int64), weight

    def _cuts(self, words: Words) -> tuple[Ints, Ints, Ints, Bools]:
        """Each cut's prefix and suffix; the cut before each segment; and if that starts a run.

        Deleting any segment of a run such as `a a` gives the same word, so only the first counts.
        """
        before = self.forwards.prefixes(words)
        after = self._backwards.prefixes(_reversed(words))[::-1]
        slots = np.arange(len(words.codes)) + owners(words.lengths)
        first = (offsets(words.lengths) == 0) | (words.codes != np.roll(words.codes, 1))
        return before, after, slots, first


def _reversed(words: Words) -> Words:
    """The words spelled backwards, last word first."""
    return replace(words, codes=words.codes[::-1], lengths=words.lengths[::-1])
