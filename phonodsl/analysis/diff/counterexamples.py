"""The shortest words that one grammar accepts and another rejects, both read categorically."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from phonodsl.analysis.diff.acceptors import DEAD, Acceptor, Word, shortest_words
from phonodsl.analysis.diff.alignment import AlignedGrammar
from phonodsl.engine.structure_compiler import well_marked
from phonodsl.phonology.arrays import Bools


def counterexamples(
    accepting: AlignedGrammar, rejecting: AlignedGrammar, covered: Bools, n: int
) -> list[tuple[str, str]]:
    """Up to `n` forms, shortest first, each with why it is rejected. None only if there are none.

    Each reason to reject is searched apart, and gets one word before any gets a second. `covered`
    marks the rejecting constraints that ban nothing beyond some accepting constraint.
    """
    segments = accepting.spec.inventory.segments
    theirs = np.full(len(segments), DEAD)
    theirs[accepting.shared] = rejecting.shared
    known = Acceptor(np.where(theirs == DEAD, DEAD, 0)[None], np.ones(1, dtype=bool))
    targets = [known.complement()] if accepting.own_segments else []
    for number in (~covered).nonzero()[0]:
        ban = Acceptor.obeying(rejecting.parts[number]).complement()
        targets.append(
            replace(ban, successor=np.where(theirs == DEAD, DEAD, ban.successor[:, theirs]))
        )
    filters = [Acceptor.obeying(automaton) for _, automaton in accepting.groups] if targets else []
    if accepting.spec.inventory.boundaries:
        filters.append(Acceptor.obeying(well_marked(accepting.spec.inventory)))
    found = [words for target in targets if (words := shortest_words(target, filters, n))]
    found.sort(key=lambda words: len(words[0]))
    in_turn = (word for turn in zip_longest(*found) for word in turn if word is not None)
    words = sorted(list(dict.fromkeys(in_turn))[:n], key=lambda word: (len(word), word))

    def reason(word: Word) -> str:
        if unknown := dict.fromkeys(segments[code] for code in word if theirs[code] == DEAD):
            return f"no segment {', '.join(unknown)}"
        return rejecting.violated(rejecting.words([theirs[list(word)].tolist()]))[0]

    return list(zip(accepting.words(words).forms, map(reason, words), strict=True))
