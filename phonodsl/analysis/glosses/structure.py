"""A constraint on syllables or morphemes, glossed as a plain one that holds in a smaller unit.

`*coda .` is to a syllable what `*C #` is to a word, and `*coda coda` is `*C C` in a coda.
"""

import re
from dataclasses import dataclass, replace

from phonodsl.analysis.glosses.nouns import titled
from phonodsl.analysis.glosses.shape import Shape, Slot, TooIntricate, shape_of
from phonodsl.language.parser import parse_fragment
from phonodsl.language.resolver import Resolver
from phonodsl.language.structure import split_domain
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import ROLES, Edge, InRoles, Role, Single, leaves
from phonodsl.phonology.specification import Constraint

_ESTABLISHED = {
    "NoFinalConsonantInSyllable": "NoCoda",
    "NoConsonantInCoda": "NoCoda",
    "NoInitialVowelInSyllable": "Onset",
    "NoClusterInOnset": "NoComplexOnset",
    "NoClusterInCoda": "NoComplexCoda",
    "NoVoicedObstruentInCoda": "CodaDevoicing",
    "NoVoicedStopInCoda": "CodaDevoicing",
    "NoVoicedPlosiveInCoda": "CodaDevoicing",
    "FinalDevoicingInSyllable": "CodaDevoicing",
    "SonorityFallAcrossSyllables": "SyllableContact",
}


@dataclass(frozen=True)
class Setting:
    """The `shape` holds inside each `unit` or, if `across`, where two of them meet."""

    shape: Shape
    unit: str = "word"
    across: bool = False

    def sentence(self, plain: str) -> str:
        if self.unit == "word":
            return plain
        one = f"an {self.unit}" if self.unit == "onset" else f"a {self.unit}"
        if not self.across and re.search(r"\bword\b", plain):
            text = re.sub(r"\b[Aa] word\b", one, plain)
            text = re.sub(r"\bword\b", self.unit, text)
        else:
            lead = f"where two {self.unit}s meet" if self.across else f"within {one}"
            text = f"{lead}, {plain[0].lower()}{plain[1:]}"
            text = text.replace("a word does not have", "there are not")
        return text[0].upper() + text[1:]

    def name(self, plain: str) -> str:
        if self.unit == "word":
            return plain
        name = plain.rstrip("-") + ("-" if plain.endswith("-") or "-" in plain[-3:] else "")
        name += f"Across{titled(self.unit)}s" if self.across else f"In{titled(self.unit)}"
        return _ESTABLISHED.get(name, name)

    def topic(self, plain: str) -> str:
        if self.unit == "word":
            return plain
        return "Morphemes" if self.unit in ("morpheme", "root") else "Syllables"


def setting_of(resolver: Resolver, constraint: Constraint, vowels: SegmentSet) -> Setting:
    """Raises `TooIntricate` if the constraint mixes units."""
    if constraint.segmental:
        return Setting(shape_of(resolver, constraint))
    if constraint.tier and constraint.tier.roles:
        raise TooIntricate
    source, outer, inner = _without_edges(resolver, constraint)
    singles = [leaf for leaf in leaves(constraint.pattern) if isinstance(leaf, Single)]
    roles = list(dict.fromkeys(map(_role, singles)))
    shape = shape_of(resolver, replace(constraint, source=source))
    slots = [each for each in shape.elements if isinstance(each, Slot)]
    if roles == ["coda", "onset"] and len(shape.elements) == len(slots) == 2:
        inner = inner or {"syllable"}
    elif roles in (["onset"], ["coda"]) and not (outer or inner or constraint.domain):
        if len(slots) < len(shape.elements) or constraint.tier or constraint.required:
            raise TooIntricate
        return Setting(_cut_down(shape, resolver.inventory.everything - vowels), roles[0])
    elif roles != [""] and not (outer == {"syllable"} and len(roles) == len(slots) == 1):
        raise TooIntricate
    if roles != [""]:
        nuclear = roles == ["nucleus"]
        shape = _cut_down(shape, vowels if nuclear else resolver.inventory.everything - vowels)
    units = {*outer, *inner, *([constraint.domain] if constraint.domain else [])}
    # A word's own edge is no morpheme boundary, and a pair must not be both across and within.
    if len(units) > 1 or outer == {"morpheme"} or (inner and (outer or constraint.domain)):
        raise TooIntricate
    if (outer and not constraint.domain and len(slots) > 1) or (inner and len(shape.elements) > 2):
        raise TooIntricate
    return Setting(shape, units.pop(), across=bool(inner))


def _without_edges(resolver: Resolver, constraint: Constraint) -> tuple[str, set[str], set[str]]:
    """The source with no `within`, `#` for an edge at an end, and no edge in the middle.

    Then come the kinds of the edges that were at its ends, and of those in the middle.
    """
    line = parse_fragment(constraint.source, "statement")
    body = line.find("ban", "rule", "requirement")
    assert body is not None
    bare, _ = split_domain(resolver.scope, body)
    elements = resolver.elements(bare.children[0]) if body.kind == "ban" else []
    outer, inner = set(), set()
    source = constraint.source[: bare.end] + constraint.source[body.end :]
    for at, element in reversed(list(enumerate(elements))):
        if isinstance(edge := resolver.scope.built_in(element), Edge):
            at_end = at in (0, len(elements) - 1)
            (outer if at_end else inner).add(edge.value)
            source = source[: element.start] + (" # " if at_end else " ") + source[element.end :]
    kinds = {leaf.value for leaf in leaves(constraint.pattern) if isinstance(leaf, Edge)}
    if kinds != outer | inner or (outer and "#" in constraint.source):
        raise TooIntricate
    return source, outer, inner


def _role(single: Single) -> str:
    """The one role that it asks for, or nothing if it asks for none."""
    if not isinstance(single, InRoles):
        return ""
    for name in ("onset", "nucleus", "coda"):
        wanted = [single.members if role in ROLES[name] else frozenset() for role in Role]
        if list(single.by_role) == wanted:
            return name
    raise TooIntricate


def _cut_down(shape: Shape, possible: SegmentSet) -> Shape:
    """A bare `coda` is any segment there, which a reader knows to be a consonant."""
    elements = tuple(
        replace(each, members=each.members & possible or each.members)
        if isinstance(each, Slot)
        else each
        for each in shape.elements
    )
    return replace(shape, elements=elements)
