"""A grammar that was fitted to ratings is never tested on the items that gave it its weights."""

from itertools import batched

import numpy as np
from scipy.special import expit

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.items import Items
from phonodsl.evaluation.logistic import as_fractions
from phonodsl.evaluation.rating_settings import RatingSettings
from phonodsl.evaluation.rating_weights import FEWEST_FORMS, Judged, digests, given_weights
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.splits import folds
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import warn

FOLDS = 10


def unseen_items(name: str, model: Model, words: Words) -> Bools:
    """The items to test on: the new ones or, if those are few, all of them, by cross-validation."""
    seen = _seen(model, words)
    if (~seen).sum() < max(FEWEST_FORMS, len(words) / FOLDS):
        return np.ones(len(words), dtype=bool)
    if seen.any():
        warn(
            f"The weights of {name} were fitted to {seen.sum():,} of {len(words):,} items, so all "
            f"models are compared on the other {(~seen).sum():,}."
        )
    return ~seen


def cross_validated_scores(grammar: Grammar, words: Words, items: Items, seed: int) -> Table | None:
    """Each item's score under the weights that the other folds give, if the fit saw any of them."""
    if not _seen(grammar, words).any():
        return None
    record, constraints = grammar.provenance, grammar.constraints
    violations = grammar.matcher.counts(words)
    banned = violations[:, np.array([each.hard for each in constraints], bool)].any(axis=1)
    allowed = set(words.take(np.flatnonzero(~banned)).forms)
    if not items.rated or np.ptp(items.ratings) == 0 or len(allowed) < FEWEST_FORMS:
        raise PhonodslError(
            "A grammar here was fitted to these same items, and they have too few different "
            "ratings to refit it on some and test it on the rest. Test it on other items."
        )
    names = f"; {record.get('kept_names', '')}; "
    kept = given_weights(constraints, True) & np.array(
        [f"; {each.name}; " in names for each in constraints], bool
    )
    scale = _scale(items.responses.values, record.get("lowest"), record.get("highest"))
    responses, odds = as_fractions(items.responses, *scale), np.zeros(len(words))
    sigma2 = RatingSettings.resolve({"sigma2": record.get("sigma2")}).sigma2
    intercepts = []
    for others, fold in folds(words, min(FOLDS, len(set(words.forms))), seed):
        if len(others := others[~banned[others]]):
            part = responses.where(np.isin(responses.items, others))[1]
            judged = Judged(words.take(others), violations[others], part, scale)
            weights = judged.fit(constraints, sigma2, kept, bounded=True).weights
            odds[fold] = -violations[fold] @ weights[1:]
            intercepts.append(weights[0])
    # A fold of well-liked words leaves the others a lower intercept, and would rank lower for it.
    odds += np.mean(intercepts)
    odds[banned] = -np.inf
    return {"wellformedness": expit(odds), "accepted": odds >= 0}


def _seen(model: Model, words: Words) -> Bools:
    own = digests(words.forms)
    stored = batched(str(model.provenance.get("items", "")), len(own[0]), strict=False)
    known = set(map("".join, stored))
    return np.array([each in known for each in own], dtype=bool)


def _scale(values: Floats, lowest: object, highest: object) -> tuple[float, float]:
    """The scale of the fit, unless these ratings are on another."""
    low, high = float(values.min()), float(values.max())
    if (
        isinstance(lowest, float)
        and isinstance(highest, float)
        and lowest <= low <= high <= highest
    ):
        return lowest, highest
    return low, high
