"""How often each form of a corpus counts as evidence.

A likelihood treats every count as an independent observation, which the tokens of one word are
not. The count of an onset, though, is the number of different words that begin with it.
"""

from pathlib import PurePath

from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.word_parts import parts_of_words
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, option


def counted(
    corpus: Corpus, inventory: Inventory, frequency: str | None = None, unknown: str = "error"
) -> tuple[Words, str]:
    """The corpus's distinct forms as evidence, and the scheme that counted them.

    >>> import numpy as np
    >>> onsets = Corpus(["p", "t", "p r"], np.array([50.0, 40, 6]), [1, 2, 3])
    >>> words = Corpus(["p a", "t a", "p r a"], onsets.counts, onsets.lines)
    >>> [counted(each, Inventory(("a", "p", "r", "t")))[1] for each in (onsets, words)]
    ['counts', 'types']
    """
    words = encode(corpus, inventory, unknown)
    if frequency is not None:
        return words.for_training(frequency), frequency
    return recounted(words, inventory, corpus.source)


def recounted(words: Words, inventory: Inventory, source: str) -> tuple[Words, str]:
    """Under the scheme that suits the forms. The user is told which, if there was a choice."""
    words = words.for_training("counts")
    if (words.counts == 1).all():
        return words, "counts"
    frequency, reason = _scheme_for(words, inventory)
    note(f"{PurePath(source).name}: {reason}")
    return words.under(frequency), frequency


def held_out(
    corpus: Corpus, inventory: Inventory, frequency: str | None, unknown: str = "error"
) -> Words:
    """Words to test on. Models trained under different schemes must meet the same counts."""
    return counted(corpus, inventory, "counts" if frequency else None, unknown)[0]


def _scheme_for(words: Words, inventory: Inventory) -> tuple[str, str]:
    parts = parts_of_words(words, inventory)
    if parts is None:
        return "types", (
            "the forms are whole words, so each counts once. To keep the counts, use "
            f"{option('frequency', 'counts')}."
        )
    if (words.counts % 1).any():
        return "scaled", (
            f"the forms are {parts}, with relative frequencies, so the rarest is taken to have "
            "been seen once."
        )
    return "counts", f"the forms are {parts}, so their counts are kept."
