"""One model's predictions against the ratings."""

import math
import re
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from phonodsl.evaluation.diagnosis import fitted_ratings
from phonodsl.evaluation.items import Items, positions
from phonodsl.evaluation.results import Result
from phonodsl.evaluation.settings import SCORES
from phonodsl.evaluation.study import Prediction
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.reporting import figure_style
from phonodsl.reporting.label_placement import place_labels

_WIDTH, _HEIGHT = 300, 270
_LEFT, _BOTTOM = 46, 34
_LABEL_SIZE = 6
_LABEL_ALL_UP_TO = 150
_LABELS_OTHERWISE = 20
_DRAWN_AS_SHAPES = 1_000

Groups = dict[str, tuple[Ints, str, str]]


def scatter(items: Items, prediction: Prediction, result: Result) -> Figure:
    groups = coloured_groups(items)
    legend = legend_height(groups)
    figure = figure_style.blank(_LEFT + _WIDTH + 12, legend + _BOTTOM + _HEIGHT + 36)
    axes = figure_style.panel(figure, _LEFT, legend + _BOTTOM, _WIDTH, _HEIGHT)
    x, y = plottable(prediction.scores), items.ratings
    many = len(x) > _DRAWN_AS_SHAPES
    for rows, colour, marker in groups.values():
        size, alpha = (4, 0.4) if many else (17, 0.85)
        axes.scatter(
            x[rows], y[rows], size, colour, marker=marker, alpha=alpha, lw=0, rasterized=many
        )
    expected = fitted_ratings(prediction.scores, y)
    if result.has("pearson"):
        ends = [x.argmin(), x.argmax()]
        axes.plot(x[ends], expected[ends], color="#ccc", lw=0.8, zorder=0)
    axes.set(xlim=_limits(x), ylim=_limits(y), ylabel="rating")
    score_axis(axes, prediction)
    axes.set_title(figure_style.shortened(result.model, _WIDTH - 40, 9.5), pad=19)
    axes.text(0, 1 + 6 / _HEIGHT, _correlations(result), transform=axes.transAxes, color="#444")
    order = np.argsort(-np.abs(y - expected), kind="stable")
    _label(axes, items, x, order if len(x) <= _LABEL_ALL_UP_TO else order[:_LABELS_OTHERWISE])
    add_legend(figure, groups)
    return figure


def coloured_groups(items: Items) -> Groups:
    """Each group's items, colour and marker. With more groups than colours, all look alike."""
    groups = positions(items.groups)
    if len(groups) > len(figure_style.COLOURS):
        groups = {"": np.arange(len(items.forms))}
    looks = zip(groups.items(), figure_style.COLOURS, figure_style.MARKERS, strict=False)
    return {name: (rows, colour, marker) for (name, rows), colour, marker in looks}


def legend_height(groups: Groups) -> float:
    return 0 if len(groups) < 2 else 6 + 13 * math.ceil(len(groups) / _legend_columns(groups))


def add_legend(figure: Figure, groups: Groups) -> None:
    if len(groups) > 1:
        figure.legend(
            [Line2D([], [], c=colour, marker=m, ms=5, ls="") for _, colour, m in groups.values()],
            [figure_style.shortened(name or "no group", 140) for name in groups],
            loc="lower center",
            ncols=_legend_columns(groups),
            borderaxespad=0,
            handletextpad=0,
            columnspacing=1,
        )


def plottable(scores: Floats) -> Floats:
    """The scores, with the infinitely bad ones set a little below all others."""
    finite = scores[np.isfinite(scores)]
    floor = finite.min() - 0.15 * (np.ptp(finite) or 1) if len(finite) else 0
    return np.where(np.isfinite(scores), scores, floor)


def score_axis(axes: Axes, prediction: Prediction) -> None:
    """Name the horizontal axis, and give the infinite scores a tick of their own."""
    axes.set_xlabel(("−" if SCORES[prediction.column] < 0 else "") + prediction.column)
    finite = prediction.scores[np.isfinite(prediction.scores)]
    if len(finite) < len(prediction.scores):
        limits = axes.get_xlim()
        ticks = [tick for tick in axes.get_xticks() if finite.min(initial=np.inf) <= tick]
        names = [f"{tick:zg}".replace("-", "−") for tick in ticks]
        axes.set_xticks([plottable(prediction.scores).min(), *ticks], ["−∞", *names])
        axes.set_xlim(limits)


def _legend_columns(groups: Groups) -> int:
    widest = min(140, max(figure_style.text_width(name or "no group") for name in groups))
    return min(len(groups), int((_LEFT + _WIDTH) // (widest + 28)))


def _limits(values: Floats) -> tuple[float, float]:
    margin = 0.11 * (np.ptp(values) or 1)
    return float(values.min() - margin), float(values.max() + margin)


def _correlations(result: Result) -> str:
    parts = []
    for name, symbol in (("pearson", "r"), ("spearman", "ρ")):
        if result.has(name):
            interval = f" [{result[f'{name}_low']:z.2f}, {result[f'{name}_high']:z.2f}]"
            parts.append(f"{symbol} = {result[name]:z.3f}" + interval * result.has(f"{name}_low"))
    return ",  ".join([*parts, f"n = {result.n:,}"]).replace("-", "−")


def _compact(forms: Sequence[str]) -> Sequence[str]:
    """Without spaces, unless the transcription needs them.

    >>> _compact(["b l ɪ k", "t͡ʃ a"]), _compact(["SH R", "B L"])
    (['blɪk', 't͡ʃa'], ['SH R', 'B L'])
    """
    if re.search("[A-Za-z][A-Za-z0-9]", " ".join(forms)):
        return forms
    return [form.replace(" ", "") for form in forms]


def _label(axes: Axes, items: Items, x: Floats, order: Ints) -> None:
    """Label the items in this order, where there is room. Those at one spot share a label."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    origin = np.array([left, bottom])
    scale = np.array([_WIDTH / (right - left), _HEIGHT / (top - bottom)])
    points = (np.column_stack([x, items.ratings]) - origin) * scale
    spots: dict[tuple[float, ...], list[int]] = {}
    for at in order.tolist():
        spots.setdefault(tuple(points[at].round()), []).append(at)
    texts, spelled = {}, _compact(items.forms)
    for first, *others in spots.values():
        forms = [figure_style.shortened(spelled[at], 70, _LABEL_SIZE) for at in (first, *others)]
        texts[first] = ", ".join(forms) if len(forms) <= 3 else f"{forms[0]} +{len(others)}"
    sizes = {
        at: (figure_style.text_width(text, _LABEL_SIZE), 1.2 * _LABEL_SIZE)
        for at, text in texts.items()
    }
    leaders = []
    for at, (centre, end) in place_labels(points, sizes, (_WIDTH, _HEIGHT)).items():
        across, up = origin + (centre - (0, 0.33 * _LABEL_SIZE)) / scale
        axes.text(across, up, texts[at], size=_LABEL_SIZE, ha="center", color="#222")
        if end is not None:
            leaders.append(origin + np.array([points[at], end]) / scale)
    axes.add_collection(LineCollection(leaders, colors=figure_style.GREY, lw=0.3, zorder=0))
