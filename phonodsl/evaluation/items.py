"""Rated or labelled items, and the groups in which they are reported."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonodsl.errors import LimitError
from phonodsl.evaluation.labels import labels_of
from phonodsl.evaluation.responses import Responses, column_of, in_order
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.corpus import Ratings
from phonodsl.reporter import option, warn

ALL = "all"
MAX_GROUPS = 200


class Subset(NamedTuple):
    """Some of the responses, with the positions of the items that they are about."""

    rows: Ints
    responses: Responses


@dataclass(frozen=True, eq=False)
class Items:
    """Each item's form, its label (NaN if it has none), its group, and the responses to them all.

    `sections` has a cell for each response, from the column that divides the table's rows. A
    response with an empty cell there is in `all` only.
    """

    forms: Sequence[str]
    labels: Floats
    groups: Sequence[str]
    responses: Responses
    sections: Sequence[str]

    @property
    def ratings(self) -> Floats:
        """Each item's mean rating, or NaN."""
        return self.responses.means

    @property
    def rated(self) -> bool:
        return not np.isnan(self.ratings).all()

    @property
    def labelled(self) -> bool:
        return not np.isnan(self.labels).all()

    @cached_property
    def subsets(self) -> dict[str, Subset]:
        """Everything, then each section. An item's mean in a section is of that section's rows."""
        subsets = {ALL: Subset(np.arange(len(self.forms)), self.responses)}
        for name, kept in positions(self.sections).items():
            if name:
                title = f"{ALL} (group)" if name == ALL else name
                subsets[title] = Subset(*self.responses.where(kept))
        return subsets

    def where(self, kept: Bools) -> tuple[Ints, Items]:
        """With only some of the responses: the positions of the items left, and those items."""
        rows, responses = self.responses.where(kept)
        forms, groups = ([cells[row] for row in rows] for cells in (self.forms, self.groups))
        sections = [self.sections[at] for at in np.flatnonzero(kept).tolist()]
        return rows, Items(forms, self.labels[rows], groups, responses, sections)

    def groups_labelled(self, label: int) -> list[str]:
        """The groups whose items all have this label."""
        return [
            name
            for name, rows in positions(self.groups).items()
            if name and (self.labels[rows] == label).all()
        ]


def items_of(
    ratings: Ratings,
    good: str | Sequence[str],
    bad: str | Sequence[str],
    by: str | None,
    participant: str | None = None,
) -> Items:
    responses = Responses.of(ratings, participant)
    source, groups = ratings.items.source, ratings.groups or [""] * len(ratings.values)
    if by is None or (ratings.groups and by.casefold() == "group"):
        sections = [groups[item] for item in responses.items.tolist()]
    else:
        sections = column_of(ratings, by)
    if (count := max(len(set(sections)), len(set(groups)))) > MAX_GROUPS:
        raise LimitError(
            f"{source} has {count:,} groups, more than the limit of {MAX_GROUPS:,}. Merge some, or "
            "rename the column if it does not hold groups."
        )
    sides = ([side] if isinstance(side, str) else side for side in (good, bad))
    items = Items(ratings.items.forms, labels_of(ratings, *sides), groups, responses, sections)
    if not items.rated and not items.labelled:
        warn(
            f"{source} has no ratings, and its groups' names don't say which are well formed. "
            f"For AUC, Cohen's d and accuracy, name them with {option('good')} or {option('bad')}."
        )
    return items


def positions(cells: Sequence[str]) -> dict[str, Ints]:
    """Where each value stands: whole numbers in their order, anything else as it first appears.

    >>> {name: rows.tolist() for name, rows in positions(["10", "2", "10"]).items()}
    {'2': [1], '10': [0, 2]}
    """
    found: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        found.setdefault(cell, []).append(row)
    return {name: np.array(found[name]) for name in in_order(list(found))}
