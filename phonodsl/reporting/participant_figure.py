"""The figure of the models' fit to each participant."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from phonodsl.evaluation.items import positions
from phonodsl.evaluation.participants import OTHERS
from phonodsl.phonology.table import Table
from phonodsl.reporting import figure_style

_MOST_NAMED = 40
_LINE = 12


def participant_figure(fits: Table) -> Figure:
    """Participants run from left to right by how well the others' mean predicts them."""
    by_model = positions(list(fits["model"]))
    r = {name: np.asarray(fits["spearman"])[rows] for name, rows in by_model.items()}
    order = np.argsort(np.nan_to_num(r[OTHERS], nan=-2), kind="stable")
    names = [figure_style.shortened(fits["participant"][at], 44, 7) for at in by_model[OTHERS]]
    named = len(names) <= _MOST_NAMED
    bottom = 26 + (max(figure_style.text_width(each, 7) for each in names) if named else 8)
    figure = figure_style.blank(430, bottom + 182 + _LINE * len(r))
    axes = figure_style.panel(figure, 50, bottom, 370, 170)
    axes.axhline(0, color="#bbb", lw=0.5)
    axes.plot(r.pop(OTHERS)[order], color=figure_style.GREY, lw=1, label=f" the mean of {OTHERS}")
    for number, (name, values) in enumerate(r.items()):
        style = number % len(figure_style.COLOURS)
        axes.plot(
            values[order],
            figure_style.MARKERS[style],
            color=figure_style.COLOURS[style],
            ms=3.5 if named else 2.5,
            alpha=0.85,
            mew=0,
            label=" " + figure_style.shortened(name, 300),  # A legend omits `_name`.
        )
    if named:
        axes.set_xticks(range(len(names)), [names[at] for at in order], rotation=90, size=7)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.set(xlabel="participants, from the least typical to the most", ylabel="Spearman ρ")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0.2, labelspacing=0.3)
    return figure
