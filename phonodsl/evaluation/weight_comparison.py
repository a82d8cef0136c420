"""Weights from judgments, with their errors, beside the weights that the lexicon gives."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from phonodsl.engine.objective import MAX_WEIGHT, Prior
from phonodsl.evaluation.logistic import Clusters, Interval, Logistic, LogisticFit
from phonodsl.evaluation.rating_settings import RatingSettings
from phonodsl.evaluation.rating_weights import Judged, given_weights
from phonodsl.evaluation.results import table_of
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.table import Table

FEW_ITEMS = 5

_OWN = ("constraint", "items", "weight", "se", "low", "high", "p")
_BESIDE = ("lexicon", "scaled", "difference", "difference_low", "difference_high", "difference_p")


@dataclass(frozen=True)
class RatingWeights:
    """`table` has a row for each soft constraint. `scale` turns the lexicon's weights into ours."""

    table: Table
    intercept: Interval
    scale: Interval | None


def rating_weights(
    constraints: Sequence[Constraint],
    judged: Judged,
    lexicon: Floats | None,
    settings: RatingSettings,
) -> RatingWeights:
    """The estimates may be negative, since a bound at 0 would distort the errors and the tests."""
    kept = given_weights(constraints, settings.keep_weights)
    fit = judged.fit(constraints, settings.sigma2, kept, bounded=False)
    forms = judged.forms
    clusters, undetermined = Clusters(forms, judged.responses), fit.undetermined(forms)

    def estimate(at: int, less: float = 0, its_influence: Floats | float = 0) -> Interval:
        value = float(fit.weights[at]) - less
        if undetermined[at] or not fit.free[at]:
            return Interval(value)
        return clusters.interval(value, fit.influence(at) - its_influence)

    common = None if lexicon is None else _common_scale(judged, lexicon)
    rows = []
    for at, constraint in enumerate(constraints):
        if constraint.hard:
            continue
        items = len(np.unique(forms[judged.violations[:, at] > 0]))
        own = estimate(at + 1) if items or kept[at] else Interval(math.nan)
        row = [constraint.name, items, *astuple(own)]
        gap = Interval(math.nan)
        if lexicon is not None and common:
            scaled = float(common.weights[1] * lexicon[at])
            if items:
                gap = estimate(at + 1, scaled, lexicon[at] * common.influence(1))
            row += [float(lexicon[at]), scaled, gap.value, gap.low, gap.high, gap.p, _verdict(gap)]
        rows.append([*row, _note(constraint, own, items, bool(kept[at]))])
    names = (*_OWN, *_BESIDE, "verdict", "note") if common else (*_OWN, "note")
    scale = clusters.interval(float(common.weights[1]), common.influence(1)) if common else None
    return RatingWeights(table_of(names, rows), estimate(0), scale)


def _common_scale(judged: Judged, lexicon: Floats) -> LogisticFit | None:
    """The fit of an intercept and of one factor for all the lexicon's weights."""
    penalties = judged.violations @ np.where(np.isinf(lexicon), 0, lexicon)
    if np.ptp(penalties) == 0:
        return None
    model = Logistic(np.column_stack([-np.ones(len(penalties)), penalties]), judged.responses)
    prior = Prior(variance=math.inf, lower=-MAX_WEIGHT)
    return model.fit(prior, np.zeros(2), np.ones(2, dtype=bool))


def _verdict(gap: Interval) -> str:
    if gap.low > 0:
        return "overlearned"
    return "underlearned" if gap.high < 0 else ""


def _note(constraint: Constraint, own: Interval, items: int, kept: bool) -> str:
    if kept:
        return "its weight was given"
    if not items:
        return "no item breaks it, so the ratings say nothing of its weight"
    if math.isnan(own.se):
        return "too few items set it apart from the other constraints for an error to be known"
    if own.value < 0 and not constraint.prior.allows_negative:
        return "the grammar holds 0 instead, unless the constraint says `allow negative`"
    if items < FEW_ITEMS:
        return f"fewer than {FEW_ITEMS} items break it, so its interval is too narrow"
    return ""
