"""An experiment's figures: charts of its table, and a comparison's pictures of single models."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phonodsl.errors import PhonodslError
from phonodsl.experiments.claims import Plot
from phonodsl.experiments.results import Results, cells
from phonodsl.experiments.single_run import Assessment, Row
from phonodsl.models.loading import load
from phonodsl.reporter import quietly, warn
from phonodsl.reporting import figure_style, scatter

MOST_PICTURES = 12
MOST_CHART_ROWS = 60

_WIDTH = 358
_USUAL_CHARTS = {
    "Correlation with the ratings": ("pearson", "spearman"),
    "Telling good items from bad": ("auc", "accuracy"),
    "Held-out log probability": ("heldout_logprob",),
}


def draw_plots(results: Results, folder: Path) -> Iterator[tuple[str, list[Figure]]]:
    """Each plot's title and figures. A file that asks for none gets the usual ones."""
    for plot in results.experiment.plots or _usual(results):
        try:
            rows = results.select(plot.rows, across=plot.across)
            if not rows:
                raise PhonodslError("No row of the results matches it.")
            with figure_style.styled():
                figures = _draw(plot, results, rows, folder)
        except PhonodslError as error:
            warn(f"The plot “{plot.title}” was not drawn. {error}")
        else:
            yield plot.title, figures


def _usual(results: Results) -> Iterator[Plot]:
    for (part,), rows in cells(results.select({}), ["part"]).items():
        chosen, which = {"part": [part]}, (f" ({part})" if part else "")
        has = [n for n in results.statistics if any(math.isfinite(row[n]) for row in rows)]
        few = len(cells(rows, results.factors)) <= MOST_CHART_ROWS
        for title, names in _USUAL_CHARTS.items():
            if few and (shown := [name for name in names if name in has]):
                yield Plot(f"{title}, run by run{which}", chosen, None, shown)
        if len(cells(rows, results.factors)) <= MOST_PICTURES and rows[0]["ratings"]:
            show = "ratings" if "pearson" in has else "scores"
            yield Plot(f"Predictions of each model's first run{which}", chosen, show)


def _draw(plot: Plot, results: Results, rows: Sequence[Row], folder: Path) -> list[Figure]:
    factors = [name for name in results.differing(rows) if name != plot.across]
    # A part's name is shown only where nothing else tells the models apart.
    briefer = [name for name in factors if name != "part"]
    factors = briefer if len(cells(rows, briefer)) == len(cells(rows, factors)) else factors
    named = {_label(results, own[0], factors): own for own in cells(rows, factors).values()}
    most = (
        MOST_PICTURES
        if plot.show
        else len(figure_style.COLOURS)
        if plot.across
        else MOST_CHART_ROWS
    )
    if len(named) > most or len(plot.statistics) > (
        1 if plot.across else len(figure_style.COLOURS)
    ):
        raise PhonodslError("It has too many models or statistics to show. Select fewer.")
    if plot.show:
        return [_picture(plot.show, name, own[0], folder) for name, own in named.items()]
    if plot.across:
        return [_lines(results, named, plot.statistics[0], plot.across)]
    return [_dots(results, named, plot.statistics)]


def _label(results: Results, row: Row, factors: Sequence[str]) -> str:
    names = [name for name in results.factors if name in ("model", *factors)]
    return ", ".join(
        f"{name} {row[name]}" if name in results.varied else row[name]
        for name in names
        if row[name] not in (None, "")
    )


def _picture(show: str, name: str, row: Row, folder: Path) -> Figure:
    """As `compare` draws it. `tuned` is the plot of ratings, at the temperature that suits them."""
    task, more = row["run"].task, {}
    if show == "tuned":
        if math.isnan(row["temperature"]):
            raise PhonodslError(f"{name} has no temperature to tune.")
        more, name = {"temperature": row["temperature"]}, f"{name}, T = {row['temperature']:.3g}"
    ratings = next((each for each in task.ratings if each.items.source == row["ratings"]), None)
    # The run has given these warnings already.
    with quietly():
        figures = Assessment(task, name, load(folder / row["file"]), ratings, **more).figures()
    for stem, figure in figures.items():
        if stem.startswith("ratings" if show == "tuned" else show):
            return figure
    raise PhonodslError(f"{name} has no {show} to show.")


def _dots(results: Results, named: dict[str, list[Row]], statistics: Sequence[str]) -> Figure:
    """A line for each model, and on it a dot for each seed and fold."""
    names = [figure_style.shortened(name, 170) for name in named]
    groups = _legend(statistics)
    left, legend = max(map(figure_style.text_width, names)) + 12, scatter.legend_height(groups)
    height = (10 + 6 * len(statistics)) * len(names)
    figure = figure_style.blank(_WIDTH, legend + height + 40)
    axes = figure_style.panel(figure, left, legend + 34, _WIDTH - 14 - left, height)
    for number, (statistic, (_, colour, marker)) in enumerate(groups.items()):
        shift = 0.5 * (number + 0.5) / len(statistics) - 0.25
        for line, rows in enumerate(named.values()):
            x = [results.value(row, statistic) for row in rows]
            axes.plot(x, [line + shift] * len(x), marker, color=colour, ms=4.5, alpha=0.8, mew=0)
    axes.set_yticks(range(len(names)), names)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=statistics[0] * (len(statistics) == 1))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.grid(lw=0.4, color="#ddd")
    scatter.add_legend(figure, groups)
    return figure


def _lines(results: Results, named: dict[str, list[Row]], statistic: str, across: str) -> Figure:
    """A line for each model through its means, with a dot for each seed and fold."""
    levels = list(dict.fromkeys(row[across] for rows in named.values() for row in rows))
    numeric = all(type(level) in (int, float) for level in levels)
    places = {level: level if numeric else at for at, level in enumerate(levels)}
    groups = _legend(list(named))
    legend = scatter.legend_height(groups)
    figure = figure_style.blank(_WIDTH, legend + 210)
    axes = figure_style.panel(figure, 52, legend + 36, _WIDTH - 72, 166)
    for rows, (_, colour, marker) in zip(named.values(), groups.values(), strict=True):
        points = np.array([(places[row[across]], results.value(row, statistic)) for row in rows])
        x = np.unique(points[:, 0])
        axes.plot(x, [points[points[:, 0] == at, 1].mean() for at in x], color=colour, lw=1)
        axes.plot(*points.T, marker, color=colour, ms=4.5, alpha=0.8, mew=0)
    if not numeric:
        width = (_WIDTH - 72) / len(levels)
        axes.set_xticks(
            range(len(levels)), [figure_style.shortened(str(each), width) for each in levels]
        )
        axes.set_xlim(-0.5, len(levels) - 0.5)
    elif all(type(level) is int for level in levels):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set(xlabel=across, ylabel=statistic)
    scatter.add_legend(figure, groups)
    return figure


def _legend(names: Sequence[str]) -> scatter.Groups:
    looks = zip(names, figure_style.COLOURS, figure_style.MARKERS, strict=False)
    return {name: (np.arange(0), colour, marker) for name, colour, marker in looks}
