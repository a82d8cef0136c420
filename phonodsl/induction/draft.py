"""The grammar so far, with its automaton and weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from phonodsl.engine.automaton import Automaton, product, product_of
from phonodsl.engine.baseline import VARIANCE, segment_counts
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.fitting import observe, prior_of
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.objective import Objective, Prior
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
    """The author's constraints and then the findings. Each step makes a new, whole draft."""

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
    def starting_from(cls, spec: Specification, words: Words) -> Draft:
        segments = segment_counts(words, len(spec.inventory.segments))
        return cls(
            spec.inventory,
            spec.constraints,
            words.length_counts(),
            compile_grammar(spec.inventory, spec.constraints),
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
        parts = [
            compile_constraint(self.inventory, each.candidate.constraint()) for each in findings
        ]
        added = product_of(parts, len(self.inventory.segments), max_arcs)
        return replace(
            self,
            automaton=product(self.automaton, added, max_arcs),
            observed=np.append(self.observed, [each.observed for each in findings]),
            weights=np.append(self.weights, [each.weight for each in findings]),
            findings=(*self.findings, *findings),
        )

    def keeping(self, findings: Bools) -> Draft:
        kept = np.append(np.ones(self.given, dtype=bool), findings)
        return replace(
            self,
            automaton=self.automaton.keeping(kept),
            observed=self.observed[kept],
            weights=self.weights[kept],
            findings=tuple(
                each for each, keep in zip(self.findings, findings, strict=True) if keep
            ),
        )

    def without_idle(self) -> Draft:
        """Without the findings whose weights have fallen to 0."""
        return self.keeping(self.weights[self.given :] > _NEGLIGIBLE)

    def prior(self, sigma2: float) -> Prior:
        usual = Constraint("finding", Boundary())
        return prior_of([*self.authored, *[usual] * len(self.findings)], sigma2)

    def likelihood(self) -> Likelihood:
        paths = Paths(self.automaton.successor, self.lengths)
        return Likelihood(self.automaton, paths, np.where(np.isinf(self.weights), HARD, 0.0))

    def refitted(self, sigma2: float, tolerance: float) -> Draft:
        hard, prior = np.isinf(self.weights), self.prior(sigma2)
        observed, start, free = self.observed, np.where(hard, 0.0, self.weights), ~hard
        if self.segments is not None:
            observed, start = np.append(observed, self.segments), np.append(start, self.terms)
            zeros = np.zeros(len(self.terms))
            free = np.append(free, zeros == 0)
            prior = Prior(
                np.append(prior.mean, zeros),
                np.append(prior.variance, zeros + VARIANCE),
                np.append(prior.lower, zeros),
            )
        objective = Objective(self.likelihood(), observed, prior, observed)
        weights, terms = np.split(optimise(objective, start, free, tolerance), [len(hard)])
        fitted = replace(self, weights=np.where(hard, HARD, weights))
        return replace(fitted, terms=terms if len(terms) else self.terms).without_idle()
