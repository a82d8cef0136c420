"""The syntax tree. Every node knows the text that it came from, and where."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phonodsl.phonology.specification import Diagnostic, Span

LANGUAGE_VERSION = 2

INVENTORY_STATEMENTS = ("table", "table_file", "chart", "inventory", "feature", "segment")
DECLARATIONS = (
    *INVENTORY_STATEMENTS,
    *("include", "alias", "feature_alias", "node", "scale", "class", "pattern", "tier"),
    *("transcription", "syllable", "boundary"),
)
FIT_STATEMENTS = ("lengths", "baseline", "estimated", "fitted")
KEYWORDS = (
    *("phon", "title", "author", "cite", "license", "note", "include", "features", "inventory"),
    *("feature", "segment", "alias", "node", "scale", "class", "pattern", "tier", "constraint"),
    *("require", "accept", "reject", "prefer", "lengths", "fitted", "transcription"),
    *("baseline", "estimated"),
)
"""The words that can start a statement."""

_NO_RULE = r"(?!.*(?:->|→))|.*:\s*[0-9]"
RESERVED_BEFORE = {
    "prior": r"\s+(?:mean|var|mu\b|sigma|[-−]?[0-9])",
    "allow": r"\s+neg",
    "baseline": _NO_RULE,
    "estimated": _NO_RULE,
}
"""Words that are keywords only before such text, and can otherwise name a class or a segment."""


def unquoted(text: str) -> str:
    r"""The contents of a quoted string. A backslash escapes only `"` and itself."""
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one grammar file, as `files.plain_text` gives it.

    `assumed` is its version if it has no `phon` line: the latest, or that of the file including it.
    """

    text: str
    path: Path | None = None
    assumed: int = LANGUAGE_VERSION

    @cached_property
    def version(self) -> int:
        stated = re.search(r"^[^\S\n]*phon[^\S\n]+([1-9])(?:\.0)?(?![^\s/])", self.text, re.M)
        return int(stated[1]) if stated else self.assumed


@dataclass(slots=True, eq=False)
class Node:
    """A rule of `phon.lark` (`kind` in lower case) or a token (in capitals).

    `children` leaves out punctuation and keywords. A statement also has `tokens`, with every
    token but comments.
    """

    kind: str
    source: Source
    start: int
    end: int
    children: tuple[Node, ...] = ()
    tokens: tuple[Node, ...] = ()

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def text(self) -> str:
        """As written."""
        return self.source.text[self.start : self.end]

    @property
    def value(self) -> str:
        """As written, less any quotes."""
        return unquoted(self.text) if self.kind == "STRING" else self.text

    def find(self, *kinds: str) -> Node | None:
        """The first child of one of these kinds."""
        return next((child for child in self.children if child.kind in kinds), None)

    def walk(self) -> Iterator[Node]:
        """This node and all those below it, in the order of the text."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Document:
    """One file's statements. Those with a syntax error are left out, and listed in `errors`.

    `unfinished` holds a statement of just a name for each broken `class`, `pattern`, `tier`,
    `scale` or `node` line, and one with no children for other broken declarations.
    """

    source: Source
    statements: tuple[Node, ...]
    comments: tuple[Node, ...]
    errors: tuple[Diagnostic, ...]
    unfinished: tuple[Node, ...]
    token_count: int = 0

    def of(self, *kinds: str) -> list[Node]:
        return [statement for statement in self.statements if statement.kind in kinds]
