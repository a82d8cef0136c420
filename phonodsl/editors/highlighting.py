"""One set of highlighting rules, from which the Pygments lexer and the TextMate grammar are made.

The parser can't do this job, since half-typed lines need colour too and editors can't run it. But
what a name, a value or a keyword looks like comes from `phon.lark`. Each rule sees one line, and
keeps to the regular expressions that Python and Oniguruma read alike.
"""

from dataclasses import dataclass
from enum import Enum

from phonodsl.language.features import VARIABLES
from phonodsl.language.parse_tables import lark_parser
from phonodsl.language.parser import STATEMENT_START
from phonodsl.language.scope import DOMAINS
from phonodsl.language.spelling import RESERVED_IN_PATTERNS
from phonodsl.language.syntax import FIT_STATEMENTS, KEYWORDS, RESERVED_BEFORE


class Style(Enum):
    """A Pygments token type and a TextMate scope."""

    COMMENT = "Comment.Single", "comment.line.double-slash"
    KEYWORD = "Keyword", "keyword.control"
    STRING = "Literal.String", "string.quoted.double"
    NUMBER = "Literal.Number", "constant.numeric"
    DECLARED = "Name.Class", "entity.name.type"
    CONSTRAINT = "Name.Function", "entity.name.function"
    FEATURE = "Name.Attribute", "entity.other.attribute-name"
    VARIABLE = "Name.Variable", "variable.language"
    BOUNDARY = "Name.Constant", "constant.language"
    OPERATOR = "Operator", "keyword.operator"
    PUNCTUATION = "Punctuation", "punctuation.separator"
    NAME = "Name", "meta.name"
    SPACE = "Text.Whitespace", ""


@dataclass(frozen=True)
class Rule:
    """Parts that follow each other, each with its style. A match may open a context."""

    parts: tuple[tuple[str, Style], ...]
    opens: str | None = None

    @property
    def regex(self) -> str:
        """With a group for each part."""
        return "".join(f"({regex})" for regex, _ in self.parts)


@dataclass(frozen=True)
class Context:
    """The earliest match wins, and of those `end`, then the first of the rules."""

    rules: tuple[Rule, ...]
    end: Rule | None = None


def _token(*terminals: str) -> str:
    patterns = (lark_parser().get_terminal(name).pattern.to_regexp() for name in terminals)
    return f"(?:{'|'.join(patterns)})"


def _one(regex: str, style: Style, opens: str | None = None) -> Rule:
    return Rule(((regex, style),), opens)


def _words(*words: str) -> str:
    """Any of these, unless it only starts a longer name."""
    return f"(?:{'|'.join(words)})(?!_?{_token('NAME')})"


def _line(keyword: str, *rest: tuple[str, Style], opens: str | None = None) -> Rule:
    return Rule(((r"^\s*", Style.SPACE), (keyword, Style.KEYWORD), *rest), opens)


_GAP = (r"\s*", Style.SPACE)
_LAST = r"(?=\s*(?://|$))"
_LABEL = _token("STRING", "LABEL")
_TITLE = _token("STRING", "TITLE_TEXT")
_EQUALS = (_GAP, ("=", Style.OPERATOR))
_COLON = (_GAP, (":", Style.PUNCTUATION))

_TEXT = (
    _one(_token("COMMENT"), Style.COMMENT),
    _one(f'{_token("STRING")}|".*', Style.STRING),  # It may not be closed yet.
)
_COMMA = _one(",", Style.PUNCTUATION)
_RELATION = _one(_token("RELATION"), Style.OPERATOR)
_NUMBER = r"[-+−–]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_BELIEF = "|".join(f"{word}(?={RESERVED_BEFORE[word]})" for word in ("prior", "allow"))
_LINE_END = _one("$", Style.SPACE)

_STATEMENTS = (
    _line(f"features{_LAST}", opens="table"),
    _line(_words("features"), _GAP, (_words("from"), Style.KEYWORD), opens="symbols"),
    _line(_words("feature"), _GAP, (_TITLE, Style.FEATURE), *_COLON, opens="symbols"),
    _line(_words(r"alias\s+feature"), opens="features"),
    _line(_words("inventory", "alias", "transcription"), opens="symbols"),
    _line(
        _words("segment"),
        *(_GAP, (_token("STRING", "SYMBOL"), Style.NAME), *_EQUALS),
        *(_GAP, (_token("STRING", "BASE"), Style.NAME)),
    ),
    _line(_words("node"), _GAP, (_LABEL, Style.DECLARED), *_EQUALS, opens="features"),
    _line(_words("scale", "class", "pattern", "tier"), _GAP, (_LABEL, Style.DECLARED), *_EQUALS),
    _line(_token("_SYLLABLE"), _GAP, (_LABEL, Style.DECLARED), *_EQUALS),
    _line(_token("_MORPHEMES"), _GAP, (_LABEL, Style.DECLARED), *_EQUALS, opens="symbols"),
    _line(_words("constraint"), _GAP, (_TITLE, Style.CONSTRAINT), *_COLON),
    _line(_words("phon", *FIT_STATEMENTS), opens="settings"),
    _line(_words(*KEYWORDS)),
    Rule(((r"(?<=:)\s*", Style.SPACE), (_words("require"), Style.KEYWORD))),
)

