"""Finding the states of an automaton that no continuation tells apart."""

import numpy as np

from phonodsl.phonology.arrays import Ints


def numbered_rows(table: Ints) -> Ints:
    """Equal rows get equal numbers, in order of first appearance.

    >>> numbered_rows(np.array([[7, 1], [0, 0], [7, 1]])).tolist()
    [0, 1, 0]
    """
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row, len(numbers)) for row in row_keys(table)], np.intp)


def row_keys(table: Ints) -> list[bytes]:
    """Each row as a key for a dict."""
    rows = np.ascontiguousarray(table)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()


def firsts(numbers: Ints) -> Ints:
    """Where each number, from 0 up, first occurs."""
    return np.unique(numbers, return_index=True)[1]


def minimised(successor: Ints, outputs: Ints) -> tuple[Ints, Ints]:
    """Both tables with equivalent states merged (Moore 1956), and the states' order kept."""
    blocks = numbered_rows(outputs)
    while True:
        ahead = blocks[successor]
        finer = numbered_rows(np.column_stack([blocks, ahead]))
        if finer.max() == blocks.max():
            kept = firsts(blocks)
            return ahead[kept], outputs[kept]
        blocks = finer
