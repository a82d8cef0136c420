"""Pairs of words, one segment apart, that show what a single constraint does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from phonodsl.analysis.neighbours import GAP, Neighbours, cells_of, spelled, unspelled
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.encoding import split_form
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.reporter import quietly

_RULED_OUT = 1e6
"""Stands for the weight of a hard constraint, so that penalties can be subtracted."""

_LONGEST = 30
_NEIGHBOURS = (20_000, 100_000)
"""How many changed words are looked at first, and then for the constraints that need more."""

_TRIES, _STEPS, _REACH = 100, 4, 4


@dataclass(frozen=True)
class _Pair:
    """Two rows of cells, and how many violations besides the target's tell them apart.

    `flaws` are the major constraints that even the better word breaks.
    """

    better: Ints
    worse: Ints
    major: int
    flaws: int
    others: int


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
    search = _Search(inventory, constraints, major, words)
    found: dict[int, _Pair] = {}
    for bases in search.bases():
        if not (waiting := [target for target in targets if target not in found]):
            break
        found |= search.among_neighbours(bases, waiting)
    reshaped = {target: pair for target, pair in found.items() if pair.others}
    for target, pair in search.reshaped(reshaped).items():
        # A real word is given up only for a pair that is purer in kind.
        if pair.major < found[target].major or not (
            pair.others or pair.flaws > found[target].flaws
        ):
            found[target] = pair
    return {
        target: (forms[0], forms[1])
        for target, pair in found.items()
        for forms in [spelled(np.array([pair.better, pair.worse]), inventory).forms]
        if all(_reads_back(form, inventory) for form in forms)
    }


def _reads_back(form: str, inventory: Inventory) -> bool:
    """Written out, some segments fuse: a stray diacritic joins the letter before it."""
    try:
        with quietly():
            return (" ".join(split_form(form, inventory)) or EMPTY_WORD) == form
    except PhonodslError:
        return False


class _Search:
    def __init__(
        self,
        inventory: Inventory,
        constraints: Sequence[Constraint],
        major: Sequence[int],
        words: Words,
    ):
        self.inventory, self.major, self.words = inventory, list(major), words
        self.attested = set(words.forms)
        weights = [_RULED_OUT if each.weight is None else each.weight for each in constraints]
        self.weights = np.minimum(weights, _RULED_OUT)
        self.whole = Matcher(inventory, constraints)
        self.outline = Matcher(inventory, [constraints[number] for number in major])
        seen = np.bincount(words.codes, minlength=len(inventory.segments)) + 0.5
        self.rarity = np.append(np.log(seen.max() / seen), 0.0)

    def bases(self) -> Iterator[Words]:
        """Short common words, then words of any usual length, then words that are no words."""
        words, random = self.words, np.random.default_rng(0)
        order = random.permutation(len(words))
        order = order[words.lengths[order] <= max(_LONGEST, int(words.lengths.min()))]
        lengths = words.lengths[order]
        typical = int(np.median(lengths))
        short = np.abs(lengths - (typical + 3) // 2 + 0.25).round()
        yield self._first(words, order[np.lexsort((-words.counts[order], short))], _NEIGHBOURS[0])
        usual = order[np.argsort(lengths > typical + 2, kind="stable")]
        yield self._first(words, usual, _NEIGHBOURS[1])
        near = Neighbours.of(self._first(words, usual, _NEIGHBOURS[0]), self.inventory)
        invented = spelled(random.permutation(near.cells)[:2000], self.inventory)
        yield self._first(invented, np.arange(len(invented)), _NEIGHBOURS[1])

    def _first(self, words: Words, order: Ints, neighbours: int) -> Words:
        """As many words as have about that many neighbours."""
        sizes = np.cumsum(2 * words.lengths[order] + 1) * len(self.inventory.segments)
        return words.take(order[: max(int(sizes.searchsorted(neighbours)), 1)])

    def among_neighbours(self, bases: Words, targets: Sequence[int]) -> dict[int, _Pair]:
        """The major constraints sift the neighbours, and the whole grammar judges the best."""
        near, rows = Neighbours.of(bases, self.inventory), cells_of(bases)
        own = self.whole.counts(bases)
        change = self.outline.counts(unspelled(near.cells)) - own[:, self.major][near.source]
        plainness = 3 * np.count_nonzero(own[:, self.major], axis=1) + 0.2 * (own @ self.weights)
        promise = 100 * np.abs(change).sum(axis=1) + 4 * near.distance + plainness[near.source]
        promise += self.rarity[near.cells].sum(axis=1)
        tried = {}
        for target in targets:
            breaks = (change[:, self.major.index(target)] > 0) & (own[near.source, target] == 0)
            if len(fitting := breaks.nonzero()[0]):
                tried[target] = fitting[np.argsort(promise[fitting], kind="stable")[:_TRIES]]
        pairs = {t: (rows[near.source[chosen]], near.cells[chosen]) for t, chosen in tried.items()}
        found = {}
        for target, (major, flaws, others, _) in self._judged(pairs).items():
            worse = pairs[target][1]
            real = [form in self.attested for form in spelled(worse, self.inventory).forms]
            best = int(np.lexsort((promise[tried[target]] + others, real, others > 0, major))[0])
            if np.isfinite(major[best]):
                found[target] = _pair(pairs[target], best, major, flaws, others)
        return found

    def reshaped(self, pairs: dict[int, _Pair]) -> dict[int, _Pair]:
        """Each pair with its context changed, a segment at a time, while that makes it purer."""
        best, moving = dict(pairs), list(pairs)
        for _ in range(_STEPS):
            variants = {target: self._variants(best[target]) for target in moving}
            moving = []
            for target, (major, flaws, others, penalty) in self._judged(variants).items():
                oddness = penalty + sum(self.rarity[each].sum(axis=1) for each in variants[target])
                at, old = np.lexsort((oddness, others, flaws, major))[0], best[target]
                if (major[at], flaws[at], others[at]) < (old.major, old.flaws, old.others):
                    best[target] = _pair(variants[target], at, major, flaws, others)
                    if others[at]:
                        moving.append(target)
        return best

    def _variants(self, pair: _Pair) -> tuple[Ints, Ints]:
        """Either word with another segment where they differ, or both with one nearby."""
        site = int((pair.better != pair.worse).argmax())
        values = [*sorted(self.inventory.codes[each] for each in self.inventory.everything), GAP]
        filled = (pair.better != GAP).nonzero()[0].tolist() or [site]
        # A cell just outside the word lets it grow.
        cells = (filled[0] - 1, *filled, filled[-1] + 1)
        nearby = [at for at in cells if 0 < abs(at - site) <= _REACH and 0 <= at < len(pair.better)]
        better = np.tile(pair.better, (len(values) * (len(nearby) + 2), 1))
        worse = np.tile(pair.worse, (len(better), 1))
        rows, new = np.arange(len(better)), np.resize(values, len(better))
        cell = np.repeat([site, *nearby, site], len(values))
        better[rows[: -len(values)], cell[: -len(values)]] = new[: -len(values)]
        worse[rows[len(values) :], cell[len(values) :]] = new[len(values) :]
        kept = (better != GAP).any(axis=1) & (worse != GAP).any(axis=1)
        return better[kept], worse[kept]

    def _judged(self, pairs: dict[int, tuple[Ints, Ints]]) -> dict[int, tuple[Floats, ...]]:
        """The counts of a `_Pair` for each, and the better word's penalty.

        `major` is infinite where the pair does not show its target.
        """
        judged: dict[int, tuple[Floats, ...]] = {}
        for batch in batched(pairs, 8, strict=False):
            counts = [
                self.whole.counts(_joined([pairs[target][side] for target in batch]))
                for side in (0, 1)
            ]
            ends = np.cumsum([len(pairs[target][0]) for target in batch])
            for target, better, worse in zip(
                batch, *(np.split(c, ends[:-1]) for c in counts), strict=True
            ):
                change, penalty = worse - better, better @ self.weights
                shows = (change[:, target] > 0) & (better[:, target] == 0)
                shows &= (change @ self.weights > 1e-6) & (penalty < _RULED_OUT)
                major = np.where(shows, np.abs(change[:, self.major]).sum(axis=1) - 1, np.inf)
                flaws = np.count_nonzero(better[:, self.major], axis=1)
                judged[target] = major, flaws, np.abs(change).sum(axis=1) - 1, penalty
        return judged


def _pair(rows: tuple[Ints, Ints], at: int, *counts: Floats) -> _Pair:
    major, flaws, others = (int(each[at]) for each in counts)
    return _Pair(rows[0][at], rows[1][at], major, flaws, others)


def _joined(blocks: Sequence[Ints]) -> Words:
    width = max(block.shape[1] for block in blocks)
    padded = [
        np.pad(each, ((0, 0), (0, width - each.shape[1])), constant_values=GAP) for each in blocks
    ]
    return unspelled(np.vstack(padded))
