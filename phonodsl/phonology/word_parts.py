"""Telling a list of onsets, rimes or other parts of words from a list of whole words."""

import numpy as np

from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
lazy from phonodsl.phonology.syllables import lacks_onset, vowel_counts, word_part

CLUSTERS, WORDS = "clusters", "words"

LONGEST_ONSET = 4
"""A model whose training forms were no longer than this may be a model of onsets."""

# Not all, since a glide may be spelled as a vowel, and a nucleus as a consonant.
_MOST = 2 / 3
_NEARLY_ALL = 0.95


def parts_of_words(words: Words, inventory: Inventory) -> str | None:
    """What these distinct forms are, if they are parts of words rather than whole ones."""
    vowels = vowel_counts(words, inventory)
    if np.mean(vowels == 0) >= _MOST:
        # Consonantal roots, and words in an alphabet whose vowels we can't tell, are longer.
        mostly_short = np.average(words.lengths <= 2, weights=words.counts) > 0.5
        return (
            "onsets or other clusters" if mostly_short and np.median(words.lengths) <= 3 else None
        )
    if np.mean(vowels == words.lengths) > _NEARLY_ALL:
        return "sequences of vowels"
    if np.mean(lacks_onset(words, inventory)) <= _NEARLY_ALL:  # Much quicker than finding rimes.
        return None
    if np.mean(word_part(words, inventory, "rime").lengths == words.lengths) > _NEARLY_ALL:
        return "rimes"
    return None


def vowel_share(words: Words, inventory: Inventory) -> float:
    """The share of the words that have a vowel."""
    return float(np.mean(vowel_counts(words, inventory) > 0))


def kind_of_forms(words: Words, inventory: Inventory) -> str:
    """What a model records of its training forms, so that it can later object to whole words."""
    return CLUSTERS if vowel_share(words, inventory) < 0.1 else WORDS
