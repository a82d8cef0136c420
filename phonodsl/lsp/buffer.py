"""One version of a grammar that is open in an editor, and the names in it."""

from contextlib import suppress
from pathlib import Path

from lsprotocol.types import Location, Position, Range
from pygls.workspace import PositionCodec

from phonodsl.errors import PhonodslError
from phonodsl.files import plain_text
from phonodsl.language.includes import included_file, named_file
from phonodsl.language.reader import read
from phonodsl.language.scope import Reference
from phonodsl.language.syntax import Node, Source
from phonodsl.lsp.positions import Positions
from phonodsl.phonology.specification import Span


class Buffer:
    """`typed` is the editor's text, and `text` the reader's, which all offsets point into.

    `path` is None until the grammar is first saved. Other files are read as they are on disk.
    """

    def __init__(self, uri: str, path: Path | None, typed: str, codec: PositionCodec) -> None:
        self.uri, self.path, self.typed = uri, path, typed
        self.positions = Positions(typed, codec)
        self.reading = read(typed, path)
        self.spec = self.reading.specification
        self.text = self.spec.text
        self._codec = codec

    def names_at(self, offset: int) -> list[Reference]:
        """What is used or declared here, from the inside out: a value comes before its matrix."""
        found = {
            (name.kind, name.name): name
            for name in [*self._segments_at(offset), *self._declared(), *self.reading.references]
            if self._covers(name.place, offset)
        }
        return sorted(found.values(), key=lambda name: name.place.end - name.place.start)

    def definition(self, offset: int) -> Location | None:
        """Where the name here is declared, or the file that this line names."""
        for line in self.reading.document.of("include", "table_file"):
            if self._covers(line, offset) and (path := file_of(line)):
                return Location(path.resolve().as_uri(), Range(Position(0, 0), Position(0, 0)))
        # A cursor just after a name is on it too.
        for name in [*self.names_at(offset), *self.names_at(offset - 1)]:
            if place := self.reading.definitions.get((name.kind, name.name)):
                return self.location(place.source, place.span)
        return None

    def location(self, source: Source, span: Span) -> Location:
        """A span in this grammar, or in a file that it includes."""
        path, typed = source.path, source.text
        if path is None or path == self.path:
            return Location(self.uri, self.positions.range(span))
        # The text as read has the right lines. Only the text as saved has the right columns too.
        with suppress(OSError, UnicodeDecodeError):
            saved = path.read_text(encoding="utf-8-sig")
            typed = saved if plain_text(saved) == typed else typed
        return Location(path.resolve().as_uri(), Positions(typed, self._codec).range(span))

    def _covers(self, node: Node, offset: int) -> bool:
        return node.source is self.reading.document.source and node.start <= offset < node.end

    def _declared(self) -> list[Reference]:
        """A chart or a table file is the place of many names, and spells none of them."""
        definitions = self.reading.definitions.items()
        return [Reference(kind, name, at) for (kind, name), at in definitions if at.value == name]

    def _segments_at(self, offset: int) -> list[Reference]:
        """Segments in declarations, which the resolver never sees."""
        inventory = self.spec.inventory
        return [
            Reference("segment", inventory.segments[inventory.codes[token.value]], token)
            for line in self.reading.document.of("feature", "segment", "alias")
            if self._covers(line, offset)
            for token in line.tokens
            if token.kind in ("SYMBOL", "BASE", "STRING") and token.value in inventory.codes
        ]


def file_of(line: Node) -> Path | None:
    """The file that an `include` or `features from` line names, if there is one."""
    try:
        return (included_file if line.kind == "include" else named_file)(line.children[0])
    except PhonodslError:
        return None
