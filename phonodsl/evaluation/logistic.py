"""Responses as a logistic function of violations, with errors clustered by item and participant.

A rating between the ends of its scale is a fraction of a yes (Papke & Wooldridge 1996). That
likelihood says nothing true about the variance, so errors come from the residuals instead.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, stdtr, stdtrit

from phonodsl.engine.objective import Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.evaluation.bootstrap import LEVEL
from phonodsl.evaluation.responses import Responses
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals


@dataclass(frozen=True, eq=False)
class Logistic:
    """P(yes) = 1 / (1 + e^(costs · weights)), for `responses` from 0 to 1.

    `costs` is items × weights. A column of −1 makes its weight the intercept.
    """

    costs: Floats
    responses: Responses

    @cached_property
    def sizes(self) -> Floats:
        return totals(self.responses.items, self.responses.weights)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        odds = -self.costs @ weights
        return float(self.sizes @ np.logaddexp(0, odds)), (self.sizes * expit(odds)) @ self.costs

    def covariance(self, weights: Floats) -> Floats:
        yes = expit(-self.costs @ weights)
        return (self.costs.T * (self.sizes * yes * (1 - yes))) @ self.costs

    def fit(self, prior: Prior, start: Floats, free: Bools) -> LogisticFit:
        objective = Objective(self, (self.sizes * self.responses.means) @ self.costs, prior)
        return LogisticFit(self, objective, optimise(objective, start, free), free)


@dataclass(frozen=True, eq=False)
class LogisticFit:
    model: Logistic
    objective: Objective
    weights: Floats
    free: Bools

    @cached_property
    def _leverage(self) -> Floats:
        """Items × weights: how far each weight moves for one more yes to each item."""
        curvature = self.model.covariance(self.weights) + np.diag(self.objective.precision)
        inverse = np.zeros_like(curvature)
        free = np.ix_(self.free, self.free)
        inverse[free] = np.linalg.pinv(curvature[free], hermitian=True)
        return -self.model.costs @ inverse

    @cached_property
    def _residuals(self) -> Floats:
        responses = self.model.responses
        expected = expit(-self.model.costs @ self.weights)[responses.items]
        return responses.weights * (responses.values - expected)

    def influence(self, at: int) -> Floats:
        """How far each response has moved one weight."""
        return self._residuals * self._leverage[self.model.responses.items, at]

    def undetermined(self, forms: Ints) -> Bools:
        """The weights that the items can't tell apart from others, or that rest on one form.

        The residuals say nothing of either kind, and would make it look certain.
        """
        firsts = np.unique(forms, return_index=True)[1]
        costs = self.model.costs[firsts][:, self.free]
        inverse = np.linalg.pinv(costs, 1e-9)
        alone = np.einsum("ij,ji->i", costs, inverse) > 1 - 1e-9
        found = np.zeros(len(self.free), dtype=bool)
        found[self.free] = np.einsum("ij,ji->i", inverse, costs) < 1 - 1e-9
        found[self.free] |= (np.abs(inverse[:, alone]) > 1e-9).any(axis=1)
        return found


@dataclass(frozen=True)
class Interval:
    """An estimate with its standard error, its interval and the p of its being 0."""

    value: float
    se: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


class Clusters:
    """Responses to one form are alike, and so are one participant's (Cameron et al. 2011)."""

    def __init__(self, forms: Ints, responses: Responses):
        self.ways = [forms[responses.items]]
        self.both = None
        if responses.participants is not None and responses.people > 1:
            self.ways.append(np.unique(responses.participants, return_inverse=True)[1])
            pairs = self.ways[0] * len(responses.names) + self.ways[1]
            self.both = np.unique(pairs, return_inverse=True)[1]
        self.freedom = min(int(each.max()) for each in self.ways)

    def interval(self, value: float, influence: Floats) -> Interval:
        def variance(clusters: Ints) -> float:
            sums = totals(clusters, influence)
            return float(sums @ sums) * len(sums) / (len(sums) - 1)

        each = [variance(clusters) for clusters in self.ways]
        total = sum(each) - (0 if self.both is None else variance(self.both))
        # With little clustering, the difference can be below 0 by chance.
        se = math.sqrt(total if total > 0 else max(each))
        if se < 1e-9:
            return Interval(value)
        reach = se * float(stdtrit(self.freedom, 0.5 + LEVEL / 200))
        p = 2 * float(stdtr(self.freedom, -abs(value) / se))
        return Interval(value, se, value - reach, value + reach, p)


def as_fractions(responses: Responses, lowest: float, highest: float) -> Responses:
    return replace(responses, values=(responses.values - lowest) / (highest - lowest))
