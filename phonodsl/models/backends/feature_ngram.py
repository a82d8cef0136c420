"""An n-gram model that is smoothed through features: what follows `b` counts a little for `d` too.

The log odds of the next symbol are its log frequency, plus one table's entry for each of the
`_CONTEXTS`. Each table has a Gaussian prior under which similar segments have similar entries, on
every axis. So a table is a small array of coefficients times the `basis` of that similarity.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
lazy from scipy.optimize import minimize
lazy from threadpoolctl import threadpool_limits

from phonodsl.models.backends.backend import Arrays, feature_vectors
from phonodsl.models.backends.runs import offsets, on_every_axis, owners, sums
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress

_CONTEXTS = {
    ("previous",): 1.0,
    ("second",): 0.3,
    ("vowel",): 0.5,
    ("consonant",): 0.3,
    ("syllable",): 1.0,
    ("syllable", "previous"): 0.5,
    ("second", "previous"): 0.5,
    ("syllable", "second", "previous"): 0.3,
}
"""Each table's axes, and the variance of its entries.

`second` is the symbol before the previous one, `vowel` and `consonant` are the latest of each, and
`syllable` counts the vowels so far, up to 2.
"""

_SYLLABLES = 3
_IDENTITY = 0.2
"""The share of a segment's behaviour that no other segment has."""

_RANK = 40
_RANK_IN_PAIRS = 20
_STEPS = 150

type Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class FeatureNGram:
    """`arrays` has the `basis`, the log `frequencies` and the `coefficients`."""

    inventory: Inventory
    arrays: Mapping[str, NDArray[Any]]

    @staticmethod
    def shapes(inventory: Inventory) -> dict[str, tuple[int, ...]]:
        symbols = len(inventory.segments) + 1
        basis = np.zeros((symbols, min(symbols, _RANK)), np.float32)
        return {
            "basis": basis.shape,
            "frequencies": (symbols,),
            "coefficients": (_Tables(basis).size,),
        }

    def logprobs(self, words: Words) -> Floats:
        basis = self.arrays["basis"].astype(float)
        tables = _Tables(basis)
        symbols, contexts = _places(words, self.inventory)
        latent = tables.selector(contexts) @ tables.rows(self.arrays["coefficients"].astype(float))
        odds = latent @ basis.T + self.arrays["frequencies"]
        logs = odds[np.arange(len(symbols)), symbols] - np.logaddexp.reduce(odds, axis=1)
        return sums(owners(words.lengths + 1), logs, len(words))


def fit_feature_ngram(words: Words, inventory: Inventory) -> Arrays:
    """The coefficients that are likeliest, given the words and the prior."""
    with threadpool_limits(1), progress("Smoothing through features", _STEPS) as advance:
        basis = _basis(inventory)
        tables = _Tables(basis)
        contexts, counts = _counts(words, inventory)
        selector = tables.selector(contexts)
        gather, totals = selector.T.tocsr(), counts.sum(axis=1, keepdims=True)
        frequencies = np.log((counts.sum(axis=0) + 1) / (totals.sum() + len(basis)))
        # Counts stand in for the curvature, so that all the coefficients converge at one pace.
        curvature = tables.squared().pulled(gather @ (counts @ basis**2))
        units = (1 + curvature) ** -0.5
        steps = iter(range(1, _STEPS + 1))

        def objective(scaled: Floats) -> tuple[float, Floats]:
            coefficients = (scaled * units).astype(np.float32)
            odds = (selector @ tables.rows(coefficients)) @ basis.T + frequencies
            odds -= odds.max(axis=1, keepdims=True)
            expected = np.exp(odds)
            normalisers = expected.sum(axis=1, keepdims=True)
            loss = (totals * np.log(normalisers)).sum(dtype=float) - (counts * odds).sum(
                dtype=float
            )
            expected *= totals / normalisers
            gradient = tables.pulled(gather @ ((expected - counts) @ basis)) + coefficients
            return float(loss + coefficients @ coefficients / 2), (gradient * units).astype(float)

        result = minimize(
            objective,
            np.zeros(tables.size),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: advance(next(steps), ""),
            options={"maxiter": _STEPS, "maxcor": 6},
        )
    coefficients = (result.x * units).astype(np.float32)
    return {"basis": basis, "frequencies": frequencies, "coefficients": coefficients}


