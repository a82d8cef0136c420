"""What a classifier learns from: attested words against unattested strings (Sarver 2020, §3.2)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.models.backends.backend import Backend
from phonodsl.models.backends.runs import offsets, owners
from phonodsl.models.backends.settings import ClassifierSettings
from phonodsl.models.backends.trie import Trie
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.words import Words

MAX_WINDOWS = 8_000_000


@dataclass(frozen=True)
class Examples:
    """Unspelled strings, each with its weight as its count, and whether it is attested."""

    strings: Words
    attested: Bools


def examples(words: Words, segments: int, settings: ClassifierSettings, seed: int) -> Examples:
    """The words and their negatives. Balanced weights average 1, half the total to each class."""
    if (segments + 1) ** settings.window > MAX_WINDOWS:
        raise LimitError(
            f"{segments} segments make more than {MAX_WINDOWS:,} possible windows of "
            f"{settings.window}. Use a smaller window."
        )
    candidates = _candidates(words, segments, settings.negatives, seed)
    codes = np.concatenate([words.codes, candidates.codes])
    both = _unspelled(codes, np.concatenate([words.lengths, candidates.lengths]))
    # The words come first, so a candidate that repeats a word or another candidate is dropped.
    identities = Trie(both, segments).ends * (both.lengths.max() + 1) + both.lengths
    kept = np.zeros(len(both), dtype=bool)
    kept[np.unique(identities, return_index=True)[1]] = True
    total = int(kept.sum())
    if total == len(words):
        raise PhonodslError(
            "A classifier needs unattested strings to learn from, but the corpus has every string "
            "of its segments that was tried. Give features that list the language's other segments."
        )
    positive: Floats = words.counts
    negative: Floats = np.ones(total - len(words))
    if settings.balance:
        positive, negative = (side * total / 2 / side.sum() for side in (positive, negative))
    weights, rows = np.concatenate([positive, negative]), np.arange(total)
    strings = Words((), codes[np.repeat(kept, both.lengths)], both.lengths[kept], weights, rows)
    return Examples(strings, rows < len(words))


def windows(
    words: Words, segments: int, longest: int, settings: ClassifierSettings
) -> tuple[Ints, Ints]:
    """The windows of each padded word, laid end to end, and how many each word has.

    A window is a number in base `segments` + 1, whose highest digit stands for the padding.
    """
    n = settings.window
    if settings.padding == "edges":
        margin = max(n - 1, 1)
        left, sizes = np.full(len(words), margin), words.lengths + 2 * margin - n + 1
    else:
        left = (max(longest, n) - words.lengths).clip(min=0)
        sizes = left + words.lengths - n + 1
    word = owners(sizes)
    places, lengths, starts = offsets(sizes) - left[word], words.lengths[word], words.starts[word]
    codes = np.append(words.codes, segments)
    numbers = np.zeros(len(word), dtype=np.int64)
    for step in range(n):
        place = places + step
        inside = (place >= 0) & (place < lengths)
        numbers = numbers * (segments + 1) + codes[np.where(inside, starts + place, -1)]
    return numbers, sizes


def _candidates(words: Words, segments: int, most: int, seed: int) -> Words:
    """Every string up to the longest word's length, or else a sample.

    Nearly all strings are of the greatest length, so a uniform sample would teach only that long
    words are bad. The sample takes its lengths from the corpus's forms instead.
    """
    sizes = range(1, int(words.lengths.max()) + 1)
    if sum(segments**size for size in sizes) <= most + int(np.count_nonzero(words.lengths)):
        blocks = [
            np.arange(segments**size)[:, None] // segments ** np.arange(size) % segments
            for size in sizes
        ]
        codes = np.concatenate([block.ravel() for block in blocks])
        return _unspelled(codes, np.repeat(sizes, [len(block) for block in blocks]))
    random = np.random.default_rng(seed)
    lengths = random.choice(words.lengths[words.lengths > 0], most)
    return _unspelled(random.integers(segments, size=lengths.sum()), lengths)


def _unspelled(codes: Ints, lengths: Ints) -> Words:
    return Words((), codes, lengths, np.ones(len(lengths)), np.arange(len(lengths)))


def on_its_examples(model: Backend[Any], words: Words) -> dict[str, float]:
    """How a classifier does on the strings that it drew from, each weighted as it was then."""
    data = examples(words, len(model.inventory.segments), model.settings, model.origin.seed)
    # Batches of words are cut by their spellings, which these strings lack.
    strings = Words.from_codes(data.strings.codes, data.strings.lengths, model.inventory.segments)
    table, weights, good = model.predict(strings), data.strings.counts, data.attested
    accepted, scores = np.asarray(table["accepted"]), np.asarray(table["wellformedness"])
    losses = -np.log(np.where(good, scores, 1 - scores).clip(min=1e-16))
    return {
        "positives_accepted": float(np.average(accepted[good], weights=weights[good])),
        "negatives_rejected": float(np.average(~accepted[~good], weights=weights[~good])),
        "train_loss": float(np.average(losses, None, weights)),
    }
