"""Forward–backward in plain arithmetic: the inner loop of fitting and learning.

Rescaling at each step keeps long words from underflowing. It would not survive weights in the
hundreds, which fitting never reaches; `distribution` works in logarithms for given weights.
"""

import numpy as np
lazy from scipy.sparse import csr_array

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.columns import column_terms
from phonodsl.engine.moves import moves_of
from phonodsl.engine.objective import covariance_by_slope
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Floats, Ints

MAX_TRELLIS = 30_000_000
"""States × the longest word's segments. Four tables of this size are held at once."""

_SMALL_TABLE = 400_000
"""States × triggers. Up to here a full matrix is nearly as quick, and needs no SciPy."""


class Paths:
    """Sums over all words, for one table of successors and a corpus's lengths.

    `lengths[n]` counts the corpus's words of n segments. Each length has its own normaliser or,
    if `pooled`, all the lengths up to `len(lengths) - 1` share one.
    """

    def __init__(self, successor: Ints, lengths: Floats, pooled: bool = False):
        self._lengths, self._pooled = lengths, pooled
        states = len(successor)
        if states * len(lengths) > MAX_TRELLIS:
            raise LimitError(
                f"A word of {len(lengths) - 1:,} segments is too long to fit with an automaton of "
                f"{states:,} states. Take the longest words out, or use fewer tiers."
            )
        self._moves = moves_of(successor)

    def _advance(self, values: Floats) -> tuple[Floats, Floats, Floats, float]:
        """Mass in each state after each step, the steps' scales, words of each length, Σ log Z."""
        self._moves.weigh(values[:, :-1])
        ahead = np.zeros((len(self._lengths), len(values)))
        scales = np.ones(len(ahead))
        ahead[0, 0] = 1
        for step in range(1, len(ahead)):
            mass = self._moves.forward(ahead[step - 1])
            scales[step] = mass.sum() or 1
            np.divide(mass, scales[step], out=ahead[step])
        with np.errstate(divide="ignore"):  # Hard constraints can rule a length out.
            log_z = np.log(ahead @ values[:, -1]) + np.log(scales).cumsum()
        if self._pooled:
            total, log_all = self._lengths.sum(), np.logaddexp.reduce(log_z)
            return ahead, scales, total * np.exp(log_z - log_all), float(total * log_all)
        seen = self._lengths > 0
        return ahead, scales, self._lengths, float(self._lengths[seen] @ log_z[seen])

    def log_normaliser(self, values: Floats) -> float:
        """Σ log Z over the corpus's words, where `values` is e^−penalty on each arc."""
        return self._advance(values)[3]

    def flow(self, values: Floats) -> tuple[float, Floats]:
        """`log_normaliser`, and how often a corpus drawn from the model takes each arc."""
        ahead, scales, lengths, log_normaliser = self._advance(values)
        closing = values[:, -1].copy()
        shares = np.divide(lengths, ahead @ closing, np.zeros(len(ahead)), where=lengths > 0)
        # One backward pass serves all lengths: the words of each join it at their last step.
        behind = np.zeros_like(ahead)
        for step in range(len(ahead) - 1, 0, -1):
            mass = self._moves.backward(behind[step])
            mass += shares[step] * closing
            np.divide(mass, scales[step], out=behind[step - 1])

        flow = np.empty_like(values)
        flow[:, -1] = shares @ ahead
        flow[:, :-1] = self._moves.meetings(ahead, behind)
        flow *= values
        return log_normaliser, flow


class Likelihood:
    """A corpus's normaliser and expected violations, as functions of the weights.

    `fixed` holds the weights that are not being fitted, hard ones included, and 0 for the rest.
    The weights may be followed by a baseline term for each segment. The expected violations are
    then followed by each segment's expected count. `columns` gives each segment's column, if some
    share one.
    """

    def __init__(
        self, automaton: Automaton, paths: Paths, fixed: Floats, columns: Ints | None = None
    ):
        self._automaton, self._paths = automaton, paths
        self._columns = np.arange(automaton.successor.shape[1]) if columns is None else columns
        penalties = automaton.penalties(fixed)
        self._fixed = penalties if penalties.any() else None
        # One more trigger, armed in every state, carries what depends on the symbol alone.
        always = np.ones((automaton.states, 1), dtype=bool)
        armed = np.hstack([automaton.armed, always])
        self._armed = (armed if armed.size <= _SMALL_TABLE else csr_array(armed)).astype(float)
        self._armed_across = self._armed.T

    def _terms(self, weights: Floats) -> tuple[Floats, Floats]:
        terms = weights[len(self._automaton.opening) :]
        return column_terms(terms if len(terms) else np.zeros(len(self._columns)), self._columns)

    def _values(self, weights: Floats) -> Floats:
        automaton = self._automaton
        opening = weights[: len(automaton.opening)] @ automaton.opening
        everywhere = np.append(self._terms(weights)[0], opening)
        charges = np.vstack([weights[automaton.owners, None] * automaton.triggers, everywhere])
        values = self._armed @ -charges
        if self._fixed is not None:
            values -= self._fixed
        return np.exp(values, out=values)

    def log_normaliser(self, weights: Floats) -> float:
        return self._paths.log_normaliser(self._values(weights))

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """`log_normaliser`, and each constraint's expected violations."""
        log_normaliser, flow = self._paths.flow(self._values(weights))
        passing = self._armed_across @ flow
        expected = self._automaton.gather(passing[:-1], passing[-1, -1])
        segments = passing[-1, self._columns] * self._terms(weights)[1]
        return log_normaliser, np.append(expected, segments)[: len(weights)]

    def covariance(self, weights: Floats) -> Floats:
        return covariance_by_slope(self, weights)
