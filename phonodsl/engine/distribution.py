"""The probability of words of a given length, for given weights of any size."""

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.columns import column_terms
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals


class Distribution:
    """P(word | its length) = e^−h(word) / Z(length), computed in logarithms.

    Row n of the table holds, for each state, log Σ e^−h over all ways to finish a word with n
    more segments. It grows as longer words are asked about. Here h includes the baseline's `terms`,
    but `mean_penalties` are of the constraints alone. `columns` gives each segment's column, if
    some share one.
    """

    def __init__(
        self,
        automaton: Automaton,
        weights: Floats,
        terms: Floats | float = 0.0,
        columns: Ints | None = None,
    ):
        self._automaton = automaton
        self._columns = np.arange(automaton.successor.shape[1]) if columns is None else columns
        terms, self._shares = column_terms(terms + np.zeros(len(self._columns)), self._columns)
        penalties = automaton.penalties(weights)
        self._steps = penalties[:, :-1] + terms
        self._finite_steps = np.where(np.isinf(self._steps), 0.0, penalties[:, :-1])
        self._rows = [-penalties[:, -1]]
        self._penalty_ahead = np.where(np.isinf(penalties[:, -1]), 0.0, penalties[:, -1])
        self._mean_penalties = [float(self._penalty_ahead[0])]

    def _choices(self, remaining: int, states: Ints | slice) -> tuple[Floats, Floats]:
        """P(next column | state, segments remaining), and those states' entries in the table."""
        ahead = self._rows[remaining - 1][self._automaton.successor[states]] - self._steps[states]
        peak = ahead.max(axis=1, keepdims=True)
        stuck = np.isinf(peak)
        ahead -= np.where(stuck, 0.0, peak)
        np.exp(ahead, out=ahead)
        total = ahead.sum(axis=1, keepdims=True) + stuck
        ahead /= total
        return ahead, (peak + np.log(total))[:, 0]

    def choices(self, remaining: int, states: Ints) -> Floats:
        """P(next segment | state, segments remaining): all 0 where no word can be finished."""
        self._reach(remaining - 1)
        return self._choices(remaining, states)[0].take(self._columns, axis=1) * self._shares

    def after(self, states: Ints, segments: Ints) -> Ints:
        return self._automaton.successor[states, self._columns[segments]]

    def _reach(self, longest: int) -> None:
        while len(self._rows) <= longest:
            choices, row = self._choices(len(self._rows), slice(None))
            self._rows.append(row)
            to_come = self._finite_steps + self._penalty_ahead[self._automaton.successor]
            self._penalty_ahead = np.einsum("sv,sv->s", choices, to_come)
            self._mean_penalties.append(float(self._penalty_ahead[0]))

    def log_normalisers(self, longest: int) -> Floats:
        """log Z for each length from 0 up: −∞ where no word has that length."""
        self._reach(longest)
        return np.array([row[0] for row in self._rows[: longest + 1]])

    def mean_penalties(self, longest: int) -> Floats:
        """The expected penalty for each length from 0 up: 0 where no word has that length."""
        self._reach(longest)
        return np.array(self._mean_penalties[: longest + 1])

    def possible_lengths(self, longest: int) -> Bools:
        """Which lengths some word can have, found without filling in the table."""
        open_arcs = np.isfinite(self._steps)
        alive = np.isfinite(self._rows[0])
        first_seen: dict[bytes, int] = {}
        possible: list[bool] = []
        while len(possible) <= longest:
            since = first_seen.setdefault(alive.tobytes(), len(possible))
            if since < len(possible):  # From here on the answers repeat.
                return (
                    np.append(possible[:since], np.resize(possible[since:], longest + 1 - since))
                    > 0
                )
            possible.append(bool(alive[0]))
            alive = np.asarray((open_arcs & alive[self._automaton.successor]).any(axis=1))
        return np.array(possible)

    def expected(self, lengths: Floats) -> Floats:
        """Each constraint's expected violations among `lengths[n]` words of each length n.

        Words of a length that is not possible add nothing.
        """
        successor = self._automaton.successor
        lengths = np.where(np.isfinite(self.log_normalisers(len(lengths) - 1)), lengths, 0.0)
        flow = np.zeros((len(successor), successor.shape[1] + 1))
        waiting: Floats = np.zeros(len(successor))
        for remaining in range(len(lengths) - 1, 0, -1):
            waiting[0] += lengths[remaining]
            taken = waiting[:, None] * self._choices(remaining, slice(None))[0]
            flow[:, :-1] += taken
            waiting = totals(successor.ravel(), taken.ravel(), len(successor))
        waiting[0] += lengths[0]
        flow[:, -1] = waiting
        return self._automaton.tally(flow)

    def draw(self, lengths: Ints, random: np.random.Generator) -> Ints:
        """Exact samples of these lengths, all of them possible, laid end to end."""
        longest = int(lengths.max(initial=0))
        ends = lengths.cumsum()
        codes = np.zeros(lengths.sum(), dtype=np.int16)
        states = np.zeros(len(lengths), dtype=np.intp)
        for remaining in range(longest, 0, -1):
            words = (lengths >= remaining).nonzero()[0]
            distinct, which = np.unique(states[words], return_inverse=True)
            ladders = self.choices(remaining, distinct).cumsum(axis=1)
            ladders /= ladders[:, -1:]
            segments = _first_above(ladders, which, random.random(len(words)))
            codes[ends[words] - remaining] = segments
            states[words] = self.after(states[words], segments)
        return codes


def _first_above(ladders: Floats, rows: Ints, heights: Floats) -> Ints:
    """Where each of these rows first passes its height, by bisecting them all at once."""
    width, flat = ladders.shape[1], ladders.ravel()
    found = rows * width
    remaining = width
    while remaining > 1:
        half = remaining // 2
        found += half * (flat[found + (half - 1)] <= heights)
        remaining -= half
    return found - rows * width
