"""Stimuli for an experiment: words that differ in the constraints under test, and little else.

A set is a word that obeys the constraints, and one for each way of breaking them: two words for
one constraint, and four for two.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phonodsl.analysis.neighbours import Neighbours, spelled, unspelled
from phonodsl.engine.matcher import Matcher
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words

_CHANGES_A_WORD = 3
_LEAST_WEIGHT, _MOST_WEIGHT = 0.5, 100.0

# What spoils a set, in the units of a penalty.
_OTHER_VIOLATION = 3
_GOOD_WORDS_PENALTY = 0.3
_UNLIKE_SEGMENTS = 0.5
_UNMATCHED = 2
_REPEATED_CHANGE = 0.1


@dataclass(frozen=True)
class Candidate:
    """`changes` are the segments that were swapped, and `cost` how far it is from ideal."""

    forms: tuple[str, ...]
    changes: tuple[tuple[int, int], ...]
    cost: float


@dataclass(frozen=True)
class Design:
    """`targets` are the constraints under test, and `others` the rest of the grammar.

    `terms` is the segments' own part in a score. `allows` says which words may be stimuli.
    """

    inventory: Inventory
    targets: Sequence[Constraint]
    others: Sequence[Constraint]
    terms: Floats
    allows: Callable[[Words], Bools]

    def candidates(self, good: Words, most: int) -> list[Candidate]:
        """The best sets that can be made from these words by changing a segment for each target."""
        tested = Matcher(self.inventory, self.targets)
        good = good.take((~tested.counts(good).any(axis=1)).nonzero()[0])
        if not len(good):
            return []
        near = Neighbours.of(good, self.inventory, same_length=True)
        broken = tested.counts(unspelled(near.cells))
        rows = (broken.sum(axis=1) == 1).nonzero()[0]
        bad = spelled(near.cells[rows], self.inventory)
        allowed = self.allows(bad).nonzero()[0]
        rows, bad = rows[allowed], bad.take(allowed)
        sources = near.source[rows]
        costs = self._mismatch(good.take(sources), bad) + _UNLIKE_SEGMENTS * near.distance[rows]
        singles: dict[tuple[int, int], list[int]] = {}
        for at in np.argsort(costs, kind="stable").tolist():
            best = singles.setdefault((int(sources[at]), int(broken[rows[at]].argmax())), [])
            if len(best) < _CHANGES_A_WORD:
                best.append(at)
        sets: list[tuple[tuple[int, ...], Sequence[str], float]]
        if len(self.targets) == 1:
            sets = [
                ((at,), bad.forms[at : at + 1], costs[at]) for b in singles.values() for at in b
            ]
        else:
            sets = list(self._crossed(good, bad, sources, singles, costs, tested))
        penalties = Matcher(self.inventory, self.others).penalties(good, self._weights)
        found = [
            Candidate(
                (good.forms[sources[ats[0]]], *forms),
                tuple(_change(good, sources[at], bad, at)[1:] for at in ats),
                float(cost + _GOOD_WORDS_PENALTY * penalties[sources[ats[0]]]),
            )
            for ats, forms, cost in sets
        ]
        return sorted(found, key=lambda each: each.cost)[:most]

    @property
    def _weights(self) -> Floats:
        """A constraint with no weight counts as 1, and a hard one as very heavy."""
        weights = [1.0 if each.weight is None else each.weight for each in self.others]
        return np.minimum(weights, _MOST_WEIGHT)

    def _mismatch(self, good: Words, bad: Words) -> Floats:
        """How far each pair differs apart from the targets: in score, and in what it violates."""
        matcher, weights = Matcher(self.inventory, self.others), self._weights
        mismatch = np.zeros(len(good))
        for start in range(0, len(good), 5000):
            rows = np.arange(start, min(start + 5000, len(good)))
            one, other = good.take(rows), bad.take(rows)
            change = matcher.counts(other) - matcher.counts(one)
            segments = np.add.reduceat(self.terms[other.codes] - self.terms[one.codes], one.starts)
            violations = np.abs(change) @ np.maximum(np.abs(weights), _LEAST_WEIGHT)
            mismatch[rows] = np.abs(change @ weights + segments) + _OTHER_VIOLATION * violations
        return mismatch

    def _crossed(
        self,
        good: Words,
        bad: Words,
        sources: Ints,
        singles: dict[tuple[int, int], list[int]],
        costs: Floats,
        tested: Matcher,
    ) -> Iterator[tuple[tuple[int, ...], Sequence[str], float]]:
        """Each two changes to one word, at different places, that together break both targets."""
        pairs, doubles = [], []
        for (source, target), firsts in singles.items():
            for second in singles.get((source, 1), ()) if target == 0 else ():
                place, _, segment = _change(good, source, bad, second)
                for first in (at for at in firsts if _change(good, source, bad, at)[0] != place):
                    doubles.append(_codes(bad, first).copy())
                    doubles[-1][place] = segment
                    pairs.append((first, second))
        if not pairs:
            return
        lengths = np.array(list(map(len, doubles)))
        both = Words.from_codes(np.concatenate(doubles), lengths, self.inventory.segments)
        fitting = (tested.counts(both) == 1).all(axis=1) & self.allows(both)
        extra = self._mismatch(good.take(sources[[first for first, _ in pairs]]), both)
        for at in fitting.nonzero()[0].tolist():
            first, second = pairs[at]
            forms = bad.forms[first], bad.forms[second], both.forms[at]
            yield pairs[at], forms, costs[first] + costs[second] + extra[at]


def _codes(words: Words, row: int) -> Ints:
    return words.codes[words.starts[row] :][: words.lengths[row]]


def _change(good: Words, source: int, bad: Words, row: int) -> tuple[int, int, int]:
    """The place at which two words differ, and the segment that each has there."""
    old, new = _codes(good, source), _codes(bad, row)
    place = int((old != new).argmax())
    return place, int(old[place]), int(new[place])


def chosen_sets(
    candidates: Sequence[Candidate], n: int, matched: Sequence[Floats] = ()
) -> list[Candidate]:
    """Up to `n` of the best, with no word twice, and with varied changes of segment.

    Each of `matched` is another model's scores, candidates × words, which should be level too.
    """
    costs = np.array([each.cost for each in candidates])
    for scores in matched:
        finite = scores[np.isfinite(scores)]
        with np.errstate(invalid="ignore"):
            spread = np.nan_to_num(np.ptp(scores, axis=1), nan=np.inf, posinf=np.inf)
        costs += _UNMATCHED * spread / (finite.std() if finite.size and finite.std() else 1)
    queue = [(cost, 0, at) for at, cost in enumerate(costs.tolist())]
    heapq.heapify(queue)
    chosen: list[Candidate] = []
    used: set[str] = set()
    changes: Counter[tuple[int, int]] = Counter()
    while queue and len(chosen) < n:
        _, counted, at = heapq.heappop(queue)
        candidate = candidates[at]
        repeats = sum(changes[change] for change in candidate.changes)
        if repeats > counted:
            heapq.heappush(queue, (costs[at] + _REPEATED_CHANGE * repeats, repeats, at))
        elif used.isdisjoint(candidate.forms):
            chosen.append(candidate)
            used.update(candidate.forms)
            changes.update(candidate.changes)
    return chosen
