"""Intervals that resample participants as well as items, and each participant's own fit."""

import math
from collections.abc import Callable, Hashable, Mapping

import numpy as np

from phonodsl.evaluation.bootstrap import Estimate, estimates, resamples
from phonodsl.evaluation.items import Items
from phonodsl.evaluation.measures import Resampled, Variable, pearson, spearman
from phonodsl.evaluation.responses import Responses
from phonodsl.evaluation.results import table_of
from phonodsl.phonology.arrays import Floats, totals
from phonodsl.phonology.table import Table

OTHERS = "the other participants"

_PANELS = 250
"""Resamples of the participants. Each is sorted once, and serves many resamples of the items."""

_ENOUGH_FOR_A_MEDIAN = 2_000
_FEWEST_ITEMS = 3


def crossed_estimates[Key: Hashable](
    measure: Callable[[Variable, Floats], Mapping[Key, Floats]],
    responses: Responses,
    draws: int,
    seed: int,
    *,
    correlations: bool = True,
) -> dict[Key, Estimate]:
    """As `estimates`, for statistics of the items' mean ratings and their counts.

    Participants and items are drawn independently (Owen's 2007 pigeonhole bootstrap). Means over
    redrawn participants are noisier than the real ones, which lowers every correlation, so the
    draws are moved back to where those of the items alone lie.
    """
    rated, size = Variable(responses.means), len(responses.means)

    def of_items(draws: int) -> dict[Key, Estimate]:
        return estimates(lambda counts: measure(rated, counts), size, draws, seed)

    if responses.participants is None or responses.people < 2 or not draws:
        return of_items(draws)
    random, present = np.random.default_rng(seed), np.unique(responses.participants)
    batches = []
    for share in np.array_split(np.arange(draws), min(draws, _PANELS)):
        times = np.bincount(random.choice(present, len(present)), minlength=len(responses.names))
        means = responses.means_of(times.astype(float))
        heard = ~np.isnan(means)
        panel = Variable(np.where(heard, means, 0))
        for counts in resamples(size, len(share), int(random.integers(2**63))):
            batches.append(measure(panel, counts * heard[:, None]))
    return {
        key: _centred(np.concatenate([each[key] for each in batches]), estimate, correlations)
        for key, estimate in of_items(min(draws, _ENOUGH_FOR_A_MEDIAN)).items()
    }


def _centred(draws: Floats, of_items: Estimate, correlation: bool) -> Estimate:
    """With the median that the items' draws have. Fisher's z keeps a correlation within ±1."""
    if np.isnan(draws).all() or np.isnan(of_items.draws).all():
        return Estimate(of_items.value, draws)
    ours, theirs = draws, of_items.draws
    if correlation:
        ours, theirs = (np.arctanh(each.clip(-1 + 1e-9, 1 - 1e-9)) for each in (ours, theirs))
    moved = ours + np.nanmedian(theirs) - np.nanmedian(ours)
    return Estimate(of_items.value, np.tanh(moved) if correlation else moved)


def participant_fits(items: Items, scores: Mapping[str, Floats]) -> Table:
    """How well each model, and the mean of everybody else, predicts each participant's ratings."""
    responses = items.responses
    assert responses.participants is not None
    sums = totals(responses.items, responses.values * responses.weights)
    sizes = totals(responses.items, responses.weights)
    order = np.argsort(responses.participants, kind="stable")
    numbers, starts = np.unique(responses.participants[order], return_index=True)
    found = []
    for number, kept in zip(numbers, np.split(order, starts[1:]), strict=True):
        rows, own = responses.where(kept)
        given = totals(own.items, own.weights)
        rest = np.where(sizes[rows] > given, sizes[rows] - given, np.nan)
        others = (sums[rows] - totals(own.items, own.values * own.weights)) / rest
        predictors = {name: each[rows] for name, each in scores.items()} | {OTHERS: others}
        for name, predicted in predictors.items():
            known = ~np.isnan(predicted)
            figures = _correlations(predicted[known], own.means[known])
            found.append((responses.names[number], name, int(known.sum()), *figures))
    return table_of(("participant", "model", "n", "pearson", "spearman"), found)


def _correlations(scores: Floats, ratings: Floats) -> tuple[float, float]:
    if len(scores) < _FEWEST_ITEMS:
        return math.nan, math.nan
    x, y = (Resampled(Variable(each), np.ones((len(scores), 1))) for each in (scores, ratings))
    return pearson(x, y).item(), spearman(x, y).item()
