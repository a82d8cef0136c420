"""The grammar so far, with its automaton and weights."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonodsl.engine.automaton import Automaton, product, product_of
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.fitting import observe
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.objective import Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.induction.projection import Candidate
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Specification
from phonodsl.phonology.words import Words

_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class LearnedConstraint:
    """A chosen candidate: its O, E, gain and weight when chosen, and the gain it had to pass."""

    candidate: Candidate
    observed: float
    expected: float
    gain: float
    weight: float
    cost: float


@dataclass(frozen=True, eq=False)
class Draft:
    """The author's constraints and then the findings. Each step makes a new, whole draft."""

    inventory: Inventory
    lengths: Floats
    automaton: Automaton
    observed: Floats
    weights: Floats
    findings: tuple[LearnedConstraint, ...] = ()

    @classmethod
    def starting_from(cls, spec: Specification, words: Words) -> Draft:
        return cls(
            spec.inventory,
            words.length_counts(),
            compile_grammar(spec.inventory, spec.constraints),
            observe(spec.inventory, spec.constraints, words),
            np.array([HARD if each.hard else 0.0 for each in spec.constraints]),
        )

    @property
    def given(self) -> int:
        """How many constraints are the author's."""
        return len(self.weights) - len(self.findings)

    @cached_property
    def arc_values(self) -> Floats:
        return np.exp(-self.automaton.penalties(self.weights))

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

    def likelihood(self) -> Likelihood:
        paths = Paths(self.automaton.successor, self.lengths)
        return Likelihood(self.automaton, paths, np.where(np.isinf(self.weights), HARD, 0.0))

    def refitted(self, sigma2: float, tolerance: float) -> Draft:
        hard = np.isinf(self.weights)
        prior = Prior(variance=sigma2)
        objective = Objective(self.likelihood(), self.observed, prior, self.observed)
        weights = optimise(objective, np.where(hard, 0.0, self.weights), ~hard, tolerance)
        return replace(self, weights=np.where(hard, HARD, weights)).without_idle()
