"""Words drawn with known probabilities, close to those of a grammar too large for one automaton.

The constraints are packed into the largest exact automata that are quick to use. Each segment is
drawn from the product of what each automaton would choose on its own, the baseline being counted
just once. A grammar that fits in one automaton is drawn from exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.exact import Exact
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Choice
from phonodsl.phonology.specification import Constraint
from phonodsl.reporter import stop_if_cancelled

_PART_ARCS = 200_000
_OPTIONS = 200
"""A constraint with no automaton is stood in for by its alternatives, if it has at most these."""

_CACHE_FLOATS = 2**16


@dataclass(frozen=True, eq=False)
class _Piece:
    number: int
    tier: str
    automaton: Automaton


class Proposal:
    """`parts` has each constraint's automaton, or None where it is too large to have one."""

    def __init__(
        self,
        inventory: Inventory,
        constraints: Sequence[Constraint],
        parts: Sequence[Automaton | None],
    ):
        pieces = [
            _Piece(number, constraint.tier.name if constraint.tier else "", automaton)
            for number, (constraint, part) in enumerate(zip(constraints, parts, strict=True))
            for automaton in ([part] if part else _stand_ins(inventory, constraint))
        ]
        pieces.sort(key=lambda piece: piece.tier)
        self._groups = _packed(pieces, compile_grammar(inventory, []))

    def draw(
        self, weights: Floats, terms: Floats, lengths: Ints, random: np.random.Generator
    ) -> tuple[Ints, Floats]:
        """Words of these `lengths`, which ascend, laid end to end, and their log probabilities.

        That of a word that ran into hard constraints on every side is +∞, to give it no weight.
        """
        experts = [exact.distribution(weights[own], terms) for exact, own in self._groups]
        states = np.zeros((len(experts), len(lengths)), dtype=np.intp)
        ends = lengths.cumsum()
        codes = np.zeros(lengths.sum(), dtype=np.int16)
        log_probabilities = np.zeros(len(lengths))
        band = _CACHE_FLOATS // len(terms) + 1
        for remaining in range(int(lengths.max(initial=0)), 0, -1):
            stop_if_cancelled()
            first = int(lengths.searchsorted(remaining))
            tables: list[Floats] = []
            rows = []
            for expert, own_states in zip(experts, states, strict=True):
                distinct, which = np.unique(own_states[first:], return_inverse=True)
                choices = expert.choices(remaining, distinct)
                tables.append(choices * np.exp(terms - terms.max()) if tables else choices)
                rows.append(which)
            chances = 1 - random.random(len(lengths) - first)
            segments = np.zeros(len(chances), dtype=np.intp)
            for start in range(0, len(chances), band):
                some = slice(start, start + band)
                odds = tables[0][rows[0][some]]
                for table, which in zip(tables[1:], rows[1:], strict=True):
                    odds *= table[which[some]]
                segments[some], log_shares = _chosen(odds, chances[some])
                log_probabilities[first:][some] += log_shares
            codes[ends[first:] - remaining] = segments
            for expert, own_states in zip(experts, states, strict=True):
                own_states[first:] = expert.after(own_states[first:], segments)
        return codes, log_probabilities


def _chosen(odds: Floats, chances: Floats) -> tuple[Ints, Floats]:
    """A column for each row, by its odds, and the log of that column's share."""
    ladders = odds.cumsum(axis=1)
    total = ladders[:, -1]
    columns = (ladders >= (chances * total)[:, None]).argmax(axis=1)
    taken = odds[np.arange(len(odds)), columns]
    return columns, np.log(np.divide(taken, total, np.full(len(odds), np.inf), where=taken > 0))


def _stand_ins(inventory: Inventory, constraint: Constraint) -> list[Automaton]:
    """`*C$1 ... C$1` must remember every set of consonants, but `*p ... p` only one."""
    pattern = constraint.pattern
    if constraint.required or not isinstance(pattern, Choice) or len(pattern.options) > _OPTIONS:
        return []
    try:
        return [
            compile_constraint(inventory, replace(constraint, pattern=option))
            for option in pattern.options
        ]
    except LimitError:
        return []


def _packed(pieces: list[_Piece], frame: Automaton) -> list[tuple[Exact, Ints]]:
    """Automata for the pieces, each with its constraints' numbers. Tiers stay whole if they can."""
    numbers = np.array([piece.number for piece in pieces], dtype=np.intp)
    automata = [*(piece.automaton for piece in pieces), frame]
    if len(pieces) < 2:
        return [(Exact(automata), numbers)]
    try:
        return [(Exact(automata, _PART_ARCS), numbers)]
    except LimitError:
        inner = range(1, len(pieces))
        between_tiers = [at for at in inner if pieces[at - 1].tier != pieces[at].tier]
        cut = min(between_tiers or inner, key=lambda at: abs(2 * at - len(pieces)))
        return _packed(pieces[:cut], frame) + _packed(pieces[cut:], frame)
