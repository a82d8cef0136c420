"""Pairs of words, one segment apart, that show what a single constraint does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phonodsl.engine.matcher import Matcher
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words

_GAP = -1
_RULED_OUT = 1e6
"""Stands for the weight of a hard constraint, so that penalties can be subtracted."""

_LONGEST = 30
_ROUNDS = ((30_000, 60), (120_000, 400), (60_000, 200))
"""How many neighbours each round makes, and how many of them it tries for each constraint."""


@dataclass(frozen=True)
class Neighbours:
    """Each row of `cells` is word number `source` with one segment changed, added or removed.

    A row has a cell for each segment and each gap beside one. `distance` is how unlike the two
    segments are, from 0 to 1, and is 1 where one of them is missing.
    """

    cells: Ints
    source: Ints
    distance: Floats

    @classmethod
    def of(cls, words: Words, inventory: Inventory, *, same_length: bool = False) -> Neighbours:
        width = 2 * int(words.lengths.max(initial=0)) + 1
        rows = np.full((len(words), width), _GAP, dtype=np.int16)
        rows[:, 1::2][np.arange(width // 2) < words.lengths[:, None]] = words.codes
        open_cells = rows != _GAP if same_length else np.arange(width) <= 2 * words.lengths[:, None]
        open_cells &= rows < len(inventory.everything)  # A morpheme boundary stays as it is.
        values = sorted(inventory.codes[segment] for segment in inventory.everything)
        values += [] if same_length else [_GAP]
        source, cell = (each.repeat(len(values)) for each in open_cells.nonzero())
        new, old = np.resize(values, len(source)), rows[source, cell]
        changed = (new != old) & ((new != _GAP) | (words.lengths[source] > 1))
        source, cell, new, old = (each[changed] for each in (source, cell, new, old))
        cells = rows[source]
        cells[np.arange(len(cells)), cell] = new
        return cls(cells, source, _distances(inventory)[old, new])

    def words(self, chosen: Ints | slice = slice(None)) -> Words:
        """For counting violations only: the forms are not spelled out."""
        cells = self.cells[chosen]
        filled = cells != _GAP
        rows = np.arange(len(cells))
        return Words((), cells[filled], filled.sum(axis=1), np.ones(len(rows)), rows)

    def spelled(self, chosen: Ints, inventory: Inventory) -> Words:
        words = self.words(chosen)
        return Words.from_codes(words.codes, words.lengths, inventory.segments)


def _distances(inventory: Inventory) -> Floats:
    """The share of features on which two segments differ. The last row and column are the gap's."""
    size = len(inventory.segments)
    distances = np.ones((size + 1, size + 1))
    distances[:size, :size] = 0.5
    if inventory.features:
        values = np.array([list(row) for row in inventory.values])
        known = len(values)
        distances[:known, :known] = (values[:, None] != values[None]).mean(axis=2)
    return distances


def telling_pairs(
    inventory: Inventory,
    constraints: Sequence[Constraint],
    major: Sequence[int],
    targets: Sequence[int],
    words: Words,
) -> dict[int, tuple[str, str]]:
    """For each of the `targets`, a word that obeys it and a worse one that breaks it.

    The two violate every other constraint alike if such a pair turns up, and else at least those
    that are `major`, as the targets must be. Where it can be, the better word is one of `words`
    and the worse is not. A constraint with no weight counts as hard.

    >>> import phonodsl
    >>> from phonodsl.phonology.encoding import encode
    >>> from phonodsl.tables.corpora import as_corpus
    >>> spec = phonodsl.parse("inventory p t a \\n *p # \\n *a a").spec
    >>> words = encode(as_corpus(["p a t"]), spec.inventory)
    >>> telling_pairs(spec.inventory, spec.constraints, [0, 1], [0], words)
    {0: ('p a t', 'p a p')}
    """
    search = _Search(inventory, constraints, major, set(words.forms))
    waiting = list(targets)
    for bases, tries in search.bases(words):
        if not waiting:
            break
        search.improve(bases, waiting, tries)
        waiting = [each for each in waiting if not search.is_settled(each)]
    return {each: search.best[each][1] for each in targets if each in search.best}


