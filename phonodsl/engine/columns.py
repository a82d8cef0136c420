"""One column of an automaton for all the segments that no constraint tells apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.phonology.arrays import Floats, Ints


def merged(parts: Sequence[Automaton]) -> tuple[list[Automaton], Ints]:
    """The same automata with fewer columns, and each segment's column in them."""
    keys: list[list[bytes]] = [[] for _ in range(parts[0].successor.shape[1])]
    for part in parts:
        tables = [part.successor, part.triggers[:, :-1]]
        if part.barred is not None:
            tables.append(part.barred[:, :-1])
        for key, column in zip(keys, np.vstack(tables).T, strict=True):
            key.append(column.tobytes())
    numbers: dict[tuple[bytes, ...], int] = {}
    columns = np.array([numbers.setdefault(tuple(key), len(numbers)) for key in keys])
    kept = np.unique(columns, return_index=True)[1]
    with_closing = np.append(kept, -1)
    narrow = [
        replace(
            part,
            successor=part.successor.take(kept, axis=1),
            triggers=part.triggers.take(with_closing, axis=1),
            barred=None if part.barred is None else part.barred.take(with_closing, axis=1),
        )
        for part in parts
    ]
    return narrow, columns


def column_terms(terms: Floats, columns: Ints) -> tuple[Floats, Floats]:
    """The baseline's term for each column, and each segment's share of its column."""
    log_totals = np.full(columns.max() + 1, -np.inf)
    np.logaddexp.at(log_totals, columns, -terms)
    return -log_totals, np.exp(-terms - log_totals[columns])
