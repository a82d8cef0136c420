"""Exact sums for a grammar whose syllables can't be settled while reading plain segments.

With `syllable onset = C*`, any number of consonants may wait to become codas, which no state can
remember. So the automaton reads tokens, each a segment marked with its role, and bars every
marking but the right one. A word still has just one path.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.compiler import compile_grammar, compile_marked
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.exact import Exact
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.phonology.arrays import Bools, Floats, Ints, totals
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.syllabifier import DEAD, syllabifier


class MarkedExact(Exact):
    """`parts` has None for the constraints to be compiled over tokens. Raises `LimitError`."""

    def __init__(
        self,
        inventory: Inventory,
        constraints: Sequence[Constraint],
        parts: Sequence[Automaton | None],
    ):
        parser = syllabifier(inventory)
        moves = parser.moves_by_symbol()
        possible = (moves != DEAD).any(axis=0)
        self._codes, labels = possible.nonzero()
        successor = moves[:, possible].astype(np.int32)
        barred = np.column_stack([successor == DEAD, ~parser.ending])
        widened = [
            self._widened(part) if part else compile_marked(inventory, each, self._codes, labels)
            for each, part in zip(constraints, parts, strict=True)
        ]
        boundaries = self._widened(compile_grammar(inventory, []))
        super().__init__([Automaton.unconstrained(successor, barred), *widened, boundaries])

    def _widened(self, plain: Automaton) -> Automaton:
        with_closing = np.append(self._codes, -1)
        return replace(
            plain,
            successor=plain.successor[:, self._codes],
            triggers=plain.triggers[:, with_closing],
            barred=None if plain.barred is None else plain.barred[:, with_closing],
        )

    def by_column(self, shares: Floats) -> Floats:
        return super().by_column(shares[self._codes])

    def distribution(self, weights: Floats, terms: Floats) -> Distribution:
        by_token = (terms + np.zeros(self._codes[-1] + 1))[self._codes]
        distribution = _Unmarking(self.automaton, weights, by_token, self.columns)
        distribution.codes = self._codes
        return distribution

    def likelihood(self, hard: Bools, lengths: Floats, pooled: bool = False) -> Likelihood:
        paths = Paths(self.automaton.successor, lengths, pooled)
        likelihood = _Tied(self.automaton, paths, np.where(hard, HARD, 0.0), self.columns)
        likelihood.codes = self._codes
        return likelihood


class _Unmarking(Distribution):
    """It draws tokens, and gives their segments."""

    codes: Ints

    def draw(self, lengths: Ints, random: np.random.Generator) -> Ints:
        return self.codes[super().draw(lengths, random)]


class _Tied(Likelihood):
    """A segment has one term, and one expected count, whatever its role."""

    codes: Ints

    def _by_token(self, weights: Floats) -> Floats:
        own, terms = np.split(weights, [len(self._automaton.opening)])
        return np.append(own, terms[self.codes]) if len(terms) else own

    def log_normaliser(self, weights: Floats) -> float:
        return super().log_normaliser(self._by_token(weights))

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        log_normaliser, expected = super().__call__(self._by_token(weights))
        own, tokens = np.split(expected, [len(self._automaton.opening)])
        return log_normaliser, np.append(own, totals(self.codes, tokens)) if len(tokens) else own
