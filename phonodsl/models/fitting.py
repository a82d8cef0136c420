"""Fitting a grammar to a corpus, and writing the result into the grammar's own text."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from phonodsl.analysis.checking import warn_of_failed_examples
from phonodsl.engine.fitting import Fit, fit_weights
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.settings import FitSettings
from phonodsl.engine.solver import Estimated
from phonodsl.engine.threshold import Threshold
from phonodsl.language.editing import with_fit
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.word_parts import kind_of_forms
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, warn
from phonodsl.version import VERSION

_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Fitting:
    """The grammar with its fitted weights, and the fit that they came from."""

    spec: Specification
    fit: Fit


def fitted(spec: Specification, corpus: Corpus, settings: FitSettings) -> Specification:
    return fitting(spec, corpus, settings).spec


def fitting(spec: Specification, corpus: Corpus, settings: FitSettings) -> Fitting:
    words, frequency = counted(corpus, spec.inventory, settings.frequency, settings.unknown)
    fit = fit_weights(
        spec.inventory,
        spec.constraints,
        words,
        settings.sigma2,
        settings.normalizer,
        keep_weights=settings.keep_weights,
        baseline=settings.baseline,
    )
    tell_of_blind_spots(spec, fit)
    record: dict[str, str | float] = {"frequency": frequency, "sigma2": settings.sigma2}
    if settings.normalizer != "length":
        record["normalizer"] = settings.normalizer
    kept = {
        at: each.weight
        for at, each in enumerate(spec.constraints)
        if settings.keep_weights and each.weight is not None and not each.hard
    }
    if kept:
        record["kept"] = len(kept)
    weights = [kept.get(at, weight) for at, weight in enumerate(rounded(fit.weights))]
    return Fitting(with_weights(spec, weights, fit, corpus, words, record), fit)


def tell_of_blind_spots(spec: Specification, fit: Fit) -> None:
    names = [
        each.name for each, blind in zip(spec.constraints, fit.by_length, strict=False) if blind
    ]
    if names:
        warn(
            f"{', '.join(names)}: violated equally by all words of a length, so weighted in a "
            "second step, against the corpus's lengths."
        )


def rounded(weights: Floats) -> list[float]:
    """Weights as they are written, so that the grammar in memory is the one in the file."""
    return [round(weight, _DECIMALS) + 0.0 for weight in weights.tolist()]


def with_weights(
    spec: Specification,
    weights: list[float],
    fit: Fit,
    corpus: Corpus,
    words: Words,
    settings: Mapping[str, str | float],
) -> Specification:
    """The grammar with these weights and the lines that record the rest of the fit."""
    origin = {"corpus": PurePath(corpus.source).name, "sha256": corpus.sha256}
    penalties = Matcher(spec.inventory, spec.constraints).penalties(words, np.array(weights))
    settings = {**settings, **Threshold.fitted_to(penalties, words.lengths).record()}
    if vowels_of(spec.inventory):
        settings["forms"] = kind_of_forms(words, spec.inventory)
    if estimated := fit.estimated:
        settings |= _told_of_sampling(estimated)
    baseline = {}
    if fit.terms is not None:
        baseline = dict(zip(spec.inventory.segments, rounded(fit.terms), strict=True))
    weighted = with_fit(
        spec,
        weights,
        {length: float(f"{count:.10g}") for length, count in enumerate(fit.lengths) if count},
        {**{key: value for key, value in origin.items() if value}, **settings, "version": VERSION},
        baseline,
        estimated.estimates.lines() if estimated else {},
    )
    # The text is still the one that the user has open, so that the line numbers are theirs.
    warn_of_failed_examples(replace(spec, constraints=weighted.constraints), "prefer")
    return weighted


def _told_of_sampling(estimated: Estimated) -> dict[str, float]:
    """Tell the user what is estimated, and return what the `fitted` line keeps of that."""
    weight_error = float(f"{estimated.weight_error:.2g}")
    log_z_error = float(f"{estimated.log_z_error:.2g}")
    if not estimated.words:
        note(
            "The weights are exact, but the grammar is too large to sum over long words, so their "
            f"logprob is estimated. Its largest Monte Carlo error is {log_z_error:g}."
        )
        return {"log_z_error": log_z_error}
    note(
        "The grammar is too large to fit exactly, so its weights are estimated from "
        f"{estimated.words:,} sampled words. The largest Monte Carlo error is {weight_error:g} "
        f"for a weight, and {log_z_error:g} for logprob."
    )
    return {"samples": estimated.words, "weight_error": weight_error, "log_z_error": log_z_error}
