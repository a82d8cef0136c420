"""The names that a grammar declares, and what each one stands for where it is used."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from phonodsl.language.diagnostics import GrammarError, Report, fault, listed, near_miss, past_limit
from phonodsl.language.features import Features, feature_key
from phonodsl.language.inventories import lookalike_hint
from phonodsl.language.spelling import RESERVED_IN_PATTERNS, is_name, quote
from phonodsl.language.syntax import Node
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import ROLES, Domain, Edge, Pattern, in_role
from phonodsl.phonology.words import EMPTY_WORD
lazy from phonodsl.language.mistakes import comment_in, hash_comment
lazy from phonodsl.phonology.structure import SYLLABLE_EDGE

MAX_WORK = 20_000_000
"""Roughly, how many segments all of a grammar's sets may hold, once variables are spelled out."""

DOMAINS: dict[str, Domain] = {"syllable": "syllable", "morpheme": "morpheme", "root": "root"}

_LONGEST_RUN = 60  # Longer undeclared names are not split.

_REGEX_HABITS = {
    "+": "there is no postfix `+`; for one or more, write `{0} {0}*`",
    "?": "there is no postfix `?`; for an option, write `({0})`",
    "0": "for zero or more, write `{0}*` or `{0}₀`",
    "₁": "for one or more, write `{0} {0}*`",
}


@dataclass(frozen=True)
class Reference:
    """A use of a name, for an editor. `kind` is that of the statement that declares it, or
    `segment`, `feature` or `structure` (a role or an edge); a `matrix` has no name. `members` is
    given for sets of segments.
    """

    kind: str
    name: str
    place: Node
    members: SegmentSet | None = None


