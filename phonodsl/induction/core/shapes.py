"""A family of candidates that can be scored all at once from a tier's n-gram counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from phonodsl.induction.core.standards import PER_WORD, Standard
from phonodsl.induction.vocabulary import Phrase, joined
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf, Pattern
from phonodsl.phonology.specification import Constraint, Tier

_LOPSIDED = 8
"""A variable must earn at least this small a part of its merit from each of its values."""


@dataclass(frozen=True, eq=False)
class Slot:
    """The phrases that can fill a position. Its symbols are the boundary and then `segments`."""

    phrases: Sequence[Phrase]
    segments: Sequence[str]

    @cached_property
    def matrix(self) -> Bools:
        rows = [[each.edge, *(s in each.members for s in self.segments)] for each in self.phrases]
        return np.array(rows, dtype=bool).reshape(len(rows), len(self.segments) + 1)

    @cached_property
    def discounted(self) -> Floats:
        """`matrix`, with each phrase's row marked down for its length."""
        lengths = np.array([each.length for each in self.phrases])
        return (self.matrix * PER_WORD ** lengths[:, None]).astype(np.float32)


type Speller = Callable[[Phrase, Phrase], tuple[str, str, str]]
"""From two linked phrases to their text, and any `where` clause."""


@dataclass(frozen=True, eq=False)
class Link:
    """A relation between two positions, such as differing in voice: `holds[a, b]` over symbols.

    `length` is added to the phrases' lengths. With a variable, `half` marks the first symbols that
    give it one of its values, and `otherwise` the pairs that obey the constraint.
    """

    holds: Bools
    spell: Speller
    length: float
    half: Bools | None = None
    otherwise: Bools | None = None


@dataclass(frozen=True)
class Ban:
    """A candidate of some shape: a phrase for each position, and perhaps a link between two."""

    tier: Tier | None
    phrases: tuple[Phrase, ...]
    segments: Sequence[str] = field(compare=False)
    link: Link | None = None
    pair: tuple[int, int] = (0, 1)

    @property
    def length(self) -> float:
        return sum(each.length for each in self.phrases) + (self.link.length if self.link else 0)

    @cached_property
    def _rows(self) -> Bools:
        return Slot(self.phrases, self.segments).matrix

    @cached_property
    def cells(self) -> Bools:
        """The n-grams that it bans."""
        cells: Bools = reduce(np.multiply.outer, self._rows)
        if self.link:
            others = [axis for axis in range(cells.ndim) if axis not in self.pair]
            cells = cells & np.expand_dims(self.link.holds, others)
        return cells

    def constraint(self) -> Constraint:
        options = [self._rows]
        if self.link:
            first, second = self.pair
            options = []
            for seconds in np.unique(self.link.holds, axis=0):
                rows = self._rows.copy()
                rows[first] &= (self.link.holds == seconds).all(axis=1)
                rows[second] &= seconds
                if rows.any(axis=1).all():
                    options.append(rows)
        chains = tuple(Chain(tuple(map(self._pattern, rows))) for rows in options)
        pattern = chains[0] if len(chains) == 1 else Choice(chains)
        return Constraint("candidate", pattern, self.tier)

    def _pattern(self, row: Bools) -> Pattern:
        segments = OneOf(
            frozenset(s for s, kept in zip(self.segments, row[1:], strict=True) if kept)
        )
        if not row[0]:
            return segments
        return Choice((segments, Boundary())) if segments.members else Boundary()

    def source(self) -> str:
        texts, where = [str(each) for each in self.phrases], ""
        on = f" on {self.tier.name}" if self.tier else ""
        if self.link:
            first, second = self.pair
            texts[first], texts[second], where = self.link.spell(
                self.phrases[first], self.phrases[second]
            )
        else:
            for at, target in enumerate(self.phrases):
                if target.but and len(texts) > 1:
                    texts[at] = "_"
                    return f"{target.named()} -> {target.but} / {joined(texts)}{on}"
        return f"*{joined(texts)}{on}{where}"


@dataclass(frozen=True, eq=False)
class Shape:
    """Every way of filling two or three slots, with each of the `links` between two of them.

    `length` is added to that of every candidate. If `alike`, the linked slots take the same phrase.
    """

    tier: Tier | None
    slots: tuple[Slot, ...]
    standard: Standard
    links: Sequence[Link] = ()
    pair: tuple[int, int] = (0, 1)
    length: float = 0.0
    alike: bool = False

    @cached_property
    def _relations(self) -> Floats:
        """For each link, the two halves of what it bans and then of what it allows."""
        halves = []
        for link in self.links:
            share = 0.5 if link.half is None else link.half[:, None].astype(float)
            banned = link.holds * PER_WORD**link.length
            parts = [banned] if link.otherwise is None else [banned, link.otherwise]
            halves.append([part * half for part in parts for half in (share, 1 - share)])
        return np.array(halves, dtype=np.float32).swapaxes(0, 1)

    def best(self, merits: Floats) -> tuple[float, Ban]:
        """The candidate whose n-grams' merits, marked down for its length, add up to most."""
        first, second = (self.slots[at] for at in self.pair)
        context = [at for at in range(len(self.slots)) if at not in self.pair]
        if context:
            planes = np.tensordot(self.slots[context[0]].discounted, merits, (1, context[0]))
        else:
            planes = merits[None]
        if self.links:
            halves = first.discounted @ (self._relations[:, :, None] * planes) @ second.discounted.T
            scores = np.minimum(halves[:2].sum(axis=0), _LOPSIDED * halves[:2].min(axis=0))
            # If the pairs that obey it are missing too, the relation is not what matters.
            if self.links[0].otherwise is not None:
                scores *= (halves[2:].sum(axis=0) < 0) & (
                    halves[2:].max(axis=0) < scores / _LOPSIDED / 2
                )
            if self.alike:
                scores *= np.eye(len(first.phrases))
        else:
            scores = (first.discounted @ planes @ second.discounted.T)[None]
        link, *numbers = place = np.unravel_index(scores.argmax(), scores.shape)
        chosen = dict(zip((*(context or [-1]), *self.pair), numbers, strict=True))
        phrases = tuple(slot.phrases[chosen[at]] for at, slot in enumerate(self.slots))
        ban = Ban(
            self.tier, phrases, first.segments, self.links[link] if self.links else None, self.pair
        )
        return float(scores[place]) * PER_WORD**self.length, ban
