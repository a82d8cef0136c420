"""A grammar as plain data: what a `.phon` file says, with every name resolved."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import (
    Conjunction,
    Domain,
    Edge,
    InRoles,
    Pattern,
    Role,
    Within,
    leaves,
)

HARD = math.inf
"""The weight of a `hard` constraint."""


@dataclass(frozen=True)
class Span:
    """A stretch of a grammar's text, as offsets in code points."""

    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Diagnostic:
    """An error, warning or note about a stretch of `text`, which came from `path`."""

    severity: Literal["error", "warning", "note"]
    message: str
    span: Span
    text: str = field(repr=False)
    path: Path | None = None
    hint: str = ""


@dataclass(frozen=True)
class Tier:
    """A projection. `using` (feature names) and `grams` limit only the learner.

    With `roles`, it sees its members only in some places in a syllable.
    """

    name: str
    members: SegmentSet
    using: tuple[str, ...] | None = None
    grams: int | None = None
    roles: InRoles | None = None

    def seen_as(self, role: Role) -> SegmentSet:
        return self.roles.by_role[role] if self.roles else self.members


@dataclass(frozen=True)
class WeightPrior:
    """What a fit assumes of one weight. With no `variance`, the fit's own applies."""

    mean: float = 0.0
    variance: float | None = None
    allows_negative: bool = False


@dataclass(frozen=True)
class Constraint:
    """A ban on a pattern or, if `required`, a demand for it. A `->` constraint is a ban.

    `name` is unique in its grammar. `source` is the body, tier and conditions as written, on one
    line. `weight` is None until one is given or fitted, and `HARD` for a hard constraint.
    """

    name: str
    pattern: Pattern
    tier: Tier | None = None
    required: bool = False
    weight: float | None = None
    source: str = ""
    span: Span = field(default=Span(), compare=False)
    prior: WeightPrior = WeightPrior()

    @property
    def hard(self) -> bool:
        return self.weight == HARD

    @property
    def is_reward(self) -> bool:
        """Whether its weight is negative, or may yet be. Read categorically, it bans nothing."""
        return self.prior.allows_negative and (self.weight or 0) <= 0

    @property
    def domain(self) -> Domain | None:
        """What its `within` clause names."""
        return self.pattern.domain if isinstance(self.pattern, Within) else None

    @cached_property
    def segmental(self) -> bool:
        """Whether it speaks only of segments and `#`: no syllables, morphemes or constraints."""
        if self.domain or (self.tier and self.tier.roles):
            return False
        return not any(
            isinstance(leaf, InRoles | Edge | Conjunction) for leaf in leaves(self.pattern)
        )


@dataclass(frozen=True)
class Example:
    """An `accept` or `reject` line with one form, or a `prefer` line with the better form first.

    A form is the inventory's segments, separated by single spaces.
    """

    kind: Literal["accept", "reject", "prefer"]
    forms: tuple[str, ...]
    span: Span = field(default=Span(), compare=False)


@dataclass(frozen=True)
class Specification:
    """Everything a grammar declares. Two are equal if they say the same, whatever their layout.

    `lengths` maps a word length to its count in training, and `fitted` holds the `fitted` line's
    settings; both are empty until the grammar is fitted. `text` is the source, in NFC with `\\n`
    line ends, which every span points into.

    `baseline` has each segment's term, if the fit had a baseline of segment frequencies. If it was
    by sampling, `estimated` has `log_z` and `mean_penalty` for each length.

    `nodes` lists each node's features, `scales` each scale's classes from rank 1 up, and
    `feature_aliases` the feature that each alias stands for. `patterns` holds each named pattern's
    source, since a pattern with variables has no meaning apart from a constraint.
    """

    inventory: Inventory
    constraints: tuple[Constraint, ...] = ()
    tiers: tuple[Tier, ...] = ()
    classes: Mapping[str, SegmentSet] = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    metadata: tuple[tuple[str, str], ...] = ()
    lengths: Mapping[int, float] = field(default_factory=dict)
    fitted: Mapping[str, str | float] = field(default_factory=dict)
    nodes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scales: Mapping[str, tuple[SegmentSet, ...]] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    feature_aliases: Mapping[str, str] = field(default_factory=dict)
    baseline: Mapping[str, float] = field(default_factory=dict)
    estimated: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    text: str = field(default="", compare=False, repr=False)
    path: Path | None = field(default=None, compare=False)
    warnings: tuple[Diagnostic, ...] = field(default=(), compare=False, repr=False)
