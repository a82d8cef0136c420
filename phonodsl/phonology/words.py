"""Words split into an inventory's segments and numbered, ready for array work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Floats, Ints, totals
from phonodsl.settings import FREQUENCIES

EMPTY_WORD = "∅"


@dataclass(frozen=True, eq=False)
class Words:
    """Words laid end to end in `codes`, each code a position in the inventory.

    `forms` spells each word with single spaces between segments, and the empty word as `∅`.
    `rows` says which row of its corpus each word came from.
    """

    forms: Sequence[str]
    codes: Ints
    lengths: Ints
    counts: Floats
    rows: Ints

    @classmethod
    def from_codes(cls, codes: Ints, lengths: Ints, segments: Sequence[str]) -> Words:
        """Words that the program made up, each counted once."""
        spelled = np.array(segments, dtype=object)[codes].tolist()
        edges = pairwise([0, *np.cumsum(lengths).tolist()])
        forms = [" ".join(spelled[start:end]) or EMPTY_WORD for start, end in edges]
        return cls(forms, codes, lengths, np.ones(len(forms)), np.arange(len(forms)))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Ints:
        """Where each word begins in `codes`."""
        return np.cumsum(self.lengths) - self.lengths

    def length_counts(self) -> Floats:
        """The summed counts of the words of each length, from 0 up."""
        return totals(self.lengths, self.counts)

    def take(self, chosen: Ints) -> Words:
        """The words at these positions."""
        lengths = self.lengths[chosen]
        shifts = self.starts[chosen] - (np.cumsum(lengths) - lengths)
        codes = self.codes[np.repeat(shifts, lengths) + np.arange(lengths.sum())]
        forms = [self.forms[position] for position in chosen.tolist()]
        return Words(forms, codes, lengths, self.counts[chosen], self.rows[chosen])

    def for_training(self, frequency: str | None = None) -> Words:
        """Each form once, in sorted order, counted by the frequency scheme.

        Sorting makes a trained model independent of the order of the corpus's lines. A form whose
        count is 0 was not seen, and is no evidence under any scheme.
        """
        found = dict(zip(self.forms, range(len(self)), strict=True))
        keys = np.fromiter(map(found.__getitem__, self.forms), np.intp, len(self))
        chosen = np.array(sorted(found.values(), key=self.forms.__getitem__), dtype=np.intp)
        counts = totals(keys, self.counts)[chosen]
        if not counts.any():
            raise PhonodslError("There is nothing to train on: no word has a count above 0.")
        seen = counts > 0
        return replace(self.take(chosen[seen]), counts=counts[seen]).under(frequency or "counts")

    def under(self, frequency: str) -> Words:
        """The same words, which must be distinct, counted by the frequency scheme."""
        return replace(self, counts=_recount(self.counts, frequency))


def _recount(counts: Floats, frequency: str) -> Floats:
    match frequency:
        case "counts":
            return counts
        case "scaled":
            return counts / counts.min()
        case "equal":  # Sarver (2020) §3.2
            return np.full_like(counts, counts.mean())
        case "types":
            return np.ones_like(counts)
        case "log":  # Below 1 the logarithm would go negative; the count joins it smoothly at 1.
            return np.where(counts < 1, counts, 1 + np.log(counts))
    raise PhonodslError(f"Unknown frequency {frequency!r}: choose {', '.join(FREQUENCIES)}.")
