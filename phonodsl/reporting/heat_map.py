"""A table of O/E ratios as a heat map."""

import numpy as np
from matplotlib.figure import Figure

from phonodsl.analysis.cooccurrence import is_significant
from phonodsl.phonology.table import Table, rows_of
from phonodsl.reporting import figure_style

_REACH = 2
"""The colours run from an O/E of 2^−2 to one of 2^2."""

_CELL, _MARGIN, _LABEL, _KEY = 30, 26, 110, 62


def heat_map(table: Table) -> Figure:
    """Blue for pairs that are avoided, and red for those that are favoured."""
    names = [figure_style.shortened(name, _LABEL) for name in dict.fromkeys(table["first"])]
    ratios = np.array(table["o_over_e"], dtype=float).reshape(len(names), -1)
    shades = np.log2(np.clip(ratios, 2.0**-_REACH, 2.0**_REACH))
    with figure_style.styled():
        widest = max(map(figure_style.text_width, names))
        turned = widest > _CELL - 2
        side, left = _CELL * len(names), widest + _MARGIN
        top = (widest if turned else 10) + _MARGIN
        figure = figure_style.blank(left + side + _KEY, side + top + 8)
        axes = figure_style.panel(figure, left, 8, side, side)
        mesh = axes.pcolormesh(
            shades, cmap="RdBu_r", vmin=-_REACH, vmax=_REACH, edgecolors="white", linewidth=0.6
        )
        for at, cell in enumerate(rows_of(table)):
            row, column = divmod(at, len(names))
            axes.text(
                *(column + 0.5, row + 0.5),
                "–" if cell["o_over_e"] is None else f"{cell['o_over_e']:.2f}",
                ha="center",
                va="center",
                size=7.5,
                color="white" if abs(shades[row, column]) > 0.6 * _REACH else "black",
                weight="bold" if is_significant(cell) else "normal",
            )
        middles = np.arange(len(names)) + 0.5
        axes.set_xticks(middles, names, rotation=90 if turned else 0)
        axes.set_yticks(middles, names)
        axes.set(xlabel="second", ylabel="first", ylim=(len(names), 0))
        axes.xaxis.set_label_position("top")
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)
        height = min(side, 120)
        key = figure.colorbar(
            mesh, figure_style.panel(figure, left + side + 8, 8 + side - height, 8, height)
        )
        key.set_ticks(range(-_REACH, _REACH + 1), labels=["≤ ¼", "½", "1", "2", "≥ 4"])
        key.set_label("O/E")
    return figure
