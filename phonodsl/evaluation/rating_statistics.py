"""How well each model's predictions agree with the ratings and the labels, group by group."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from phonodsl.evaluation import measures
from phonodsl.evaluation.bootstrap import default_draws, estimates
from phonodsl.evaluation.ceiling import ceiling, split_half_ceiling
from phonodsl.evaluation.items import ALL, Items, Subset
from phonodsl.evaluation.measures import Resampled, Variable, correlation
from phonodsl.evaluation.participants import crossed_estimates
from phonodsl.evaluation.results import CORRELATIONS, SEPARATIONS, Result
from phonodsl.evaluation.study import Prediction
from phonodsl.evaluation.temperature import (
    COLDEST,
    HOTTEST,
    at_temperature,
    cross_validated,
    tuned_temperature,
)
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.reporter import progress

_FEWEST_ITEMS = 3
_EDGE = 0.1


@dataclass(frozen=True, eq=False)
class _Tuning:
    """One T, fitted to all the items, serves every group."""

    temperature: float
    tuned: Floats
    cross_validated: Floats


def rating_statistics(
    items: Items, predictions: Mapping[str, Prediction], draws: int | None, seed: int
) -> list[Result]:
    """A result for each model and group. In a group, all models meet the same resamples."""
    tunings = {name: _tuning(items, each, seed) for name, each in predictions.items()}
    draws = default_draws(len(items.forms)) if draws is None else draws
    found: dict[str, list[Result]] = {name: [] for name in predictions}
    with progress("Resampling", len(items.subsets)) as advance:
        for done, (group, subset) in enumerate(items.subsets.items()):
            advance(done, group)
            rows = subset.rows
            results = {name: Result(name, group, len(rows)) for name in predictions}
            if items.rated:
                _correlate(results, predictions, tunings, subset, draws, seed)
            if items.labelled:
                _separate(results, items, predictions, rows, draws, seed)
            for name, result in results.items():
                _describe(result, predictions[name], rows)
                found[name].append(result)
    return [result for results in found.values() for result in results]


def gradience(scores: Floats) -> float:
    """The share of predictions that lie clear of the top and bottom tenths of their range.

    >>> gradience(np.array([0, 0.01, 0.99, 1])), gradience(np.array([0, 0.3, 0.6, 1]))
    (0.0, 0.5)
    """
    finite = scores[np.isfinite(scores)]
    if not len(finite):
        return 0.0
    margin = _EDGE * np.ptp(finite)
    return float(np.mean((scores > finite.min() + margin) & (scores < finite.max() - margin)))


def _tuning(items: Items, prediction: Prediction, seed: int) -> _Tuning | None:
    penalties = prediction.penalties
    if penalties is None or prediction.column != "wellformedness" or not items.rated:
        return None
    temperature = tuned_temperature(penalties, items.ratings)
    if math.isnan(temperature):
        return _Tuning(temperature, prediction.scores, prediction.scores)
    held_out = cross_validated(penalties, items.ratings, prediction.words.forms, seed)
    return _Tuning(temperature, at_temperature(penalties, temperature), held_out)


def _correlate(
    results: Mapping[str, Result],
    predictions: Mapping[str, Prediction],
    tunings: Mapping[str, _Tuning | None],
    subset: Subset,
    draws: int,
    seed: int,
) -> None:
    rows, responses = subset
    ratings = responses.means
    if len(rows) < _FEWEST_ITEMS or np.ptp(ratings) == 0:
        few, same = f"there are fewer than {_FEWEST_ITEMS} items", "the ratings are constant"
        for result in results.values():
            result.explain(few if len(rows) < _FEWEST_ITEMS else same, *CORRELATIONS)
        return
    scores = {name: Variable(each.scores[rows]) for name, each in predictions.items()}
    tuned = {name: Variable(each.tuned[rows]) for name, each in tunings.items() if each}

    def measure(rated: Variable, counts: Floats) -> dict[tuple[str, str], Floats]:
        y, found = Resampled(rated, counts), {}
        for name, variable in scores.items():
            x = Resampled(variable, counts)
            for statistic in CORRELATIONS:
                found[name, statistic] = getattr(measures, statistic)(x, y)
        for name, variable in tuned.items():
            found[name, "pearson_tuned"] = measures.pearson(Resampled(variable, counts), y)
        return found

    for (name, statistic), estimate in crossed_estimates(measure, responses, draws, seed).items():
        results[name].record(statistic, estimate)
    of_the_ratings = {
        "participants": responses.people or math.nan,
        "ceiling": ceiling(ratings, responses.variances),
        "ceiling_split_half": split_half_ceiling(responses, seed),
    }
    for name, result in results.items():
        result.figures |= of_the_ratings
        _explain(result, scores[name].values, *CORRELATIONS)
        if tuning := tunings[name]:
            _add_tuning(result, tuning, ratings, rows)
        lengths = predictions[name].words.lengths[rows].astype(float)
        result.figures["pearson_partial"] = _partial(scores[name].values, ratings, lengths)


def _add_tuning(result: Result, tuning: _Tuning, ratings: Floats, rows: Ints) -> None:
    result.figures["temperature"] = tuning.temperature
    result.figures["pearson_cv"] = correlation(tuning.cross_validated[rows], ratings)
    if result.has("pearson"):
        result.explain("too few different penalties to fit T to each fold", "pearson_cv")
    else:
        # A tuned figure is never given without the untuned one.
        for name in ("pearson_tuned", "pearson_tuned_low", "pearson_tuned_high", "pearson_cv"):
            result.figures[name] = math.nan
    if result.group == ALL and result.has("pearson"):
        result.explain("with just two different penalties, every T gives the same r", "temperature")
        if tuning.temperature in (COLDEST, HOTTEST):
            result.reasons["temperature"] = "the best T is at the end of the range searched"


def _partial(scores: Floats, ratings: Floats, lengths: Floats) -> float:
    """Pearson's r with length held constant."""
    r = correlation(scores, ratings)
    if np.ptp(lengths) == 0:
        return r
    of_scores, of_ratings = correlation(scores, lengths), correlation(ratings, lengths)
    left = (1 - of_scores**2) * (1 - of_ratings**2)
    return (r - of_scores * of_ratings) / math.sqrt(left) if left > 1e-12 else math.nan


