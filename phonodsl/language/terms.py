"""Patterns with their names resolved, waiting for their variables to be given values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from phonodsl.language.syntax import Node
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import (
    Chain,
    Choice,
    InRoles,
    OneOf,
    Pattern,
    Single,
    in_roles,
    sets_by_role,
)

Value = str | SegmentSet
"""A feature's variable is `+` or `-`. An index, or a node's variable, is the segments it allows."""

Binding = Mapping[str, Value]


@dataclass(frozen=True)
class Use:
    """One occurrence of a variable or an index, with the values that it can take there.

    It is `certain` if every match has a segment there that has the variable's value. It is
    `differing` in `[-αplace]`, which gives a node's variable no value.
    """

    key: str
    place: Node
    values: tuple[Value, ...]
    certain: bool = True
    differing: bool = False

    @property
    def is_index(self) -> bool:
        return self.key.startswith("$")


@dataclass(frozen=True)
class Term:
    """`build` gives the pattern for a binding; if the term is `single`, that is always a `Single`.

    `size` and `depth` count named patterns in full.
    """

    build: Callable[[Binding], Pattern]
    single: bool = False
    uses: tuple[Use, ...] = ()
    size: int = 1
    depth: int = 1

    def one(self, binding: Binding) -> Single:
        pattern = self.build(binding)
        assert isinstance(pattern, Single)
        return pattern

    def members(self, binding: Binding) -> SegmentSet:
        return self.one(binding).members

    def uncertain(self) -> Term:
        return replace(self, uses=tuple(replace(use, certain=False) for use in self.uses))


def fixed(pattern: Pattern) -> Term:
    return Term(lambda _: pattern, isinstance(pattern, Single))


def combined(
    parts: Sequence[Term], join: Callable[[list[Pattern]], Pattern], single: bool = False
) -> Term:
    """A term made of others. One with no variables is built now, and only once."""

    def build(binding: Binding) -> Pattern:
        return join([part.build(binding) for part in parts])

    uses = tuple(use for part in parts for use in part.uses)
    size = sum(part.size for part in parts)
    depth = 1 + max(part.depth for part in parts)
    if uses:
        return Term(build, single, uses, size, depth)
    return replace(
        fixed(build({})), single=single, size=1 if single else size, depth=1 if single else depth
    )


def combined_set(parts: Sequence[Term], operation: Callable[..., SegmentSet]) -> Term:
    """One segment, from a set operation on `single` terms."""

    def join(sets: list[Pattern]) -> Pattern:
        return _joined([one for one in sets if isinstance(one, Single)], operation)

    return combined(parts, join, single=True)


def _joined(sets: Sequence[Single], operation: Callable[..., SegmentSet]) -> Single:
    if any(isinstance(one, InRoles) for one in sets):
        return in_roles([operation(*own) for own in zip(*map(sets_by_role, sets), strict=True)])
    return OneOf(operation(*(one.members for one in sets)))


def chain(parts: Sequence[Pattern]) -> Pattern:
    flat = [
        piece for part in parts for piece in (part.parts if isinstance(part, Chain) else [part])
    ]
    return flat[0] if len(flat) == 1 else Chain(tuple(flat))


def choice(options: Sequence[Pattern]) -> Pattern:
    """Any of the options, with those that are one segment gathered into one set."""
    flat = [
        one
        for option in options
        for one in (option.options if isinstance(option, Choice) else [option])
    ]
    sets = [option for option in flat if isinstance(option, Single)]
    others: list[Pattern] = list(dict.fromkeys(o for o in flat if not isinstance(o, Single)))
    merged = [_joined(sets, frozenset.union), *others] if sets else others
    return merged[0] if len(merged) == 1 else Choice(tuple(merged))
