"""The corpus beside a sample from the grammar so far, which gives E for a candidate of any kind."""

from dataclasses import dataclass, field

import numpy as np

from phonodsl.induction.core.shapes import Ban
from phonodsl.induction.core.standards import ATTESTED_RATIO, HARMONY, Standard
from phonodsl.induction.core.views import View, ViewGrams
from phonodsl.induction.draft import Draft
from phonodsl.induction.grams import Grams
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.specification import Tier
from phonodsl.phonology.words import Words

_SAMPLE_RATIO, _SAMPLE_SEGMENTS = 6, (20_000, 150_000)
"""The sample is this many times the corpus, within these bounds."""

_ATTESTED_WORDS, _ATTESTED_SHARE = 4, 0.0015
"""A well-attested sequence occurs this often, and in this share of the words."""

_THREES = 4
"""Triples are spread thinner, so they need this many times fewer words."""

_COMMON, _COMMON_RATIO = 10, 0.15
"""With this many times more words, a lower O/E will do: English words begin in n, if not often."""


@dataclass
class _TierCounts:
    grams: Grams
    observed: list[Floats]
    banned: list[Bools]
    read: tuple[Ints, Ints] | None = None
    expected: list[Floats] | None = None
    merits: dict[tuple[int, Standard], Floats] = field(default_factory=dict)


