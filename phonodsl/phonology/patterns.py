"""Patterns with every name resolved: regular expressions over segments and the boundary.

Variables, indices and conditions do not appear here. The resolver spells them out as a `Choice`
with one option for each way of binding them, so the engine knows only these five forms.
"""

from dataclasses import dataclass

from phonodsl.phonology.inventory import SegmentSet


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


Pattern = OneOf | Boundary | Chain | Choice | Repeat


def matches_empty(pattern: Pattern) -> bool:
    """Whether the pattern can match without reading anything."""
    match pattern:
        case Chain(parts):
            return all(map(matches_empty, parts))
        case Choice(options):
            return any(map(matches_empty, options))
        case _:
            return isinstance(pattern, Repeat)
