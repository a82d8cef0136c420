"""A tableau for a paper, a handout or a notebook."""

import numpy as np

from phonodsl.render.blocks import Block, Cell, Marked, Notation, Page, rounded
from phonodsl.render.outline import is_named, weight_cells
lazy from phonodsl.analysis.tableau import Tableau


def tableau_page(tableau: Tableau) -> Page:
    """The violated constraints against the words, then the place of each violation."""
    violated = np.flatnonzero(tableau.counts.any(axis=0)).tolist()
    labels: list[Cell] = [
        name if is_named(name, source) else Notation(source)
        for name, source in zip(tableau.names, tableau.sources, strict=True)
    ]
    places: list[list[Cell]] = [
        [Marked(tableau.symbols(word), place), labels[constraint]]
        for word in range(len(tableau.forms))
        for constraint in violated
        for place in tableau.places[word][constraint]
    ]
    blocks = [
        _grid(tableau, labels, violated),
        Block("", ["Violation", "Constraint"], places, "ll"),
    ]
    others = len(labels) - len(violated)
    note = f"Not shown: {others} constraint{'s' * (others > 1)} that no word here violates."
    return Page([block for block in blocks if block.rows], note=note if others else "")


def _grid(tableau: Tableau, labels: list[Cell], violated: list[int]) -> Block:
    """Counts under weights, as in Harmonic Grammar, or else a star for each violation."""
    header = ["", *(labels[constraint] for constraint in violated)]
    align = "l" + "c" * len(violated)
    counts = zip(tableau.shown, tableau.counts[:, violated].tolist(), strict=True)
    if tableau.weights is None or tableau.penalties is None:
        rows = [
            [form, *("*" * count for count in row), "yes" if accepted else "no"]
            for (form, row), accepted in zip(counts, tableau.accepted, strict=True)
        ]
        return Block("", [*header, "accepted"], rows, align + "l", "tableau")
    weights = weight_cells([tableau.weights[constraint] for constraint in violated])
    rows = [["weight", *weights, "", ""]] + [
        [
            form,
            *(str(count or "") for count in row),
            rounded(penalty, 3),
            rounded(np.exp(-penalty), 3),
        ]
        for (form, row), penalty in zip(counts, tableau.penalties, strict=True)
    ]
    return Block("", [*header, "penalty", "maxent"], rows, align + "rr", "tableau")
