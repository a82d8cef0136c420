"""What can be typed next. The parser says which kinds of token fit, and the grammar names them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lark import UnexpectedInput
from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from phonodsl.datasets.locate import shipped_grammars
from phonodsl.language.features import VARIABLES
from phonodsl.language.parse_tables import lark_parser
from phonodsl.language.parser import STATEMENT_START
from phonodsl.language.scope import DOMAINS
from phonodsl.language.spelling import quote, spell_feature, spell_segment, spell_symbol
from phonodsl.language.structure import PARTS
from phonodsl.lsp.buffer import Buffer
from phonodsl.lsp.hover import MEANINGS
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import ROLES
from phonodsl.phonology.specification import Span, Specification

TRIGGERS = ("[", "+", "-", *VARIABLES)

_WORD = re.compile(r'[^\s\[\]{}()*/$&,"#…→₀^=<>]*')
_SIGN = re.compile(f"[-+−–]?[{VARIABLES}]|[-+−–0]")
_OPEN_STRING = re.compile(r'\s*(accept|reject|prefer|include)\s*(?:"[^"]*"\s*>\s*)?"([^"]*)')
_TABLE_EDGE = re.compile(r"^[ \t]*(features|end)[ \t]*(?://.*)?\n", re.MULTILINE)

_Offer = tuple[str, Kind, str]
"""The text, its kind, and a detail to show beside it."""


@dataclass(frozen=True)
class _Place:
    """The kinds of token that a statement has so far, and those that can come next."""

    before: list[str]
    fitting: set[str]

    @property
    def is_bracketed(self) -> bool:
        opened = sum(map(self.before.count, ("LSQB", "LBRACE", "LPAR")))
        return opened > sum(map(self.before.count, ("RSQB", "RBRACE", "RPAR")))


def complete(buffer: Buffer, offset: int) -> list[types.CompletionItem]:
    """All that fits here, each to replace the word being typed. The editor does the filtering."""
    typed, offers = _offers(buffer.spec, buffer.text[:offset])
    replaced = buffer.positions.range(Span(offset - len(typed), offset))
    return [
        types.CompletionItem(
            text,
            kind=kind,
            detail=detail or None,
            sort_text=f"{number:05}",
            text_edit=types.TextEdit(replaced, text),
        )
        for number, (text, kind, detail) in enumerate(offers)
    ]


def _offers(spec: Specification, before: str) -> tuple[str, list[_Offer]]:
    """The part of a word that is typed already, and what could take its place."""
    *above, line = before.split("\n")
    if _TABLE_EDGE.findall(before)[-1:] == ["features"]:
        return "", []
    if string := _OPEN_STRING.fullmatch(line):
        if string[1] == "include":
            return string[2], [(name, Kind.File, "") for name in shipped_grammars()]
        segments = [(segment, Kind.Constant, "") for segment in spec.inventory.segments]
        return string[2].rpartition(" ")[2], segments
    word = _WORD.findall(line[::-1])[0][::-1]
    place = None if "//" in line else _place(above, line.removesuffix(word))
    if place is None:
        return "", []
    if "VALUE" in place.fitting and (sign := _SIGN.match(word)):
        nodes = _nodes(spec) if sign[0][-1] in VARIABLES else []
        return word[sign.end() :], [*_features(spec, sign[0]), *nodes]
    if word.startswith("-"):  # The start of `->`.
        return "", []
    if spec.inventory.structured and re.search(r"\swithin\s+$", line.removesuffix(word)):
        return word, [(domain, Kind.Keyword, "") for domain in DOMAINS]
    if start := re.fullmatch(r"\s*(syllable|boundary)\s+", line.removesuffix(word)):
        return word, [(part, Kind.Keyword, "") for part in PARTS[start[1]]]
    return word, [*_names(spec, place), *_keywords(place), *_structure(spec, place)]


def _place(above: list[str], line: str) -> _Place | None:
    """The line continues the last statement above it, if that has left a bracket open."""
    starts = (n for n in reversed(range(len(above))) if STATEMENT_START.match(above[n]))
    if not STATEMENT_START.match(line) and (first := next(starts, None)) is not None:
        earlier = "\n".join(above[first:])
        if (place := _after(earlier)) and place.is_bracketed:
            return _after(f"{earlier}\n{line}")
    return _after(line)


def _after(text: str) -> _Place | None:
    parser = lark_parser().parse_interactive(text, "statement")
    try:
        before = [token.type for token in parser.exhaust_lexer()]
    except UnexpectedInput:
        return None
    return _Place(before, parser.accepts())  # type: ignore[no-untyped-call]


def _names(spec: Specification, place: _Place) -> Iterator[_Offer]:
    before, fitting = place.before, place.fitting
    segments = spec.inventory.ordered(spec.inventory.everything)
    if "NAME" in fitting:
        if "VALUE" in fitting:
            yield from _features(spec, "+", "+")
            yield from _features(spec, "-", "-")
            yield from ((name, Kind.Enum, "scale") for name in spec.scales)
        yield from ((name, Kind.Class, _spelled(spec, of)) for name, of in spec.classes.items())
        if "VALUE" not in fitting:
            yield from ((name, Kind.Function, body) for name, body in spec.patterns.items())
            yield from ((spell_segment(name, spec), Kind.Constant, "") for name in segments)
    elif before[-1] == "ON":
        for tier in spec.tiers:
            yield _label(tier.name), Kind.Module, _spelled(spec, tier.members)
    elif before[-1] == "FROM":
        yield "hayes2009", Kind.Module, "the standard IPA chart"
    elif "LABEL" in fitting and "WHERE" in before:
        yield from ((_label(name), Kind.Enum, "scale") for name in spec.scales)
    elif "LABEL" in fitting and "EQUAL" in before:
        yield from _features(spec)
        yield from _nodes(spec) if before[0] != "ALIAS" else ()
    elif fitting & {"SYMBOL", "BASE"} and {"EQUAL", "COLON"}.intersection(before):
        yield from ((spell_symbol(name), Kind.Constant, "") for name in segments)


def _structure(spec: Specification, place: _Place) -> Iterator[_Offer]:
    if not place.before:
        yield from ((statement, Kind.Keyword, "") for statement in PARTS)
    if "NAME" in place.fitting and spec.inventory.syllables:
        yield from ((role, Kind.Class, MEANINGS[role]) for role in ROLES)
    if "WEIGHT" in place.fitting and "ON" in place.fitting and spec.inventory.structured:
        yield "within", Kind.Keyword, ""


def _keywords(place: _Place) -> Iterator[_Offer]:
    for terminal in sorted(lark_parser().terminals, key=lambda terminal: terminal.pattern.value):
        if terminal.name in place.fitting and terminal.pattern.value.isalpha():
            yield terminal.pattern.value, Kind.Keyword, ""


def _features(spec: Specification, sign: str = "", prefix: str = "") -> Iterator[_Offer]:
    inventory = spec.inventory
    for name in inventory.features:
        members = inventory.having(name, sign) if sign in ("+", "-", "0") else frozenset()
        yield prefix + spell_feature(name), Kind.Property, _spelled(spec, members)


def _nodes(spec: Specification) -> list[_Offer]:
    return [(spell_feature(name), Kind.Struct, ", ".join(of)) for name, of in spec.nodes.items()]


def _label(name: str) -> str:
    plain = re.fullmatch(lark_parser().get_terminal("LABEL").pattern.to_regexp(), name)
    return name if plain else quote(name)


def _spelled(spec: Specification, members: SegmentSet) -> str:
    return " ".join(spec.inventory.ordered(members))
