"""Sums over all words by seeded sampling, for a grammar that is too large for one automaton."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.estimates import Estimates, last_estimated
from phonodsl.engine.importance import ImportanceSample
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.proposal import Proposal
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words

SEED = 0

MAX_LISTED_WORDS = 1_500_000
"""Of one length. Up to here, every possible word is counted, and none is sampled."""

_FEWEST = 50
_MOST = 20_000
_QUICK_SEGMENTS = 300_000
_USUAL_LONGEST = 10
_POOL = 10
"""Words proposed for each that is kept as a sample."""


class Estimator:
    """`parts` has each constraint's automaton, or None where it is too large to have one."""

    def __init__(
        self,
        inventory: Inventory,
        constraints: Sequence[Constraint],
        parts: Sequence[Automaton | None],
    ):
        self._proposal = Proposal(inventory, constraints, parts)
        self._matcher = Matcher(inventory, constraints)
        self._segments = len(inventory.segments)
        self._has_boundaries = bool(inventory.boundaries)

    def distribution(self, weights: Floats, terms: Floats) -> EstimatedDistribution:
        return EstimatedDistribution(self, weights, terms)

    def _propose(
        self, weights: Floats, terms: Floats, sizes: Ints, random: np.random.Generator
    ) -> tuple[Words, Floats]:
        lengths = np.arange(len(sizes)).repeat(sizes)
        codes, log_probabilities = self._proposal.draw(weights, terms, lengths, random)
        return _unspelled(codes, lengths), log_probabilities

    def can_list(self, longest: int, most: int = MAX_LISTED_WORDS) -> bool:
        """Whether all the strings up to this length are few enough, and are all possible words."""
        return not self._has_boundaries and max(self._segments, 2) ** longest <= most

    def _every_word(self, lengths: Iterable[int]) -> tuple[Words, Floats]:
        """As if each had been drawn once, at even odds."""
        tables = [
            np.indices((self._segments,) * n, np.int16).reshape(n, self._segments**n).T
            for n in lengths
        ]
        sizes, widths = zip(*(table.shape for table in tables), strict=True)
        words = _unspelled(np.concatenate(tables, axis=None), np.repeat(widths, sizes))
        return words, -words.lengths * np.log(self._segments)

    def listing(self, hard: Bools, counts: Floats, pooled: bool = False) -> ImportanceSample:
        """Exact expectations, for a corpus of words so short that it `can_list` them."""
        listed = self._every_word(((counts > 0) | pooled).nonzero()[0].tolist())
        return ImportanceSample(self._matcher, self._segments, hard, *listed, counts, pooled)

    def sample(
        self,
        weights: Floats,
        terms: Floats,
        counts: Floats,
        size: int,
        random: np.random.Generator,
        pooled: bool = False,
    ) -> ImportanceSample:
        """About `size` words drawn near these weights, for a corpus with these length counts."""
        wanted = (counts > 0) | pooled
        # Rare lengths get more than their share, since their normalisers must be estimated too.
        even = wanted / np.arange(1, len(counts) + 1)
        shares = 0.85 * counts / counts.sum() + 0.15 * even / even.sum()
        sizes = np.where(wanted, np.ceil(size * shares).clip(_FEWEST), 0).astype(np.intp)
        words, log_probabilities = self._propose(weights, terms, sizes, random)
        hard = np.isinf(weights)
        return ImportanceSample(
            self._matcher, self._segments, hard, words, log_probabilities, counts, pooled
        )

    def weighted(
        self, weights: Floats, terms: Floats, sizes: Ints, random: np.random.Generator
    ) -> tuple[Words, Floats, Floats]:
        """`sizes[n]` words of each length n, their penalties, and log (e^−h / P(drawn))."""
        return self._weighed(weights, terms, *self._propose(weights, terms, sizes, random))

    def _weighed(
        self, weights: Floats, terms: Floats, words: Words, log_probabilities: Floats
    ) -> tuple[Words, Floats, Floats]:
        penalties = self._matcher.penalties(words, weights)
        baseline = totals(words.rows.repeat(words.lengths), terms[words.codes], len(words))
        return words, penalties, -penalties - baseline - log_probabilities

    def estimates(
        self, weights: Floats, terms: Floats, last: int, segments: int
    ) -> tuple[Estimates, Floats]:
        """From about so many `segments` of words in all, with each log Z's standard error."""
        lengths = np.arange(last + 1)
        listed = [length for length in range(last + 1) if self.can_list(length, segments)]
        sizes = (segments // last // lengths.clip(1)).clip(_FEWEST, _MOST)
        sizes[listed] = 0
        batches = [self.weighted(weights, terms, sizes, np.random.default_rng(SEED))]
        if listed:
            batches.append(self._weighed(weights, terms, *self._every_word(listed)))
        log_z, means, errors = np.full(last + 1, -np.inf), np.zeros(last + 1), np.zeros(last + 1)
        for words, penalties, log_weights in batches:
            drawn, possible = np.bincount(words.lengths), np.isfinite(log_weights)
            for length in np.unique(words.lengths[possible]):
                own = possible & (words.lengths == length)
                total = np.logaddexp.reduce(log_weights[own])
                shares = np.exp(log_weights[own] - total)
                log_z[length] = total - np.log(drawn[length])
                means[length] = shares @ penalties[own]
                errors[length] = np.sqrt(max(shares @ shares - 1 / drawn[length], 0))
        errors[listed] = 0
        return Estimates(log_z, means), errors


def _unspelled(codes: Ints, lengths: Ints) -> Words:
    return Words(
        [""] * len(lengths), codes, lengths, np.ones(len(lengths)), np.arange(len(lengths))
    )


class EstimatedDistribution:
    """What `Distribution` gives exactly, from a quick sample."""

    def __init__(self, estimator: Estimator, weights: Floats, terms: Floats):
        self._estimator, self._weights, self._terms = estimator, weights, terms

    @cached_property
    def _estimates(self) -> Estimates:
        last = last_estimated(_USUAL_LONGEST)
        return self._estimator.estimates(self._weights, self._terms, last, _QUICK_SEGMENTS)[0]

    def log_normalisers(self, longest: int) -> Floats:
        return self._estimates.log_normalisers(longest)

    def draw(self, lengths: Ints, random: np.random.Generator) -> Ints:
        """Samples of these lengths, laid end to end: the proposal's words, thinned by weight."""
        wanted = np.bincount(lengths)
        sizes = np.where(wanted > 0, _POOL * wanted.clip(_FEWEST), 0)
        pool, _, log_weights = self._estimator.weighted(self._weights, self._terms, sizes, random)
        chosen = np.zeros(len(lengths), dtype=np.intp)
        for length in wanted.nonzero()[0]:
            own = (pool.lengths == length).nonzero()[0]
            if np.isinf(peak := log_weights[own].max()):
                raise LimitError(
                    "The grammar is too large to sample exactly, and its hard constraints ruled "
                    f"out every word of {length} segments that was tried. Ask for shorter words."
                )
            ladder = np.exp(log_weights[own] - peak).cumsum()
            # Evenly spaced points take no word twice unless its weight calls for that.
            points = (random.permutation(wanted[length]) + 1 - random.random()) / wanted[length]
            chosen[lengths == length] = own[ladder.searchsorted(points * ladder[-1])]
        return pool.take(chosen).codes
