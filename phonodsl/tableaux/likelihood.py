"""The probability of a candidate: e^(−harmony), as a share of that of all in its tableau."""

import numpy as np
from scipy.sparse import csr_array

from phonodsl.engine.objective import Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.phonology.arrays import Floats
lazy from phonodsl.tableaux.data import Tableaux

_ROWS_AT_ONCE = 2_000


class Competitions:
    """The optimiser's `Expectations`, for tableaux whose candidates occur `counts` times."""

    def __init__(self, tableaux: Tableaux, counts: Floats):
        self._tableaux = tableaux
        self._rows = tableaux.sparse_contrasts
        self._columns = self._rows.T
        self._tokens = tableaux.totals(counts)
        self._row_tokens = self._tokens[tableaux.owners]
        self._last: tuple[Floats, float, Floats] | None = None
        self.observed: Floats = self._columns @ counts

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        # Searches start where the last one ended.
        if self._last is None or not np.array_equal(weights, self._last[0]):
            log_z, shares = self._normalised(self._rows @ weights)
            expected = self._columns @ (self._row_tokens * shares)
            self._last = weights.copy(), float(self._tokens @ log_z), expected
        return self._last[1], self._last[2].copy()

    def covariance(self, weights: Floats) -> Floats:
        """Σ n (E[vvᵀ] − E[v]E[v]ᵀ) over the tableaux, where n is a tableau's tokens."""
        contrasts, starts = self._tableaux.contrasts, self._tableaux.starts
        shares = self._normalised(self._rows @ weights)[1]
        gather = csr_array((shares, np.arange(len(shares)), np.append(starts, len(shares))))
        means = (gather @ self._rows).toarray() * np.sqrt(self._tokens)[:, None]
        covariance, roots = -means.T @ means, np.sqrt(self._row_tokens * shares)[:, None]
        for start in range(0, len(roots), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scaled = contrasts[rows] * roots[rows]
            covariance += scaled.T @ scaled
        return covariance

    def log_probabilities(self, weights: Floats) -> Floats:
        harmonies = self._rows @ weights
        return -harmonies - self._normalised(harmonies)[0][self._tableaux.owners]

    def best(self, prior: Prior, start: Floats | None = None) -> Floats:
        """The weights that make the counts likeliest, under the prior."""
        spread = self._columns.power(2) @ (
            self._row_tokens / self._tableaux.sizes[self._tableaux.owners]
        )
        objective = Objective(self, self.observed, prior, spread)
        rough = optimise(objective, start, tolerance=0.1)
        # With the curvature, the last digits take a few steps even where the fit is nearly flat.
        return optimise(objective, rough, tolerance=1e-7, covariance=self.covariance(rough))

    def _normalised(self, harmonies: Floats) -> tuple[Floats, Floats]:
        """Each tableau's log Z, and each candidate's probability."""
        tableaux = self._tableaux
        least = np.minimum.reduceat(harmonies, tableaux.starts)
        masses = np.exp(least[tableaux.owners] - harmonies)
        z = tableaux.totals(masses)
        return np.log(z) - least, masses / z[tableaux.owners]