class _Tables:
    """The linear map from coefficients to a row for each value of each context, and back."""

    def __init__(self, basis: NDArray[Any], power: int = 1):
        self._basis, self._rank = basis, basis.shape[1]
        self._factors = []
        for axes, variance in _CONTEXTS.items():
            paired = "second" in axes and "previous" in axes
            similar = basis[:, :_RANK_IN_PAIRS] if paired else basis
            apart = np.eye(_SYLLABLES, dtype=basis.dtype)
            factors = [apart if axis == "syllable" else similar for axis in axes]
            factors.append(np.eye(self._rank, dtype=basis.dtype) * math.sqrt(variance))
            self._factors.append([factor**power for factor in factors])
        self._coefficients = np.cumsum([self._size(each, 1) for each in self._factors])
        self._rows = np.cumsum([self._size(each[:-1], 0) for each in self._factors])
        self.size = int(self._coefficients[-1])

    @staticmethod
    def _size(factors: Sequence[NDArray[Any]], axis: int) -> int:
        return math.prod(factor.shape[axis] for factor in factors)

    def squared(self) -> _Tables:
        return _Tables(self._basis, power=2)

    def rows(self, coefficients: NDArray[Any]) -> NDArray[Any]:
        parts = np.split(coefficients, self._coefficients[:-1])
        tables = map(on_every_axis, self._factors, parts, strict=True)
        return np.concatenate(list(tables)).reshape(-1, self._rank)

    def pulled(self, rows: NDArray[Any]) -> NDArray[Any]:
        """The transpose of `rows`."""
        parts = zip(self._factors, np.split(rows, self._rows[:-1]), strict=True)
        return np.concatenate(
            [on_every_axis([each.T for each in factors], part.ravel()) for factors, part in parts]
        )

    def selector(self, contexts: Mapping[str, Ints]) -> csr_array:
        """For each place, a 1 in each table's row for its context."""
        columns = [
            end
            - self._size(factors[:-1], 0)
            + np.ravel_multi_index([contexts[axis] for axis in axes], list(map(len, factors[:-1])))
            for axes, factors, end in zip(_CONTEXTS, self._factors, self._rows, strict=True)
        ]
        chosen = np.column_stack(columns)
        starts = np.arange(len(chosen) + 1) * len(columns)
        ones = np.ones(chosen.size, self._basis.dtype)
        return csr_array((ones, chosen.ravel(), starts), (len(chosen), self._rows[-1]))


def _basis(inventory: Inventory) -> Singles:
    """Rows whose dot products are the segments' similarities. The boundary is like no segment."""
    size = len(inventory.segments)
    similarity = np.eye(size + 1)
    if inventory.features and size > 1:
        vectors = feature_vectors(inventory)[:-1]
        distances = np.abs(vectors[:, None] - vectors).sum(axis=2)
        usual = distances.sum() / (size * (size - 1)) or 1.0
        similarity[:-1, :-1] = (1 - _IDENTITY) * np.exp(-distances / usual) + _IDENTITY * np.eye(
            size
        )
    variances, axes = np.linalg.eigh(similarity)
    return (axes * np.sqrt(variances))[:, ::-1][:, :_RANK].astype(np.float32)


def _places(words: Words, inventory: Inventory) -> tuple[Ints, dict[str, Ints]]:
    """Each symbol to predict, the end of the word included, and what has come before it."""
    boundary, vowels = len(inventory.segments), vowels_of(inventory)
    symbols = np.insert(words.codes.astype(np.intp), words.lengths.cumsum(), boundary)
    places, everywhere = offsets(words.lengths + 1), np.arange(len(symbols))
    starts = everywhere - places
    is_vowel = np.array([*(each in vowels for each in inventory.segments), False])[symbols]

    def latest(chosen: NDArray[np.bool_]) -> Ints:
        at = np.append(-1, np.maximum.accumulate(np.where(chosen, everywhere, -1)))[:-1]
        return np.where(at >= starts, symbols[at], boundary)

    vowels_before = is_vowel.cumsum() - is_vowel
    return symbols, {
        "previous": np.where(places >= 1, np.roll(symbols, 1), boundary),
        "second": np.where(places >= 2, np.roll(symbols, 2), boundary),
        "vowel": latest(is_vowel),
        "consonant": latest(~is_vowel),
        "syllable": np.minimum(vowels_before - vowels_before[starts], _SYLLABLES - 1),
    }


def _counts(words: Words, inventory: Inventory) -> tuple[dict[str, Ints], Singles]:
    """The distinct contexts, and how often each symbol follows each."""
    symbols, contexts = _places(words, inventory)
    size = len(inventory.segments) + 1
    keys = np.ravel_multi_index(list(contexts.values()), [max(size, _SYLLABLES)] * len(contexts))
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    weights = np.repeat(words.counts, words.lengths + 1)
    counts = sums(numbers * size + symbols, weights, len(firsts) * size).reshape(-1, size)
    return {name: each[firsts] for name, each in contexts.items()}, counts.astype(np.float32)
