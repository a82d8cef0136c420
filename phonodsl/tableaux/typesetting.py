"""Fitted tableaux for a paper or a handout."""

from collections.abc import Mapping
from itertools import groupby

from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Block, Page, rounded

_RESULTS = ("harmony", "observed", "predicted")


def tableaux_page(predictions: Table, weights: Mapping[str, float]) -> Page:
    """A tableau for each input, from predictions whose last columns are the violations.

    Each shows only the constraints that one of its candidates violates.
    """
    columns = dict(zip(weights, list(predictions.values())[-len(weights) :], strict=True))
    numbers = predictions["tableau"]
    blocks = []
    for _, group in groupby(range(len(numbers)), key=numbers.__getitem__):
        rows = list(group)
        shown = [name for name, column in columns.items() if any(column[row] for row in rows)]
        body = [["weight", *(f"{weights[name]:.2f}" for name in shown), "", "", ""]]
        body += [
            [
                predictions["candidate"][row],
                *(f"{columns[name][row]:g}" if columns[name][row] else "" for name in shown),
                f"{predictions['harmony'][row]:.2f}",
                rounded(round(predictions["observed"][row], 3), 3),
                f"{predictions['predicted'][row]:.3f}",
            ]
            for row in rows
        ]
        header = [predictions["input"][rows[0]], *shown, *_RESULTS]
        blocks.append(Block("", header, body, f"l{'c' * len(shown)}rrr", "tableau"))
    return Page(blocks)
