"""Taking away what surrounds the tableaux in a working sheet: results, weights and headings."""

import re
from dataclasses import replace

from phonodsl.reporter import note
from phonodsl.tables.grid import Grid, shown
from phonodsl.tables.numbers import is_number

INPUT, CANDIDATE, FREQUENCY, FIRST_CONSTRAINT = range(4)

_END = "[end of tableaux]"  # OT-Help's settings follow it.
_LAST_ROW = re.compile(r"(?:grand )?totals?:?|sum:?|```", re.IGNORECASE)
_RESULT = re.compile(
    r"(?:e|exp|ln|log)?(?:h|harmony|score|penalty|p|prob|probability)|z|maxent(?:value)?"
    r"|(?:pred(?:icted)?|obs(?:erved)?|expected)(?:p|prob|probability|proportion|share)?"
)


def result_columns(header: list[str], below: Grid) -> list[int]:
    """The last columns, if they hold what was worked out from the weights, as for Excel's Solver.

    A constraint may be called H or P too, so the first must be named as a result and have
    fractions, and none of those after it may look like a constraint.
    """
    named = [bool(_RESULT.fullmatch(re.sub(r"[\W_]", "", each).casefold())) for each in header]
    first = len(header)
    for at in reversed(range(FIRST_CONSTRAINT, len(header))):
        fractions = any(map(_is_fraction, set(below.columns[at])))
        spelled_out = named[at] and len(header[at]) > 4 and not header[at].startswith("*")
        if spelled_out or (named[at] and (fractions or first < len(header))):
            first = at
        elif header[at] and not fractions:
            break
    if results := [shown(name) for name in header[first:] if name]:
        note(f"{below.source}: passed over {', '.join(results)}, as results and not constraints.")
    return list(range(first, len(header)))


def is_weights_row(cells: list[str]) -> bool:
    """Numbers under the constraints' names, with no candidate beside them."""
    labels = "".join(cells[:FIRST_CONSTRAINT]).casefold().rstrip("s:")
    filled = list(filter(None, cells[FIRST_CONSTRAINT:]))
    return labels in ("", "w", "weight") and bool(filled) and all(map(is_number, filled))


def candidate_rows(body: Grid, headers: list[list[str]]) -> Grid:
    """Without the header repeated above each tableau, and with a lone input moved down a row."""
    inputs = body.columns[INPUT]
    if _END in inputs:
        body = body.take(slice(inputs.index(_END)))
    elif len(body) and not body.columns[CANDIDATE][-1] and _LAST_ROW.fullmatch(inputs[-1]):
        body = body.take(slice(-1))
    inputs, candidates = list(body.columns[INPUT]), body.columns[CANDIDATE]
    headings = {header[CANDIDATE] for header in headers} | {""}
    suspects = [row for row, cell in enumerate(candidates) if cell in headings]
    passed = set()
    for row in suspects:
        rest = body.row(row)[CANDIDATE:]
        if not any(rest) or any(rest == header[CANDIDATE:] for header in headers):
            is_lone = inputs[row] not in (header[INPUT] for header in headers)
            if is_lone and (row + 1 == len(body) or inputs[row + 1]):
                continue  # An input with no candidates is a fault.
            passed.add(row)
            if is_lone:
                inputs[row + 1] = inputs[row]
    if not passed:
        return body
    body = replace(body, columns=[inputs, *body.columns[CANDIDATE:]])
    return body.select([row for row in range(len(body)) if row not in passed])


def _is_fraction(cell: str) -> bool:
    return not cell.isdecimal() and is_number(cell) and not re.fullmatch(r"-?\d+(?:[.,]0*)?", cell)