_PATTERNS = (
    *_TEXT,
    _one(_token("LSQB"), Style.PUNCTUATION, "matrix"),
    _one(_words("where"), Style.KEYWORD, "conditions"),
    _one(_words("using"), Style.KEYWORD, "features"),
    Rule(((_words("weight", "grams"), Style.KEYWORD), _GAP, (_NUMBER, Style.NUMBER))),
    _one(_BELIEF, Style.KEYWORD, "weighting"),
    Rule(((_words("on"), Style.KEYWORD), _GAP, (_LABEL, Style.NAME))),
    _one(_words(*sorted(RESERVED_IN_PATTERNS)), Style.KEYWORD),
    _one(rf"within\s+{_words(*DOMAINS)}", Style.KEYWORD),
    _one(rf"{_token('BOUNDARY')}|\.(?!{_token('NAME')}|\.)", Style.BOUNDARY),
    _one(_token("INDEX"), Style.VARIABLE),
    _one(_token("_BAN", "_STAR", "_ARROW", "SLASH", "FOCUS", "GAP", "AMPERSAND"), Style.OPERATOR),
    _one(_words("<", ">"), Style.OPERATOR),
    _one(_token("LBRACE", "RBRACE", "LPAR", "RPAR", "COMMA"), Style.PUNCTUATION),
    _one(_token("NAME"), Style.NAME),
)

_MATRIX = (
    *_TEXT,
    _COMMA,
    _one(rf"(?<=\[){_token('COMPLEMENT')}", Style.OPERATOR),
    _one(f"(?=[-+−–]?[{VARIABLES}]){_token('VALUE')}", Style.VARIABLE),
    _one(_token("VALUE"), Style.FEATURE),
    Rule(((rf"(?<![^\s\[,^]){_token('SCALE_NAME')}", Style.NAME), _GAP, *_RELATION.parts)),
    _one(_token("NAME"), Style.NAME),
)

_CONDITIONS = (
    *_TEXT,
    _one(_words("and"), Style.KEYWORD),
    _one(_token("INDEX"), Style.VARIABLE),
    _RELATION,
    _one(_NUMBER, Style.NUMBER),
    _one(_token("_MINUS"), Style.OPERATOR),
    _one(_token("LPAR", "RPAR"), Style.PUNCTUATION),
    _one(_token("LABEL"), Style.NAME),
)

_ROW = Rule((
    (r"^\s*", Style.SPACE),
    (_token("STRING", "SYMBOL"), Style.NAME),
    (rf"(?:\s+[-+−–0])+{_LAST}", Style.NUMBER),
))  # fmt: skip

_SYMBOLS = (
    *_TEXT,
    _COMMA,
    _one(r"else(?![^\s,/])", Style.KEYWORD),
    _one(r"[-+−–=](?!\S)", Style.OPERATOR),
    _one(_token("SYMBOL"), Style.NAME),
)

_SETTINGS = (
    *_TEXT,
    _one("[,:]", Style.PUNCTUATION),
    _one(_NUMBER, Style.NUMBER),
    _one(_token("ITEM"), Style.NAME),
)

_WEIGHTING = (
    *_TEXT,
    _one(_words("prior", "mean", "variance", "allow", "negative", "weight"), Style.KEYWORD),
    _one(_NUMBER, Style.NUMBER),
    _one(_token("NAME"), Style.NAME),
)

CONTEXTS = {
    "root": Context((*_STATEMENTS, *_PATTERNS)),
    "table": Context((_ROW, *_TEXT, _one(_token("SYMBOL"), Style.FEATURE)), _line(f"end{_LAST}")),
    "symbols": Context(_SYMBOLS, _LINE_END),
    "settings": Context(_SETTINGS, _LINE_END),
    "weighting": Context(_WEIGHTING, _LINE_END),
    "features": Context(
        (*_TEXT, _COMMA, _one("=", Style.OPERATOR), _one(_token("LABEL"), Style.FEATURE)),
        _one(f"$|(?={_words('grams')})", Style.SPACE),
    ),
    # As in the parser, a bracket left open spoils no later statement.
    "matrix": Context(_MATRIX, _one(rf"\]|^(?={STATEMENT_START.pattern})", Style.PUNCTUATION)),
    "conditions": Context(
        _CONDITIONS, _one(f"$|(?={_words('weight', 'hard')}|{_BELIEF})", Style.SPACE)
    ),
}