class Scope:
    """`declared` maps a kind and a name to the statement, whose first child is the name."""

    def __init__(self, inventory: Inventory, features: Features, report: Report) -> None:
        self.inventory = inventory
        self.features = features
        self.report = report
        self.declared: dict[tuple[str, str], Node] = {}
        self.references: list[Reference] = []
        self.statement: Node | None = None
        self._work = 0
        self._runs: dict[str, tuple[list[list[str]], str]] = {}

    def declare(self, statement: Node) -> None:
        label = statement.children[0]
        kind, name = statement.kind, label.value
        rivals = ("class", "pattern") if kind in ("class", "pattern") else (kind,)
        for rival in rivals:
            if self.declaration(rival, name):
                raise fault(label, f"there is already a {rival} called `{name}`")
        self.declared[kind, feature_key(name) if kind == "node" else name] = statement
        if len(rivals) > 1 and (name in RESERVED_IN_PATTERNS or not is_name(label.text)):
            message = (
                f"`{label.text}` could not be written in a pattern, so it cannot name a {kind}"
            )
            raise fault(label, message, "choose a name of letters, digits, `-` and `_`")
        if kind == "node" and name in self.features:
            raise fault(label, f"`{name}` is already a feature", "give the node another name")

    @cached_property
    def reserved(self) -> dict[str, Pattern]:
        """The names that `syllable` and `boundary` lines bring."""
        inventory = self.inventory
        names: dict[str, Pattern] = {
            spelling: Edge.MORPHEME
            for spelling, code in inventory.codes.items()
            if code >= len(inventory.everything)
        }
        if inventory.syllables:
            names[SYLLABLE_EDGE] = Edge.SYLLABLE
            names |= {role: in_role(role, inventory.everything) for role in ROLES}
        return names

    def built_in(self, name: Node) -> Pattern | None:
        """The role or edge that this name stands for. A quoted role is a segment.

        A grammar may have its own `heavy` and `light`, and a file that it includes its own `coda`.
        """
        meaning = self.reserved.get(name.value) if name.kind in ("NAME", "STRING") else None
        if meaning is None or isinstance(meaning, Edge):
            return meaning
        own = self.declaration("class", name.value) or self.declaration("pattern", name.value)
        if own and (own.source is name.source or name.value in ("heavy", "light")):
            return None
        return meaning if name.kind == "NAME" else None

    def declaration(self, kind: str, name: str) -> Node | None:
        return self.declared.get((kind, feature_key(name) if kind == "node" else name))

    def require(self, kind: str, label: Node) -> Node:
        """The statement that declares this tier or scale."""
        if statement := self.declaration(kind, label.value):
            self.references.append(Reference(kind, label.value, label))
            return statement
        if not self.features.complete:
            raise GrammarError
        example = "[+syllabic]" if kind == "tier" else "stop < nasal < V"
        hint = near_miss(label.value, self.names(kind))
        hint = hint or f"declare it, as in `{kind} {label.text} = {example}`"
        if kind == "tier" and label.value.casefold() == "default":
            hint = "for the whole word, leave `on` out"
        raise fault(label, f"unknown {kind} `{label.value}`", hint)

    def names(self, *kinds: str) -> list[str]:
        return [name for kind, name in self.declared if kind in kinds]

    def spend(self, place: Node, work: int) -> None:
        """Count work and memory, so that a short text cannot ask for any amount of either."""
        self._work += work
        if self._work > MAX_WORK:
            hint = "use fewer variables and indices in one constraint, or narrower classes for them"
            error = past_limit(place, "the grammar is too large once it is spelled out", hint)
            raise error if self._work - work <= MAX_WORK else GrammarError

    @cached_property
    def _known(self) -> set[str]:
        skipped = self.inventory.transcription.skip
        return {*self.inventory.codes, *skipped, *self.reserved, *self.names("class", "pattern")}

    def split(self, name: Node) -> list[Node]:
        """The name, or else the one run of declared names that spells it, as in `VV` or `V_V`."""
        text = name.text
        if text in self._known:
            return [name]
        if text == "within" and self.inventory.structured:
            raise self.unknown(name)
        if text not in self._runs:
            self.spend(
                name, 100 + min(len(text), _LONGEST_RUN) ** 2 + 10 * len(self.inventory.codes)
            )
            self._runs[text] = self._splits(text), lookalike_hint(text, self.inventory.segments)
        ways, lookalike = self._runs[text]
        if not ways:
            raise self.unknown(name)
        if len(ways) > 1:
            options = listed((" ".join(way) for way in ways), "or")
            ambiguous = fault(name, f"`{text}` could be {options}", "put spaces between the names")
            raise self.misplaced_comment(name.start) or ambiguous
        self._check_split(name, ways[0], lookalike)
        pieces: list[Node] = []
        for piece in ways[0]:
            start = pieces[-1].end if pieces else name.start
            kind = "FOCUS" if piece == "_" else "NAME"
            pieces.append(replace(name, kind=kind, start=start, end=start + len(piece)))
        return pieces

    def _splits(self, text: str) -> list[list[str]]:
        """Up to two ways to split the text, which is enough to know if there is just one."""
        if len(text) > _LONGEST_RUN:
            return []
        ways: list[list[list[str]]] = [[[]]]
        for end in range(1, len(text) + 1):
            pieces = ((start, text[start:end]) for start in range(end) if ways[start])
            found = [
                [*way, piece]
                for start, piece in pieces
                if piece in self._known or piece == "_"
                for way in ways[start]
            ]
            ways.append(found[:2])
        return ways[-1]

    def _check_split(self, name: Node, pieces: list[str], lookalike: str) -> None:
        """`tʃ` may be meant as one segment, and `stop` as a class that was never declared."""
        message = f"`{name.text}` is read as the sequence `{' '.join(pieces)}`"
        if lookalike:
            self.report.warn(name, message, lookalike)
        elif len(pieces) > 3 and re.fullmatch("[A-Za-z][a-z_]+", name.text):
            hint = self._structure_hint(name.text) or "declare it as a class, or put spaces in it"
            self.report.warn(name, message, hint)

    def _structure_hint(self, text: str) -> str:
        """For a word that means something only beside `syllable` or `boundary` lines."""
        syllables, morphemes = "`syllable nucleus = [+syllabic]`", '`boundary morpheme = "+"`'
        if text == "within" and self.inventory.structured:
            return "the order is `*PATTERN within syllable on TIER`, or `morpheme`, or `root`"
        if text in ("within", *DOMAINS) and not self.inventory.structured:
            return f"`within` needs a line such as {syllables} or {morphemes}"
        if text in (SYLLABLE_EDGE, *ROLES) and not self.inventory.syllables:
            return f"to speak of syllables, add a line such as {syllables}"
        return ""

    def unknown(self, name: Node) -> GrammarError:
        """The error for a name that is no segment, class or pattern."""
        if not self.features.complete:
            return GrammarError()
        if hint := _clause_hint(name.text) or self._structure_hint(name.text):
            return fault(name, f"unknown segment or class `{name.value}`", hint)
        if error := self.misplaced_comment(name.start):
            return error
        what = "segment" if name.kind == "STRING" else "segment or class"
        return fault(name, f"unknown {what} `{name.value}`", self._hint(name))

    def misplaced_comment(self, position: int) -> GrammarError | None:
        """The error for a `#` meant as a comment, if that explains a fault at this position."""
        comment = comment_in(self.statement.tokens, position) if self.statement else None
        if comment is None:
            return None
        following = comment.source.text[comment.end : position + _LONGEST_RUN].split()[0]
        return None if _clause_hint(following) else hash_comment(comment)

    def _hint(self, name: Node) -> str:
        text, segments = name.value, self.inventory.ordered(self.inventory.everything)
        if name.kind == "STRING" and text in self._known:
            return "the name of a class takes no quotes"
        if name.kind == "STRING" and len(text.split()) > 1:
            return "quotes hold one segment; write a sequence without them"
        missing = [letter for letter in text if letter not in self._known]
        if missing and set(missing) <= {"C", "V"}:
            sign = "-" if missing[0] == "C" else "+"
            return f"it is not built in; declare it, as in `class {missing[0]} = [{sign}syllabic]`"
        if hint := lookalike_hint(text, segments):
            return hint
        if text[-1:] in _REGEX_HABITS and (text[:-1] in self._known or len(text) == 1):
            return _REGEX_HABITS[text[-1]].format(text[:-1] or "X")
        if self.features.candidates(text.lstrip("+-−–")) and len(text) > 2:
            value = text if text[0] in "+-−–" else f"+{text}"
            return f"a feature needs a sign and square brackets: `[{value}]`"
        if self.declaration("tier", text):
            return f"a constraint is put on a tier with `on {text}`"
        if text == EMPTY_WORD:
            return "a constraint neither inserts nor deletes; ban what the rule mends, as in `*V #`"
        if text[:1] in ("a", "ɑ") and len(text) > 3 and self.features.candidates(text[1:]):
            return f"a variable is the Greek `α` or else `@`, as in `[α{text[1:]}]`"
        if "|" in text:
            return "alternatives go in braces, as in `{p, t, k}`"
        if "<" in text or ">" in text:
            return "a scale goes from low to high, with a space on each side of `<`"
        return (
            near_miss(text, [*self.names("class", "pattern"), *self.reserved])
            or _needs_quotes(text, segments)
            or (lookalike_hint(missing[0], segments) if len(missing) == 1 else "")
            or f"the segments are {listed(segments)}"
        )


def _clause_hint(text: str) -> str:
    """For what was meant to come after the pattern, and not in it."""
    if text in RESERVED_IN_PATTERNS:
        return f"a pattern must come before `{text}`"
    if re.fullmatch(r"[0-9]*\.[0-9]+", text[:_LONGEST_RUN]):
        return f"a weight is written `weight {text}`"
    return near_miss(text, ("weight", "where", "except", "hard")) if len(text) > 3 else ""


def _needs_quotes(text: str, segments: Iterable[str]) -> str:
    for segment in segments:
        if text and text in segment and not is_name(segment):
            return f"in a pattern, the segment `{segment}` needs quotes: `{quote(segment)}`"
    return ""
