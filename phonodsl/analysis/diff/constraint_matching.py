"""Two grammars' constraints, matched by the words that they ban."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonodsl.analysis.diff.acceptors import Acceptor, check_search_size
from phonodsl.analysis.diff.alignment import AlignedGrammar
from phonodsl.analysis.redundancy import count_alike
from phonodsl.engine.automaton import pair_states
from phonodsl.phonology.arrays import Bools, Floats

RELATIONS = ("equivalent", "broader", "narrower", "overlapping", "unique")


class Match(NamedTuple):
    """Constraint `a` is `relation` to constraint `b`. A unique one has no partner."""

    relation: str
    a: int | None
    b: int | None
    same_counts: bool | None = None


class Relations:
    """How every constraint of `a` stands to every constraint of `b`, on the shared segments.

    `narrower[i, j]` says that `b`'s j bans all that `a`'s i does, and `broader[i, j]` the reverse.
    """

    def __init__(self, a: AlignedGrammar, b: AlignedGrammar):
        self._parts = [[side.on_shared(part) for part in side.parts] for side in (a, b)]
        ours, theirs = (
            [Acceptor.obeying(part).complement() for part in parts] for parts in self._parts
        )
        self.narrower, forward, idle = _against_all(ours, theirs)
        contained, backward, their_idle = _against_all(theirs, ours)
        self.broader = contained.T
        # `t l` ends in a consonant, but that doesn't make `*t l` overlap with `*C #`.
        tied, their_tied = (
            np.array(list(map(_tied_edges, bans)), dtype=int).reshape(-1, 2)
            for bans in (ours, theirs)
        )
        extra = their_tied[None] - tied[:, None]
        self._overlap = forward * (extra <= 0).all(axis=2) + backward.T * (extra >= 0).all(axis=2)
        # What bans no shared word is inside everything, which is true but is no match.
        self._comparable = np.outer(~idle, ~their_idle)
        if not a.own_segments and not b.own_segments:
            self._comparable |= np.outer(idle, their_idle)

    def matches(self) -> list[Match]:
        """Each constraint's closest relations only: equivalents, else nestings, else an overlap."""
        equivalent = self.narrower & self.broader & self._comparable
        nested = (self.narrower ^ self.broader) & self._comparable
        # Between a grammar and one learned from it, each addition overlaps something they share.
        overlap = self._overlap * np.outer(~equivalent.any(axis=1), ~equivalent.any(axis=0))
        pairs = set()
        for i, row in enumerate(zip(equivalent, nested, overlap, strict=True)):
            pairs |= {(i, j) for j in _closest(*row)}
        for j, row in enumerate(zip(equivalent.T, nested.T, overlap.T, strict=True)):
            pairs |= {(i, j) for i in _closest(*row)}
        found = [self._match(i, j) for i, j in sorted(pairs)]
        ours, theirs = {i for i, _ in pairs}, {j for _, j in pairs}
        found += [Match("unique", i, None) for i in range(nested.shape[0]) if i not in ours]
        found += [Match("unique", None, j) for j in range(nested.shape[1]) if j not in theirs]
        return sorted(found, key=lambda match: RELATIONS.index(match.relation))

    def _match(self, i: int, j: int) -> Match:
        if self.narrower[i, j] and self.broader[i, j]:
            return Match("equivalent", i, j, count_alike(self._parts[0][i], self._parts[1][j]))
        if self.narrower[i, j] or self.broader[i, j]:
            return Match("narrower" if self.narrower[i, j] else "broader", i, j)
        return Match("overlapping", i, j)


def _tied_edges(ban: Acceptor) -> tuple[bool, bool]:
    """Whether a banned word can be mended by a segment before it, and by one after it."""
    before = after = False
    for start in set(ban.successor[0].tolist()):
        # A copy of `start` is put first, so that the second table begins one segment in.
        order = np.append(start, np.arange(len(ban.final)))
        _, plain, padded = pair_states(ban.successor, ban.successor[order] + 1)
        banned = ban.final[plain]
        before |= not ban.final[order[padded[banned]]].all()
        after |= not ban.final[ban.successor[plain[banned]]].all()
    return before, after


def _closest(equivalent: Bools, nested: Bools, overlap: Floats) -> list[int]:
    for related in (equivalent, nested):
        if related.any():
            return related.nonzero()[0].tolist()
    return [int(overlap.argmax())] if overlap.any() else []


def _against_all(
    bans: Sequence[Acceptor], others: Sequence[Acceptor]
) -> tuple[Bools, Floats, Bools]:
    """Which others contain each ban, their shares of its shortest words, and which bans are empty.

    Almost any two constraints are both violated by some long word, so only the shortest words
    show a real overlap. The others are laid side by side in one table, to be searched at once.
    """
    contained = np.ones((len(bans), len(others)), dtype=bool)
    shares = np.zeros(contained.shape)
    empty = np.ones(len(bans), dtype=bool)
    if not others:
        return contained, shares, empty
    sizes = np.array([len(other.final) for other in others])
    starts, owners = sizes.cumsum() - sizes, np.arange(len(others)).repeat(sizes)
    successor = np.vstack([each.successor + at for each, at in zip(others, starts, strict=True)])
    final = np.concatenate([other.final for other in others])
    width, segments = successor.shape
    for number, ban in enumerate(bans):
        seen = pairs = starts
        mass = np.ones(len(pairs))
        while len(pairs):
            ours, theirs = np.divmod(pairs, width)
            banned, owner = ban.final[ours], owners[theirs]
            contained[number, owner[banned & ~final[theirs]]] = False
            if empty[number] and banned.any():
                empty[number] = False
                both = np.bincount(owner, mass * (banned & final[theirs]), len(others))
                shares[number] = both / (mass[banned & (owner == 0)].sum() or 1)
            if not empty[number]:  # All that is left to find is a word that another allows.
                undecided = contained[number, owner]
                ours, theirs, mass = ours[undecided], theirs[undecided], mass[undecided]
            check_search_size(len(ours) * segments)
            ahead = ban.successor[ours].astype(np.int64) * width + successor[theirs]
            pairs, which = np.unique(ahead.ravel(), return_inverse=True)
            mass = np.bincount(which, mass.repeat(segments)) / segments
            fresh = ~np.isin(pairs, seen, assume_unique=True)
            pairs, mass = pairs[fresh], mass[fresh]
            seen = np.concatenate([seen, pairs])
    # Sums taken in another order must not decide between equal overlaps.
    return contained, shares.astype(np.float32).astype(float), empty
