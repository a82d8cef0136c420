"""Rated or labelled items, and the groups in which they are reported."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.evaluation.ceiling import sampling_variances
from phonodsl.evaluation.labels import labels_of
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.corpus import Ratings
from phonodsl.reporter import option, warn

ALL = "all"
MAX_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Items:
    """For each item its mean rating, that mean's variance and its label, each NaN if it has none.

    `groups` is the ratings' own column, and `sections` the one that divides the table's rows.
    An item with an empty cell there is in `all` only.
    """

    forms: Sequence[str]
    ratings: Floats
    variances: Floats
    labels: Floats
    groups: Sequence[str]
    sections: Sequence[str]

    @property
    def rated(self) -> bool:
        return not np.isnan(self.ratings).all()

    @property
    def labelled(self) -> bool:
        return not np.isnan(self.labels).all()

    @cached_property
    def subsets(self) -> dict[str, Ints]:
        """The positions of all the items, then those of each section."""
        subsets: dict[str, Ints] = {ALL: np.arange(len(self.forms))}
        for name, rows in positions(self.sections).items():
            if name:
                subsets[f"{ALL} (group)" if name == ALL else name] = rows
        return subsets

    def take(self, rows: Ints) -> Items:
        forms, groups, sections = (
            [cells[row] for row in rows.tolist()]
            for cells in (self.forms, self.groups, self.sections)
        )
        ratings, variances, labels = self.ratings[rows], self.variances[rows], self.labels[rows]
        return Items(forms, ratings, variances, labels, groups, sections)

    def groups_labelled(self, label: int) -> list[str]:
        """The groups whose items all have this label."""
        return [
            name
            for name, rows in positions(self.groups).items()
            if name and (self.labels[rows] == label).all()
        ]


def items_of(
    ratings: Ratings, good: str | Sequence[str], bad: str | Sequence[str], by: str | None
) -> Items:
    source, columns = ratings.items.source, ratings.items.columns
    sections = groups = ratings.groups or [""] * len(ratings.values)
    if by is not None:
        matches = [name for name in columns if name.casefold() == by.casefold()]
        if not matches:
            others = f"Its other columns are: {', '.join(columns)}." if columns else ""
            raise PhonodslError(f"{source} has no column {by!r} to group by. {others}".strip())
        sections = columns[matches[0]]
    if (count := max(len(set(sections)), len(set(groups)))) > MAX_GROUPS:
        raise LimitError(
            f"{source} has {count:,} groups, more than the limit of {MAX_GROUPS}. Merge some, or "
            "rename the column if it does not hold groups."
        )
    sides = ([side] if isinstance(side, str) else side for side in (good, bad))
    labels = labels_of(ratings, *sides)
    variances = sampling_variances(ratings)
    items = Items(ratings.items.forms, ratings.values, variances, labels, groups, sections)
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
    numbered = all(name.isdecimal() for name in found)
    names = sorted(found, key=lambda name: (len(name), name)) if numbered else found
    return {name: np.array(found[name]) for name in names}
