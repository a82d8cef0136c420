"""Finding a grammar's optimum: exactly wherever its automaton allows, and else by sampling."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonodsl.engine.baseline import Optimum, Problem
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.estimates import Estimates, last_estimated
from phonodsl.engine.estimator import MAX_LISTED_WORDS, Estimator
from phonodsl.engine.optimiser import ConvergenceError
from phonodsl.engine.sampled_fitting import monte_carlo_errors, sample_size, sampled_optimum
from phonodsl.engine.summation import Parts, exact_sums
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint

_SLOW = 4_000_000
"""Arcs × the longest word. From here, a rough fit by sampling saves more passes than it costs."""

_FEW_UNKNOWNS, _QUICK = 150, 1_500_000
"""Within both, Newton's steps from a blind guess arrive sooner than SciPy's optimiser can load."""

_ROUGH_WORDS = 12_000


@dataclass(frozen=True, eq=False)
class Estimated:
    """What sampling so many `words` gave, with the largest Monte Carlo standard errors.

    With no words, the weights are exact, as are the normalisers of the corpus's own lengths.
    """

    estimates: Estimates
    words: int
    weight_error: float
    log_z_error: float


class Solver:
    def __init__(
        self, inventory: Inventory, constraints: Sequence[Constraint], parts: Parts, longest: int
    ):
        self._grammar, self._longest = (inventory, constraints, parts), longest
        self._hard = np.array([each.hard for each in constraints], dtype=bool)
        self._exact = exact_sums(inventory, constraints, parts, longest)
        self._errors, self._words = np.zeros(len(constraints)), 0

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator(*self._grammar)

    def optimum(self, problem: Problem, counts: Floats, pooled: bool) -> Optimum:
        """For a corpus with these counts of each length."""
        if self._exact is None and self._estimator.can_list(len(counts) - 1):
            return problem.solved(self._estimator.listing(self._hard, counts, pooled))
        if self._exact is None:
            self._words = sample_size(counts)
            best, sample = sampled_optimum(
                self._estimator, problem, self._hard, counts, pooled, self._words
            )
            errors = monte_carlo_errors(best, sample, problem.baseline)
            self._errors[problem.free] = errors[problem.free]
            return best
        covariance = None
        work = self._exact.automaton.arcs * self._longest
        if work > _SLOW:
            with suppress(ConvergenceError, LimitError):  # The exact search does not depend on it.
                rough, sample = sampled_optimum(
                    self._estimator, problem, self._hard, counts, pooled, _ROUGH_WORDS
                )
                covariance = sample.covariance(np.append(rough.weights, rough.terms))
                problem = replace(problem, start=rough.weights, terms=rough.terms)
        likelihood = self._exact.likelihood(self._hard, counts, pooled)
        if covariance is not None:
            return problem.solved(likelihood, tolerance=5e-5, covariance=covariance)
        spread = np.append(problem.observed, problem.baseline.counts) + 1
        if len(spread) <= _FEW_UNKNOWNS and work <= _QUICK:
            return problem.solved(likelihood, covariance=np.diag(spread))
        return problem.solved(likelihood)

    def exact_distribution(self, weights: Floats, terms: Floats) -> Distribution:
        assert self._exact is not None
        return self._exact.distribution(weights, terms)

    def estimated(self, weights: Floats, terms: Floats) -> Estimated | None:
        """The normalisers at the fitted weights, unless an automaton gives them."""
        if self._exact is not None:
            return None
        last = last_estimated(self._longest)
        estimates, errors = self._estimator.estimates(weights, terms, last, MAX_LISTED_WORDS)
        worst = (
            self._errors.max(initial=0),
            (errors[: self._longest + 1] if self._words else errors).max(),
        )
        return Estimated(estimates, self._words, *map(float, worst))
