"""Whether one model adds anything to another, on items that the combination has not seen."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.bootstrap import default_draws
from phonodsl.evaluation.items import Items
from phonodsl.evaluation.measures import Variable, finite, mean
from phonodsl.evaluation.participants import crossed_estimates
from phonodsl.evaluation.results import table_of
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.splits import folds
from phonodsl.phonology.table import Table

FOLDS, REPEATS = 10, 5
FEWEST_FORMS = 10


def increments(items: Items, scores: Mapping[str, Floats], draws: int | None, seed: int) -> Table:
    """For each model added to each other, the gain in the cross-validated R² of a regression."""
    if len(scores) < 2 or not items.rated:
        raise PhonodslError("To ask what one model adds to another takes two models, and ratings.")
    if len(set(items.forms)) < FEWEST_FORMS or np.ptp(items.ratings) == 0:
        raise PhonodslError(
            f"To ask what one model adds to another takes at least {FEWEST_FORMS} words, whose "
            "ratings are not all the same."
        )
    ratings = Variable(items.ratings).scaled
    splits = [folds(items.forms, FOLDS, seed + repeat) for repeat in range(REPEATS)]
    scaled = {name: _terms(each) for name, each in scores.items()}
    predicted = {
        frozenset(names): _held_out([scaled[name] for name in names], ratings, splits)
        for size in (1, 2)
        for names in combinations(scores, size)
    }
    pairs = list(permutations(scores, 2))
    unit = np.abs(items.ratings).max()

    def explained(rated: Variable, counts: Floats) -> dict[frozenset[str], Floats]:
        y = rated.values / unit
        # Other participants may rate everything higher, which is no error of prediction.
        y = y - y @ counts.sum(axis=1) / counts.sum() + ratings @ counts.sum(axis=1) / counts.sum()
        variance = mean(y**2, counts) - mean(y, counts) ** 2
        variance[variance < 1e-14] = np.nan
        return {
            names: 1 - mean(((each - y) ** 2).mean(axis=0), counts) / variance
            for names, each in predicted.items()
        }

    def gains(rated: Variable, counts: Floats) -> dict[tuple[str, str], Floats]:
        r2 = explained(rated, counts)
        return {pair: r2[frozenset(pair)] - r2[frozenset(pair[1:])] for pair in pairs}

    draws = default_draws(len(ratings)) if draws is None else draws
    plain = explained(Variable(items.ratings), np.ones((len(ratings), 1)))
    rows = []
    found = crossed_estimates(gains, items.responses, draws, seed, correlations=False)
    for (added, base), gain in found.items():
        alone, both = plain[frozenset([base])].item(), plain[frozenset([added, base])].item()
        rows.append((added, base, alone, both, gain.value, *gain.interval()))
    return table_of(("model", "added_to", "r2_before", "r2_after", "gain", "low", "high"), rows)


def _terms(scores: Floats) -> Floats:
    """Scores and their ranks, so that no model adds to another just by having a better scale."""
    variable = Variable(scores)
    ranks = (variable.below + variable.through) / len(scores)
    return np.column_stack([Variable(finite(scores)).scaled, ranks])


def _held_out(
    scores: Sequence[Floats], ratings: Floats, splits: Sequence[Sequence[tuple[Ints, Ints]]]
) -> Floats:
    """Repeats × items: each rating as predicted by least squares on the other folds."""
    terms = np.column_stack([np.ones(len(ratings)), *scores])
    predicted = np.zeros((len(splits), len(ratings)))
    for row, split in zip(predicted, splits, strict=True):
        for others, fold in split:
            known = terms[others]
            slopes = np.linalg.lstsq(known, ratings[others], 1e-10)[0]
            # Extrapolating to one far-flung score could outweigh all the other errors.
            row[fold] = terms[fold].clip(known.min(axis=0), known.max(axis=0)) @ slopes
    return predicted
