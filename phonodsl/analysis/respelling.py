"""A constraint's source with one thing changed: the class at a position, or a word edge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from phonodsl.language.describing import describe_set
from phonodsl.language.parser import parse_fragment
from phonodsl.language.reader import resolver_of
from phonodsl.language.spelling import spell_segment
from phonodsl.language.structure import split_domain
from phonodsl.language.syntax import Node
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import OneOf
from phonodsl.phonology.specification import Constraint, Specification

_MOST_ELEMENTS = 6


@dataclass(frozen=True)
class Position:
    """A set in a constraint's source: where it is written, and the variables in it."""

    members: SegmentSet
    start: int
    end: int
    variables: tuple[str, ...]


class Respelling:
    """
    >>> from phonodsl.language.reader import parse
    >>> spec = parse("inventory p t a\\nclass stop = {p, t}\\n*p a")
    >>> ban = Respelling(spec, spec.constraints[0])
    >>> ban.with_set(ban.positions[:1], frozenset("pt")), list(ban.with_edges())
    ('*stop a', [('*# p a', True), ('*p a #', True)])
    """

    def __init__(self, spec: Specification, constraint: Constraint):
        self.spec, self.source = spec, constraint.source
        self.visible = constraint.tier.members if constraint.tier else spec.inventory.everything
        self._resolver = resolver_of(spec)
        self._nodes: list[Node] = []
        body = parse_fragment(self.source, "statement").find("ban", "rule")
        self._is_ban = body is not None and body.kind == "ban"
        if body is not None:
            parts = split_domain(self._resolver.scope, body)[0].children
            found = [node for part in parts[::2] for node in self._resolver.elements(part)]
            found = [node for node in found if node.kind != "FOCUS"]
            self._nodes = found if 1 < len(found) <= _MOST_ELEMENTS else []
        self.positions = list(self._positions())

    def _positions(self) -> Iterator[Position]:
        for node in (each.children[0] if each.kind == "indexed" else each for each in self._nodes):
            varies = node.kind == "matrix" and self._resolver.term(node).uses
            parts = node.children if varies else (node,)
            variables = [part for part in parts if _is_variable(part)]
            if any(part.kind == "COMPLEMENT" for part in parts):
                continue
            terms = [self._resolver.term(part) for part in parts if part not in variables]
            if all(not term.uses and isinstance(term.build({}), OneOf) for term in terms):
                members = self.visible.intersection(*(term.members({}) for term in terms))
                yield Position(members, node.start, node.end, tuple(v.text for v in variables))

    def with_set(self, positions: Sequence[Position], members: SegmentSet) -> str:
        text, spelling = self.source, self._spelled(members)
        for position in sorted(positions, key=lambda each: -each.start):
            before, after = text[: position.start], text[position.end :]
            new = _with_variables(spelling, position.variables)
            touching = before[-1:] in ("", " ", "*") or before[-1] + new[0] == "]["
            text = before + ("" if touching else " ") + new
            touching = after[:1] in ("", " ", "$") or new[-1] + after[0] == "]["
            text += ("" if touching else " ") + after
        return text

    def with_edges(self) -> Iterator[tuple[str, bool]]:
        """The ban with each `#` put in or taken out, and whether that makes it narrower."""
        if not self._is_ban or not self._nodes:
            return
        text, first, last = self.source, self._nodes[0], self._nodes[-1]
        if first.kind != "BOUNDARY":
            yield f"{text[: first.start]}# {text[first.start :]}", True
        elif len(self._nodes) > 2:
            yield text[: first.start] + text[first.end :].lstrip(), False
        if last.kind != "BOUNDARY":
            yield f"{text[: last.end]} #{text[last.end :]}", True
        elif len(self._nodes) > 2:
            yield text[: last.start].rstrip() + text[last.end :], False

    def _spelled(self, members: SegmentSet) -> str:
        """By the author's own names, as far as they go."""
        if len(members) == 1:
            return spell_segment(min(members), self.spec)
        names = {each & self.visible: name for name, each in reversed([*self.spec.classes.items()])}
        if members in names:
            return names[members]
        options = [describe_set(self.spec, members, self.visible)]
        for whole, name in names.items():
            if members < whole:
                rest = names.get(whole - members) or describe_set(self.spec, whole - members, whole)
                options.append(f"{name} except {rest}")
        best = min(options, key=lambda text: ("[^" in text, len(text.split())))
        return f"{{{best}}}" if " except " in best else best


def _with_variables(spelling: str, variables: Sequence[str]) -> str:
    if not variables:
        return spelling
    if spelling.startswith(("{", "[^")):
        return f"{spelling} & [{', '.join(variables)}]"
    return f"[{', '.join(filter(None, [spelling.strip('[]'), *variables]))}]"


def _is_variable(node: Node) -> bool:
    return node.kind == "VALUE" and node.text.lstrip("+-−–")[:1] in "αβγδ@"
