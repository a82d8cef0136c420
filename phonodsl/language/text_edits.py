"""Changing stretches of a grammar's text, and finding the lines that a statement takes up."""

import re
from collections.abc import Iterable

from phonodsl.language.parser import document_from
from phonodsl.language.syntax import (
    LANGUAGE_VERSION,
    Document,
    Node,
)
from phonodsl.phonology.specification import Specification

VERSION_LINE = f"phon {LANGUAGE_VERSION}\n"
_COMMENT_LINE = re.compile(r"[^\S\n]*//.*\n")

Edit = tuple[int, int, str]
"""The text that is to stand between two offsets."""


def document_of(specification: Specification) -> Document:
    return document_from(specification.text, specification.path)


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep their order."""
    pieces: list[str] = []
    position = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[position:start], new
        position = end
    return "".join(pieces) + text[position:]


def versioned(document: Document) -> list[Edit]:
    """The edit, if one is needed, that puts the `phon` line under the file's opening comment."""
    if document.of("version"):
        return []
    text = document.source.text
    place = 0
    while comment := _COMMENT_LINE.match(text, place):
        place = comment.end()
    # A comment right above a statement is about that statement, and must stay with it.
    place = place if text[place : place + 1] == "\n" else 0
    return [(place, place, VERSION_LINE)]


def removal(text: str, statement: Node) -> Edit:
    """Take out a statement, and its line too unless a comment is left on it."""
    end = line_end(text, statement)
    if "//" in text[statement.end : end]:
        return statement.start, text.index("//", statement.end), ""
    return text.rfind("\n", 0, statement.start) + 1, end, ""


def line_end(text: str, statement: Node) -> int:
    return text.find("\n", statement.end) + 1 or len(text)


def comments_start(text: str, statement: Node, comments: bool = True) -> int:
    """Where a statement's line starts or, with `comments`, the comment lines right above it."""
    start = text.rfind("\n", 0, statement.start) + 1
    while (
        comments
        and start
        and _COMMENT_LINE.match(text, above := text.rfind("\n", 0, start - 1) + 1)
    ):
        start = above
    return start


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
