"""How sure a fit is of each of a grammar's weights."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from phonodsl.engine.fitting import prior_of
from phonodsl.engine.settings import FitSettings
from phonodsl.engine.uncertainty import STATISTICS, weight_table
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.parts import constraint_sections, detail_of
from phonodsl.models.fitting import Fitting, fitting
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.table import Table
from phonodsl.reporter import command, note, quietly

MAX_TESTED_CONSTRAINTS = 2_000

_EVIDENCE = re.compile(r"[^\S\n]*// O [0-9.,e+]+, E [0-9]")
"""How version 0.1 marked a constraint as learned."""

_SAME_WEIGHT = 0.002


def check_testable(spec: Specification) -> None:
    """Every weight is tested by refitting all the others, so the time grows as their square."""
    if len(spec.constraints) > MAX_TESTED_CONSTRAINTS:
        raise LimitError(
            f"The statistics of weights are for at most {MAX_TESTED_CONSTRAINTS:,} constraints, "
            f"and this grammar has {len(spec.constraints):,}. Test a grammar with fewer."
        )


def statistics_of(result: Fitting, skipped: Collection[int] = ()) -> Table:
    """A row for each constraint. Hard and kept ones, and those `skipped`, have just a weight."""
    spec = result.spec
    check_testable(spec)
    names = [each.name for each in spec.constraints]
    learned = np.array(_learned(spec), dtype=bool)
    wanted = np.array([number not in skipped for number in range(len(names))], dtype=bool)
    floor = np.zeros(len(names)) + prior_of(spec.constraints, 1).lower
    columns: dict[str, list[Any]] = {name: [None] * len(names) for name in STATISTICS}
    for step in result.fit.steps:
        found = weight_table(
            step.objective,
            step.point,
            names,
            free=step.free,
            tested=~learned,
            floor=floor,
            wanted=wanted,
        )
        for number in step.free[: len(names)].nonzero()[0]:
            for name, column in columns.items():
                column[number] = found[name][number]
    if (learned & wanted).any():
        note("A learned constraint has no p, since it was chosen for fitting its training words.")
    return {"constraint": names, "weight": [each.weight for each in spec.constraints], **columns}


def settings_for(spec: Specification, given: dict[str, Any]) -> FitSettings:
    """Those given, and for the rest those that the grammar was fitted with."""
    recorded: dict[str, Any] = {
        name: spec.fitted.get(name) for name in ("frequency", "sigma2", "normalizer")
    }
    if spec.lengths:
        recorded["baseline"] = "segments" if spec.baseline else "uniform"
    return FitSettings.resolve(recorded | FitSettings.checked(given))


def statistics_as_fitted(spec: Specification, corpus: Corpus, detail: bool, unknown: str) -> Table:
    """For the weights that the grammar has, which must be those that the corpus gives."""
    check_testable(spec)
    with quietly():
        result = fitting(spec, corpus, settings_for(spec, {"unknown": unknown}))
    estimated = result.fit.estimated
    allowed = _SAME_WEIGHT + (5 * estimated.weight_error if estimated else 0)
    for own, refitted in zip(spec.constraints, result.fit.weights, strict=True):
        if not own.hard and (own.weight is None or abs(own.weight - refitted) > allowed):
            had = "no weight" if own.weight is None else f"the weight {own.weight:g}"
            raise PhonodslError(
                f"{own.name} has {had}, but fitting to {corpus.source} gives {refitted:.4f}. The "
                f"statistics are for fitted weights: run {command('fit')} on these words first, "
                "keeping no weights."
            )
    return statistics_of(replace(result, spec=spec), () if detail else detail_of(spec))


def _learned(spec: Specification) -> list[bool]:
    return [
        section.part != "own" or bool(_EVIDENCE.match(spec.text, each.span.end))
        for each, section in zip(spec.constraints, constraint_sections(spec), strict=True)
    ]