class Evidence:
    """Between one sample and the next, each new constraint reweights the sample's words."""

    def __init__(self, draft: Draft, words: Words):
        self.words, self._inventory = words, draft.inventory
        self._random = np.random.default_rng(0)
        self._size = int(np.clip(_SAMPLE_RATIO * words.counts @ words.lengths, *_SAMPLE_SEGMENTS))
        self._often = max(_ATTESTED_WORDS, _ATTESTED_SHARE * float(words.counts.sum()))
        self._often_in_threes = max(_ATTESTED_WORDS, self._often / _THREES)
        self._tiers: dict[Tier | None, _TierCounts] = {}
        self.redraw(draft)

    def open(self, tier: Tier | None, order: int) -> None:
        members = tier.members if tier else self._inventory.everything
        grams = Grams(self._inventory, members, order)
        if isinstance(tier, View):
            grams = ViewGrams(self._inventory, tier, order)
        observed: list[Floats] = [each.astype(np.float32) for each in grams.count(self.words)]
        self._tiers[tier] = _TierCounts(
            grams, observed, [np.zeros(o.shape, bool) for o in observed]
        )

    def redraw(self, draft: Draft) -> None:
        self.sample = draft.sample(self._size, self._random)
        for counts in self._tiers.values():
            counts.read = None
        self._reweight(self.sample.counts)

    def assume(self, violations: Floats, weight: float) -> None:
        """Go on as if the grammar had a constraint that the sample's words violate so often."""
        lengths = self.sample.lengths
        counts = self.counts * np.exp(-weight * violations).clip(1e-30)
        self._reweight(
            counts * totals(lengths, self.counts)[lengths] / totals(lengths, counts)[lengths]
        )

    def _reweight(self, counts: Floats) -> None:
        self.counts = counts
        for each in self._tiers.values():
            each.expected, each.merits = None, {}

    @property
    def freshness(self) -> float:
        """The share of the sample's effective size that reweighting has left."""
        return float(self.sample.counts @ self.sample.counts / (self.counts @ self.counts))

    def _read(self, tier: Tier | None) -> tuple[Ints, Ints]:
        counts = self._tiers[tier]
        counts.read = counts.read or counts.grams.read(self.sample)
        return counts.read

    def _expected(self, tier: Tier | None) -> list[Floats]:
        counts = self._tiers[tier]
        if counts.expected is None:
            numbers, owners = self._read(tier)
            tallied = counts.grams.tally(numbers, self.counts[owners])
            counts.expected = [each.astype(np.float32) for each in tallied]
        return counts.expected

    def attested(self, observed: Floats, expected: Floats, ratio: float = ATTESTED_RATIO) -> Floats:
        """O, for the sequences that are well attested, and 0 for the rest."""
        often = self._often if observed.ndim < 3 else self._often_in_threes
        common = observed >= np.maximum(_COMMON_RATIO * expected, _COMMON * self._often)
        return observed * (common | (observed >= np.maximum(ratio * expected, often)))

    def _attested(self, tier: Tier | None, order: int) -> Floats:
        observed, expected = self._tiers[tier].observed, self._expected(tier)
        attested = self.attested(observed[order - 1], expected[order - 1])
        if order != 2:
            return attested
        at_edges = self._attested_at_edges(tier)
        if isinstance(tier, View) and tier.piece == "onset":
            # What begins many words is a legal onset.
            at_edges += self._attested_at_edges(tier.base)[:1]
        return np.maximum.reduce([attested, *at_edges])

    def _attested_at_edges(self, tier: Tier | None) -> list[Floats]:
        """The well-attested pairs at the start and at the end, if the tier counts triples.

        A pair that is rare on the whole may be at home at one edge, as sn is in English. A cluster
        that begins many words is legal, though chance would give it still more.
        """
        if tier not in self._tiers or len(self._tiers[tier].observed) < 3:
            return []
        observed, expected = self._tiers[tier].observed[2], self._expected(tier)[2]
        return [
            self.attested(observed[0], expected[0], _COMMON_RATIO),
            self.attested(observed[..., 0], expected[..., 0]),
        ]

    def overreaches(self, ban: Ban, cells: Bools) -> bool:
        """Whether any of these n-grams of the ban's is well attested."""
        return bool(self._attested(ban.tier, cells.ndim)[cells].any())

    def merits(self, tier: Tier | None, order: int, standard: Standard) -> Floats:
        """What banning each of the tier's n-grams would be worth: nothing, if it is banned now."""
        counts = self._tiers[tier]
        if (order, standard) not in counts.merits:
            allowed = ~counts.banned[order - 1]
            observed = counts.observed[order - 1]
            if standard is HARMONY:  # One harmony is not to blame for another's many exceptions.
                observed = observed * allowed
            counts.merits[order, standard] = standard.merits(
                observed, self._expected(tier)[order - 1] * allowed, self._attested(tier, order)
            )
        return counts.merits[order, standard]

    def observed(self, ban: Ban) -> float:
        return float(self._tiers[ban.tier].observed[ban.cells.ndim - 1][ban.cells].sum(dtype=float))

    def violations(self, ban: Ban) -> Floats:
        """Those of each word in the sample."""
        numbers, owners = self._read(ban.tier)
        broken = owners[self._tiers[ban.tier].grams.ending_in(numbers, ban.cells)]
        return np.bincount(broken, minlength=len(self.sample)).astype(float)

    def exclude(self, ban: Ban) -> None:
        """Give later candidates no credit for what this bans. A special case of it is detail."""
        for banned in self._tiers[ban.tier].banned[ban.cells.ndim - 1 :]:
            banned |= ban.cells
            banned |= ban.cells if banned.ndim == ban.cells.ndim else ban.cells[..., None]
        for view, counts in self._tiers.items():
            if isinstance(view, View) and view.base == ban.tier:
                inside = (slice(1, None),) * ban.cells.ndim  # A piece's edge is not the word's.
                for banned in counts.banned[ban.cells.ndim - 1 : ban.cells.ndim]:
                    banned[inside] |= ban.cells[inside]
        if ban.tier and not isinstance(ban.tier, View) and ban.cells.ndim == 2:
            segments = self._inventory.ordered(self._inventory.everything)
            shown = np.array([True, *(segment in ban.tier.members for segment in segments)])
            cells = np.zeros((len(shown), len(shown)), dtype=bool)
            cells[np.ix_(shown, shown)] = ban.cells
            for banned in self._tiers[None].banned[1:]:
                banned |= cells
                if banned.ndim == 3:
                    banned |= cells[..., None] | cells[:, None] & ~shown[:, None]
