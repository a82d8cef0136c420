"""What an experiment file says of its own results: published figures to meet, and plots to draw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from phonodsl.experiments.toml_table import TomlTable

Selection = Mapping[str, Sequence[Any]]
"""For some columns of the results, the values that a row may have."""

TOLERANCE = 0.03
"""A figure reproduces within this much, or within this share of a figure beyond ±1."""

VERDICT_NOTE = (
    f"A figure counts as reproduced if ours, a mean over runs, is within {TOLERANCE} of it (beyond "
    f"±1, within {TOLERANCE:.0%}), unless the experiment file sets its own margin. If not, it "
    "depends on a setting when it is in or that near our range, which covers the seeds and the "
    "values tried for what its source leaves out."
)

REPRODUCED, DEPENDS, NO_DATA, UNEXPLAINED = VERDICTS = (
    *("reproduced", "depends on a setting", "no data", "unexplained"),
)

PICTURES = ("ratings", "tuned", "scores", "confusion", "weights")

_OF_CLAIMS = (
    *("source", "note", "figure", "statistic", "value", "at_least", "within", "less"),
    *("otherwise", "undefined", "no_data"),
)
_OF_PLOTS = ("title", "show", "statistic", "across")


@dataclass(frozen=True)
class Claim:
    """A published `value`, or a bound `at_least`, for the mean of `statistics` over some `rows`.

    A statistic's name may start with `-`. With `less`, the claim is about a difference.
    `otherwise` has the claim as it would be under other choices of what the source leaves out.
    `undefined` stands for a statistic that has no value, and `no_data` says that what the figure
    needs is not to be had.
    """

    source: str
    figure: str
    note: str
    statistics: Sequence[str]
    rows: Selection
    less: Selection | None
    value: float | None
    at_least: float | None
    within: float | None
    undefined: float | None = None
    no_data: bool = False
    otherwise: Sequence[Claim] = ()

    @property
    def is_published(self) -> bool:
        return self.value is not None or self.at_least is not None or self.no_data

    def holds(self, ours: float) -> bool | None:
        if math.isnan(ours):
            return None
        if self.value is not None:
            usual = TOLERANCE * max(1, abs(self.value))
            return abs(ours - self.value) <= (usual if self.within is None else self.within)
        return None if self.at_least is None else ours >= self.at_least

    def verdict(self, ours: float, lowest: float, highest: float) -> str | None:
        """One of `VERDICTS`, given the range of all that was tried. None if unpublished."""
        if not self.is_published:
            return None
        if self.holds(ours):
            return REPRODUCED
        nearest = highest if self.value is None else min(highest, max(lowest, self.value))
        if self.holds(nearest):
            return DEPENDS
        return NO_DATA if self.no_data else UNEXPLAINED


@dataclass(frozen=True)
class Plot:
    """One of `PICTURES` for each model in `rows`, or else a chart of `statistics`."""

    title: str
    rows: Selection
    show: str | None = None
    statistics: Sequence[str] = ()
    across: str | None = None


def read_claims(file: TomlTable) -> list[Claim]:
    claims = []
    for number, given in enumerate(file.several("published", dict), 1):
        block = file.within(f"published {number}", given)
        common = {key: value for key, value in given.items() if key not in ("figures", "models")}
        figures = block.several("figures", dict)
        figures += [{"figure": name, "model": name} for name in block.several("models", str)]
        for own in figures or [{}]:
            section = TomlTable(common | own, block.place)
            otherwise = [
                _claim(section.within("otherwise", {**section.values, **changes}))
                for changes in section.several("otherwise", dict)
            ]
            claims.append(replace(_claim(section), otherwise=otherwise))
    return claims


def _claim(section: TomlTable) -> Claim:
    source, note = (section.one(name, str, default="") for name in ("source", "note"))
    statistics = section.several("statistic", str) or section.needed("statistic", str)
    figure = section.one("figure", str, default=", ".join(statistics))
    rows, other = _selection(section, _OF_CLAIMS), section.one("less", dict)
    less = None if other is None else {**rows, **_selection(section.within("less", other), ())}
    value, at_least, within, undefined = (
        section.one(name, float) for name in ("value", "at_least", "within", "undefined")
    )
    no_data = section.one("no_data", bool, default=False)
    return Claim(
        source, figure, note, statistics, rows, less, value, at_least, within, undefined, no_data
    )


def read_plots(file: TomlTable) -> list[Plot]:
    plots = []
    for number, given in enumerate(file.several("plots", dict), 1):
        section = file.within(f"plot {number}", given)
        show, statistics = section.one("show", str), section.several("statistic", str)
        if bool(show) == bool(statistics) or show not in (None, *PICTURES):
            raise section.fault(
                f"give either a statistic, or show as one of {', '.join(PICTURES)}."
            )
        title, rows = section.needed("title", str), _selection(section, _OF_PLOTS)
        plots.append(Plot(title, rows, show, statistics, section.one("across", str)))
    return plots


def _selection(section: TomlTable, others: Sequence[str]) -> Selection:
    return {
        name: section.several(name, str, float, bool)
        for name, value in section.values.items()
        if name not in others and value != []  # An empty list undoes the choice of its block.
    }
