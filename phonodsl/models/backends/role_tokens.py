"""Segments marked with their roles, for a model that predicts one symbol after another."""

from dataclasses import replace

import numpy as np

from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Choice
from phonodsl.phonology.syllabifier import DEAD, syllabifier
from phonodsl.phonology.words import Words


class RoleTokens:
    """A token is a segment in a role that it can have, and `codes` gives each one's segment.

    The tokens read so far put a word in a state, and `allowed[state]` says which tokens, and last
    whether the end, can follow in a rightly marked word. A model that keeps to those spends no
    probability on markings that no word has.
    """

    def __init__(self, inventory: Inventory):
        assert inventory.syllables
        weightless = replace(inventory.syllables, heavy=Choice(()))
        self._parser = parser = syllabifier(replace(inventory, syllables=weightless))
        # The roles settle where syllables start, so at most one of these two is alive.
        inside, starting = np.split(parser.moves_by_symbol(), 2, axis=2)
        moves = np.where(inside == DEAD, starting, inside)
        possible = (moves != DEAD).any(axis=0)
        self._numbers = possible.cumsum().reshape(possible.shape) - 1
        self._successor = moves[:, possible]
        self.codes: Ints = possible.nonzero()[0]
        self.allowed: Bools = np.column_stack([self._successor != DEAD, parser.ending])

    def marked(self, words: Words) -> Words:
        roles, _ = self._parser.parse(words.codes, words.lengths)
        return replace(words, codes=self._numbers[words.codes, roles])

    def states(self, tokens: Ints, lengths: Ints) -> Ints:
        """For each word in turn, the state before each of its tokens and after the last."""
        states = np.zeros(len(tokens) + len(lengths), np.intp)
        going, starts = np.arange(len(lengths)), lengths.cumsum() - lengths
        for place in range(lengths.max(initial=0)):
            going = going[lengths[going] > place]
            at = starts[going] + place
            states[at + going + 1] = self._successor[states[at + going], tokens[at]]
        return states
