"""The grammar so far, with its automaton and weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Protocol, Self

import numpy as np

from phonodsl.engine.automaton import Automaton, product, product_of
from phonodsl.engine.baseline import VARIANCE, segment_counts
from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.fitting import observe, prior_of
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.objective import MAX_WEIGHT, Expectations, Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Boundary
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.phonology.words import Words

_NEGLIGIBLE = 1e-4


class Proposal(Protocol):
    def constraint(self) -> Constraint:
        """Its pattern and tier."""

    def source(self) -> str:
        """Its body, tier and conditions, as a grammar writes them."""


@dataclass(frozen=True)
class LearnedConstraint:
    """A chosen candidate: its O, E, gain and weight when chosen, and the gain it had to pass."""

    candidate: Proposal
    observed: float
    expected: float
    gain: float
    weight: float
    cost: float
    core: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    """The author's constraints and then the findings. Each step makes a new, whole draft.

    `segments` counts the corpus's segments, which the baseline's `terms` are fitted to. It is None
    if the baseline is uniform.
    """

    inventory: Inventory
    authored: tuple[Constraint, ...]
    lengths: Floats
    automaton: Automaton
    observed: Floats
    weights: Floats
    segments: Floats | None
    terms: Floats
    findings: tuple[LearnedConstraint, ...] = ()

    @classmethod
    def starting_from(cls, spec: Specification, words: Words, automaton: Automaton) -> Draft:
        segments = segment_counts(words, len(spec.inventory.segments))
        return cls(
            spec.inventory,
            spec.constraints,
            words.length_counts(),
            automaton,
            observe(spec.inventory, spec.constraints, words),
            np.array([HARD if each.hard else 0.0 for each in spec.constraints]),
            segments,
            np.log((segments.max() + 0.5) / (segments + 0.5)),
        )

    def uniform(self) -> Draft:
        """With no baseline."""
        return replace(self, segments=None, terms=np.zeros(len(self.terms)))

    @property
    def given(self) -> int:
        """How many constraints are the author's."""
        return len(self.authored)

    @property
    def exact(self) -> bool:
        """Whether the automaton counts all its constraints."""
        return True

    @property
    def point(self) -> Floats:
        """The weights, with 0 for the hard ones, and then the terms."""
        return np.append(np.where(np.isinf(self.weights), 0.0, self.weights), self.terms)

    @cached_property
    def arc_values(self) -> Floats:
        return np.exp(-self.automaton.penalties(self.weights) - np.append(self.terms, 0))

    def sample(self, size: int, random: np.random.Generator) -> Words:
        """About `size` segments' worth of words, counted so as to match the corpus's lengths."""
        each = np.arange(len(self.lengths))
        drawn = np.ceil(self.lengths * size / max(self.lengths @ each, 1)).astype(np.intp)
        lengths = each.repeat(drawn)
        codes = Distribution(self.automaton, self.weights, self.terms).draw(lengths, random)
        counts = self.lengths[lengths] / drawn[lengths]
        return Words((), codes, lengths, counts, np.arange(len(lengths)))

    def adding(self, findings: list[LearnedConstraint], max_arcs: int) -> Draft:
        """With the findings, or `LimitError` if the automaton has no room for them."""
        parts = [
            compile_constraint(self.inventory, each.candidate.constraint()) for each in findings
        ]
        added = product_of(parts, len(self.inventory.segments), max_arcs)
        return replace(self._listing(findings), automaton=product(self.automaton, added, max_arcs))

    def keeping(self, findings: Bools) -> Self:
        kept = np.append(np.ones(self.given, dtype=bool), findings)
        return replace(self._listing_only(findings), automaton=self.automaton.keeping(kept))

    def _listing(self, findings: list[LearnedConstraint]) -> Self:
        return replace(
            self,
            observed=np.append(self.observed, [each.observed for each in findings]),
            weights=np.append(self.weights, [each.weight for each in findings]),
            findings=(*self.findings, *findings),
        )

    def _listing_only(self, findings: Bools) -> Self:
        kept = np.append(np.ones(self.given, dtype=bool), findings)
        return replace(
            self,
            observed=self.observed[kept],
            weights=self.weights[kept],
            findings=tuple(compress(self.findings, findings)),
        )

    def without_idle(self) -> Self:
        """Without the findings whose weights have fallen to 0."""
        return self.keeping(self.weights[self.given :] > _NEGLIGIBLE)

    def likelihood(self) -> Likelihood:
        paths = Paths(self.automaton.successor, self.lengths)
        return Likelihood(self.automaton, paths, np.where(np.isinf(self.weights), HARD, 0.0))

    def refitted(self, sigma2: float, tolerance: float) -> Draft:
        return self._optimised(self.likelihood(), sigma2, tolerance).without_idle()

    def _optimised(
        self,
        expectations: Expectations,
        sigma2: float,
        tolerance: float,
        movable: Bools | bool = True,
        reach: float = np.inf,
    ) -> Self:
        """With the best weights and terms, of those that are `movable` and within `reach`."""
        hard, start, zeros = np.isinf(self.weights), self.point, np.zeros(len(self.terms))
        usual = Constraint("finding", Boundary())
        own = prior_of([*self.authored, *[usual] * len(self.findings)], sigma2)
        prior = Prior(
            np.append(own.mean, zeros),
            np.append(own.variance, zeros + VARIANCE),
            np.maximum(np.append(own.lower, zeros), start - reach),
            np.minimum(MAX_WEIGHT, start + reach),
        )
        observed = np.append(self.observed, zeros if self.segments is None else self.segments)
        free = np.append(~hard, np.full(len(zeros), self.segments is not None)) & movable
        best = optimise(Objective(expectations, observed, prior, observed), start, free, tolerance)
        weights, terms = np.split(best, [len(hard)])
        return replace(self, weights=np.where(hard, HARD, weights), terms=terms)
