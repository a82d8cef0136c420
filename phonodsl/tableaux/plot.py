"""Observed against predicted shares."""

import numpy as np
from matplotlib.figure import Figure

from phonodsl.errors import PhonodslError
from phonodsl.phonology.table import Table
from phonodsl.reporting.figure_style import (
    COLOURS,
    GREY,
    blank,
    panel,
    shortened,
    styled,
    text_width,
)

_SIDE = 265
_LABELS = 6
_LABEL_SIZE = 7
_WORTH_A_LABEL = 0.1
_LINE_HEIGHT = 0.045
_MOST_DRAWN_ONE_BY_ONE = 5_000


def prediction_figure(predictions: Table) -> Figure:
    """A point for each candidate, with the worst misses named.

    A tableau of one token has shares of only 0 and 1, so candidates that the grammar treats alike
    are pooled, and a point's area follows its tokens.
    """
    tableau, counts = np.asarray(predictions["tableau"]), np.asarray(predictions["count"])
    tokens = np.bincount(tableau, counts)[tableau]
    rows = np.flatnonzero(tokens > 0)
    if not len(rows):
        raise PhonodslError("These tableaux have no frequencies to plot the predictions against.")
    predicted = np.asarray(predictions["predicted"])[rows]
    pooled = np.median(tokens[rows]) <= 1 and not (counts % 1).any()
    keys = predicted.round(9) if pooled else rows
    _, firsts, points = np.unique(keys, return_index=True, return_inverse=True)
    sizes = np.bincount(points, tokens[rows])
    x, y = predicted[firsts], np.bincount(points, counts[rows]) / sizes
    with styled():
        figure = blank(330, 330)
        axes = panel(figure, 45, 40, _SIDE, _SIDE)
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, zorder=0)
        areas = 6 + 34 * sizes / sizes.max()
        dots = axes.scatter(x, y, areas, COLOURS[0], alpha=0.55, linewidths=0, clip_on=False)
        dots.set_rasterized(len(x) > _MOST_DRAWN_ONE_BY_ONE)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.set(xlabel="Predicted share", ylabel="Observed share")
        axes.set_title("Candidates, pooled by prediction" if pooled else "Candidates", pad=8)
        heights: list[float] = []
        for point in np.argsort(-np.abs(x - y) * np.sqrt(sizes), kind="stable")[:_LABELS]:
            crowded = any(abs(y[point] - height) < _LINE_HEIGHT for height in heights)
            if crowded or abs(x[point] - y[point]) < _WORTH_A_LABEL:
                continue
            heights.append(y[point])
            row = rows[firsts[point]]
            label = f"{predictions['input'][row]} → {predictions['candidate'][row]}"
            label = shortened(f"e.g. {label}" if pooled else label, _SIDE / 2, _LABEL_SIZE)
            # A label points away from the diagonal, where most points lie, if it has the room.
            room = text_width(label, _LABEL_SIZE) / _SIDE
            leftwards = x[point] > (room if y[point] > x[point] else 1 - room)
            axes.annotate(
                label,
                (x[point], y[point]),
                (-5 if leftwards else 5, 0),
                textcoords="offset points",
                ha="right" if leftwards else "left",
                va="center",
                fontsize=_LABEL_SIZE,
            )
    return figure
