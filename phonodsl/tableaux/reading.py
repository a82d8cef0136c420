"""Reading tableaux, and counting a grammar's constraints on their candidates."""

import re
from dataclasses import replace

import numpy as np
lazy import pandas as pd

from phonodsl.datasets.locate import locate
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import Source, name_of, read_bytes
from phonodsl.phonology.corpus import Corpus, tidy_forms
from phonodsl.phonology.specification import WeightPrior
from phonodsl.reporter import note, option, warn
from phonodsl.tableaux.data import Miscount, Tableaux
from phonodsl.tableaux.margins import CANDIDATE, FIRST_CONSTRAINT, FREQUENCY, INPUT
from phonodsl.tableaux.sheet import Sheet
from phonodsl.tables.grid import parse_grid, shown
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.phonology.encoding import encode

MAX_TABLEAU_CONSTRAINTS = 2_000

_MISCOUNTS_LISTED = 20
_DRESSING = re.compile(
    r"^(?:[a-z][.)] +(?=[☞☛👉→\[/]))?[☞☛👉→]? *(?:[\[/](?=.*[\]/]$))?|(?<=.)[\]/]$"
)
"""A pointing hand with its row's letter, and the brackets round a candidate."""


def read_tableaux(
    source: Source | pd.DataFrame,
    *,
    sheet: str | None = None,
    grammar: Grammar | Source | None = None,
) -> Tableaux:
    """Tableaux in OTSoft's layout or maxent.ot's, from text, Excel or a DataFrame.

    The constraints of a `grammar` are counted on the candidates, and join the sheet's own. See
    docs/tableaux.md.

    >>> file = getfixture("tmp_path") / "coda.csv"
    >>> _ = file.write_text("Input,Output,Frequency,NoCoda,Max\\npat,pat,1,1,\\n,pa,3,,1")
    >>> read_tableaux(file).fit().predictions().predicted.round(3).tolist()
    [0.25, 0.75]
    """
    if hasattr(source, "to_csv"):
        data, name = source.to_csv(index=False).encode(), "tableaux"
    else:
        data, name = read_bytes(locate(source, prefer_data=True)), name_of(source)
    cells = Sheet.of(parse_grid(data, name, sheet))
    columns = {each: at for at, each in enumerate(cells.names, FIRST_CONSTRAINT) if each}
    starts, inputs = cells.starts(), cells.texts(INPUT)
    counts = cells.numbers(FREQUENCY)
    violations = np.array(list(map(cells.numbers, columns.values()))).reshape(-1, len(counts))
    tableaux = Tableaux(
        name,
        [inputs[start] for start in starts.tolist()],
        starts,
        cells.texts(CANDIDATE),
        counts,
        list(columns),
        np.ascontiguousarray(violations.T),
        {short: full for short, full in zip(cells.short_names, cells.names, strict=True) if full},
    )
    _point_out_slips(tableaux, cells)
    if grammar is not None:
        tableaux = _with_grammar(tableaux, load_grammar(grammar), cells)
    if not tableaux.constraints:
        raise PhonodslError(
            f"{name} has no constraints. Give each a column after the frequencies, or have them "
            f"counted with {option('grammar')}."
        )
    if len(tableaux.constraints) > MAX_TABLEAU_CONSTRAINTS:
        raise LimitError(
            f"{name} has {len(tableaux.constraints):,} constraints, more than the limit of "
            f"{MAX_TABLEAU_CONSTRAINTS:,}."
        )
    return tableaux


def _point_out_slips(tableaux: Tableaux, cells: Sheet) -> None:
    counts, starts = tableaux.counts, tableaux.starts
    if np.allclose(np.add.reduceat(counts, starts), 1, atol=0.011) and (counts % 1).any():
        note(
            f"{tableaux.source}: the frequencies are proportions, so each tableau counts as one "
            "observation. For true errors, tests and AIC, give the counts."
        )
    if len(lone := starts[np.diff(starts, append=len(counts)) == 1]):
        row = int(lone[0])
        others = f" So have {len(lone) - 1:,} more." if len(lone) > 1 else ""
        warn(
            f"{tableaux.source}: the input {shown(tableaux.row_inputs[row])} in cell "
            f"{cells.cell(row, INPUT)} has only one candidate, and so no effect on the weights."
            f"{others} Is an input mistyped, or are the rows out of order?"
        )


def _with_grammar(tableaux: Tableaux, grammar: Grammar, cells: Sheet) -> Tableaux:
    """The grammar's columns come last, except where they replace the sheet's of the same name."""
    forms = tidy_forms([_DRESSING.sub("", each) for each in tableaux.candidates])
    corpus = Corpus(forms, tableaux.counts, cells.body.lines, source=tableaux.source)
    words = encode(corpus, grammar.inventory)
    if len(words) < len(corpus):
        row = int(np.setdiff1d(np.arange(len(corpus)), words.rows)[0])
        raise cells.fault(row, CANDIDATE, "has a symbol that the grammar says to skip.")
    if special := [
        each.name for each in grammar.constraints if each.hard or each.prior != WeightPrior()
    ]:
        note(f"In tableaux, these are weighed like any other constraint: {', '.join(special)}.")

    columns = dict(zip(tableaux.constraints, tableaux.violations.T, strict=True))
    headings = [*tableaux.abbreviations.items(), *((name, name) for name in columns)]
    namesakes = {_bare(heading): full for heading, full in headings}
    miscounts = []
    for constraint, counted in zip(
        grammar.constraints, grammar.matcher.counts(words).T, strict=True
    ):
        name = namesakes.pop(_bare(constraint.name), constraint.name)
        if name in tableaux.constraints:
            column = cells.names.index(name) + FIRST_CONSTRAINT
            miscounts += [
                Miscount(
                    cells.cell(row, column),
                    tableaux.row_inputs[row],
                    tableaux.candidates[row],
                    name,
                    float(columns[name][row]),
                    float(counted[row]),
                )
                for row in np.flatnonzero(counted != columns[name]).tolist()
            ]
        columns[name] = counted.astype(float)
    _tell_of(miscounts, tableaux.source)
    violations = np.array(list(columns.values())).reshape(-1, len(forms)).T
    return replace(tableaux, constraints=list(columns), violations=violations, miscounts=miscounts)


def _bare(name: str) -> str:
    """`*Complex` in a sheet is the grammar's `Complex`."""
    return name.replace(" ", "").removeprefix("*")


def _tell_of(miscounts: list[Miscount], source: str) -> None:
    if not miscounts:
        return
    lines = [
        f"  {each.cell}  {each.input} → {each.candidate}: {each.constraint} is {each.sheet:g} in "
        f"the sheet, but {each.grammar:g} by the grammar"
        for each in miscounts[:_MISCOUNTS_LISTED]
    ]
    if len(miscounts) > _MISCOUNTS_LISTED:
        lines.append(f"  and {len(miscounts) - _MISCOUNTS_LISTED:,} more, listed as `miscounts`")
    warn("\n".join([f"{source}: the grammar's counts replace the cells that differ:", *lines]))
