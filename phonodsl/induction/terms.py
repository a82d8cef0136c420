"""What can fill one position of a learned constraint, and what it costs to write down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.natural_classes import Bundle, natural_classes

_GENERALITY = 1.5


@dataclass(frozen=True)
class Term:
    """A natural class or its complement; with no bundle, one segment; with no members, `#`."""

    members: SegmentSet
    bundle: Bundle | None = None
    complement: bool = False


BOUNDARY = Term(frozenset())


def list_terms(
    inventory: Inventory, tier: SegmentSet, features: Sequence[str] | None, complements: bool
) -> list[Term]:
    """The boundary, then each distinct set of the tier's segments by its simplest description."""
    classes = natural_classes(inventory, features, tier)
    terms = [BOUNDARY, *(Term(each.members, each.bundle) for each in classes)]
    if features is None:
        terms += [Term(frozenset([segment])) for segment in inventory.ordered(tier)]
    if complements:
        terms += [Term(tier - each.members, each.bundle, complement=True) for each in classes]
    simplest: dict[SegmentSet, Term] = {}
    for term in terms:
        simplest.setdefault(term.members, term)
    return list(simplest.values())


def membership(terms: Sequence[Term], segments: Sequence[str]) -> Floats:
    """Terms × symbols, where the symbols are the boundary and then `segments`."""
    columns = {segment: column for column, segment in enumerate(segments, 1)}
    matrix = np.zeros((len(terms), len(segments) + 1), dtype=np.float32)
    for row, term in zip(matrix, terms, strict=True):
        row[list(map(columns.__getitem__, term.members)) or 0] = 1
    return matrix


def description_lengths(terms: Sequence[Term]) -> Floats:
    """−log P(term), under a prior that favours large classes with few features.

    P ∝ segments^1.5 × e^−features, halved for a complement. `#` is as likely as `[]`, and a
    segment that no bundle picks out counts as three features.
    """
    sizes = np.array([len(term.members) for term in terms])
    features = np.array([3 if term.bundle is None else len(term.bundle) for term in terms])
    features[sizes == 0], sizes[sizes == 0] = 0, sizes.max()
    complements = np.array([term.complement for term in terms])
    log_odds = _GENERALITY * np.log(sizes) - features - np.log(2) * complements
    return np.logaddexp.reduce(log_odds) - log_odds
