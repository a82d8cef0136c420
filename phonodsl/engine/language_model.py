"""A fitted grammar as a distribution over whole words: P(length) × P(word | length)."""

from collections.abc import Mapping

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.engine.estimates import Estimates
from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS


class LanguageModel:
    """`seen` counts the training words of each length."""

    def __init__(self, distribution: Distribution | Estimates, seen: Mapping[int, float]):
        self._distribution = distribution
        self._log_lengths = _smooth(seen, distribution.possible_lengths(MAX_WORD_SEGMENTS))

    def log_probabilities(self, penalties: Floats, lengths: Ints) -> Floats:
        log_z = self._distribution.log_normalisers(int(lengths.max(initial=0)))
        return self._log_lengths[lengths] - penalties - np.where(np.isinf(log_z), 0, log_z)[lengths]

    def adjusted_penalties(self, penalties: Floats, lengths: Ints) -> Floats:
        """Each penalty less the model's mean for that length."""
        return penalties - self._distribution.mean_penalties(int(lengths.max(initial=0)))[lengths]

    def draw_lengths(
        self, n: int, random: np.random.Generator, allowed: range | None = None
    ) -> Ints:
        """The lengths of `n` samples, given that they are `allowed`."""
        choices = np.arange(len(self._log_lengths))
        if allowed is not None:
            choices = choices[allowed.start : allowed.stop]
        log_shares = self._log_lengths[choices]
        if not np.isfinite(log_shares).any():
            raise PhonodslError("The grammar allows no word of such a length.")
        return random.choice(choices, n, p=np.exp(log_shares - np.logaddexp.reduce(log_shares)))


def _smooth(seen: Mapping[int, float], possible: Bools) -> Floats:
    """log P(length): −∞ for a length that no word can have, and finite for every other.

    One imaginary word joins the corpus, its length spread geometrically with a mean of one more
    than the corpus's.
    """
    if not possible.any():
        return np.full(len(possible), -np.inf)
    lengths = np.arange(len(possible))
    counts = np.array([seen.get(length, 0.0) for length in range(len(possible))])
    mean = 1 + lengths @ counts / (counts.sum() or 1)
    with np.errstate(divide="ignore"):
        imaginary = np.log(possible.astype(float)) + lengths * np.log(mean / (mean + 1))
        imaginary -= np.logaddexp.reduce(imaginary)
        smoothed = np.logaddexp(np.log(counts * possible), imaginary)
    return smoothed - np.logaddexp.reduce(smoothed)
