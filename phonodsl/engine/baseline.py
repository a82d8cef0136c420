"""The baseline: a term for each segment, charged each time it occurs and fitted with the weights.

It takes up how common each segment is, which leaves the constraints to say how segments combine.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.objective import MAX_WEIGHT, Expectations, Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.phonology.arrays import Bools, Floats, totals
from phonodsl.phonology.words import Words

VARIANCE = 10.0
"""Of the prior on each term. An unseen segment is then expected about half a time in the corpus."""


def segment_counts(words: Words, segments: int) -> Floats:
    return totals(words.codes, words.counts.repeat(words.lengths), segments)


def class_counted(constraint: Automaton) -> Floats | None:
    """For a constraint on single segments, such as `*NG`, each segment's violations."""
    if constraint.states > 1:
        return None
    return constraint.violations(0)[0, :-1].astype(float)


def levelled(terms: Floats, members: Floats) -> Floats:
    """The terms with a class's moved together, to the same mean as those outside it."""
    inside = members > 0
    if inside.all() or not inside.any():
        return terms
    return terms - inside * (terms[inside].mean() - terms[~inside].mean())


@dataclass(frozen=True, eq=False)
class Optimum:
    """Fitted weights and terms. The `objective` is least at `point`, over what is `free`.

    The point is the weights as the optimiser left them, followed by the terms' coordinates.
    It is `confined` if the search was cut short by its reach.
    """

    weights: Floats
    terms: Floats
    objective: Objective
    point: Floats
    free: Bools
    confined: bool = False


@dataclass(frozen=True, eq=False)
class Baseline:
    """The terms that a fit may choose: sums of the columns of `axes`, which are orthonormal.

    `counts` are the corpus's segments. `classes` has `class_counted` for the constraints on single
    segments, under their numbers. With no axes, the baseline is uniform.
    """

    counts: Floats
    axes: Floats
    classes: Mapping[int, Floats]

    @classmethod
    def uniform(cls, segments: int) -> Baseline:
        return cls(np.zeros(segments), np.zeros((segments, 0)), {})

    @classmethod
    def of(cls, counts: Floats, classes: Mapping[int, Floats], centred: bool = True) -> Baseline:
        """Terms with the same mean inside and outside each class and, if `centred`, the mean 0.

        The likelihood cannot tell a constraint on a class from its members' terms, nor, with a Z
        for each length, one constant added to all terms from another. These conditions settle both.
        """
        rows = [members - members.mean() for members in classes.values()]
        conditions = np.array([*rows, np.full(len(counts), float(centred))])
        strengths, directions = np.linalg.eigh(conditions.T @ conditions)
        allowed = directions[:, strengths < 1e-9]
        # Along these axes the counts vary independently, which suits the optimiser.
        rotation = np.linalg.eigh(allowed.T * counts @ allowed)[1]
        return cls(counts, allowed @ rotation, classes)

    def optimum(
        self,
        expectations: Expectations,
        observed: Floats,
        prior: Prior,
        start: Floats,
        free: Bools,
        terms: Floats | None = None,
        tolerance: float = 1e-6,
        covariance: Floats | None = None,
        reach: float = np.inf,
    ) -> Optimum:
        """`optimise`, for the weights and the terms together, starting from `terms` if given.

        A class that is commoner than the rest would need a negative weight. That much goes to its
        members' terms, so that stating a constraint never makes a grammar fit worse.
        `covariance` is of the violations and the segments. Nothing moves further than `reach`.
        """
        floor = np.zeros(len(start)) + prior.lower
        fitted = [number for number in self.classes if free[number]]
        members = np.array([self.classes[number] for number in fitted])
        members = members.reshape(len(fitted), len(self.counts))
        lower = floor.copy()
        lower[fitted] = -MAX_WEIGHT
        objective = self._objective(expectations, observed, replace(prior, lower=lower))

        terms = self.guess() if terms is None else terms
        shifts = np.linalg.lstsq(np.vstack([members, np.ones(len(terms))]).T, terms)[0][:-1]
        first = np.append(start, (terms - shifts @ members) @ self.axes)
        first[fitted] += shifts
        moving = np.append(free, np.ones(self.axes.shape[1], dtype=bool))
        least, most = objective.bounds
        near = replace(
            objective.prior,
            lower=(first - reach).clip(least, most),
            upper=(first + reach).clip(least, most),
        )
        if covariance is not None:
            covariance = self.projected(covariance)
        point = optimise(replace(objective, prior=near), first, moving, tolerance, covariance)
        confined = bool((np.abs(point - first) > 0.999 * reach).any())

        weights, coordinates = np.split(point, [len(start)])
        surplus = (weights - floor)[fitted].clip(max=0)
        weights = np.where(free, weights.clip(floor), weights)
        terms = self.axes @ coordinates + surplus @ members
        return Optimum(weights, terms, objective, point, moving, confined)

    def guess(self) -> Floats:
        """The terms that the segments' frequencies alone would give."""
        if not self.counts.any():
            return np.zeros(len(self.counts))
        return np.log(self.counts.sum() / (self.counts + 0.5))

    def projected(self, matrix: Floats) -> Floats:
        """A covariance of violations and segments, as one of violations and the axes."""
        return _along(self.axes, _along(self.axes, matrix).T)

    def _objective(self, expectations: Expectations, observed: Floats, prior: Prior) -> Objective:
        """Over the weights, and then the terms' coordinates on the axes."""
        size = self.axes.shape[1]
        if not size:
            return Objective(expectations, observed, prior, observed)

        def extended(own: Floats | float, added: float) -> Floats:
            return np.append(np.zeros(len(observed)) + own, np.full(size, added))

        furthest = MAX_WEIGHT * np.sqrt(len(self.counts))
        return Objective(
            _OnAxes(expectations, self),
            np.append(observed, self.counts @ self.axes),
            Prior(
                extended(prior.mean, 0),
                extended(prior.variance, VARIANCE),
                extended(prior.lower, -furthest),
                extended(prior.upper, furthest),
            ),
            np.append(observed, self.counts @ self.axes**2),
        )


@dataclass(frozen=True, eq=False)
class Problem:
    """All that `Baseline.optimum` needs but the expectations."""

    baseline: Baseline
    observed: Floats
    prior: Prior
    start: Floats
    free: Bools
    terms: Floats

    def solved(self, expectations: Expectations, **search: Any) -> Optimum:
        given = self.observed, self.prior, self.start, self.free, self.terms
        return self.baseline.optimum(expectations, *given, **search)


def _along(axes: Floats, rows: Floats) -> Floats:
    return np.concatenate([rows[: -len(axes)], axes.T @ rows[-len(axes) :]])


class _OnAxes:
    """Expectations that take a term for each segment after the weights, seen along the axes."""

    def __init__(self, expectations: Expectations, baseline: Baseline):
        self._expectations, self._baseline, self._axes = expectations, baseline, baseline.axes

    def _in_full(self, point: Floats) -> Floats:
        size = self._axes.shape[1]
        return np.append(point[:-size], self._axes @ point[-size:])

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        log_normaliser, expected = self._expectations(self._in_full(weights))
        return log_normaliser, _along(self._axes, expected)

    def covariance(self, weights: Floats) -> Floats:
        return self._baseline.projected(self._expectations.covariance(self._in_full(weights)))
