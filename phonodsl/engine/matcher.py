"""Finding every violation in a whole corpus at once, with no automaton.

The corpus is laid out as one line of symbols, `# word #` and a gap for each word, and a set of
places on that line is one Python integer, a bit for each place. Reading a segment from every
place at once is then an `&` and a shift (Cameron et al. 2014, bitwise regular expression
matching). Since nothing is determinised, a grammar of any size can be scored.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf, Pattern, Repeat
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words

_BLOCK_BITS = 2**24
"""Places × constraints handled in one go, which bounds the memory used."""


@dataclass(frozen=True)
class _Branch:
    """Alternative programs, run once or any number of times."""

    options: tuple[_Program, ...]
    repeated: bool


_Program = tuple[int | _Branch, ...]
"""Steps in order. An integer reads one symbol of the set with that number."""


def _run(program: _Program, places: int, sets: list[int]) -> int:
    """The places reached by matching from any of `places`."""
    for step in program:
        if isinstance(step, int):
            places = (places & sets[step]) << 1
        elif step.repeated:
            fresh = places
            while fresh := _run(step.options[0], fresh, sets) & ~places:
                places |= fresh
        else:
            places = reduce(or_, [_run(option, places, sets) for option in step.options], 0)
        if not places:
            break
    return places


class _TierMatcher:
    """The constraints of one tier."""

    def __init__(self, inventory: Inventory, tier: SegmentSet, constraints: dict[int, Constraint]):
        self.codes = inventory.codes
        self.boundary = len(inventory.segments)
        self.gap = self.boundary + 1
        self.visible = np.array([segment in tier for segment in inventory.segments])
        self.sets: dict[frozenset[int], int] = {}
        self.numbers = np.array(list(constraints))
        self.programs = [self._compile(each.pattern) for each in constraints.values()]
        self.required = [each.required for each in constraints.values()]
        self.rest_of_word = self._compile(Repeat(Choice((OneOf(tier), Boundary()))))
        self.sets_with = [
            [number for symbols, number in self.sets.items() if symbol in symbols]
            for symbol in range(self.gap + 1)
        ]

    def _compile(self, pattern: Pattern) -> _Program:
        match pattern:
            case Chain(parts):
                return tuple(step for part in parts for step in self._compile(part))
            case Choice(options):
                return (_Branch(tuple(map(self._compile, options)), repeated=False),)
            case Repeat(body):
                return (_Branch((self._compile(body),), repeated=True),)
            case OneOf(members):
                symbols = frozenset(self.codes[segment] for segment in members)
            case Boundary():
                symbols = frozenset([self.boundary])
        return (self.sets.setdefault(symbols, len(self.sets)),)

    def lay_out(self, codes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """The line of symbols, and the word that each place on it belongs to."""
        words = np.arange(len(lengths))
        kept = self.visible[codes]
        word_of_segment = words.repeat(lengths)[kept]
        widths = np.bincount(word_of_segment, minlength=len(lengths)) + 3
        owners = words.repeat(widths)
        line = np.full(len(owners), self.boundary, dtype=np.int16)
        line[np.arange(1, len(word_of_segment) + 1) + 3 * word_of_segment] = codes[kept]
        line[widths.cumsum() - 1] = self.gap
        return line, owners

    def read(self, line: Ints) -> tuple[list[int], int]:
        """The places of each set's symbols, and of the gaps."""
        present = np.bincount(line).nonzero()[0].astype(line.dtype)
        rows = np.packbits(line == present[:, None], axis=1, bitorder="little")
        sets = [0] * len(self.sets)
        places = 0
        for symbol, row in zip(present.tolist(), rows, strict=True):
            places = int.from_bytes(row.tobytes(), "little")
            for number in self.sets_with[symbol]:
                sets[number] |= places
        return sets, places  # The gap is the last symbol, and every word has one.

    def find(self, codes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """The word and the constraint of each violation."""
        line, owners = self.lay_out(codes, lengths)
        sets, gaps = self.read(line)
        everywhere, size = (1 << len(line)) - 1, (len(line) + 7) // 8
        found = []
        for program, required in zip(self.programs, self.required, strict=True):
            ends = _run(program, everywhere, sets)
            if required:
                ends = gaps & ~_run(self.rest_of_word, ends, sets)
            found.append(ends.to_bytes(size, "little"))
        bits = np.unpackbits(np.frombuffer(b"".join(found), np.uint8), bitorder="little")
        rows, places = np.divmod(bits.view(bool).nonzero()[0], 8 * size)
        return owners[places], self.numbers[rows]


class Matcher:
    """Counts the violations of a grammar's constraints."""

    def __init__(self, inventory: Inventory, constraints: Sequence[Constraint]):
        self._size = len(constraints)
        by_tier: dict[SegmentSet, dict[int, Constraint]] = {}
        for number, constraint in enumerate(constraints):
            tier = constraint.tier.members if constraint.tier else inventory.everything
            by_tier.setdefault(tier, {})[number] = constraint
        self._tiers = [_TierMatcher(inventory, *each) for each in by_tier.items()]
        self._block = _BLOCK_BITS // max(self._size, len(inventory.segments), 1)

    def _blocks(self, words: Words) -> Iterator[tuple[slice, Ints, Ints]]:
        """A stretch of words, then each violation's word within the stretch and its constraint."""
        if not len(words):
            return
        step = max(1, self._block * len(words) // (len(words.codes) + 3 * len(words)))
        start = 0
        for first in range(0, len(words), step):
            lengths = words.lengths[first : first + step]
            end = start + int(lengths.sum())
            for tier in self._tiers:
                yield slice(first, first + step), *tier.find(words.codes[start:end], lengths)
            start = end

    def counts(self, words: Words) -> Ints:
        """Violations, words × constraints."""
        counts = np.zeros((len(words), self._size), dtype=np.int32)
        for stretch, word, constraint in self._blocks(words):
            np.add.at(counts[stretch], (word, constraint), np.int32(1))
        return counts

    def penalties(self, words: Words, weights: Floats) -> Floats:
        """Σ weight × violations for each word, without holding all the counts."""
        penalties = np.zeros(len(words))
        for stretch, word, constraint in self._blocks(words):
            part = penalties[stretch]
            part += np.bincount(word, weights[constraint], len(part))
        return penalties

    def observed(self, words: Words) -> Floats:
        """Each constraint's violations in all, each word as often as it is counted."""
        totals = np.zeros(self._size)
        for stretch, word, constraint in self._blocks(words):
            totals += np.bincount(constraint, words.counts[stretch][word], self._size)
        return totals

    def places(self, word: Ints) -> list[list[tuple[int, ...]]]:
        """For each constraint, the positions in `# word #` that each of its violations covers.

        Of the matches that end at one position, the shortest stands for them all. A `require`
        that is not met covers the whole word.
        """
        found: list[list[tuple[int, ...]]] = [[] for _ in range(self._size)]
        for tier in self._tiers:
            line, _ = tier.lay_out(word, np.array([len(word)]))
            sets, _ = tier.read(line)
            seen = (0, *(tier.visible[word].nonzero()[0] + 1).tolist(), len(word) + 1)
            for number, program, required in zip(
                tier.numbers, tier.programs, tier.required, strict=True
            ):
                ends = [_run(program, 1 << start, sets) for start in range(len(seen))]
                if required:
                    found[number] = [] if any(ends) else [seen]
                    continue
                latest = {
                    end: start
                    for start, reached in enumerate(ends)
                    for end in range(start, reached.bit_length())
                    if reached >> end & 1
                }
                found[number] = [seen[latest[end] : end] for end in sorted(latest)]
        return found
