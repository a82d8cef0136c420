"""A language's segments and their feature values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from phonodsl.phonology.transcription import Transcription

SegmentSet = frozenset[str]

BOUNDARY_FEATURES = ("word_boundary", "wb")
"""What other programs call the feature that marks `#`. Here the boundary is no segment."""


@dataclass(frozen=True)
class Inventory:
    """Segments in their declared order, each with a row of feature values.

    A row is a string with one of `+`, `-` or `0` for each feature. With no features, `values`
    may be left out. `aliases` maps other spellings onto segments, and `transcription` says how
    word lists are written.

    >>> inventory = Inventory(("p", "b", "a"), ("syllabic", "voice"), ("--", "-+", "+0"))
    >>> inventory.ordered(inventory.having("syllabic", "-"))
    ['p', 'b']
    """

    segments: tuple[str, ...]
    features: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)
    transcription: Transcription = field(default=Transcription(), kw_only=True)

    @cached_property
    def codes(self) -> dict[str, int]:
        """Each segment's position, under its name and under its aliases."""
        codes = {segment: code for code, segment in enumerate(self.segments)}
        return codes | {alias: codes[segment] for alias, segment in self.aliases.items()}

    @cached_property
    def everything(self) -> SegmentSet:
        return frozenset(self.segments)

    @cached_property
    def _members(self) -> dict[tuple[str, str], SegmentSet]:
        rows = list(zip(self.segments, self.values, strict=bool(self.features)))
        return {
            (feature, value): frozenset(segment for segment, row in rows if row[column] == value)
            for column, feature in enumerate(self.features)
            for value in "+-0"
        }

    def having(self, feature: str, value: str) -> SegmentSet:
        """The segments with this value for the feature of exactly this name."""
        return self._members[feature, value]

    def ordered(self, members: SegmentSet) -> list[str]:
        """The members in declared order. Whatever is printed goes through here, to repeat."""
        return [segment for segment in self.segments if segment in members]
