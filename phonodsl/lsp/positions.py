"""Between an editor's positions and the offsets that the reader gives.

The reader sees `plain_text`: composed, with one kind of line end and no zero-width spaces. The
editor counts lines, and UTF-16 units (or what was agreed), in the text as it was typed.
"""

import re
from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from phonodsl.files import plain_text
from phonodsl.phonology.specification import Span

LINE_END = re.compile(r"\r\n|\r|\n")
"""The protocol's three. `str.splitlines` knows more."""


class Positions:
    """The positions in one text.

    >>> positions = Positions("p\\r\\n𝼊 a\\u0303 t", PositionCodec())
    >>> positions.position(6), positions.offset(Position(1, 6))
    (1:6, 6)
    """

    def __init__(self, typed: str, codec: PositionCodec) -> None:
        self._codec = codec
        self._lines = LINE_END.split(typed)
        self._starts = [0, *accumulate(len(plain_text(line)) + 1 for line in self._lines)]

    def position(self, offset: int) -> Position:
        number = min(bisect_right(self._starts, offset), len(self._lines)) - 1
        line, column = self._lines[number], offset - self._starts[number]
        if plain_text(line) != line:
            # The longest start of the line that is no longer than `column` once it is plain.
            ends = range(1, len(line) + 1)
            column = bisect_right(ends, column, key=lambda end: len(plain_text(line[:end])))
        return Position(number, self._codec.client_num_units(line[:column]))

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    def offset(self, position: Position) -> int:
        if position.line >= len(self._lines):
            return self._starts[-1] - 1
        line = self._lines[position.line]
        ends = list(accumulate(map(self._codec.client_num_units, line)))
        column = bisect_right(ends, position.character)
        return self._starts[position.line] + len(plain_text(line[:column]))
