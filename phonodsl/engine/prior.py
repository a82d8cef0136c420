"""The Gaussian prior on weights. Settings are checked against it before SciPy is loaded."""

import math
from numbers import Real

from phonodsl.errors import PhonodslError


def check_sigma2(sigma2: object) -> None:
    if not (isinstance(sigma2, Real) and 1e-12 <= float(sigma2) < math.inf):
        raise PhonodslError(f"sigma2 must be a number, finite and at least 1e-12, not {sigma2!r}.")
