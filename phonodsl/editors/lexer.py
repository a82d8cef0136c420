"""The Pygments lexer, which Sphinx, MkDocs, minted and `pygmentize` find under the name `phon`."""

from collections.abc import Iterator
from typing import Any

from pygments.lexer import ExtendedRegexLexer, LexerContext, bygroups
from pygments.token import Text, Whitespace, string_to_tokentype

lazy from phonodsl.editors.highlighting import CONTEXTS, Rule


class PhonLexer(ExtendedRegexLexer):  # type: ignore[misc]
    """Highlights `.phon` grammars.

    >>> [str(kind) for kind, text in PhonLexer().get_tokens("*p#")][:3]
    ['Token.Operator', 'Token.Name', 'Token.Name.Constant']
    """

    name = "Phon"
    aliases = ("phon",)
    filenames = ("*.phon",)
    mimetypes = ("text/x-phon",)

    @classmethod
    def get_tokendefs(cls) -> dict[str, list[Any]]:
        # Pygments imports every plugin to look any language up, so the rules wait until now.
        def entry(rule: Rule, state: str | None) -> tuple[Any, ...]:
            kinds = (string_to_tokentype(style.value[0]) for _, style in rule.parts)
            return rule.regex, bygroups(*kinds), *([state] if state else [])

        return {
            name: [
                *([entry(context.end, "#pop")] if context.end else []),
                *(entry(rule, rule.opens) for rule in context.rules),
                (r"\s+", Whitespace),
                (".", Text),
            ]
            for name, context in CONTEXTS.items()
        }

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        """A line at a time, as the parser and TextMate read, so that no token spans two."""
        start, stack = 0, ["root"]
        for line in text.split("\n"):
            context = LexerContext(line, 0, stack)
            for column, kind, value in super().get_tokens_unprocessed(context=context):
                yield start + column, kind, value
            start, stack = start + len(line) + 1, context.stack
            if start <= len(text):
                yield start - 1, Whitespace, "\n"
