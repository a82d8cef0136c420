"""One constraint as an automaton over words whose syllables are already marked."""

from typing import NamedTuple

from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Edge, Role, Within
from phonodsl.phonology.positions import Positions
from phonodsl.phonology.specification import Constraint

_MET = -1
"""What a `require` expects once it has found its match, as does a stretch that is no root."""


class Progress(NamedTuple):
    """How far a word has been read.

    `ended` says that a match ended on the last segment, so that one which goes on to an edge there
    is no second violation. `edges` has the pattern's positions for the edges passed since then.
    `boundary` is the code of one just read: what it closes depends on the next segment, which may
    start a syllable too.
    """

    started: bool = False
    expected: int = 0
    ended: bool = False
    edges: int = 0
    boundary: int | None = None


class StretchReader:
    """Each step gives the new `Progress`, and the violations that it made certain."""

    def __init__(self, inventory: Inventory, constraint: Constraint):
        pattern = constraint.pattern
        self._domain = pattern.domain if isinstance(pattern, Within) else None
        body = pattern.body if isinstance(pattern, Within) else pattern
        self._positions = Positions(body, inventory)
        self._syllable_edge = self._positions.edges.get(Edge.SYLLABLE, 0)
        self._morpheme_edge = self._positions.edges.get(Edge.MORPHEME, 0)
        self._required = constraint.required
        self._inventory, self._tier = inventory, constraint.tier
        mark = inventory.root_mark
        self._root_mark = inventory.codes[mark] if mark else None

    def reading(self, code: int, role: Role) -> int | None:
        """The positions that match a segment in a role, or None if the tier does not see it."""
        if self._tier and self._inventory.segments[code] not in self._tier.seen_as(role):
            return None
        return self._positions.reading[code] | self._positions.reading_in[role][code]

    def segment(self, at: Progress, reading: int | None, starts: bool) -> tuple[Progress, int]:
        parted = at.started and at.boundary is not None
        edges = self._syllable_edge if starts or not at.started else 0
        if parted:
            edges |= self._morpheme_edge
        is_root = not at.started if self._root_mark is None else at.boundary == self._root_mark
        at = at._replace(edges=at.edges | edges, boundary=None)
        count = 0
        if not at.started or (starts if self._domain == "syllable" else self._domain and parted):
            closing = self._close(at) if at.started else 0
            at, opening = self._open(edges, is_root)
            count = closing + opening
        if reading is None:
            return at, count
        at, found = self._read(at, reading)
        return at, count + found

    def end(self, at: Progress) -> int:
        """The violations at the end of the word. The empty word is one stretch of every kind."""
        count = 0
        if not at.started:
            at, count = self._open(0, is_root=True)
        return count + self._close(at._replace(edges=at.edges | self._syllable_edge))

    def _open(self, edges: int, is_root: bool) -> tuple[Progress, int]:
        if self._domain == "root" and not is_root:
            return Progress(True, _MET), 0
        at, count = self._read(Progress(True, self._positions.first), self._positions.reading[-1])
        return at._replace(edges=edges), count

    def _close(self, at: Progress) -> int:
        at, count = self._read(at, self._positions.reading[-1])
        return int(at.expected != _MET) if self._required else count

    def _read(self, at: Progress, reading: int) -> tuple[Progress, int]:
        if at.expected == _MET:
            return Progress(True, _MET), 0
        expected, passed = at.expected, 0
        while fresh := expected & at.edges & ~passed:
            passed |= fresh
            expected |= self._positions.after(fresh)
        at_edge = bool(passed & self._positions.last) and not at.ended
        expected, ended = self._positions.step(expected, reading)
        if self._required:
            return Progress(True, _MET if at_edge or ended else expected), 0
        return Progress(True, expected, ended), at_edge + ended
