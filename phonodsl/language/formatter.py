"""`fmt`: one layout for a grammar. Only white space changes, so the meaning cannot."""

from bisect import bisect_left
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from phonodsl.files import plain_text
from phonodsl.language.diagnostics import display_width, together
from phonodsl.language.features import plain_sign
from phonodsl.language.includes import check_version
from phonodsl.language.parser import parse_document
from phonodsl.language.spelling import space_between
from phonodsl.language.syntax import Document, Node, Source

INDENT = "  "


def format_text(text: str, path: str | PathLike[str] | None = None) -> str:
    """The text laid out canonically. It needs to parse, but its names need not resolve.

    >>> format_text("class  stop={ p,t }\\n\\n\\n*stop   #  weight 2// codas")
    'class stop = {p, t}\\n\\n*stop # weight 2  // codas\\n'
    """
    document = parse_document(Source(plain_text(text), None if path is None else Path(path)))
    check_version(document)
    if document.errors:
        raise together(document.errors)
    return _Layout(document).text()


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table, whose header starts with an empty cell."""
    widths = [2] + [0] * max(map(len, rows), default=0)  # Room for a digraph, should one come.
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], display_width(cell))
    padded = (
        (
            cell + " " * (width - display_width(cell))
            for cell, width in zip(row, widths, strict=False)
        )
        for row in rows
    )
    return [(INDENT + "  ".join(cells)).rstrip() for cells in padded]


class _Layout:
    """Every line keeps its tokens and its comment, so lines are laid out by their numbers."""

    def __init__(self, document: Document) -> None:
        self.document = document
        text = document.source.text
        self.breaks = [at for at, character in enumerate(text) if character == "\n"]
        self.lines = [""] * (len(self.breaks) + 1)
        self.inside: set[int] = set()

    def number(self, node: Node) -> int:
        return bisect_left(self.breaks, node.start)

    def text(self) -> str:
        for statement in self.document.statements:
            self.inside.update(range(self.number(statement) + 1, self.number(statement.tokens[-1])))
            if statement.kind == "table":
                self.table(statement)
            else:
                self.statement(statement)
        for comment in self.document.comments:
            number = self.number(comment)
            gap = INDENT if self.lines[number] or number in self.inside else ""
            self.lines[number] += gap + comment.text
        pairs = zip(["", *self.lines], self.lines, strict=False)
        text = "\n".join(line for previous, line in pairs if line or previous).rstrip("\n")
        return text + "\n" if text else ""

    def statement(self, statement: Node) -> None:
        pieces: dict[int, list[str]] = {}
        depth = 0
        for before, token in zip([None, *statement.tokens], statement.tokens, strict=False):
            depth -= token.kind in ("RSQB", "RBRACE", "RPAR")
            line = pieces.setdefault(self.number(token), [])
            line += space_between(before, token) if line and before else INDENT * depth, token.text
            depth += token.kind in ("LSQB", "LBRACE", "LPAR")
        for number, line in pieces.items():
            self.lines[number] = "".join(line)

    def table(self, table: Node) -> None:
        for keyword in table.tokens:
            self.lines[self.number(keyword)] = keyword.text
        rows = [["", *(name.text for name in header.children)] for header in table.children[:1]]
        for row in table.children[1:]:
            cells = row.find("CELLS")
            rows.append(
                [row.children[0].text, *map(plain_sign, cells.text.split() if cells else ())]
            )
        for row, line in zip(table.children, aligned(rows), strict=True):
            self.lines[self.number(row)] = line
