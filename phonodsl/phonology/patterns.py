"""Patterns with every name resolved: regular expressions over segments and the boundary.

Variables, indices and conditions do not appear here. The resolver spells them out as a `Choice`
with one option for each way of binding them, so the engine knows only five forms, and three more
in a grammar with syllables or morphemes: `InRoles`, `Edge` and `Within`. A `Conjunction` is no
expression itself, but joins the verdicts of several.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Literal

from phonodsl.phonology.inventory import SegmentSet
lazy from phonodsl.phonology.specification import Constraint


@dataclass(frozen=True)
class OneOf:
    """One segment out of a set."""

    members: SegmentSet


@dataclass(frozen=True)
class Boundary:
    """The start or the end of the word."""


@dataclass(frozen=True)
class Chain:
    """Parts one after the other. With no parts it matches the empty string."""

    parts: tuple[Pattern, ...]


@dataclass(frozen=True)
class Choice:
    """Any of the options. With no options it matches nothing."""

    options: tuple[Pattern, ...]


@dataclass(frozen=True)
class Repeat:
    """The body zero or more times."""

    body: Pattern


class Role(IntEnum):
    """A segment's place in its syllable. A nucleus begins with a `HEAVY` or a `LIGHT` segment,
    after its syllable's weight, and any others in it are `OFFGLIDE`.
    """

    ONSET = 0
    HEAVY = 1
    LIGHT = 2
    OFFGLIDE = 3
    CODA = 4


ROLES = {
    "onset": (Role.ONSET,),
    "nucleus": (Role.HEAVY, Role.LIGHT, Role.OFFGLIDE),
    "coda": (Role.CODA,),
    "heavy": (Role.HEAVY,),
    "light": (Role.LIGHT,),
}
"""What each of the language's words for a role covers."""


@dataclass(frozen=True)
class InRoles:
    """One segment, out of the set for the `Role` that it has. Make one with `in_roles`."""

    by_role: tuple[SegmentSet, ...]

    @property
    def members(self) -> SegmentSet:
        """The segments that match in some role."""
        return frozenset().union(*self.by_role)


class Edge(Enum):
    """The edge of a syllable, or a boundary between morphemes. It takes up no segment."""

    SYLLABLE = "syllable"
    MORPHEME = "morpheme"


Domain = Literal["syllable", "morpheme", "root"]


@dataclass(frozen=True)
class Within:
    """The body, matched in each stretch on its own, with `#` at its ends. It is outermost."""

    domain: Domain
    body: Pattern


@dataclass(frozen=True)
class Conjunction:
    """A word that violates each of these constraints at least so many times. It stands alone."""

    parts: tuple[tuple[Constraint, int], ...]


Single = OneOf | InRoles
Pattern = OneOf | Boundary | Chain | Choice | Repeat | InRoles | Edge | Within | Conjunction


def in_roles(by_role: Sequence[SegmentSet]) -> Single:
    """The plainest pattern for one segment, given its set in each role."""
    return OneOf(by_role[0]) if len(set(by_role)) == 1 else InRoles(tuple(by_role))


def in_role(name: str, members: SegmentSet) -> Single:
    """These segments, where they are an `onset`, `nucleus`, `coda`, `heavy` or `light`."""
    return in_roles([members if role in ROLES[name] else frozenset() for role in Role])


def sets_by_role(single: Single) -> tuple[SegmentSet, ...]:
    return single.by_role if isinstance(single, InRoles) else (single.members,) * len(Role)


def leaves(pattern: Pattern) -> Iterator[Pattern]:
    """The segments, boundaries and edges that the pattern is made of."""
    match pattern:
        case Chain(parts) | Choice(parts):
            for part in parts:
                yield from leaves(part)
        case Repeat(body) | Within(_, body):
            yield from leaves(body)
        case _:
            yield pattern


def matches_empty(pattern: Pattern) -> bool:
    """Whether the pattern can match anywhere, without a segment, a boundary or an edge."""
    match pattern:
        case Chain(parts):
            return all(map(matches_empty, parts))
        case Choice(options):
            return any(map(matches_empty, options))
        case Within(_, body):
            return matches_empty(body)
        case _:
            return isinstance(pattern, Repeat)
