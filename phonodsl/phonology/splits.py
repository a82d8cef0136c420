"""Held-out splits by distinct form, so that no form is on both sides.

`split` and `folds` take `Words`, or any sequence of forms such as a `Corpus`, and return
positions in it, in ascending order. Where a form goes depends on the seed and the set of forms,
and not on the order of the lines. Pass `Words` where one word may be spelled two ways (an alias, or
no spaces).
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.words import Words


def split(words: Words | Sequence[str], fractions: Sequence[float], seed: int = 0) -> list[Ints]:
    """The positions of each part, which has its fraction of the distinct forms, and at least one.

    >>> train, test = split(["p a", "t a", "p a", "k a", "m a"], (0.75, 0.25), seed=0)
    >>> train.tolist(), test.tolist()
    ([0, 2, 3, 4], [1])
    """
    if not all(fraction > 0 for fraction in fractions) or not np.isclose(sum(fractions), 1):
        given = ", ".join(f"{fraction:g}" for fraction in fractions)
        raise PhonodslError(f"A split's fractions must be above 0 and sum to 1, unlike {given}.")
    ranks, distinct = _shuffled_ranks(words, len(fractions), seed)
    sizes = np.diff(np.round(np.cumsum([0, *fractions]) / sum(fractions) * distinct)).astype(int)
    for empty in np.flatnonzero(sizes == 0):
        sizes[sizes.argmax()] -= 1
        sizes[empty] = 1
    parts = np.searchsorted(np.cumsum(sizes), ranks, side="right")
    return [np.flatnonzero(parts == part) for part in range(len(sizes))]


def folds(words: Words | Sequence[str], k: int, seed: int = 0) -> list[tuple[Ints, Ints]]:
    """`k` pairs of training and held-out positions, which also serve as scikit-learn's `cv`.

    >>> [test.tolist() for train, test in folds(["p a", "t a", "p a", "k a"], 3, seed=0)]
    [[0, 2], [1], [3]]
    """
    if k < 2:
        raise PhonodslError(f"Cross-validation needs at least 2 folds, not {k}.")
    fold_of = _shuffled_ranks(words, k, seed)[0] % k
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(k)]


class Fold(NamedTuple):
    train: Corpus
    heldout: Corpus
    positions: Ints
    """Of the held-out words, among those that were divided."""


def corpus_folds(corpus: Corpus, words: Words, k: int, seed: int) -> list[Fold]:
    """The corpus divided `k` ways by its `words`, less those with a count of 0.

    Each part is spelled with spaces, so that it splits into the segments that the whole did.
    """
    seen = np.flatnonzero(words.counts > 0)

    def part(positions: Ints, which: str) -> Corpus:
        own = words.take(seen[positions])
        some = corpus.take(own.rows.tolist())
        return replace(some, forms=own.forms, source=f"{corpus.source} ({which})")

    return [
        Fold(part(kept, "less one fold"), part(left_out, "one fold"), seen[left_out])
        for kept, left_out in folds(words.take(seen), k, seed)
    ]


def _shuffled_ranks(words: Words | Sequence[str], parts: int, seed: int) -> tuple[Ints, int]:
    """Each word's place in a seeded shuffle of the distinct forms, and how many those are."""
    forms = words.forms if isinstance(words, Words) else list(words)
    distinct = sorted(set(forms))
    if len(distinct) < parts:
        raise PhonodslError(
            f"Splitting into {parts} parts needs at least {parts} distinct forms, "
            f"and these words have {len(distinct)}."
        )
    places = np.random.default_rng(seed).permutation(len(distinct)).tolist()
    rank = dict(zip(distinct, places, strict=True))
    return np.array([rank[form] for form in forms], dtype=np.intp), len(distinct)
