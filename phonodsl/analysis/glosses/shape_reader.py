"""From a constraint's source to its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from phonodsl.analysis.glosses.shape import (
    Edge,
    Either,
    Element,
    Elements,
    Group,
    Link,
    Shape,
    Slot,
    TooIntricate,
    Worded,
)
from phonodsl.language.features import split_value
from phonodsl.language.parser import parse_fragment
from phonodsl.language.resolver import RELATIONS, Resolver
from phonodsl.language.structure import split_domain
from phonodsl.language.syntax import Node
from phonodsl.language.variables import index_key
from phonodsl.phonology import patterns
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import ROLES, InRoles, Role
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.syllables import vowels_of

_BREAKS = {unit: Worded(f"a {unit} boundary") for unit in ("syllable", "morpheme")}


@dataclass(frozen=True)
class _Mark:
    """A variable or an index at a position."""

    position: int
    key: str
    feature: str = ""
    opposite: bool = False


def shape_of(resolver: Resolver, constraint: Constraint) -> Shape:
    """Raises `TooIntricate` for variables in places that a sentence can't point to."""
    line = parse_fragment(constraint.source, "statement")
    body = line.find("ban", "rule", "requirement")
    assert body is not None
    body = split_domain(resolver.scope, body)[0]
    visible = constraint.tier.members if constraint.tier else resolver.inventory.everything
    roles = _role(constraint.tier.roles) if constraint.tier and constraint.tier.roles else ""
    if roles not in ("", "nucleus"):
        raise TooIntricate
    reader = _Reader(resolver, visible)
    shape = reader.rule(body) if body.kind == "rule" else Shape(reader.top(body.children[0]))
    where = line.find("where")
    links = [*_links(reader.marks), *map(reader.condition, where.children if where else ())]
    tier = constraint.tier.members if constraint.tier else None
    shape = replace(shape, links=tuple(links), required=constraint.required, tier=tier)
    shape = replace(shape, tier_name=constraint.tier.name if constraint.tier else "")
    shape = replace(shape, of_syllables=bool(roles), domain=constraint.domain or "word")
    shape = _with_role_as_domain(_without_breaks(shape), vowels_of(resolver.inventory))
    return _with_skipping_as_tier(shape, visible)


def _role(single: InRoles) -> str:
    """The language's word for the roles in which a set is not empty."""
    roles = {role for role, members in zip(Role, single.by_role, strict=True) if members}
    names = (name for name, covered in reversed(ROLES.items()) if roles <= set(covered))
    if len(set(filter(None, single.by_role))) > 1 or not (name := next(names, "")):
        raise TooIntricate
    return name


class _Reader:
    def __init__(self, resolver: Resolver, visible: SegmentSet):
        self.resolver, self.visible = resolver, visible
        self.marks: list[_Mark] = []
        self._role = ""

    def top(self, sequence: Node) -> Elements:
        nodes = self.resolver.elements(sequence)
        return tuple(self.element(node, position) for position, node in enumerate(nodes))

    def rule(self, rule: Node) -> Shape:
        target, demand, *context = rule.children
        nodes = self.resolver.elements(context[0]) if context else []
        focus = next((at for at, node in enumerate(nodes) if node.kind == "FOCUS"), 0)
        nodes[focus : focus + 1] = [target]
        elements = tuple(self.element(node, position) for position, node in enumerate(nodes))
        earlier = len(self.marks)
        wanted = self.slot(demand, focus)
        if len(self.marks) == earlier:
            return Shape(elements, focus=focus, demand=wanted)
        if len(self.marks) > earlier + 1 or wanted.members != self.visible:
            raise TooIntricate
        # `A -> [αf]` bans an A that differs in f.
        self.marks[-1] = replace(self.marks[-1], opposite=not self.marks[-1].opposite)
        return Shape(elements, focus=focus)

    def element(self, node: Node, position: int | None) -> Element:
        """`position` is None inside brackets."""
        if node.kind == "BOUNDARY":
            return Edge()
        if node.kind == "GAP":
            return Group((Slot(self.visible),), repeated=True)
        term = self.resolver.term(node)
        if not term.uses and isinstance(edge := term.build({}), patterns.Edge):
            return _BREAKS[edge.value]
        if term.single:
            return self.slot(node, position)
        if node.kind in ("option", "repeat"):
            return Group(self.inner(node.children[0]), node.kind == "repeat")
        if node.kind == "choice":
            return Either(tuple(map(self.inner, node.children)))
        if term.uses:
            raise TooIntricate
        return Worded(f"the pattern {node.value}")

    def inner(self, node: Node) -> Elements:
        nodes = self.resolver.elements(node) if node.kind == "sequence" else [node]
        return tuple(self.element(each, None) for each in nodes)

    def slot(self, node: Node, position: int | None) -> Slot:
        spelled = node.children[0] if node.kind == "indexed" else node
        self._role = ""
        earlier = len(self.marks)
        members = self.members(node, position) & self.visible
        inventory = self.resolver.inventory
        for feature in (mark.feature for mark in self.marks[earlier:]):
            # A variable passes over segments without its feature, which matters if they are many.
            lacking = inventory.having(feature, "0") if feature in inventory.features else set()
            if members != self.visible and len(members) > len(members & lacking) > len(members) / 4:
                members -= lacking
        return Slot(members, spelled.text, self._role)

    def members(self, node: Node, position: int | None) -> SegmentSet:
        """The segments that fit, whatever the variables and indices, which go into `marks`."""
        term = self.resolver.term(node)
        if not term.uses:
            if isinstance(single := term.one({}), InRoles):
                self._role = _role(single)
            return single.members
        if position is None:
            raise TooIntricate
        if node.kind == "VALUE":
            sign, letter, name = split_value(node)
            declared = self.resolver.scope.declaration("node", name)
            feature = name if declared else self.resolver.scope.features.find(name, node)
            key = letter + feature if declared or letter == "@" else letter
            self.marks.append(_Mark(position, key, feature, sign == "-"))
            return self.visible
        if node.kind == "indexed":
            self.marks.append(_Mark(position, index_key(node.children[1])))
            return self.members(node.children[0], position)
        if node.kind in ("matrix", "intersection", "sequence") and not node.find("COMPLEMENT"):
            parts = [self.members(child, position) for child in node.children]
            return self.visible.intersection(*parts)
        raise TooIntricate

    def condition(self, condition: Node) -> Link:
        keys = [index_key(node) for node in condition.walk() if node.kind == "INDEX"]
        left, right = (next(m.position for m in self.marks if m.key == key) for key in keys)
        first, second = sorted((left, right))
        holds = RELATIONS[next(c.text for c in condition.children if c.kind == "RELATION")]
        if condition.kind == "identity":
            return Link("segment", first, second, same=holds(0, 0))
        labels = [rank.children[0] for rank in condition.children if rank.kind == "rank"]
        if labels[0].value != labels[1].value:
            raise TooIntricate
        amount = condition.find("AMOUNT")
        bound = float(re.sub("[−–]", "-", amount.text)) if amount else 0
        top = max(self.resolver.ranks(labels[0]).values())
        sign = 1 if left == second else -1
        steps = frozenset(step for step in range(-top, top + 1) if holds(sign * step, bound))
        return Link("scale", first, second, labels[0].value, steps=steps)


