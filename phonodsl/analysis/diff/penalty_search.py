"""The words that one grammar penalises most beyond another.

The search is Viterbi's over both grammars at once, keeping one best prefix for each joint state.
Only the states that short words reach are built. It is exact until there are more of them than
fit the beam, and then keeps the best.
"""

from typing import NamedTuple

import numpy as np

from phonodsl.analysis.diff.acceptors import Word, joint_numbers
from phonodsl.analysis.diff.alignment import AlignedGrammar
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.specification import HARD

LARGEST_BEAM_ARCS = 400_000
STIMULUS_BEAM_ARCS = 25_000

STIMULUS_RATIOS = (10.0, 3.0)
"""How many times the lenient grammar's penalty counts against a stimulus, tried in this order.

Counted once, the largest gaps lie among words that both grammars reject, and listeners would
rate them all alike.
"""

_PLAIN_RATIO = 1 + 1e-9
"""Just over 1, so that of equal gaps the more acceptable word wins, and rounding makes no gap."""


class PenaltyDifference(NamedTuple):
    """A word of shared segments, or none, and whether the search that found it was exhaustive."""

    word: Word | None
    exact: bool


class PenaltySearch:
    """Words of 1 to `longest` segments that `strict` penalises more than `lenient` does.

    `twins` pairs the strict constraints with the lenient ones that always count the same.
    """

    def __init__(
        self,
        strict: AlignedGrammar,
        lenient: AlignedGrammar,
        twins: list[tuple[int, int]],
        longest: int,
    ):
        self._strict, self._lenient, self._longest = strict, lenient, longest
        self._gains = [(numbers, strict.on_shared(each)) for numbers, each in strict.groups]
        losses = [(numbers, lenient.on_shared(each)) for numbers, each in lenient.groups]
        self._losses = [
            (each.successor, each.penalties(lenient.weights[numbers])) for numbers, each in losses
        ]
        # A hard constraint outweighs all the others together, however often they are violated.
        finite = sum(abs(side.weights[side.weights < HARD]).sum() for side in (strict, lenient))
        self._weights = np.minimum(strict.weights, STIMULUS_RATIOS[0] * (longest + 2) * finite + 1)
        self._excess = self._weights.copy()
        for ours, theirs in twins:
            self._excess[ours] = max(self._excess[ours] - lenient.weights[theirs], 0)

    def largest(self) -> PenaltyDifference:
        return self._best(self._weights, _PLAIN_RATIO, stimulus=False)

    def stimuli(self, n: int) -> list[Word]:
        """Each word avoids the constraints that did most to set the earlier ones apart."""
        weights = self._weights.copy()
        found: list[Word] = []
        for ratio in (*STIMULUS_RATIOS, _PLAIN_RATIO):
            while len(found) < n and (word := self._best(weights, ratio, stimulus=True).word):
                found.append(word)
                counts = self._strict.matcher.counts(self._strict.shared_words([word]))[0]
                weights[np.where(counts > 0, counts * self._excess, -1).argmax()] = HARD
        return found

    def _best(self, weights: Floats, ratio: float, *, stimulus: bool) -> PenaltyDifference:
        """The shortest word to maximise strict − ratio × lenient, if that is above 0.

        Words that violate a constraint with an infinite entry in `weights` are passed over.
        A stimulus should not just repeat itself, so its length is the one with the best margin
        for each segment, counting each strict constraint once.
        """
        if not self._gains and (stimulus or not self._losses):
            return PenaltyDifference(None, True)
        tables = [(successor, -ratio * penalties) for successor, penalties in self._losses]
        for numbers, automaton in self._gains:
            gains = automaton.penalties(weights[numbers])
            tables.append((automaton.successor, np.where(np.isinf(gains), -np.inf, gains)))
        beam_arcs = STIMULUS_BEAM_ARCS if stimulus else LARGEST_BEAM_ARCS
        words, exact = _best_of_each_length(tables, self._longest, beam_arcs)
        strict, lenient = (
            side.matcher.penalties(side.shared_words(words), side.weights)
            for side in (self._strict, self._lenient)
        )
        margins = strict - ratio * lenient
        parted = margins > 0
        if not parted.any():
            return PenaltyDifference(None, exact)
        if stimulus:
            violated = self._strict.matcher.counts(self._strict.shared_words(words)) > 0
            margins = (violated @ self._weights - ratio * lenient) / list(map(len, words))
        best = parted & np.isclose(margins, margins[parted].max(), rtol=1e-12, atol=0)
        return PenaltyDifference(words[int(best.argmax())], exact)


def _best_of_each_length(
    tables: list[tuple[Ints, Floats]], longest: int, beam_arcs: int
) -> tuple[list[Word], bool]:
    """`tables` has the successors and the arcs' scores of automata whose scores add up."""
    segments = tables[0][0].shape[1]
    beam = beam_arcs // segments
    states: list[Ints] = [np.zeros(1, dtype=np.intp) for _ in tables]
    prefixes, scores = np.zeros((1, 0), dtype=np.intp), np.zeros(1)
    best: list[Word] = []
    exact = True
    for length in range(1, longest + 1):
        running = list(zip(tables, states, strict=True))
        ahead = (scores[:, None] + sum(arcs[at, :-1] for (_, arcs), at in running)).ravel()
        closed = ahead + sum(arcs[:, -1][to[at].ravel()] for (to, arcs), at in running)
        if np.isfinite(closed).any():
            row, code = divmod(int(closed.argmax()), segments)
            best.append((*prefixes[row].tolist(), code))
        if length == longest:
            break
        states = [to[at].ravel() for (to, _), at in running]
        order = np.argsort(-ahead, kind="stable")[: np.isfinite(ahead).sum()]
        firsts = np.unique(joint_numbers(states)[order], return_index=True)[1]
        exact = exact and len(firsts) <= beam
        kept = np.sort(order[np.sort(firsts)[:beam]])
        states, scores = [each[kept] for each in states], ahead[kept]
        prefixes = np.column_stack([prefixes[kept // segments], kept % segments])
    return best, exact
