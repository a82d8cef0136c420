"""A grammar's `syllable` lines as one deterministic machine, which parses a corpus at once.

A state is the set of guesses that are still alive, each in a numbered slot. An arc says, for each
slot of the state that it leads to, which slot that guess came from and what it took the segment
for. Only one slot can end a word, so following its parents back gives the parse. The engine runs
a constraint in every slot instead, and so never has to mark a word.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.partition import firsts, minimised, numbered_rows
from phonodsl.phonology.patterns import Role
from phonodsl.phonology.syllable_guesses import Guess, Guesser

MAX_SYLLABIFIER_STATES = 5_000

LABELS = 2 * len(Role)
"""A label is a role, plus `len(Role)` if the segment starts a syllable other than the first."""

UNUSED = -1
DEAD = 1
"""The guess that no word bears out."""


@dataclass(frozen=True, eq=False)
class Syllabifier:
    """`kinds` gives each symbol's column in `successor`, `parents` and `labels`.

    The last two have a third axis, of slots, and `parents` is `UNUSED` in a slot with no guess.
    `final` is each state's slot that is right if the word ends there. `guesses` is the table of
    guess × kind × label that all this was made from, and `ending` has those that can end a word.
    """

    kinds: Ints
    successor: Ints
    parents: Ints
    labels: Ints
    final: Ints
    guesses: Ints
    ending: Bools

    def moves_by_symbol(self) -> Ints:
        """The next guess, by guess × symbol × label. A morpheme boundary takes the label 0."""
        unchanged = np.full((len(self.guesses), 1, LABELS), DEAD)
        unchanged[:, 0, 0] = np.arange(len(self.guesses))
        return np.concatenate([self.guesses, unchanged], axis=1)[:, self.kinds]

    def parse(self, codes: Ints, lengths: Ints) -> tuple[Ints, Bools]:
        """Each symbol's role, and whether it starts a syllable that is not the word's first."""
        longest_first = np.argsort(-lengths, kind="stable")
        starts = (lengths.cumsum() - lengths)[longest_first]
        longer_than = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        kinds, width = self.kinds[codes], self.successor.shape[1]
        states = np.zeros(len(lengths), np.intp)
        arcs = []
        for position, count in enumerate(longer_than.tolist()):
            arcs.append(states[:count] * width + kinds[starts[:count] + position])
            states[:count] = self.successor.ravel()[arcs[-1]]
        slots = self.final[states]
        labels = np.zeros(len(codes), np.intp)
        for position, taken in reversed(list(enumerate(arcs))):
            chosen = taken * self.parents.shape[2] + slots[: len(taken)]
            labels[starts[: len(taken)] + position] = self.labels.ravel()[chosen]
            slots[: len(taken)] = self.parents.ravel()[chosen]
        return labels % len(Role), labels >= len(Role)


@lru_cache(maxsize=16)
def syllabifier(inventory: Inventory) -> Syllabifier:
    """With no `syllable` lines, a word is one onset. A morpheme boundary changes no state."""
    real = len(inventory.everything)
    kinds: Ints
    moves: Ints
    if inventory.syllables is None:
        kinds = np.zeros(real, np.intp)
        moves = np.full((2, 1, LABELS), DEAD)
        moves[0, 0, Role.ONSET] = 0
        ending = np.array([True, False])
    else:
        guesser = Guesser(inventory, inventory.syllables)
        numbers: dict[tuple[int, ...], int] = {}
        kinds = np.array([numbers.setdefault(guesser.kind(c), len(numbers)) for c in range(real)])
        moves, ending = _guesses(guesser, firsts(kinds).tolist())
        alike = numbered_rows(moves.swapaxes(0, 1).reshape(moves.shape[1], -1))
        kinds, moves = alike[kinds], moves[:, firsts(alike)]
    boundaries = np.full(len(inventory.segments) - real, moves.shape[1])
    return Syllabifier(np.append(kinds, boundaries), *_slots(moves, ending), moves, ending)


def _guesses(guesser: Guesser, codes: list[int]) -> tuple[Ints, Bools]:
    """The minimal table of guess × kind × label, and the guesses that can end a word."""
    guesses: list[Guess | None] = [Guess(), None]
    numbers = {guess: number for number, guess in enumerate(guesses)}
    rows = []
    for guess in guesses:
        rows.append(np.full((len(codes), LABELS), numbers[None]))
        for kind, code in enumerate(codes):
            for role, starts, ahead in guesser.steps(guess, code) if guess else ():
                if ahead not in numbers:
                    numbers[ahead] = len(guesses)
                    guesses.append(ahead)
                rows[-1][kind, role + len(Role) * starts] = numbers[ahead]
        _check_size(len(guesses))
    ending = np.array([[guess is not None and guesser.can_end(guess)] for guess in guesses])
    # Every guess that can never end a word is merged with None, which stays `DEAD`.
    moves, ends = minimised(np.array(rows).reshape(len(rows), -1), ending.astype(np.intp))
    return moves.reshape(len(moves), len(codes), LABELS), ends[:, 0] > 0


def _slots(moves: Ints, ending: Bools) -> tuple[Ints, Ints, Ints, Ints]:
    """The subset construction. A word has one parse, so a guess has one parent."""
    onward = [
        [[(ahead, label) for label, ahead in enumerate(row) if ahead != DEAD] for row in rows]
        for rows in moves.tolist()
    ]
    states: list[tuple[int, ...]] = [(0,)]
    numbers = {states[0]: 0}
    arcs = []
    for state in states:
        for kind in range(moves.shape[1]):
            steps = sorted(
                (ahead, slot, label)
                for slot, guess in enumerate(state)
                for ahead, label in onward[guess][kind]
            )
            target = tuple(ahead for ahead, _, _ in steps)
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            arcs.append((numbers[target], [step[1:] for step in steps]))
        arcs.append((numbers[state], [(slot, 0) for slot in range(len(state))]))
        _check_size(len(states))
    width = max(map(len, states))
    shape = (len(states), moves.shape[1] + 1)
    padded = np.array([steps + [(UNUSED, 0)] * (width - len(steps)) for _, steps in arcs])
    parents, labels = np.moveaxis(padded, 2, 0).reshape(2, *shape, width).copy()
    final = np.array([ending[list(state)].argmax() for state in states])
    return np.array([target for target, _ in arcs]).reshape(shape), parents, labels, final


def _check_size(states: int) -> None:
    if states > MAX_SYLLABIFIER_STATES:
        raise LimitError(
            f"Finding syllables by these `syllable` lines takes more than "
            f"{MAX_SYLLABIFIER_STATES:,} states. Write them with classes, and with fewer stars."
        )
