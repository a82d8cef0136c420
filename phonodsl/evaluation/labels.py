"""Which groups of items a model should accept, and which it should reject."""

import re
from collections.abc import Sequence

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Ratings

_GOOD = "acceptable|attested|good|grammatical|harmonic|legal|licit|possible|valid|well[- ]?formed"
_BAD = f"(?:un|in|il|im|dis|non|not)[-_ ]?(?:{_GOOD})|bad|ill[- ]?formed"
_NAMES = {
    1.0: re.compile(f"(?:{_GOOD})(?![a-z])|(?:yes|true)$"),
    0.0: re.compile(f"(?:{_BAD})(?![a-z])|(?:no|false)$"),
}


def labels_of(ratings: Ratings, good: Sequence[str] = (), bad: Sequence[str] = ()) -> Floats:
    """1 for each good item, 0 for each bad one, and NaN for the rest.

    Naming one side makes every other group the other side. With neither named, groups go by their
    usual names; failing that, ratings that are all 0 or 1 are labels themselves.
    """
    groups = ratings.groups or [""] * len(ratings.values)
    names = [name for name in dict.fromkeys(groups) if name]
    for name in (*good, *bad):
        if name not in names:
            known = f"Its groups are: {', '.join(names[:20])}." if names else "It has no groups."
            raise PhonodslError(f"{ratings.items.source} has no group {name!r}. {known}")
        if name in good and name in bad:
            raise PhonodslError(f"The group {name!r} can't be both good and bad.")
    if good or bad:
        label = dict.fromkeys(good or names, 1.0)
        label |= dict.fromkeys(bad or [name for name in names if name not in good], 0.0)
    else:
        label = {name: usual_label(name) for name in names}
        if not {0, 1} <= set(label.values()):
            binary = set(ratings.values.tolist()) == {0, 1}
            return ratings.values if binary else np.full(len(groups), np.nan)
    return np.array([label.get(group, np.nan) for group in groups])


def usual_label(group: str) -> float:
    """What a group's name says of its items.

    >>> [usual_label(name) for name in ("Attested", "illicit-k", "marginal", "no-ejective")]
    [1.0, 0.0, nan, nan]
    """
    return next((label for label, names in _NAMES.items() if names.match(group.casefold())), np.nan)
