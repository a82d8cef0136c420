"""The rules of syllabification, as guesses that are made left to right and checked later.

Each segment's role is guessed as it is read. A guess holds what it still has to prove, and dies
when a later segment shows that a nucleus or an onset could have been longer. Every word has just
one line of guesses that survives to its end.
"""

from collections.abc import Iterator
from typing import NamedTuple

from phonodsl.phonology.inventory import Inventory, Syllables
from phonodsl.phonology.patterns import Role
from phonodsl.phonology.positions import Positions

_FIRST_ONSET, _ONSET, _NUCLEUS, _CODA = range(4)
_PROVEN = -1


class Guess(NamedTuple):
    """The masks hold the positions that were last matched, each in its own pattern.

    `own` is the match of the onset or nucleus now being read. `rival_nuclei` are matches that
    must never be completed, and `rival_onsets` those that must not end just before the next
    nucleus. `rime` follows the `heavy` pattern, or is `_PROVEN` once that has matched.
    """

    part: int = _FIRST_ONSET
    own: int = 0
    rival_nuclei: int = 0
    rival_onsets: int = 0
    heavy: bool = False
    rime: int = 0


class Step(NamedTuple):
    role: Role
    starts_syllable: bool
    guess: Guess


class Guesser:
    """All the ways to go on from a guess. The word's first segment is not marked as a start."""

    def __init__(self, inventory: Inventory, syllables: Syllables):
        self._nucleus = Positions(syllables.nucleus, inventory)
        self._onset = Positions(syllables.onset, inventory)
        self._heavy = Positions(syllables.heavy, inventory)

    def kind(self, code: int) -> tuple[int, ...]:
        """The same for segments that the three patterns treat alike."""
        in_rime = (reading[code] for reading in self._heavy.reading_in)
        patterns = (self._nucleus, self._onset, self._heavy)
        return (*(pattern.reading[code] for pattern in patterns), *in_rime)

    def can_end(self, guess: Guess) -> bool:
        return guess.part == _FIRST_ONSET or self._ends_rime(guess)

    def steps(self, guess: Guess, code: int) -> Iterator[Step]:
        for role, starts, ahead in self._parts(guess, code):
            if ahead.rival_nuclei & self._nucleus.last:
                continue
            if role == Role.ONSET:
                yield Step(role, starts, ahead)
                continue
            heavy, rime = guess.heavy, guess.rime
            if role in (Role.HEAVY, Role.LIGHT):
                heavy, rime = role == Role.HEAVY, 0
            if rime != _PROVEN:
                reading = self._heavy.reading[code] | self._heavy.reading_in[role][code]
                rime = (self._heavy.first | self._heavy.after(rime)) & reading
                if rime & self._heavy.last:
                    rime = _PROVEN
            if heavy or rime != _PROVEN:
                yield Step(role, starts, ahead._replace(heavy=heavy, rime=rime))

    def _ends_nucleus(self, guess: Guess) -> bool:
        return guess.part == _CODA or (
            guess.part == _NUCLEUS and bool(guess.own & self._nucleus.last)
        )

    def _ends_rime(self, guess: Guess) -> bool:
        return self._ends_nucleus(guess) and guess.heavy == (guess.rime == _PROVEN)

    def _parts(self, guess: Guess, code: int) -> Iterator[Step]:
        """The steps that the nucleus and onset allow, before weight is looked at."""
        nucleus, onset = self._nucleus, self._onset
        as_nucleus, as_onset = nucleus.reading[code], onset.reading[code]
        new_nucleus, new_onset = nucleus.first & as_nucleus, onset.first & as_onset
        rival_nuclei = nucleus.after(guess.rival_nuclei) & as_nucleus
        rival_onsets = onset.after(guess.rival_onsets) & as_onset
        if guess.part == _NUCLEUS and (longer := nucleus.after(guess.own) & as_nucleus):
            yield Step(Role.OFFGLIDE, False, Guess(_NUCLEUS, longer, rival_nuclei))
            rival_nuclei |= longer

        if guess.part == _FIRST_ONSET:
            nucleus_may_start = True
        elif guess.rival_onsets & onset.last:
            nucleus_may_start = False
        elif guess.part == _ONSET:
            nucleus_may_start = bool(guess.own & onset.last)
        else:
            nucleus_may_start = self._ends_rime(guess)
        if nucleus_may_start and new_nucleus:
            for role in (Role.HEAVY, Role.LIGHT):
                yield Step(role, guess.part >= _NUCLEUS, Guess(_NUCLEUS, new_nucleus, rival_nuclei))

        # No nucleus may start on a segment that is left outside one.
        rival_nuclei |= new_nucleus
        if guess.part == _FIRST_ONSET:
            yield Step(Role.ONSET, False, Guess(_FIRST_ONSET, 0, rival_nuclei))
        if guess.part == _ONSET and (longer := onset.after(guess.own) & as_onset):
            yield Step(Role.ONSET, False, Guess(_ONSET, longer, rival_nuclei, rival_onsets))
        if self._ends_rime(guess) and new_onset:
            yield Step(Role.ONSET, True, Guess(_ONSET, new_onset, rival_nuclei, rival_onsets))
        if self._ends_nucleus(guess):
            yield Step(Role.CODA, False, Guess(_CODA, 0, rival_nuclei, rival_onsets | new_onset))
