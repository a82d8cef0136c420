"""A grammar's expectations, estimated by reweighting one fixed sample of words."""

from copy import copy
from dataclasses import replace

import numpy as np
lazy from scipy.sparse import csr_array, hstack, vstack

from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.words import Words

_BLOCK_CELLS = 2**22


class ImportanceSample:
    """`Expectations` for a corpus with `counts[n]` words of n segments (Geyer & Thompson 1992).

    `words` ascend in length, and were drawn with these `log_probabilities`, given their lengths.
    Weights may be followed by the baseline's terms. If `pooled`, all lengths share one normaliser.
    """

    def __init__(
        self,
        matcher: Matcher,
        segments: int,
        hard: Bools,
        words: Words,
        log_probabilities: Floats,
        counts: Floats,
        pooled: bool = False,
    ):
        features = _features(matcher, len(hard), segments, words)
        barred = features @ np.append(hard, np.zeros(segments)) > 0
        kept = (~barred & np.isfinite(log_probabilities)).nonzero()[0]
        drawn = np.bincount(words.lengths)[words.lengths]
        self._drawn, self._kept = words, kept
        self._features = features[kept]
        self._log_shares = -(log_probabilities + np.log(drawn))[kept]
        self._lengths = words.lengths[kept]
        self._group = np.zeros_like(self._lengths) if pooled else self._lengths
        self._counts = np.array([counts.sum()]) if pooled else counts
        missing = self._counts > 0
        missing[self._group] = False
        if missing.any():
            raise LimitError(
                "The grammar is too large to sum over exactly, and its hard constraints ruled out "
                f"every sampled word of {missing.argmax()} segments. Remove `hard` from some."
            )
        self._starts = np.unique(self._group, return_index=True)[1]
        self._sizes = np.diff(self._starts, append=len(kept))
        self._words = self._counts[self._group[self._starts]]

    def _shares(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each word's share among those with its normaliser, and the normalisers' logs."""
        padded = np.append(weights, np.zeros(self._features.shape[1] - len(weights)))
        shares = self._log_shares - self._features @ padded
        peaks = np.maximum.reduceat(shares, self._starts)
        np.exp(shares - peaks.repeat(self._sizes), out=shares)
        sums = np.add.reduceat(shares, self._starts)
        return shares / sums.repeat(self._sizes), peaks + np.log(sums)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        shares, log_normalisers = self._shares(weights)
        expected = (shares * self._words.repeat(self._sizes)) @ self._features
        return float(self._words @ log_normalisers), expected[: len(weights)]

    def corpus(self, weights: Floats) -> Words:
        """The words, counted so that they stand for a corpus drawn at these weights."""
        counts = np.zeros(len(self._drawn))
        counts[self._kept] = self._shares(weights)[0] * self._words.repeat(self._sizes)
        return replace(self._drawn, counts=counts)

    def with_constraints(self, kept: Bools, added: Matcher | None = None) -> ImportanceSample:
        """The same words, counting only the `kept` constraints and then any that are `added`."""
        blocks = [self._features[:, kept.nonzero()[0]], self._features[:, len(kept) :]]
        if added:
            blocks.insert(1, csr_array(added.counts(self._drawn)[self._kept]).astype(float))
        other = copy(self)
        other._features = hstack(blocks, format="csr")
        return other

    def occurrences(self) -> Ints:
        """How many of the words violate each constraint, and then how many have each segment."""
        return np.bincount(self._features.indices, minlength=self._features.shape[1])

    def covariance(self, weights: Floats) -> Floats:
        shares = self._shares(weights)[0]
        return self._scatter(shares, shares * self._words.repeat(self._sizes), len(weights))

    def noise(self, weights: Floats) -> Floats:
        """The covariance of the expected violations from one such sample to another."""
        shares = self._shares(weights)[0]
        return self._scatter(shares, (shares * self._words.repeat(self._sizes)) ** 2, len(weights))

    def _scatter(self, shares: Floats, amounts: Floats, size: int) -> Floats:
        """Σ amount × (x − m)(x − m)ᵀ over the words, where m is the mean for the normaliser."""
        edges, words = np.append(self._starts, len(shares)), np.arange(len(shares))
        means = (csr_array((shares, words, edges)) @ self._features).toarray()
        sums = (csr_array((amounts, words, edges)) @ self._features).toarray()
        squares = (self._features.T @ self._features.multiply(amounts[:, None]).tocsr()).toarray()
        in_all = np.add.reduceat(amounts, self._starts)
        scatter: Floats = squares - sums.T @ means - means.T @ sums + means.T * in_all @ means
        return scatter[:size, :size]

    def efficiency(self, weights: Floats) -> float:
        """The share of the sample that counts at these weights (Kish 1965), for a typical word."""
        effective = 1 / np.add.reduceat(self._shares(weights)[0] ** 2, self._starts)
        return float(np.exp(np.average(np.log(effective / self._sizes), weights=self._words)))


def _features(matcher: Matcher, constraints: int, segments: int, words: Words) -> csr_array:
    """Each word's violations, and then its count of each segment."""
    step = _BLOCK_CELLS // (constraints + segments) + 1
    blocks = []
    for first in range(0, len(words), step):
        some = words.take(np.arange(first, min(first + step, len(words))))
        cells = np.arange(len(some)).repeat(some.lengths) * segments + some.codes
        tokens = np.bincount(cells, minlength=len(some) * segments).reshape(-1, segments)
        counts = np.hstack([matcher.counts(some), tokens], dtype=np.int16)
        blocks.append(csr_array(counts).astype(float))
    return vstack(blocks, format="csr")
