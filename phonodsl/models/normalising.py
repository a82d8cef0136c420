"""A grammar's sums over all words: its probabilities and its samples."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.engine.estimates import Estimates
from phonodsl.engine.exact import Exact
from phonodsl.engine.language_model import LanguageModel
from phonodsl.engine.sampler import ANY_PENALTY, Sampler
from phonodsl.engine.summation import compiled_parts, sums_for
from phonodsl.errors import LimitError
from phonodsl.language.fitted import ESTIMATES, FINGERPRINT, is_stale
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.reporter import command, note
lazy from phonodsl.engine.estimator import EstimatedDistribution, Estimator

UNFITTED_LENGTHS = range(1, 7)
"""The lengths sampled, unless others are asked for, when no corpus has said which are likely."""


class Normalised:
    """The grammar under these weights. Nothing is compiled until it is needed."""

    def __init__(self, spec: Specification, weights: Floats, terms: Floats):
        self._spec, self._weights, self._terms = spec, weights, terms

    @cached_property
    def _sums(self) -> Exact | Estimator:
        return self._sums_of(self._spec.constraints)

    def _sums_of(self, constraints: Sequence[Constraint]) -> Exact | Estimator:
        inventory = self._spec.inventory
        sums = sums_for(inventory, constraints, compiled_parts(inventory, constraints))
        if not isinstance(sums, Exact) and (self._is_estimated or not self._spec.lengths):
            note("The grammar is too large to sample exactly, so these samples are approximate.")
        return sums

    @property
    def _is_estimated(self) -> bool:
        spec = self._spec
        stored = FINGERPRINT in spec.fitted and all(name in spec.estimated for name in ESTIMATES)
        return stored and not is_stale(spec)

    @cached_property
    def _distribution(self) -> Distribution | EstimatedDistribution:
        return self._sums.distribution(self._weights, self._terms)

    @cached_property
    def language_model(self) -> LanguageModel:
        """For a grammar with a `lengths` line. Stored normalisers win, so scores never change."""
        spec = self._spec
        if self._is_estimated:
            return LanguageModel(Estimates.stored(spec.estimated, max(spec.lengths)), spec.lengths)
        if not isinstance(self._distribution, Distribution):
            raise LimitError(
                "The grammar is too large to sum over all words exactly, and has no estimates of "
                f"those sums for its present weights. {command('fit')} makes and stores them."
            )
        return LanguageModel(self._distribution, spec.lengths)

    def draw(self, n: int, random: np.random.Generator, allowed: range | None) -> tuple[Ints, Ints]:
        """The codes and lengths of samples, given that their length is `allowed`."""
        if not self._spec.lengths:
            return self.sampler(allowed).propose(n, random)
        lengths = self.language_model.draw_lengths(n, random, allowed)
        return self._distribution.draw(lengths, random), lengths

    def sampler(
        self,
        lengths: range | None,
        penalty: tuple[float, float] = ANY_PENALTY,
        template: Constraint | None = None,
    ) -> Sampler:
        """Without a `lengths` line, all words in range share one normaliser.

        A range of lengths with no upper end stops where the default range does. Only words that
        obey the `template` are drawn.
        """
        seen = self._spec.lengths
        usual = range(max(seen) + 1) if seen else UNFITTED_LENGTHS
        lengths = usual if lengths is None else lengths
        if lengths.stop > MAX_WORD_SEGMENTS and len(lengths) > 1:
            lengths = range(lengths.start, max(usual.stop, lengths.start + 1))
        every = np.arange(lengths.stop)
        log_base = np.where(every < lengths.start, -np.inf, 0.0)
        if seen:
            log_base += self.language_model.log_probabilities(np.zeros(len(every)), every)
        if template is None:
            return Sampler(self._sums, self._weights, log_base, penalty, self._terms)
        weights = np.append(self._weights, HARD)
        sums = self._sums_of([*self._spec.constraints, template])
        return Sampler(sums, weights, log_base, penalty, self._terms)