def _separate(
    results: Mapping[str, Result],
    items: Items,
    predictions: Mapping[str, Prediction],
    rows: Ints,
    draws: int,
    seed: int,
) -> None:
    rows = rows[~np.isnan(items.labels[rows])]
    if not len(rows):
        return
    good = items.labels[rows] == 1
    mixed = good.any() and not good.all()
    scores = {name: Variable(each.scores[rows]) for name, each in predictions.items() if mixed}
    right = {
        name: (each.accepted[rows] == good).astype(float)
        for name, each in predictions.items()
        if each.accepted is not None
    }

    def measure(counts: Floats) -> dict[tuple[str, str], Floats]:
        found = {(name, "accuracy"): measures.mean(each, counts) for name, each in right.items()}
        for name, variable in scores.items():
            x = Resampled(variable, counts)
            found[name, "auc"] = measures.auc(x, good)
            found[name, "cohens_d"] = measures.cohens_d(x, good)
        return found

    for (name, statistic), estimate in estimates(measure, len(rows), draws, seed).items():
        results[name].record(statistic, estimate)
    for name, result in results.items():
        if mixed:
            _explain(result, scores[name].values, "cohens_d")
            result.explain("scores don't vary within the good items or the bad", "cohens_d")
        if result.group == ALL:
            result.explain("the model scores words without accepting or rejecting them", "accuracy")
            result.explain("the items are all good or all bad", *SEPARATIONS)


def _describe(result: Result, prediction: Prediction, rows: Ints) -> None:
    scores, lengths = prediction.scores[rows], prediction.words.lengths[rows]
    result.figures["mean"] = float(scores.mean())
    result.figures["gradience"] = gradience(scores)
    result.figures["length_r"] = correlation(scores, lengths.astype(float))
    if result.group == ALL:
        _explain(result, scores, "length_r")
        result.explain("every item has the same length", "length_r")


def _explain(result: Result, scores: Floats, *names: str) -> None:
    if (scores == scores[0]).all():
        result.explain("the predictions are constant", *names)
    elif infinite := int(np.isinf(scores).sum()):
        result.explain(f"{infinite:,} of {len(scores):,} scores are infinite", *names)
