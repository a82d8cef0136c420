"""How true a generalisation must be to enter the core, and what its length costs it."""

from dataclasses import dataclass

import numpy as np

from phonodsl.phonology.arrays import Floats

PER_WORD = 0.87
"""Each word of a constraint marks its merit down by this factor."""

ATTESTED_RATIO = 0.35
"""A sequence is well attested from this O/E up, if enough words have it."""


@dataclass(frozen=True)
class Standard:
    """A ban's merit is the log likelihood that it would add at `weight`: E(1 − e^−w) − wO.

    That is above 0 only if O/E is under (1 − e^−w)/w, so a high weight asks for few exceptions. An
    exception in a well-attested sequence costs `overreach` more: it shows that the ban is false,
    where scattered exceptions show only that it leaks. Merit adds up over a ban's sequences.
    """

    weight: float
    overreach: float

    def merits(self, observed: Floats, expected: Floats, attested: Floats | float) -> Floats:
        """`attested` is the part of O that is in well-attested sequences."""
        kept = -float(np.expm1(-self.weight))
        return kept * expected - self.weight * observed - self.overreach * attested


BAN = Standard(weight=4.5, overreach=30.0)
"""O/E under 0.22."""

LONG_BAN = Standard(weight=8.0, overreach=30.0)
"""O/E under 0.125, for three positions."""

SKELETON = Standard(weight=4.0, overreach=0.0)
"""For a statement about C and V alone, which no reader takes to be absolute."""

FAMILY = Standard(weight=3.0, overreach=3.0)
"""O/E under 0.32. Agreement and identity have few forms, so they seldom fit by accident."""

ASSIMILATION = Standard(weight=2.0, overreach=1.0)
"""O/E under 0.43, for agreement in place or voice, which prefixes and compounds break."""

HARMONY = Standard(weight=1.0, overreach=0.0)
"""O/E under 0.63. Compounds and loans break vowel harmony freely."""
