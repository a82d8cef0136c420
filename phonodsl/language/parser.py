"""Text to syntax tree, a statement at a time, so that one mistake does not hide the next."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken

from phonodsl.language.diagnostics import MAX_ERRORS, GrammarError, fault, past_limit
from phonodsl.language.parse_tables import lark_parser
from phonodsl.language.syntax import KEYWORDS, RESERVED_BEFORE, Document, Node, Source
from phonodsl.phonology.specification import Diagnostic
lazy from phonodsl.language.mistakes import syntax_error, unclosed

MAX_CHARACTERS = 2_000_000
MAX_TOKENS = 200_000
MAX_NESTING = 20

_OPENING = frozenset({"LSQB", "LBRACE", "LPAR"})
_CLOSING = frozenset({"RSQB", "RBRACE", "RPAR"})
_CONTENT = frozenset({
    *("TITLE", "AUTHOR", "CITE", "LICENSE", "NOTE", "ACCEPT", "REJECT", "PREFER", "BOUNDARY"),
    *("FOCUS", "GAP", "COMPLEMENT", "INDEX", "RELATION", "STRING", "NAME", "SYMBOL", "BASE"),
    *("LABEL", "TITLE_TEXT", "AMOUNT", "ITEM", "CELLS", "VALUE", "SCALE_NAME"),
    *("CONJUNCT", "CONJOINED"),
})  # fmt: skip
# LALR lookaheads are shared between statements, but outside its own, each of these is a name.
_RESERVED_IN = {"_USING": "TIER", "_GRAMS": "TIER", "_BELOW": "SCALE"}

STATEMENT_START = re.compile(
    rf"\s*(?:\*|(?:{'|'.join(KEYWORDS)})\s+[^\s,)}}\]]|(?:syllable|boundary)\s+\w+\s*=)"
)
_BLANK = re.compile(r"\s*(?://.*)?")
_END = re.compile(r"\s*(end)\s*(?://.*)?")
_NAMING = re.compile(r"\s*(class|pattern|tier|scale|node)\s+([^\s=]+)")
_DECLARING = re.compile(r"\s*(include|features?|inventory|segment|alias|syllable|boundary)\b")


def parse_document(source: Source) -> Document:
    """Parse a whole file. Errors are listed in the result, not raised.

    >>> document = parse_document(Source("inventory p a\\n*p p weight 2"))
    >>> [(statement.kind, statement.text) for statement in document.statements]
    [('inventory', 'inventory p a'), ('constraint', '*p p weight 2')]
    """
    if len(source.text) > MAX_CHARACTERS:
        message = f"a grammar can be at most {MAX_CHARACTERS:,} characters long"
        error = past_limit(Node("line", source, 0, 0), message, "is this file a word list?")
        return Document(source, (), (), error.diagnostics, ())
    return _Lines(source).document()


@lru_cache(maxsize=1)
def document_from(text: str, path: Path | None) -> Document:
    """`parse_document`, remembered, since a grammar that was just read is often edited next."""
    return parse_document(Source(text, path))


def parse_fragment(text: str, start: str) -> Node:
    """Parse one `statement` or `sequence` that stands alone, or raise `GrammarError`."""
    lines = _Lines(Source(text.strip()))
    if not lines.skip_blanks():
        raise fault(Node("line", lines.source, 0, 0), "expected a pattern, but found nothing")
    node = lines.parse(start)
    if lines.skip_blanks():
        raise fault(lines.here(), "expected just one line")
    return node


def too_many_tokens(place: Node) -> GrammarError:
    message = f"a grammar can have at most {MAX_TOKENS:,} names, values and punctuation marks"
    return past_limit(place, message, "keep fewer constraints, or name the sets that recur")


class _Lines:
    """A cursor over the lines of a file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = source.text.split("\n")
        self.offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.number = 0
        self.token_count = 0
        self.comments: list[Node] = []
        self.errors: list[Diagnostic] = []
        self.unfinished: list[Node] = []

    def document(self) -> Document:
        statements = []
        while self.has_more():
            first = self.number
            try:
                statement = self.parse("statement")
                statements.append(self.table(statement) if statement.kind == "table" else statement)
            except GrammarError as error:
                self.errors += error.diagnostics
                self.salvage(first)
        if self.token_count > MAX_TOKENS:
            return Document(self.source, (), (), (self.errors[-1],), ())
        comments, errors, unfinished = (*self.comments,), (*self.errors,), (*self.unfinished,)
        return Document(self.source, (*statements,), comments, errors, unfinished, self.token_count)

    def has_more(self) -> bool:
        within = len(self.errors) < MAX_ERRORS and self.token_count <= MAX_TOKENS
        return within and self.skip_blanks()

    def node(self, kind: str, start: int, end: int) -> Node:
        """A node at these columns of the current line."""
        offset = self.offsets[self.number]
        return Node(kind, self.source, offset + start, offset + end)

    def here(self) -> Node:
        return self.node("line", 0, len(self.lines[self.number]))

    def finish_line(self, column: int) -> None:
        """Step to the next line, keeping any comment after this column."""
        line = self.lines[self.number]
        if (start := line.find("//", column)) >= 0:
            self.comments.append(self.node("COMMENT", start, len(line.rstrip())))
        self.number += 1

    def skip_blanks(self) -> bool:
        """Step over empty and comment lines, and say whether there is a line left."""
        while self.number < len(self.lines) and _BLANK.fullmatch(self.lines[self.number]):
            self.finish_line(0)
        return self.number < len(self.lines)

    def parse(self, start: str) -> Node:
        """Parse the current line, and as many more as it takes to close its brackets."""
        parser = lark_parser().parse_interactive(self.lines[self.number], start)
        lexer = parser.lexer_thread
        tokens: list[Node] = []
        opened: list[Node] = []
        try:
            while True:
                column = 0
                for token in lexer.lex(parser.parser_state):  # type: ignore[no-untyped-call]
                    if (home := _RESERVED_IN.get(token.type)) and tokens[0].kind != home:
                        token.type = "NAME"
                    column = token.end_pos
                    ahead = RESERVED_BEFORE.get(token.type.lower())
                    if ahead and not re.match(ahead, self.lines[self.number][column:]):
                        token.type = "NAME"
                    node = self.node(token.type, token.start_pos, column)
                    parser.feed_token(token)
                    token.value = node
                    tokens.append(node)
                    _track_brackets(node, opened)
                    self.token_count += 1
                    if self.token_count > MAX_TOKENS:
                        raise too_many_tokens(node)
                self.finish_line(column)
                if not opened:
                    break
                if not self.skip_blanks() or STATEMENT_START.match(self.lines[self.number]):
                    raise unclosed(opened[-1])
                lexer = lark_parser().parse_interactive(self.lines[self.number], start).lexer_thread
            tree = parser.feed_token(Token("$END", ""))
        except (UnexpectedToken, UnexpectedCharacters) as error:
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                end = tokens[-1].end if tokens else 0
                culprit = Node("$END", self.source, end, end)
            else:
                column = error.pos_in_stream or 0
                culprit = self.node("line", column, len(self.lines[self.number]))
                self.number += 1
            accepted = parser.accepts()  # type: ignore[no-untyped-call]
            raise syntax_error(culprit, tokens, opened, accepted) from None
        return replace(_converted(tree), tokens=tuple(tokens))

    def table(self, opening: Node) -> Node:
        """The header and rows that follow `features`."""
        lines: list[Node] = []
        before = len(self.errors)
        while self.has_more():
            line = self.lines[self.number]
            if end := _END.fullmatch(line):
                closing = self.node("END", *end.span(1))
                self.finish_line(0)
                if len(self.errors) > before:
                    raise GrammarError
                tokens = (*opening.tokens, closing)
                return Node("table", self.source, opening.start, closing.end, (*lines,), tokens)
            cells = set(line.partition("//")[0].split()[1:])
            if lines and STATEMENT_START.match(line) and not (cells and cells <= set("+-−–0")):
                break
            number = self.number
            try:
                lines.append(self.parse("row" if lines else "header"))
            except GrammarError as error:
                self.errors += error.diagnostics
                self.number = number + 1
        if self.token_count > MAX_TOKENS:
            raise GrammarError
        raise fault(opening, "this table has no `end`", "put `end` on a line after its last row")

    def salvage(self, first: int) -> None:
        """Note what a broken statement declared, and step over the rest of it."""
        after = max(self.number, first + 1)
        self.number = first
        if naming := _NAMING.match(self.lines[first]):
            name = self.node("LABEL", *naming.span(2))
            self.unfinished.append(replace(self.here(), kind=naming[1], children=(name,)))
        elif _DECLARING.match(self.lines[first]):
            self.unfinished.append(replace(self.here(), kind="inventory"))
        self.number = after
        depth = sum(map(_depth_change, self.lines[first:after]))
        while (
            depth > 0 and self.skip_blanks() and not STATEMENT_START.match(self.lines[self.number])
        ):
            depth += _depth_change(self.lines[self.number])
            self.number += 1


def _depth_change(line: str) -> int:
    return sum(map(line.count, "[{(")) - sum(map(line.count, ")}]"))


def _track_brackets(token: Node, opened: list[Node]) -> None:
    if token.kind in _CLOSING:
        opened.pop()
    elif token.kind in _OPENING:
        opened.append(token)
        if len(opened) > MAX_NESTING:
            message = f"brackets can be nested at most {MAX_NESTING} deep"
            raise past_limit(token, message, "write the pattern with fewer levels")


def _converted(tree: Tree[Token]) -> Node:
    parts: list[Node] = [
        child.value if isinstance(child, Token) else _converted(child) for child in tree.children
    ]
    children = tuple(part for part in parts if part.kind in _CONTENT or part.kind.islower())
    return Node(str(tree.data), parts[0].source, parts[0].start, parts[-1].end, children)
