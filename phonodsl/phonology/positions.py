"""A pattern's position automaton (Glushkov 1961), with sets of positions as bit masks."""

from collections.abc import Iterator
from functools import cache, lru_cache

from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import (
    Boundary,
    Chain,
    Choice,
    Edge,
    InRoles,
    OneOf,
    Pattern,
    Repeat,
    Role,
    matches_empty,
)

_REMEMBERED = 2**15


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Positions:
    """`reading[code]` has the positions that match a segment in any role, and then those of `#`.

    `reading_in[role][code]` has the further ones that match it in that role, and `edges` those
    that match an edge and read nothing.
    """

    def __init__(self, pattern: Pattern, inventory: Inventory):
        self._codes = inventory.codes
        self.reading = [0] * (len(inventory.segments) + 1)
        self.reading_in = [[0] * len(inventory.segments) for _ in Role]
        self.edges: dict[Edge, int] = {}
        self._following: list[int] = []
        self.first, self.last = self._add(pattern)
        # Many states share what they match on a symbol, and all share the matches that start there.
        self._after_start = cache(self.after)
        self._moved = lru_cache(_REMEMBERED)(self._move)

    def _add(self, pattern: Pattern) -> tuple[int, int]:
        """Number the pattern's positions. Returns those that can start and end a match."""
        first = last = 0
        match pattern:
            case Chain(parts):
                at_start = True
                for part in parts:
                    starts, ends = self._add(part)
                    self._link(last, starts)
                    skippable = matches_empty(part)
                    first |= starts if at_start else 0
                    last = ends | (last if skippable else 0)
                    at_start = at_start and skippable
            case Choice(options):
                for starts, ends in map(self._add, options):
                    first, last = first | starts, last | ends
            case Repeat(body):
                first, last = self._add(body)
                self._link(last, first)
            case _:
                first = last = self._position(pattern)
        return first, last

    def _position(self, leaf: Pattern) -> int:
        position = 1 << len(self._following)
        self._following.append(0)
        match leaf:
            case OneOf(members):
                for segment in members:
                    self.reading[self._codes[segment]] |= position
            case InRoles(by_role):
                for reading, members in zip(self.reading_in, by_role, strict=True):
                    for segment in members:
                        reading[self._codes[segment]] |= position
            case Boundary():
                self.reading[-1] |= position
            case Edge():
                self.edges[leaf] = self.edges.get(leaf, 0) | position
        return position

    def _link(self, ends: int, starts: int) -> None:
        for position in _bits(ends):
            self._following[position] |= starts

    def after(self, matched: int) -> int:
        """The positions that can come next after any of these."""
        ahead = 0
        for position in _bits(matched):
            ahead |= self._following[position]
        return ahead

    def step(self, expected: int, symbol: int) -> tuple[int, bool]:
        """The positions expected after the symbol, and whether a match ended on it."""
        return self._moved(expected & symbol)

    def _move(self, matched: int) -> tuple[int, bool]:
        starting = matched & self.first
        ahead = self._after_start(starting) | self.after(matched ^ starting)
        return self.first | ahead, bool(matched & self.last)  # A match may start anywhere.
