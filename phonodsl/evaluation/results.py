"""The figures for one model on one group of items, and the table that they make."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from phonodsl.evaluation.bootstrap import Estimate
from phonodsl.phonology.table import Table

CORRELATIONS = ("pearson", "spearman", "kendall")
SEPARATIONS = ("auc", "cohens_d", "accuracy")


def _with_intervals(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


FIGURES = (
    *_with_intervals(*CORRELATIONS, "pearson_tuned"),
    *("temperature", "pearson_cv", "ceiling"),
    *_with_intervals(*SEPARATIONS),
    *("mean", "gradience", "length_r", "pearson_partial"),
    *_with_intervals("heldout_logprob"),
    *("cv_logprob", "train_logprob", "parameters", "aic", "bic"),
    *("participants", "ceiling_split_half"),
)


@dataclass(eq=False)
class Result:
    """`reasons` says, by its name, why a figure is missing or should be read with care."""

    model: str
    group: str
    n: int
    figures: dict[str, float] = field(default_factory=dict)
    estimates: dict[str, Estimate] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> float:
        return self.figures.get(name, math.nan)

    def has(self, name: str) -> bool:
        return not math.isnan(self[name])

    def record(self, name: str, estimate: Estimate) -> None:
        self.estimates[name] = estimate
        low, high = estimate.interval()
        self.figures |= {name: estimate.value, f"{name}_low": low, f"{name}_high": high}
        if self.has(name) and math.isnan(low) and len(estimate.draws):
            self.reasons[name] = "no interval, since it is undefined in most resamples"

    def explain(self, reason: str, *names: str) -> None:
        """Give the reason for those of these figures that are missing and have none yet."""
        for name in names:
            if not self.has(name):
                self.reasons.setdefault(name, reason)

    def notes(self, titles: Mapping[str, str] | None = None) -> list[str]:
        """Each reason once, with the figures it applies to: just those with `titles`, if given."""
        subjects: dict[str, list[str]] = {}
        for name, reason in self.reasons.items():
            if titles is None or name in titles:
                subjects.setdefault(reason, []).append(titles[name] if titles else name)
        return [f"{reason} ({', '.join(names)})" for reason, names in subjects.items()]


def results_table(results: Sequence[Result]) -> Table:
    """Always the same columns, so that tables from several runs can be joined."""
    return {
        "model": [each.model for each in results],
        "group": [each.group for each in results],
        "n": [each.n for each in results],
        **{name: np.array([each[name] for each in results], dtype=float) for name in FIGURES},
        "note": ["; ".join(each.notes()) for each in results],
    }


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    cells = list(zip(*rows, strict=True)) or [()] * len(columns)
    return {name: list(column) for name, column in zip(columns, cells, strict=True)}


def filled(table: Table) -> Table:
    """Without the columns that hold nothing. NaN alone differs from itself."""
    return {
        name: cells
        for name, cells in table.items()
        if any(cell is not None and cell != "" and cell == cell for cell in cells)
    }
