"""`phonodsl fmt`, as an edit to a buffer."""

from lsprotocol.types import Position, Range, TextEdit

from phonodsl.language.diagnostics import GrammarError
from phonodsl.language.formatter import format_text
from phonodsl.lsp.buffer import Buffer
from phonodsl.lsp.positions import LINE_END


def format_buffer(buffer: Buffer) -> list[TextEdit]:
    """No edit if the text is tidy or does not parse. The buffer keeps its kind of line end."""
    try:
        tidy = format_text(buffer.typed)
    except GrammarError:
        return []
    if line_end := LINE_END.search(buffer.typed):
        tidy = tidy.replace("\n", line_end[0])
    whole = Range(Position(0, 0), buffer.positions.position(len(buffer.text)))
    return [] if tidy == buffer.typed else [TextEdit(whole, tidy)]
