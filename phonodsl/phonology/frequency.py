"""How often each form of a corpus counts as evidence.

A likelihood treats every count as an independent observation, which the tokens of one word are
not. The count of an onset, though, is the number of different words that begin with it.
"""

from pathlib import PurePath

import numpy as np

from phonodsl.reporter import note, option
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.syllables import project, vowels_of, word_part
from phonodsl.phonology.words import Words

# Not all, since a glide may be spelled as a vowel, and a nucleus as a consonant.
_MOST = 2 / 3
_NEARLY_ALL = 0.95


def counted(
    corpus: Corpus, inventory: Inventory, frequency: str | None = None, unknown: str = "error"
) -> tuple[Words, str]:
    """The corpus's distinct forms as evidence, and the scheme that counted them.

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
    return words if frequency == "counts" else words.for_training(frequency), frequency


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


def parts_of_words(words: Words, inventory: Inventory) -> str | None:
    """What these distinct forms are, if they are parts of words rather than whole ones."""
    vowels = project(words, inventory, vowels_of(inventory)).lengths
    if np.mean(vowels == 0) >= _MOST:
        # Consonantal roots, and words in an alphabet whose vowels we can't tell, are longer.
        mostly_short = np.average(words.lengths <= 2, weights=words.counts) > 0.5
        return (
            "onsets or other clusters" if mostly_short and np.median(words.lengths) <= 3 else None
        )
    if np.mean(vowels == words.lengths) > _NEARLY_ALL:
        return "sequences of vowels"
    if np.mean(word_part(words, inventory, "rime").lengths == words.lengths) > _NEARLY_ALL:
        return "rimes"
    return None
