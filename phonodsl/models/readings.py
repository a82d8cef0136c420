"""A grammar's two readings, MaxEnt and categorical, and the columns of `score` that each gives."""

import math
from numbers import Real

import numpy as np

from phonodsl.engine.language_model import LanguageModel
from phonodsl.engine.threshold import Threshold
from phonodsl.errors import PhonodslError
from phonodsl.models.model import Scoring
from phonodsl.phonology.arrays import Floats, totals
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import command, option

TEMPERATURE = 5.0
"""The T of `wellformedness` = e^(−h/T). docs/methods/maxent.md says how it was chosen."""


def check_reading(reading: str | None) -> None:
    if reading not in (None, "maxent", "categorical"):
        raise PhonodslError(f"Unknown reading {reading!r}: choose maxent or categorical.")


def categorical_columns(violations: Floats, scoring: Scoring) -> Table:
    """From each word's violations of all the constraints together."""
    if scoring.threshold is not None or scoring.temperature is not None:
        raise PhonodslError(
            f"{option('threshold')} and {option('temperature')} apply to penalties, and this "
            f"grammar is being read categorically. Give it weights with {command('fit')}."
        )
    accepted = violations == 0
    return {"wellformedness": accepted.astype(float), "accepted": accepted}


def summed_terms(words: Words, terms: Floats) -> Floats:
    """The baseline's part of each word's score."""
    owners = np.arange(len(words)).repeat(words.lengths)
    # Rounding gives words with the same segments in another order the very same sum.
    return totals(owners, terms[words.codes], len(words)).round(10)


def of_segments(terms: Floats, inventory: Inventory) -> Floats:
    """The terms as they bear on acceptability: the commonest segment's is 0, as is a boundary's."""
    real = len(inventory.everything)
    if real == len(terms):
        return terms
    return np.append(terms[:real] - terms[:real].min(), np.zeros(len(terms) - real))


def maxent_columns(
    penalties: Floats,
    terms: Floats | None,
    words: Words,
    inventory: Inventory,
    fitted: LanguageModel | None,
    stored: Threshold,
    scoring: Scoring,
) -> Table:
    """`terms` is the grammar's baseline, if it has one."""
    temperature = TEMPERATURE if scoring.temperature is None else scoring.temperature
    if not (isinstance(temperature, Real) and 0 < temperature < math.inf):
        raise PhonodslError(f"The temperature must be above 0 and finite: {temperature!r}")
    threshold = scoring.threshold or 0
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise PhonodslError(f"The threshold is a maxent value, 0 to 1: {threshold!r}")
    maxent, lengths = np.exp(-penalties), words.lengths
    baseline = None if terms is None else summed_terms(words, of_segments(terms, inventory))
    both = penalties if baseline is None else penalties + baseline
    table: Table = {"wellformedness": np.exp(-both / temperature), "penalty": penalties}
    if baseline is not None:
        table["baseline"] = baseline
    table["maxent"] = maxent
    if fitted:
        table["adjusted_penalty"] = fitted.adjusted_penalties(penalties, lengths)
        if terms is not None and inventory.boundaries:
            both = penalties + summed_terms(words, terms)
        table["logprob"] = fitted.log_probabilities(both, lengths)
    if scoring.threshold is None:
        table["accepted"] = stored.accepts(penalties, lengths)
    else:
        # A large finite penalty underflows to a maxent value of 0, yet is above a threshold of 0.
        table["accepted"] = maxent > threshold if threshold else penalties < HARD
    return table
