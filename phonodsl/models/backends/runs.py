"""Array work on items laid end to end in runs, as the segments of `Words` are."""

from collections.abc import Sequence

import numpy as np

from phonodsl.phonology.arrays import Floats, Ints


def owners(lengths: Ints) -> Ints:
    """The run that each item is in.

    >>> owners(np.array([2, 0, 1])).tolist()
    [0, 0, 2]
    """
    return np.repeat(np.arange(len(lengths)), lengths)


def offsets(lengths: Ints) -> Ints:
    """Each item's place in its run.

    >>> offsets(np.array([2, 0, 1])).tolist()
    [0, 1, 0]
    """
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """The total of each group's values. Given no items, `bincount` would return integers."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def on_every_axis(matrices: Sequence[Floats], flat: Floats) -> Floats:
    """(first ⊗ … ⊗ last) · flat, without forming the Kronecker product."""
    for matrix in matrices:
        flat = (matrix @ flat.reshape(matrix.shape[1], -1)).T.ravel()
    return flat
