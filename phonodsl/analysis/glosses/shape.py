"""A constraint taken apart into what a sentence would mention: positions, edges and links."""

from dataclasses import dataclass, field
from typing import Literal

from phonodsl.phonology.inventory import SegmentSet


class TooIntricate(Exception):
    """The constraint would be no clearer in words than it is in notation."""


@dataclass(frozen=True)
class Slot:
    """One segment out of `members`. `spelling` is how the author wrote it.

    `role` is its place in the syllable, such as `coda`, if that matters.
    """

    members: SegmentSet
    spelling: str = field(default="", compare=False)
    role: str = ""


@dataclass(frozen=True)
class Edge:
    """The start or the end of the word, or of the shape's domain."""


@dataclass(frozen=True)
class Either:
    options: tuple[Elements, ...]


@dataclass(frozen=True)
class Group:
    """An optional stretch or, if `repeated`, a starred one."""

    parts: Elements
    repeated: bool


@dataclass(frozen=True)
class Worded:
    """A stretch that is already in words, such as a declared `pattern`."""

    text: str


type Element = Slot | Edge | Either | Group | Worded
type Elements = tuple[Element, ...]


@dataclass(frozen=True)
class Link:
    """The ban holds only if the elements at `first` and `second` are so related.

    They are the `same`, or not, in the feature or node `name`, or as whole segments. On the scale
    `name`, the second's rank less the first's is one of the `steps`.
    """

    kind: Literal["feature", "segment", "scale"]
    first: int
    second: int
    name: str = ""
    same: bool = True
    steps: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Shape:
    """In `A -> B / L _ R`, `focus` is the place of A among the elements, and `demand` is B.

    `tier` is the segments that are seen, if not all: those of the constraint's tier, or those
    that a starred class between every two positions does not skip. On a tier of nuclei, each
    stands for its syllable. `domain` is what has the edges, and `across` what the only two
    positions must be in different ones of.
    """

    elements: Elements
    links: tuple[Link, ...] = ()
    focus: int | None = None
    demand: Slot | None = None
    required: bool = False
    tier: SegmentSet | None = None
    tier_name: str = ""
    of_syllables: bool = False
    domain: str = "word"
    across: str = ""
