"""A grammar's weights fitted to judgments."""

import base64
import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from phonodsl.engine.objective import MAX_WEIGHT, Prior
from phonodsl.engine.threshold import Threshold
from phonodsl.errors import PhonodslError
from phonodsl.evaluation.logistic import Logistic, LogisticFit, as_fractions
from phonodsl.evaluation.onsets import check_whole_words
from phonodsl.evaluation.rating_settings import RatingSettings
from phonodsl.evaluation.responses import Responses
from phonodsl.language.editing import with_fit
from phonodsl.models.fitting import rounded
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.corpus import Ratings
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.onsets import onsets_of
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.word_parts import kind_of_forms
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, warn
from phonodsl.version import VERSION

FEWEST_FORMS = 3


@dataclass(frozen=True, eq=False)
class Judged:
    """Rated items as a grammar sees them. The responses run from 0 to 1."""

    words: Words
    violations: Ints
    responses: Responses
    scale: tuple[float, float]

    @classmethod
    def of(cls, grammar: Grammar, ratings: Ratings, settings: RatingSettings) -> Judged:
        source, items = ratings.items.source, ratings.items
        if np.isnan(ratings.values).all():
            raise PhonodslError(f"{source} has no ratings to fit the weights to, only groups.")
        if settings.onsets:
            items = onsets_of(items, grammar.inventory)
        else:
            check_whole_words("the grammar", grammar, None, items)
        words = encode(items, grammar.inventory, settings.unknown)
        violations = grammar.matcher.counts(words)
        banned = violations[:, [each.hard for each in grammar.constraints]].any(axis=1)
        if banned.any():
            warn(
                f"{source}: left out {banned.sum():,} of {len(words):,} items, which break a hard "
                f"constraint. The first is {words.forms[int(banned.argmax())]}."
            )
        kept = np.flatnonzero(~banned)
        every = Responses.of(ratings, settings.participant)
        scale = _scale(every.values, settings, source)
        responses = every.where(np.isin(every.items, words.rows[kept]))[1]
        words = words.take(kept)
        if len(set(words.forms)) < FEWEST_FORMS or np.ptp(responses.values) == 0:
            raise PhonodslError(
                f"{source}: a fit needs at least {FEWEST_FORMS} different words, and ratings that "
                "are not all the same."
            )
        return cls(words, violations[kept], as_fractions(responses, *scale), scale)

    @property
    def forms(self) -> Ints:
        """A number for each item, the same for the same form."""
        return np.unique(list(self.words.forms), return_inverse=True)[1]

    def fit(
        self, constraints: Sequence[Constraint], sigma2: float, kept: Bools, *, bounded: bool
    ) -> LogisticFit:
        """The intercept, then a weight for each constraint. A hard one gets 0, being unbroken."""
        priors = [each.prior for each in constraints]
        given = [each.weight if keep else 0 for each, keep in zip(constraints, kept, strict=True)]
        fixed = kept | np.array([each.hard for each in constraints], bool)
        floors = [0 if bounded and not each.allows_negative else -MAX_WEIGHT for each in priors]
        prior = Prior(
            np.array([0, *(each.mean for each in priors)]),
            np.array([math.inf, *(each.variance or sigma2 for each in priors)]),
            np.array([-MAX_WEIGHT, *floors]),
        )
        costs = np.column_stack([-np.ones(len(self.words)), self.violations])
        start = np.array([0, *given], dtype=float)
        return Logistic(costs, self.responses).fit(prior, start, np.append(True, ~fixed))


def given_weights(constraints: Sequence[Constraint], keep_weights: bool) -> Bools:
    return np.array(
        [keep_weights and each.weight not in (None, HARD) for each in constraints], bool
    )


def with_rating_weights(
    grammar: Grammar, judged: Judged, ratings: Ratings, settings: RatingSettings
) -> Grammar:
    """The grammar with its weights fitted, and a record of the items that they were fitted to."""
    kept = given_weights(grammar.constraints, settings.keep_weights)
    fit = judged.fit(grammar.constraints, settings.sigma2, kept, bounded=True)
    intercept, *found = rounded(fit.weights)
    weights = np.where(kept, fit.weights[1:], found).tolist()
    record: dict[str, str | float] = {"ratings": PurePath(ratings.items.source).name}
    if ratings.items.sha256:
        record["sha256"] = ratings.items.sha256
    record |= {"lowest": judged.scale[0], "highest": judged.scale[1], "sigma2": settings.sigma2}
    if kept.any():
        record["kept"] = int(kept.sum())
        record["kept_names"] = "; ".join(
            grammar.constraints[at].name for at in np.flatnonzero(kept)
        )
    # A word is accepted if it is predicted to lie in the upper half of the scale.
    record |= {"intercept": intercept, **Threshold(intercept).record(), "version": VERSION}
    if vowels_of(grammar.inventory):
        record["forms"] = kind_of_forms(judged.words, grammar.inventory)
    record["items"] = "".join(sorted(set(digests(judged.words.forms))))
    return Grammar(with_fit(grammar.spec, weights, {}, record))


def _scale(values: Floats, settings: RatingSettings, source: str) -> tuple[float, float]:
    """The ends of the rating scale. Ratings from 0 to 1 are shares of yeses already."""
    low, high = float(values.min()), float(values.max())
    usual = (0.0, 1.0) if low >= 0 and high <= 1 else (low, high)
    lowest = usual[0] if settings.lowest is None else settings.lowest
    highest = usual[1] if settings.highest is None else settings.highest
    if low < lowest or highest < high:
        raise PhonodslError(
            f"{source} has ratings from {low:g} to {high:g}, which is beyond "
            f"{option('lowest', lowest)} or {option('highest', highest)}."
        )
    return lowest, highest


def digests(forms: Iterable[str]) -> list[str]:
    """Short, and of a fixed length, so that a thousand items fit on the `fitted` line."""
    return [base64.b32encode(hashlib.sha256(form.encode()).digest()[:5]).decode() for form in forms]
