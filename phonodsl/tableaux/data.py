"""Tableaux as plain data: a row for each candidate, and a column for each constraint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

from phonodsl.phonology.arrays import Floats, Ints
lazy from phonodsl.tableaux.fitting import FittedTableaux, fit_tableaux


class Miscount(NamedTuple):
    """A cell of the sheet that differs from the grammar's count."""

    cell: str
    input: str
    candidate: str
    constraint: str
    sheet: float
    grammar: float


@dataclass(frozen=True, eq=False, repr=False)
class Tableaux:
    """Make one with `phonodsl.read_tableaux`.

    `inputs` and `starts` have an entry for each tableau: its input, and its first row.
    `candidates`, `counts` and `violations` have one for each row. `abbreviations` maps OTSoft's
    short names of constraints to their full ones.
    """

    source: str
    inputs: Sequence[str]
    starts: Ints
    candidates: Sequence[str]
    counts: Floats
    constraints: Sequence[str]
    violations: Floats
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    miscounts: Sequence[Miscount] = ()

    def __repr__(self) -> str:
        sizes = f"{len(self.inputs):,} tableaux, {len(self.constraints):,} constraints"
        return f"<{self.source}: {sizes}>"

    def fit(self, **settings: Any) -> FittedTableaux:
        """The weights that make the counts likeliest, given `sigma2` or a file of `priors`."""
        return fit_tableaux(self, **settings)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.candidates))

    @cached_property
    def owners(self) -> Ints:
        """The tableau of each row."""
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    @cached_property
    def row_inputs(self) -> list[str]:
        return [self.inputs[owner] for owner in self.owners.tolist()]

    def totals(self, values: Floats) -> Floats:
        """The sum over each tableau's rows."""
        return np.add.reduceat(values, self.starts)

    @cached_property
    def contrasts(self) -> NDArray[Any]:
        """The violations less those that all of a tableau's candidates share, which cancel."""
        # Counts are nearly always small and whole, and bytes are several times faster.
        small = self.violations.astype(np.int8) if self.violations.max() < 128 else self.violations
        counts = small if np.array_equal(small, self.violations) else self.violations
        return counts - np.minimum.reduceat(counts, self.starts)[self.owners]

    @cached_property
    def sparse_contrasts(self) -> csr_array:
        """Most cells of a tableau are empty."""
        height, width = self.contrasts.shape
        filled = np.flatnonzero(self.contrasts != 0)
        values = self.contrasts.ravel()[filled].astype(float)
        ends = np.searchsorted(filled, width * np.arange(height + 1))
        return csr_array((values, filled % width, ends), (height, width))
