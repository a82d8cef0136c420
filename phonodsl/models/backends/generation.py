"""Drawing words from a model that predicts one symbol after another."""

from collections.abc import Callable

import numpy as np

from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words

BATCH = 2000
MAX_DRAWS_PER_WORD = 2000

Predictor = Callable[[Ints, Ints], Floats]
"""For a batch of growing words: the probability of each next symbol, the word's end last.

It gets the words so far, a row each, and which rows of its last call those continue.
"""


def draw_words(
    predictor: Callable[[], Predictor],
    inventory: Inventory,
    n: int,
    seed: int,
    lengths: range | None,
) -> Words:
    """Exact samples. Words of other lengths are thrown away, which keeps the rest exact."""
    lengths = range(MAX_WORD_SEGMENTS + 1) if lengths is None else lengths
    random = np.random.default_rng(seed)
    longest = min(lengths[-1], MAX_WORD_SEGMENTS) if lengths else -1
    found: list[list[int]] = []
    drawn = 0
    while len(found) < n:
        if drawn >= MAX_DRAWS_PER_WORD * (len(found) + 10):
            raise LimitError(
                f"Of {drawn:,} words that this model generated, {len(found):,} had a length from "
                f"{lengths.start} to {longest}. Ask for lengths nearer its training words'."
            )
        batch = _draw_batch(predictor(), len(inventory.segments), longest, random)
        found += [word for word in batch if len(word) in lengths]
        drawn += BATCH
    codes = np.array([code for word in found[:n] for code in word], dtype=np.intp)
    sizes = np.array([len(word) for word in found[:n]], dtype=np.intp)
    return Words.from_codes(codes, sizes, inventory.segments)


def _draw_batch(
    predict: Predictor, end: int, longest: int, random: np.random.Generator
) -> list[list[int]]:
    """The words that end in time, in the order they began, so that the short are not first."""
    ended: dict[int, list[int]] = {}
    numbers = going = np.arange(BATCH)
    prefixes = np.empty((BATCH, 0), dtype=np.intp)
    while len(prefixes) and prefixes.shape[1] <= longest:
        totals = predict(prefixes, going).cumsum(axis=1)
        symbols = (totals <= random.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1)
        done = symbols >= end
        ended.update(zip(numbers[done].tolist(), prefixes[done].tolist(), strict=True))
        going = np.flatnonzero(~done)
        numbers, prefixes = numbers[going], np.column_stack([prefixes, symbols])[going]
    return [ended[number] for number in sorted(ended)]
