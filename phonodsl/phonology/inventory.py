"""A language's segments and their feature values."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from phonodsl.phonology.transcription import Transcription

if TYPE_CHECKING:
    from phonodsl.phonology.patterns import Pattern

SegmentSet = frozenset[str]

ROOTS = ("first", "last", "marked or first", "marked or last")

BOUNDARY_FEATURES = ("word_boundary", "wb")
"""What other programs call the feature that marks `#`. Here the boundary is no segment."""


@dataclass(frozen=True)
class Syllables:
    """What the `syllable` lines say. A syllable is heavy if its rime has a match of `heavy`."""

    nucleus: Pattern
    onset: Pattern
    heavy: Pattern


@dataclass(frozen=True)
class Inventory:
    """Segments in their declared order, each with a row of feature values.

    A row is a string with one of `+`, `-` or `0` for each feature. With no features, `values`
    may be left out. `aliases` maps other spellings onto segments, and `transcription` says how
    word lists are written.

    `boundaries` has the symbol between morphemes and, if roots are marked, the one that opens a
    root. They come last in `segments`, so that they have codes, but are in no class, not even
    `everything`. `root` is one of `ROOTS`, and says which morpheme that is.

    >>> inventory = Inventory(("p", "b", "a"), ("syllabic", "voice"), ("--", "-+", "+0"))
    >>> inventory.ordered(inventory.having("syllabic", "-"))
    ['p', 'b']
    """

    segments: tuple[str, ...]
    features: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)
    transcription: Transcription = field(default=Transcription(), kw_only=True)
    syllables: Syllables | None = field(default=None, kw_only=True)
    boundaries: tuple[str, ...] = field(default=(), kw_only=True)
    root: str | None = field(default=None, kw_only=True)

    @property
    def structured(self) -> bool:
        """Whether its words have syllables or morphemes."""
        return bool(self.syllables or self.boundaries)

    @property
    def root_mark(self) -> str | None:
        return self.boundaries[1] if len(self.boundaries) > 1 else None

    @cached_property
    def codes(self) -> dict[str, int]:
        """Each segment's position, under its name and under its aliases."""
        codes = {segment: code for code, segment in enumerate(self.segments)}
        return codes | {alias: codes[segment] for alias, segment in self.aliases.items()}

    @cached_property
    def runs(self) -> tuple[str, ...]:
        """The spellings that are several symbols in a row, such as `t ʃ`, longest first."""
        spaced = (each for each in (*self.aliases, *self.transcription.skip) if " " in each)
        return tuple(sorted(spaced, key=len, reverse=True))

    @cached_property
    def everything(self) -> SegmentSet:
        return frozenset(self.segments).difference(self.boundaries)

    @cached_property
    def _members(self) -> dict[tuple[str, str], SegmentSet]:
        rows = list(zip(self.segments, self.values, strict=bool(self.features)))
        rows = rows[: len(self.everything)]
        return {
            (feature, value): frozenset(segment for segment, row in rows if row[column] == value)
            for column, feature in enumerate(self.features)
            for value in "+-0"
        }

    def having(self, feature: str, value: str) -> SegmentSet:
        """The segments with this value for the feature of exactly this name."""
        return self._members[feature, value]

    def without(self, symbols: Set[str]) -> Inventory:
        """With no segment and no alias spelled as one of these."""
        kept = [code for code, segment in enumerate(self.segments) if segment not in symbols]
        return replace(
            self,
            segments=tuple(self.segments[code] for code in kept),
            values=tuple(self.values[code] for code in kept) if self.values else (),
            aliases={
                new: old for new, old in self.aliases.items() if symbols.isdisjoint((new, old))
            },
        )

    def ordered(self, members: SegmentSet) -> list[str]:
        """The members in declared order. Whatever is printed goes through here, to repeat."""
        return [segment for segment in self.segments if segment in members]
