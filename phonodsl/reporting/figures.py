"""The figures of a comparison."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phonodsl.evaluation.bootstrap import LEVEL
from phonodsl.evaluation.diagnosis import confusion, participants
from phonodsl.evaluation.items import ALL, Items, positions
from phonodsl.evaluation.results import CORRELATIONS, SEPARATIONS, Result
from phonodsl.evaluation.study import Prediction, Study
from phonodsl.language.parts import detail_of
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.table import Table
from phonodsl.reporting import figure_style, scatter
from phonodsl.reporting.file_names import file_stems
from phonodsl.reporting.participant_figure import participant_figure
from phonodsl.reporting.summary import TITLES

MOST_WEIGHTS = 40
_MOST_ROWS = 12
_BINS = 24


class Drawn(NamedTuple):
    """`name` suits a file, and `description` stands in for the picture."""

    section: str
    name: str
    description: str
    figure: Figure


def draw_all(study: Study, results: Sequence[Result]) -> list[Drawn]:
    with figure_style.styled():
        return list(_drawn(study, results))


def _drawn(study: Study, results: Sequence[Result]) -> Iterator[Drawn]:
    overall = {each.model: each for each in results if each.group == ALL}
    stems = file_stems(list(overall))
    for names in (CORRELATIONS, SEPARATIONS, ("heldout_logprob",)):
        if shown := [n for n in names if any(math.isfinite(each[n]) for each in overall.values())]:
            figure = _intervals(list(overall.values()), shown)
            yield Drawn("intervals", "intervals", f"Statistics with {LEVEL}% intervals", figure)
            break
    if items := study.items:
        for name, prediction in study.predictions.items():
            if items.rated:
                figure = scatter.scatter(items, prediction, overall[name])
                yield Drawn("ratings", f"ratings-{stems[name]}", f"Ratings against {name}", figure)
            figure = _distribution(name, items, prediction)
            yield Drawn("scores", f"scores-{stems[name]}", f"The scores of {name}", figure)
        if items.rated and items.responses.people > 1:
            figure = participant_figure(participants(study))
            yield Drawn("participants", "participants", "The fit to each participant", figure)
        if items.labelled:
            table = confusion(study)
            for name, rows in positions(list(table["model"])).items():
                figure = _confusion(name, {key: [table[key][at] for at in rows] for key in table})
                yield Drawn("confusion", f"confusion-{stems[name]}", f"What {name} accepts", figure)
    for entry in study.entries:
        name, model = entry.name, entry.model
        if (grammar := model.grammar) and model.has_penalties and grammar.constraints:
            figure = _weights(name, grammar)
            yield Drawn("weights", f"weights-{stems[name]}", f"The weights of {name}", figure)


def _named_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _intervals(results: Sequence[Result], names: Sequence[str]) -> Figure:
    models = [figure_style.shortened(each.model, 150) for each in results]
    left, height, width = max(map(figure_style.text_width, models)) + 12, 17 * len(results) + 4, 135
    figure = figure_style.blank(left + (width + 24) * len(names), height + 42)
    for number, name in enumerate(names):
        axes = figure_style.panel(figure, left + (width + 24) * number, 20, width, height)
        values, lows, highs = ([r[name + end] for r in results] for end in ("", "_low", "_high"))
        axes.hlines(range(len(results)), lows, highs, figure_style.COLOURS[0], lw=1.4)
        axes.plot(values, range(len(results)), "o", color=figure_style.COLOURS[0], ms=4.5)
        axes.set_title("held-out log probability" if name == "heldout_logprob" else TITLES[name])
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.grid(axis="x", lw=0.4, color="#ddd")
        axes.set_axisbelow(True)
        _named_rows(axes, [""] * len(models) if number else models)
    return figure


def _distribution(name: str, items: Items, prediction: Prediction) -> Figure:
    groups, scores = scatter.coloured_groups(items), scatter.plottable(prediction.scores)
    legend = scatter.legend_height(groups)
    figure = figure_style.blank(358, legend + 146)
    axes = figure_style.panel(figure, 50, legend + 34, 296, 90)
    edges = np.histogram_bin_edges(scores, _BINS if np.ptp(scores) > 1e-9 else 1)
    base = np.zeros(len(edges) - 1)
    for rows, colour, _ in groups.values():
        top = base + np.histogram(scores[rows], edges)[0]
        axes.stairs(top, edges, baseline=base, fill=True, color=colour, lw=0)
        base = top
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set(ylabel="items", ylim=(0, 1.05 * base.max()))
    scatter.score_axis(axes, prediction)
    axes.set_title(figure_style.shortened(name, 260, 9.5))
    scatter.add_legend(figure, groups)
    return figure


def _confusion(name: str, table: Table) -> Figure:
    """A row for each group or, if they are many, for each label. Shading is a share of the row."""
    counts = np.column_stack([table["accepted"], table["rejected"]])
    names = [
        f"{group} ({label})" if group and label else group or label or "no group"
        for group, label in zip(table["group"], table["label"], strict=True)
    ]
    if len(names) > _MOST_ROWS:
        labels = positions([label or "neither" for label in table["label"]])
        names, counts = list(labels), np.array([counts[at].sum(axis=0) for at in labels.values()])
    names = [figure_style.shortened(each, 130) for each in names]
    left, height = max(map(figure_style.text_width, names)) + 12, 26 * len(names)
    figure = figure_style.blank(left + 126, height + 42)
    axes = figure_style.panel(figure, left, 4, 120, height)
    shares = counts / counts.sum(axis=1, keepdims=True)
    cells = np.arange(3) - 0.5, np.arange(len(names) + 1) - 0.5
    axes.pcolormesh(*cells, shares, cmap="Blues", vmin=-0.05, vmax=1.2, edgecolors="white", lw=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.7 else "black"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    _named_rows(axes, names)
    axes.set_xticks([0, 1], ["accepted", "rejected"])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    title = figure_style.shortened(name, left + 95, 9.5)
    figure.text(6 / (left + 126), 1 - 13 / (height + 42), title, size=9.5, weight="bold")
    return figure


def _weights(name: str, grammar: Grammar) -> Figure:
    """The heaviest first, less a learned detail. A hard one has a word instead of a bar."""
    weights = grammar.weight_vector
    order = np.argsort(-weights, kind="stable")
    if len(detail := detail_of(grammar.spec)) < len(order):
        order = order[~np.isin(order, list(detail))]
    order = order[:MOST_WEIGHTS]
    weights, size = weights[order], 7.5
    names = [figure_style.shortened(grammar.constraints[at].name, 225, size) for at in order]
    left = max(figure_style.text_width(each, size) for each in names) + 12
    height = 11.5 * len(names) + 3
    figure = figure_style.blank(358, height + 56)
    axes = figure_style.panel(figure, left, 32, 350 - left, height)
    lengths = np.where(np.isinf(weights), 0, weights)
    axes.hlines(range(len(names)), 0, lengths, figure_style.COLOURS[0], lw=7.5)
    longest = lengths.max() or 1
    for row, (weight, length) in enumerate(zip(weights, lengths, strict=True)):
        text = "hard" if math.isinf(weight) else f"{weight:.2f}"
        axes.text(length + 0.02 * longest, row, text, va="center", size=6.5, color="#444")
    _named_rows(axes, names)
    axes.tick_params(axis="y", labelsize=size)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set(xlim=(0, longest * (350 - left) / (322 - left)), xlabel="weight")
    total = len(grammar.constraints)
    title = figure_style.shortened(name, 180, 9.5) + (
        f": {len(names)} of {total:,}" if total > len(names) else ""
    )
    figure.text(6 / 358, 1 - 14 / (height + 56), title, size=9.5, weight="bold")
    return figure
