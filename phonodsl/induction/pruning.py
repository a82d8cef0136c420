"""Taking out the constraints that later ones have made not worth their description."""

from dataclasses import replace

import numpy as np

from phonodsl.induction.draft import Draft
from phonodsl.phonology.arrays import Floats

_NUDGE = 1e-5


def can_prune(draft: Draft, arcs: int) -> bool:
    """Pruning takes a pass over the arcs for each constraint, and is worth only so many."""
    return draft.exact and len(draft.weights) * draft.automaton.arcs <= arcs


def thinned(draft: Draft, most: float) -> Draft:
    """Without the findings that could not pay even if no other weight made up for them.

    If that leaves more than `most`, those worth least go too.
    """
    weights, observed = draft.weights[draft.given :], draft.observed[draft.given :]
    # With its weight at 0 a constraint's E would be about (O + w + 1)e^w.
    worth = (observed + weights + 1) * (np.expm1(weights) - weights)
    net = worth - np.array([each.cost for each in draft.findings])
    return draft.keeping((net >= 0) & (np.argsort(np.argsort(-net, kind="stable")) < most))


def pruned(draft: Draft, sigma2: float, most: float) -> Draft:
    """Drop findings, least useful first, while they don't pay or there are more than `most`.

    The loss's curvature says how the other weights would make up for a dropped one (Hassibi &
    Stork 1993). That gives an estimate of what is lost, which one exact evaluation then checks.
    """
    likelihood = draft.likelihood()
    hard = np.isinf(draft.weights)
    weights = np.where(hard, 0.0, draft.weights)

    def expected_at(trial: Floats) -> Floats:
        return likelihood(np.append(trial, draft.terms))[1][: len(trial)]

    def loss_at(trial: Floats) -> float:
        prior = trial @ trial / (2 * sigma2)
        return float(trial @ draft.observed + prior) + likelihood.log_normaliser(
            np.append(trial, draft.terms)
        )

    free = (weights > 0).nonzero()[0]
    expected = expected_at(weights)
    nudged = (weights + _NUDGE * (np.arange(len(weights)) == number) for number in free)
    curvature = np.array([(expected - expected_at(each))[free] / _NUDGE for each in nudged])
    curvature = curvature.reshape(len(free), len(free))
    spread, axes = np.linalg.eigh((curvature + curvature.T) / 2)
    inverse = axes / (spread.clip(0) + 1 / sigma2) @ axes.T

    # The author's constraints save nothing by going, so they never do.
    costs = np.array([-np.inf] * draft.given + [each.cost for each in draft.findings])[free]
    most -= sum(each.cost == -np.inf for each in draft.findings)
    loss = loss_at(weights)
    corrections = np.zeros(len(free))
    checked: dict[int, tuple[Floats, float]] = {}
    while np.isfinite(costs).any():
        net = weights[free] ** 2 / (2 * inverse.diagonal().clip(1e-300)) + corrections - costs
        weakest = int(np.where(np.isfinite(costs), net, np.inf).argmin())
        if net[weakest] >= 0 and np.isfinite(costs).sum() <= most:
            break
        column = inverse[:, weakest] / inverse[weakest, weakest]
        if weakest in checked:
            weights, loss = checked[weakest]
            inverse = inverse - np.outer(column, inverse[weakest])
            inverse[weakest] = inverse[:, weakest] = 0
            costs[weakest] = -np.inf
            checked.clear()
        else:
            trial = weights.copy()
            trial[free] = (weights[free] - weights[free[weakest]] * column).clip(0)
            checked[weakest] = trial, loss_at(trial)
            corrections[weakest] += checked[weakest][1] - loss - costs[weakest] - net[weakest]
    weights = np.where(hard, np.inf, weights)
    return replace(draft, weights=weights).without_idle()
