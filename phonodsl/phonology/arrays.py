"""Short names for the array types used throughout, and one typed NumPy call."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def totals(keys: Ints, amounts: Floats, size: int = 0) -> Floats:
    """The sum of the amounts for each key from 0 up, for at least `size` keys."""
    return np.bincount(keys, amounts, size).astype(float, copy=False)
