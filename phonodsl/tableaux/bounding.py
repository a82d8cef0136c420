"""What no weights can do: favour a harmonically bounded candidate, or settle at a finite value."""

from functools import cached_property

import numpy as np
from scipy.optimize import linprog

from phonodsl.phonology.arrays import Bools, Floats
lazy from phonodsl.tableaux.data import Tableaux

MAX_RIVALS = 100
MAX_JOINT_BOUNDING_CHECKS = 500

_CUTS_A_ROUND = 300
_ZERO = 1e-6
_PRICE = 1e-4


def bounded_candidates(tableaux: Tableaux, weights: Floats) -> dict[int, list[int]]:
    """The rows that occur though they are harmonically bounded, each with the rows that bound it.

    One rival bounds a candidate if it does better on some constraint and worse on none. Several do
    so jointly if some mixture of them would (Samek-Lodovici & Prince 1999), for then any weights
    favour one of them. `weights` only spare us the search for the candidates that they favour.
    """
    violations, starts, owners = tableaux.contrasts, tableaux.starts, tableaux.owners
    harmonies = tableaux.sparse_contrasts @ (weights + _ZERO)
    least = np.minimum.reduceat(harmonies, starts)
    rows = np.flatnonzero((tableaux.counts > 0) & (harmonies > least[owners]))
    ranked = np.lexsort((harmonies, owners))
    bounded: dict[int, list[int]] = {}
    for rank in range(min(MAX_RIVALS, int(tableaux.sizes.max()))):
        asked = rows[tableaux.sizes[owners[rows]] > rank]
        rivals = ranked[starts[owners[asked]] + rank]
        better = harmonies[rivals] < harmonies[asked]
        asked, rivals = asked[better], rivals[better]
        beaten = (violations[rivals] <= violations[asked]).all(axis=1)
        bounded |= {int(a): [int(b)] for a, b in zip(asked[beaten], rivals[beaten], strict=True)}
        rows = rows[~np.isin(rows, asked[beaten])]

    rows = rows[tableaux.sizes[owners[rows]] > 2]
    for row in rows.tolist() if len(rows) <= MAX_JOINT_BOUNDING_CHECKS else []:
        start = starts[owners[row]]
        rivals = ranked[start : start + min(tableaux.sizes[owners[row]], MAX_RIVALS)]
        excess = violations[rivals].astype(float) - violations[row]
        mixture = linprog(excess.sum(axis=1), excess.T, np.zeros(len(weights)), bounds=(0, 1))
        if mixture.success and mixture.fun < -_ZERO:
            bounded[row] = sorted(rivals[(mixture.x > _ZERO) & excess.any(axis=1)].tolist())
    return dict(sorted(bounded.items()))


class Directions:
    """The ways in which weights can grow for ever, and never worsen the fit.

    In such a direction, the candidates that occur stay tied for the best harmony of their tableau
    (Albert & Anderson 1984). The fit keeps improving if some other candidate falls behind.
    """

    def __init__(self, tableaux: Tableaux):
        occurs = tableaux.counts > 0
        rows = np.where(occurs, np.arange(len(occurs)), -1)
        winners = np.maximum.reduceat(rows, tableaux.starts)[tableaux.owners]
        self._winners = np.where(winners < 0, np.arange(len(rows)), winners)
        self._must_tie, self._contrasts = occurs, tableaux.contrasts
        self._rows = tableaux.sparse_contrasts
        self._units = self._contrasts.max(axis=0).astype(float).clip(1e-300)
        self._cuts = np.zeros((1, len(self._units)))

    @cached_property
    def unbounded(self) -> Bools:
        """The weights that grow in any such direction."""
        found = np.zeros(len(self._units), dtype=bool)
        while (new := (self._furthest(1.0 - found) > _ZERO) & ~found).any():
            found |= new
        return found

    @cached_property
    def endless(self) -> Bools:
        """Those whose growth improves the fit. A small price on growth leaves out the others."""
        found = np.zeros_like(self.unbounded)
        level = ~self._must_tie
        while self.unbounded.any():
            signs = level - np.bincount(self._winners, level, len(level))
            direction = self._furthest(signs @ self._rows / self._units - _PRICE)
            fallen = level & (self._margins(direction) > _ZERO)
            if not fallen.any():
                break
            found |= direction > _ZERO
            level &= ~fallen
        return found

    def _margins(self, direction: Floats) -> Floats:
        """How fast each candidate falls behind one that occurs."""
        harmonies = self._rows @ (direction / self._units)
        return harmonies - harmonies[self._winners]

    def _furthest(self, gains: Floats) -> Floats:
        """A linear program. A few rows settle it, so each is added only once it is broken."""
        while True:
            direction = linprog(-gains, self._cuts, np.zeros(len(self._cuts)), bounds=(0, 1)).x
            leads = self._margins(direction)
            breaches = np.where(self._must_tie, np.abs(leads), -leads)
            broken = np.flatnonzero(breaches > _ZERO)
            worst = broken[np.argsort(-breaches[broken])[:_CUTS_A_ROUND]]
            if not len(worst):
                return direction
            excess = self._contrasts[worst] - self._contrasts[self._winners[worst]]
            cuts = excess / self._units * np.sign(leads[worst])[:, None]
            self._cuts = np.vstack([self._cuts, cuts])