def _links(marks: Sequence[_Mark]) -> list[Link]:
    """Each later use of a variable or an index, tied to the first."""
    firsts: dict[str, _Mark] = {}
    links = []
    for mark in sorted(marks, key=lambda mark: mark.position):
        first = firsts.setdefault(mark.key, mark)
        if first is mark:
            continue
        if first.feature != mark.feature or first.position == mark.position:
            raise TooIntricate
        kind: Literal["feature", "segment"] = "feature" if mark.feature else "segment"
        same = first.opposite == mark.opposite
        links.append(Link(kind, first.position, mark.position, mark.feature, same))
    return links


def _without_breaks(shape: Shape) -> Shape:
    """`C .` is about the end of a syllable, and `C . C` about neighbours in two syllables."""
    elements = shape.elements
    for unit, mark in _BREAKS.items():
        if mark not in elements or Edge() in elements or shape.domain != "word":
            continue
        if mark not in elements[1:-1]:
            edged = tuple(Edge() if each == mark else each for each in elements)
            return replace(shape, elements=edged, domain=unit)
        if len(elements) == 3:
            return replace(_every_other(shape), across=unit)
    return shape


def _with_role_as_domain(shape: Shape, vowels: SegmentSet) -> Shape:
    """`[coda, liquid][coda, nasal]` is about a liquid and a nasal within a coda."""
    slots = [each for each in shape.elements if isinstance(each, Slot)]
    roles = {slot.role for slot in slots}
    plain = len(slots) == len(shape.elements) > 1 and shape.domain == "word" and not shape.across
    if not plain or roles not in ({"onset"}, {"coda"}) or shape.tier is not None:
        return shape
    bare = (Slot(slot.members - vowels or slot.members, slot.spelling) for slot in slots)
    return replace(shape, elements=tuple(bare), domain=roles.pop())


def _every_other(shape: Shape) -> Shape:
    links = tuple(replace(k, first=k.first // 2, second=k.second // 2) for k in shape.links)
    focus = None if shape.focus is None else shape.focus // 2
    return replace(shape, elements=shape.elements[::2], links=links, focus=focus)


def _with_skipping_as_tier(shape: Shape, visible: SegmentSet) -> Shape:
    """`V C₀ V` says the same as `V V` on a tier without consonants, and is glossed alike."""
    kept, gaps = shape.elements[::2], set(shape.elements[1::2])
    match list(gaps):
        case [Group((Slot(skipped, role=""),), repeated=True)] if len(shape.elements) % 2:
            tier = visible - skipped
        case _:
            return shape
    if not tier or not all(
        isinstance(each, Edge) or (isinstance(each, Slot) and each.members <= tier) for each in kept
    ):
        return shape
    return replace(_every_other(shape), tier=tier)
