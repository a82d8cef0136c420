"""A tableau for a paper, a handout or a notebook."""

import numpy as np

from phonodsl.render.blocks import Block, Cell, Marked, Notation, Page, rounded
from phonodsl.render.outline import is_named, weight_cells
lazy from phonodsl.analysis.tableau import Tableau


def tableau_page(tableau: Tableau) -> Page:
    """The violated constraints against the words, then the place of each violation."""
    violated = tableau.violated
    labels: list[Cell] = [
        name if is_named(name, source) else Notation(source, syllabic=bool(tableau.syllables))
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
    notes = []
    if others := len(labels) - len(violated) - len(tableau.folded):
        counted = "1 constraint" if others == 1 else f"{others} constraints"
        notes.append(f"Not shown: {counted} that no word here violates.")
    if tableau.folded:
        notes.append(f"The column “detail” sums {len(tableau.folded)} more.")
    return Page([block for block in blocks if block.rows], note=" ".join(notes))


def _grid(tableau: Tableau, labels: list[Cell], violated: list[int]) -> Block:
    """Counts under weights, as in Harmonic Grammar, or else a star for each violation."""
    header = ["", *(labels[constraint] for constraint in violated)]
    counts = tableau.counts[:, violated].tolist()
    if tableau.weights is None or tableau.penalties is None:
        rows = [["*" * count for count in row] for row in counts]
        totals = (
            {"detail": [str(count or "") for count in tableau.detail]} if tableau.folded else {}
        )
        totals["accepted"] = ["yes" if accepted else "no" for accepted in tableau.accepted]
        top, align = [], "l"
    else:
        rows = [[str(count or "") for count in row] for row in counts]
        sums = {"detail": tableau.detail} if tableau.folded else {}
        sums |= {"penalty": tableau.penalties, "maxent": np.exp(-tableau.penalties)}
        totals = {name: [rounded(each, 3) for each in column] for name, column in sums.items()}
        weights = weight_cells([tableau.weights[constraint] for constraint in violated])
        top, align = [["weight", *weights, *[""] * len(totals)]], "r"
    body = zip(tableau.shown, rows, *totals.values(), strict=True)
    cells = top + [[form, *row, *ends] for form, row, *ends in body]
    aligns = "l" + "c" * len(violated) + align * len(totals)
    return Block("", [*header, *totals], cells, aligns, "tableau")
