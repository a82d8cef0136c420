"""The single responses behind each item's mean rating, and who gave them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from unicodedata import normalize

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.measures import with_ties_restored
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.corpus import Ratings
from phonodsl.reporter import option, warn

_PARTICIPANT = re.compile(r"(?:participant|subject|subj)(?:[-_. ]?(?:id|nr|no|number|code))?", re.I)
_WHOLE = re.compile(r"^([0-9]+)[.,]0$")  # As a program that took the column for numbers writes 12.
_ROUNDING = 0.005


@dataclass(frozen=True, eq=False)
class Responses:
    """One entry for each row of a file of ratings. Every item from 0 up has at least one.

    `sizes` is the column `n`, if each row is itself a mean. `participants` numbers the `names`,
    and is None if the file doesn't say who responded.
    """

    items: Ints
    values: Floats
    sizes: Floats | None
    participants: Ints | None
    names: tuple[str, ...]

    @classmethod
    def of(cls, ratings: Ratings, participant: str | None = None) -> Self:
        """`participant` names the column that says who responded, if its name is unusual."""
        items = np.arange(len(ratings.responses)).repeat(list(map(len, ratings.responses)))
        values, sizes = np.concatenate(ratings.responses), ratings.response_sizes
        if sizes is None and ratings.n is not None:  # These were not read from a table.
            sizes = (ratings.n / np.bincount(items))[items]
        if participant is None:
            participant = next(filter(_PARTICIPANT.fullmatch, ratings.response_columns), None)
        if participant is None:
            return cls(items, values, sizes, None, ())
        cells = column_of(ratings, participant)
        plain = {cell: _WHOLE.sub(r"\1", normalize("NFKC", cell)) for cell in set(cells)}
        cells = [plain[cell] for cell in cells]
        if not any(cells):
            return cls(items, values, sizes, None, ())
        if blank := cells.count(""):
            warn(
                f"{ratings.items.source}: {blank:,} rows have nothing under {participant!r}, and "
                "are taken to be one participant's."
            )
        names = in_order(cells)
        numbers = {name: number for number, name in enumerate(names)}
        return cls(items, values, sizes, np.array([numbers[cell] for cell in cells]), tuple(names))

    @property
    def weights(self) -> Floats:
        return np.ones(len(self.values)) if self.sizes is None else self.sizes

    @cached_property
    def people(self) -> int:
        """How many participants are known to have responded."""
        return 0 if self.participants is None else len(np.unique(self.participants))

    @cached_property
    def means(self) -> Floats:
        return with_ties_restored(self.means_of(np.ones(len(self.names))))

    def means_of(self, times: Floats) -> Floats:
        """Each item's mean, with each participant counted so many times; NaN if none is left."""
        weights = self.weights
        if self.participants is not None:
            weights = weights * times[self.participants]
        with np.errstate(invalid="ignore"):
            # Summing before dividing keeps equal means of whole numbers equal, and so tied.
            return totals(self.items, self.values * weights) / totals(self.items, weights)

    @cached_property
    def variances(self) -> Floats:
        """The variance of each item's mean, or NaN where the file gives no way to know it."""
        means, n = self.means, totals(self.items, self.weights)
        if self.sizes is not None and _are_proportions(means, n):
            return means * (1 - means) / np.where(n > 1, n - 1, np.nan)
        rows = np.bincount(self.items)
        deviations = self.values - (totals(self.items, self.values) / rows)[self.items]
        return totals(self.items, deviations**2) / np.where(rows > 1, rows * (rows - 1), np.nan)

    def where(self, kept: Bools | Ints) -> tuple[Ints, Self]:
        """Some of the responses: the items that they are about, and themselves, renumbered."""
        rows, items = np.unique(self.items[kept], return_inverse=True)
        return rows, replace(
            self,
            items=items,
            values=self.values[kept],
            sizes=None if self.sizes is None else self.sizes[kept],
            participants=None if self.participants is None else self.participants[kept],
        )

    def standardized(self, source: str) -> tuple[Self, Bools]:
        """Each participant's ratings as z-scores, and which of them could be made so."""
        if self.participants is None:
            raise PhonodslError(
                f"{source} has no column 'participant' or 'subject', so there is nobody whose "
                f"ratings to standardize. Name the column with {option('participant')}."
            )
        who, rows = self.participants, np.bincount(self.participants)
        deviations = self.values - (totals(who, self.values) / rows)[who]
        spreads = np.sqrt(totals(who, deviations**2) / np.maximum(rows - 1, 1))
        varied = spreads > 1e-12 * np.abs(self.values).max()
        if not varied.any():
            raise PhonodslError(f"{source}: no participant gave two different ratings.")
        if flat := [self.names[at] for at in np.flatnonzero(~varied)]:
            warn(
                f"{source}: left out {len(flat):,} of {len(rows):,} participants, whose ratings "
                f"never vary: {', '.join(flat[:10])}."
            )
        return replace(self, values=deviations / np.where(varied, spreads, 1)[who]), varied[who]


def column_of(ratings: Ratings, name: str) -> list[str]:
    """A column's cell for each response."""
    columns = ratings.response_columns or {
        title: [cell for cell, own in zip(cells, ratings.responses, strict=True) for _ in own]
        for title, cells in ratings.items.columns.items()
    }
    for each, cells in columns.items():
        if each.casefold() == name.casefold():
            return list(cells)
    others = f" Its other columns are: {', '.join(columns)}." if columns else ""
    raise PhonodslError(f"{ratings.items.source} has no column {name!r}.{others}")


def in_order(cells: list[str]) -> list[str]:
    """The distinct cells: whole numbers in their order, anything else as it first appears."""
    names = list(dict.fromkeys(cells))
    if all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    return names


def _are_proportions(values: Floats, n: Floats) -> bool:
    """Whether each rating is some number of yeses out of n, to two decimals."""
    whole = np.abs(values - np.round(values * n) / n) <= _ROUNDING + 1e-9
    return bool((whole & (values >= 0) & (values <= 1)).all())
