"""From the syntax of sets and patterns to terms, through the declarations that they name."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from phonodsl.language.diagnostics import (
    GrammarError,
    GrammarLimitError,
    each,
    fault,
    listed,
    past_limit,
)
from phonodsl.language.features import split_value
from phonodsl.language.scope import Reference, Scope
from phonodsl.language.spelling import looks_like_class, quote
from phonodsl.language.syntax import Node
from phonodsl.language.terms import Term, chain, choice, combined, combined_set, fixed
from phonodsl.language.variables import feature_variable, indexed, node_variable, unindexed
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import Boundary, Chain, InRoles, OneOf, Repeat, Single

MAX_DEPTH = 80
"""Brackets and operators inside one another, counting those of the names that a pattern uses."""

MAX_POSITIONS = 2_000

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("!=", "≠"), operator.ne),
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}

Meaning = TypeVar("Meaning")


class Resolver:
    """Each declaration is worked out when first needed, so a name can be used above its line."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.inventory = scope.inventory
        self.meanings: dict[Node, Any] = {}
        self._open: list[Node] = []
        self._depth = 0

    def definition(self, statement: Node) -> Term:
        """What a `class` or `pattern` line stands for."""
        body = statement.children[-1]
        if statement.kind == "class":
            return self._once(statement, lambda: fixed(self.constant(body)))
        return self._once(statement, lambda: self.term(body))

    def node(self, statement: Node) -> tuple[str, ...]:
        """The features of a `node` line."""
        return self._once(statement, lambda: self.feature_list(statement.children[1]))

    def scale(self, statement: Node) -> tuple[SegmentSet, ...]:
        """The classes of a `scale` line, from rank 1 up."""
        return self._once(statement, lambda: self._levels(statement.children[1:]))

    def ranks(self, label: Node) -> dict[str, int]:
        levels = self.scale(self.scope.require("scale", label))
        self.scope.spend(label, len(self.inventory.segments))
        return {segment: rank for rank, level in enumerate(levels, 1) for segment in level}

    def feature_list(self, labels: Node) -> tuple[str, ...]:
        """Features, with each node standing for its own."""

        def find(label: Node) -> tuple[str, ...]:
            node = self.scope.declaration("node", label.value)
            if node and label.value not in self.scope.features:
                self.scope.references.append(Reference("node", node.children[0].value, label))
                return self.node(node)
            feature = self.scope.features.find(label.value, label)
            self.scope.references.append(Reference("feature", feature, label))
            return (feature,)

        return tuple(dict.fromkeys(name for names in each(find, labels.children) for name in names))

    def members(self, node: Node) -> SegmentSet:
        """A set of segments, whatever their roles, as in a scale."""
        found = self.constant(node)
        if isinstance(found, InRoles):
            hint = (
                "a role such as `coda` belongs to a segment's place in a word, not to the segment"
            )
            raise fault(node, "expected a set of segments with no roles here", hint)
        return found.members

    def constant(self, node: Node) -> Single:
        """A set with no variables, as in a class or a tier."""
        term = self.single(node)
        if term.uses:
            use = term.uses[0]
            what = "an index" if use.is_index else "a variable"
            raise fault(use.place, f"{what} can be used only in a constraint or a `pattern`")
        return term.one({})

    def single(self, node: Node) -> Term:
        """A term that matches exactly one segment."""
        term = self.term(node)
        if term.single:
            return term
        for name in (part for part in node.walk() if part.kind == "NAME"):
            if len(self.scope.split(name)) > 1:
                raise self.scope.unknown(name)
        if error := self.scope.misplaced_comment(node.end - 1):
            raise error
        several = any(len(part.children) > 1 for part in node.walk() if part.kind == "sequence")
        hint = "for any one of them, write `{p, t, k}`; for what all share, `[V, +high]`"
        raise fault(node, "expected a set of single segments here", hint if several else "")

    def term(self, node: Node) -> Term:
        self._depth += 1
        try:
            term = self._term(node) if self._depth <= MAX_DEPTH else None
        finally:
            self._depth -= 1
        if term is None or term.depth > MAX_DEPTH:
            raise _too_deep(node)
        if term.size > MAX_POSITIONS:
            message = f"a pattern can have at most {MAX_POSITIONS:,} positions, once spelled out"
            raise past_limit(node, message, "use a star for what repeats")
        self.scope.spend(
            node, len(term.members({})) if term.single and not term.uses else term.size
        )
        return term

    def elements(self, sequence: Node) -> list[Node]:
        """A sequence's parts, with run-together names split: `VC*` is `V` and `C*`."""

        def pieces(node: Node) -> list[Node]:
            if node.kind == "NAME":
                return self.scope.split(node)
            if node.kind not in ("repeat", "indexed"):
                return [node]
            *leading, last = pieces(node.children[0])
            return [*leading, replace(node, start=last.start, children=(last, *node.children[1:]))]

        def attempt(node: Node) -> list[Node]:
            try:
                return pieces(node)
            except GrammarLimitError:
                raise
            except GrammarError:
                return [node]  # `term` reports it, along with its neighbours' errors.

        return [piece for child in sequence.children for piece in attempt(child)]

    def _term(self, node: Node) -> Term:
        match node.kind:
            case "NAME" | "STRING":
                return self._name(node)
            case "BOUNDARY":
                return fixed(Boundary())
            case "GAP":
                return fixed(Repeat(OneOf(self.inventory.everything)))
            case "FOCUS":
                hint = 'a segment with `_` needs quotes, as in `"_"`'
                raise fault(node, "`_` belongs once in the context of `A -> B / L _ R`", hint)
            case "sequence":
                self._check_braces(node)
                parts = each(self.term, self.elements(node))
                return parts[0] if len(parts) == 1 else combined(parts, chain)
            case "choice":
                if len(node.children) == 1:
                    return self.term(node.children[0])
                options = [unindexed(o, "an alternative") for o in each(self.term, node.children)]
                return combined(options, choice, all(option.single for option in options))
            case "option":
                body = unindexed(self.term(node.children[0]), "an option")
                return combined([body], lambda built: choice([built[0], Chain(())]))
            case "repeat":
                body = unindexed(self.term(node.children[0]), "a star")
                return combined([body], lambda built: Repeat(built[0]))
            case "indexed":
                return self._indexed(*node.children)
            case "intersection":
                return combined_set(each(self._operand, node.children), frozenset.intersection)
            case "difference":
                first, *others = each(self._operand, node.children)
                return combined_set([first, *map(Term.uncertain, others)], frozenset.difference)
            case "ranking":
                return self._ranking(*node.children)
            case "VALUE":
                return self._value(node, *split_value(node))
        return self._matrix(node)

    def _once(self, statement: Node, work_out: Callable[[], Meaning]) -> Meaning:
        name = statement.children[0]
        if statement in self._open:
            circle = [line.children[0].value for line in self._open[self._open.index(statement) :]]
            through = f", through {listed(circle[1:])}" if circle[1:] else ""
            hint = "for repetition, use a star" if statement.kind == "pattern" else ""
            raise fault(name, f"`{name.value}` is defined in terms of itself{through}", hint)
        if statement not in self.meanings:
            self.meanings[statement] = None
            if len(self._open) > MAX_DEPTH:
                raise _too_deep(name)
            self._open.append(statement)
            outer, self.scope.statement = self.scope.statement, statement
            try:
                if len(statement.children) > 1:
                    self.meanings[statement] = work_out()
            finally:
                self._open.pop()
                self.scope.statement = outer
        if self.meanings[statement] is None:
            raise GrammarError
        return self.meanings[statement]

    def _name(self, name: Node) -> Term:
        scope, text = self.scope, name.value
        segment = self.inventory.aliases.get(text, text)
        is_segment = segment in self.inventory.everything
        if meaning := scope.built_in(name):
            scope.references.append(Reference("structure", text, name))
            return fixed(meaning)
        statement = scope.declaration("class", text) or scope.declaration("pattern", text)
        # In `class N = {M, N, NG}`, the second N can only be the segment.
        if statement and name.kind == "NAME" and not (is_segment and statement is scope.statement):
            if is_segment and name.source is statement.source and name.start < statement.start:
                hint = f"for the segment, write `{quote(text)}`"
                scope.report.warn(name, f"`{text}` is the {statement.kind} declared below", hint)
            term = self.definition(statement)
            members = term.members({}) if statement.kind == "class" else None
            scope.references.append(Reference(statement.kind, text, name, members))
            return term
        if segment in self.inventory.transcription.skip:
            return fixed(OneOf(frozenset()))
        if not is_segment:
            if name.kind == "NAME":
                scope.split(name)  # It has more to say if the name splits in several ways.
            raise scope.unknown(name)
        if name.kind == "NAME" and not statement and looks_like_class(text, self.inventory):
            hint = f"declare `class {text} = …`, or write `{quote(text)}` for the segment"
            scope.report.warn(name, f"`{text}` here is one segment, not a class", hint)
        scope.references.append(Reference("segment", segment, name, frozenset({segment})))
        return fixed(OneOf(frozenset({segment})))

    def _operand(self, node: Node) -> Term:
        term = self.single(node)
        if index := next((use for use in term.uses if use.is_index), None):
            raise fault(index.place, "an index goes after the whole set, as in `C & [+voice]$1`")
        return term

    def _indexed(self, operand: Node, index: Node) -> Term:
        term = self._operand(operand)
        self.scope.spend(index, 10 * len(self.inventory.segments))
        return indexed(self.inventory, term, index)

    def _matrix(self, matrix: Node) -> Term:
        parts = [part for part in matrix.children if part.kind != "COMPLEMENT"]
        complement = len(parts) < len(matrix.children)
        if complement and not parts:
            raise fault(matrix, "`[^]` leaves nothing out", "for any segment, write `[]`")
        parts = self._rejoined(parts)
        terms = each(self._operand, parts)
        names = [part.text for part in parts if self._is_segment(part)]
        if len(names) > 1:
            braces = ("[] except " if complement else "") + "{" + ", ".join(names) + "}"
            raise fault(matrix, f"no segment is both {listed(names[:2])}", f"write `{braces}`")
        everything = fixed(OneOf(self.inventory.everything))
        term = combined_set(terms, frozenset.intersection) if terms else everything
        if complement:
            term = combined_set([everything, term.uncertain()], frozenset.difference)
        if not term.uses:
            self.scope.references.append(Reference("matrix", "", matrix, term.members({})))
        return term

    def _check_braces(self, sequence: Node) -> None:
        """Only a star gives a reason to group segments, so `{p t k}` is a set without commas."""
        for braces in sequence.children:
            if braces.kind != "choice" or len(braces.children) > 1:
                continue
            parts = braces.children[0].children
            if len(parts) > 1 and all(part.kind in ("NAME", "STRING") for part in parts):
                hint = f"for any one of them, write `{{{', '.join(part.text for part in parts)}}}`"
                self.scope.report.warn(braces, "with no commas, these come one after another", hint)

    def _is_segment(self, part: Node) -> bool:
        named = self.scope.declaration("class", part.text) or self.scope.declaration(
            "pattern", part.text
        )
        if self.scope.built_in(part):
            return False
        return part.kind == "STRING" or (part.kind == "NAME" and not named)

    def _rejoined(self, parts: list[Node]) -> list[Node]:
        """`[+delayed release]` is lexed as a value and a name, but means one feature."""
        joined: list[Node] = []
        start = None
        for part in parts:
            joined.append(part)
            if part.kind == "VALUE":
                start = len(joined) - 1
            elif start is not None and part.kind == "NAME":
                whole = replace(joined[start], end=part.end)
                if '"' not in whole.text and self.scope.features.candidates(split_value(whole)[2]):
                    joined[start:] = [whole]
                elif len(joined) - start > 3:
                    start = None
        return joined

    def _value(self, value: Node, sign: str, variable: str, name: str) -> Term:
        node = self.scope.declaration("node", name)
        if node and variable:
            self.scope.references.append(Reference("node", node.children[0].value, value))
            features, key = self.node(node), variable + node.children[0].value
            self.scope.spend(value, len(features) * len(self.inventory.segments))
            return node_variable(self.inventory, features, key, sign == "-", value)
        if node:
            hint = f"a node takes only a variable, as in `[α{name}]`"
            raise fault(value, f"`{name}` is a node, which has no value of its own", hint)
        feature = self.scope.features.find(name, value)
        if (
            len(name) == 1
            and name not in self.scope.features
            and self.scope.declaration("class", name)
        ):
            hint = (
                f"for the class, write `{name}` or `[^{name}]`; for the feature, more of its name"
            )
            self.scope.report.warn(value, f"`{name}` here is the feature `{feature}`", hint)
        members = None if variable else self.inventory.having(feature, sign)
        self.scope.references.append(Reference("feature", feature, value, members))
        if members is not None:
            return fixed(OneOf(members))
        key = f"@{feature}" if variable == "@" else variable
        return feature_variable(self.inventory, feature, key, sign == "-", value)

    def _levels(self, classes: tuple[Node, ...]) -> tuple[SegmentSet, ...]:
        levels = each(self.members, classes)
        ranked: set[str] = set()
        for level, place in zip(levels, classes, strict=True):
            if shared := self.inventory.ordered(level & ranked):
                hint = "the classes of a scale must not overlap; `except` can take segments out"
                raise fault(place, f"{listed(shared)} would have two ranks", hint)
            ranked |= level
        return tuple(levels)

    def _ranking(self, scale: Node, relation: Node, bound: Node) -> Term:
        ranks = self.ranks(scale)
        if bound.text.isascii() and bound.text.isdecimal():
            found: set[float | None] = {float(bound.text)}
        else:
            found = {ranks.get(segment) for segment in self.members(bound)}
        if len(found) != 1 or None in found:
            raise fault(bound, f"`{bound.value}` does not have one rank on `{scale.value}`")
        holds, limit = RELATIONS[relation.text], found.pop()
        return fixed(OneOf(frozenset(s for s, rank in ranks.items() if holds(rank, limit))))


def _too_deep(place: Node) -> GrammarError:
    message = f"names and brackets can be nested at most {MAX_DEPTH} deep"
    return past_limit(place, message, "define fewer names in terms of one another")