class _Search:
    def __init__(
        self,
        inventory: Inventory,
        constraints: Sequence[Constraint],
        major: Sequence[int],
        attested: set[str],
    ):
        self.inventory, self.major, self.attested = inventory, list(major), attested
        weights = [_RULED_OUT if each.weight is None else each.weight for each in constraints]
        self.weights = np.minimum(weights, _RULED_OUT)
        self.whole = Matcher(inventory, constraints)
        self.outline = Matcher(inventory, [constraints[number] for number in major])
        self.best: dict[int, tuple[tuple[float, ...], tuple[str, str]]] = {}

    def is_settled(self, target: int) -> bool:
        return target in self.best and not any(self.best[target][0][:-1])

    def bases(self, words: Words) -> Iterator[tuple[Words, int]]:
        """Short common words, then words of any usual length, then words that are no words."""
        random = np.random.default_rng(0)
        order = random.permutation(len(words))
        order = order[words.lengths[order] <= max(_LONGEST, int(words.lengths.min()))]
        typical = int(np.median(words.lengths[order]))
        lengths = words.lengths[order]
        short = np.abs(lengths - (typical + 3) // 2 + 0.25).round()
        first = order[np.lexsort((-words.counts[order], short))]
        yield self._within(words.take(first[:2000]), _ROUNDS[0][0]), _ROUNDS[0][1]
        usual = words.take(order[np.argsort(lengths > typical + 2, kind="stable")][:2000])
        yield self._within(usual, _ROUNDS[1][0]), _ROUNDS[1][1]
        near = Neighbours.of(self._within(usual, _ROUNDS[0][0]), self.inventory)
        invented = near.spelled(random.permutation(len(near.source))[:2000], self.inventory)
        yield self._within(invented, _ROUNDS[2][0]), _ROUNDS[2][1]

    def _within(self, words: Words, neighbours: int) -> Words:
        """The first few words: as many as have about that many neighbours."""
        sizes = np.cumsum(2 * words.lengths + 1) * len(self.inventory.segments)
        return words.take(np.arange(max(min(len(words), 1), int(sizes.searchsorted(neighbours)))))

    def improve(self, bases: Words, targets: Sequence[int], tries: int) -> None:
        near = Neighbours.of(bases, self.inventory)
        own = self.whole.counts(bases)
        penalties = own @ self.weights
        change = self.outline.counts(near.words()) - own[:, self.major][near.source]
        changes = np.abs(change).sum(axis=1)
        flaws = np.count_nonzero(own[:, self.major], axis=1)[near.source]
        promise = 100 * changes + 3 * flaws + 4 * near.distance + 0.2 * penalties[near.source]
        chosen = []
        for target in targets:
            breaks = change[:, self.major.index(target)] > 0
            rows = (breaks & (own[near.source, target] == 0)).nonzero()[0]
            chosen.append(rows[np.argsort(promise[rows], kind="stable")[:tries]])
        for batch in range(0, len(targets), step := max(1, 5000 // tries)):
            rows = np.concatenate(chosen[batch : batch + step])
            worse = near.spelled(rows, self.inventory)
            full = self.whole.counts(worse) - own[near.source[rows]]
            fitting = (full @ self.weights > 1e-6) & (penalties[near.source[rows]] < _RULED_OUT)
            others = np.count_nonzero(full, axis=1) - 1
            owners = np.repeat(targets[batch : batch + step], [*map(len, chosen[batch:][:step])])
            for at in fitting.nonzero()[0].tolist():
                row, target = rows[at], int(owners[at])
                pair = bases.forms[near.source[row]], worse.forms[at]
                misfits = (pair[0] not in self.attested) + (pair[1] in self.attested)
                # An invented word that breaks another rule would only distract.
                odd = pair[0] not in self.attested and flaws[row] > 0
                score = (changes[row] - 1, odd, others[at] > 0, misfits, promise[row] + others[at])
                if target not in self.best or score < self.best[target][0]:
                    self.best[target] = score, pair
