"""Matching patterns at every place in a corpus at once.

The corpus is laid out as one line of symbols, `# word #` and a gap for each word, and a set of
places on that line is one Python integer, a bit for each place. Reading a segment from every
place at once is then an `&` and a shift (Cameron et al. 2014, bitwise regular expression
matching). Since nothing is determinised, a grammar of any size can be scored.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import cast

import numpy as np

from phonodsl.engine.gram_matcher import GramMatcher, set_bits
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.patterns import (
    Boundary,
    Chain,
    Choice,
    Conjunction,
    Edge,
    Pattern,
    Repeat,
    Single,
    Within,
)
from phonodsl.phonology.specification import Constraint

_MANY_GRAMS, _LONGEST_GRAM = 40, 4
"""So many plain n-grams are found sooner by `GramMatcher`, which has a bit for each of them."""

_Gram = tuple[int, ...]
Place = tuple[int, ...]
_Reading = Callable[[Single], Iterable[int]]
Edges = dict[Edge, int]
"""The places that come just after an edge of each kind."""


@dataclass(frozen=True)
class _Branch:
    """Alternative programs, run once or any number of times."""

    options: tuple[Program, ...]
    repeated: bool


Program = tuple[int | Edge | _Branch, ...]
"""Steps in order. An integer reads one symbol of the set with that number."""


def run(program: Program, places: int, sets: list[int], edges: Edges) -> int:
    """The places reached by matching from any of `places`."""
    for step in program:
        if isinstance(step, int):
            places = (places & sets[step]) << 1
        elif not isinstance(step, _Branch):
            places &= edges[step]
        elif step.repeated:
            fresh = places
            while fresh := run(step.options[0], fresh, sets, edges) & ~places:
                places |= fresh
        else:
            places = reduce(or_, [run(option, places, sets, edges) for option in step.options], 0)
        if not places:
            break
    return places


def shortest_matches(
    program: Program, size: int, sets: list[int], edges: Edges
) -> list[tuple[int, int]]:
    """On a line of this size, the start and end of the shortest match that ends at each place."""
    latest: dict[int, int] = {}
    for start in range(size):
        reached = run(program, 1 << start, sets, edges)
        latest |= {end: start for end in range(start, reached.bit_length()) if reached >> end & 1}
    return [(latest[end], end) for end in sorted(latest)]


def _is_gram(program: Program) -> bool:
    return 0 < len(program) <= _LONGEST_GRAM and all(isinstance(step, int) for step in program)


class Programs:
    """Constraints that read the same line. Its symbols are those below `boundary`, `#` and a gap.

    `symbols_of` says which of them a pattern of one segment matches.
    """

    def __init__(
        self,
        constraints: dict[int, Constraint],
        boundary: int,
        symbols_of: _Reading,
    ):
        self.boundary, self.gap = boundary, boundary + 1
        self._sets: dict[frozenset[int], int] = {frozenset(range(self.gap)): 0}
        self._rest_of_word: Program = (_Branch(((0,),), repeated=True),)
        self.numbers = np.array(list(constraints))
        self.programs = [self._compile(each.pattern, symbols_of) for each in constraints.values()]
        self.required = [each.required for each in constraints.values()]
        self._sets_with: list[list[int]] = [[] for _ in range(self.gap + 1)]
        for symbols, number in self._sets.items():
            for symbol in symbols:
                self._sets_with[symbol].append(number)
        is_gram = np.array(list(map(_is_gram, self.programs))) & ~np.array(self.required)
        self._gram_rows, self._other_rows = is_gram.nonzero()[0], (~is_gram).nonzero()[0]
        self._gram_matcher = self._matcher_of_grams() if is_gram.sum() >= _MANY_GRAMS else None

    def _matcher_of_grams(self) -> GramMatcher:
        members = np.zeros((len(self._sets), self.gap + 1), dtype=bool)
        for symbol, sets in enumerate(self._sets_with):
            members[sets, symbol] = True
        return GramMatcher([cast(_Gram, self.programs[row]) for row in self._gram_rows], members)

    def _compile(self, pattern: Pattern, symbols_of: _Reading) -> Program:
        match pattern:
            case Chain(parts):
                return tuple(step for part in parts for step in self._compile(part, symbols_of))
            case Choice(options):
                return (
                    _Branch(
                        tuple(self._compile(each, symbols_of) for each in options), repeated=False
                    ),
                )
            case Repeat(body):
                return (_Branch((self._compile(body, symbols_of),), repeated=True),)
            case Within(_, body):
                return self._compile(body, symbols_of)
            case Edge():
                return (pattern,)
            case Conjunction():
                raise AssertionError("A conjunction is counted from its parts.")
            case Boundary():
                symbols = frozenset([self.boundary])
            case _:
                symbols = frozenset(symbols_of(pattern))
        return (self._sets.setdefault(symbols, len(self._sets)),)

    def lay_out(self, symbols: Ints, words: Ints, size: int) -> tuple[Ints, Ints]:
        """The line for symbols that belong to these of `size` words, and each place's word."""
        widths = np.bincount(words, minlength=size) + 3
        owners = np.arange(size).repeat(widths)
        line = np.full(len(owners), self.boundary, dtype=np.int16)
        line[np.arange(1, len(words) + 1) + 3 * words] = symbols
        line[widths.cumsum() - 1] = self.gap
        return line, owners

    def read(self, line: Ints) -> tuple[list[int], int]:
        """The places of each set's symbols, and of the gaps."""
        present = np.bincount(line).nonzero()[0].astype(line.dtype)
        rows = np.packbits(line == present[:, None], axis=1, bitorder="little")
        sets = [0] * len(self._sets)
        places = 0
        for symbol, row in zip(present.tolist(), rows, strict=True):
            places = int.from_bytes(row.tobytes(), "little")
            for number in self._sets_with[symbol]:
                sets[number] |= places
        return sets, places  # The gap is the last symbol, and every word has one.

    def find(self, line: Ints, owners: Ints, edges: Edges) -> tuple[Ints, Ints]:
        """The owner and the constraint of each violation, a constraint at a time."""
        if self._gram_matcher is None:
            rows, places = self._run(np.arange(len(self.programs)), line, edges)
            return owners[places], self.numbers[rows]
        places, grams = self._gram_matcher.find(line, self.gap)
        rows = self._gram_rows[grams]
        if len(self._other_rows):
            other_rows, other_places = self._run(self._other_rows, line, edges)
            rows, places = np.append(rows, other_rows), np.append(places, other_places)
        # Summed in this order, words with the same violations get the very same penalty.
        order = rows.astype(np.min_scalar_type(len(self.programs))).argsort(kind="stable")
        return owners[places[order]], self.numbers[rows[order]]

    def _run(self, rows: Ints, line: Ints, edges: Edges) -> tuple[Ints, Ints]:
        """The row and the place of each violation of the programs in these rows."""
        sets, gaps = self.read(line)
        everywhere, size = (1 << len(line)) - 1, (len(line) + 7) // 8
        found = []
        for row in rows.tolist():
            ends = run(self.programs[row], everywhere, sets, edges)
            if self.required[row]:
                ends = gaps & ~run(self._rest_of_word, ends, sets, edges)
            found.append(ends.to_bytes(size, "little"))
        which, places = np.divmod(set_bits(np.frombuffer(b"".join(found), np.uint8)), 8 * size)
        return rows[which], places
