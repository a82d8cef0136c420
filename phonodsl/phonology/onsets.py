"""The onsets of words whose vowels the inventory may not have."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode, is_spaced
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.markings import as_written
from phonodsl.phonology.splitting import symbols_in
from phonodsl.phonology.syllables import project, vowels_of, word_part
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.reporter import quietly


def onsets_of(corpus: Corpus, inventory: Inventory) -> Corpus:
    """Each word up to its first vowel. The inventory need not have the vowels, nor what follows.

    >>> onsets_of(Corpus(["S T R IY M", "AE T"], np.ones(2), [1, 2]), Inventory(("S", "T"))).forms
    ['S T R', '∅']
    """
    return words_and_onsets(corpus, inventory)[1]


def words_and_onsets(corpus: Corpus, inventory: Inventory) -> tuple[Words, Corpus]:
    words, widened, vowels = with_vowels(corpus, inventory)
    return words, replace(corpus, forms=word_part(words, widened, "onset", vowels).forms)


def share_with_vowels(corpus: Corpus, inventory: Inventory) -> float:
    words, widened, vowels = with_vowels(corpus, inventory)
    return float(np.mean(project(words, widened, vowels).lengths > 0))


def unknown_symbols(forms: Iterable[str], inventory: Inventory) -> list[str]:
    """The symbols that the inventory lacks or, in unspaced words, the characters that may be."""
    forms, inventory = list(forms), as_written(inventory)
    symbols = symbols_in("\n".join(forms), inventory, is_spaced(forms))
    return sorted(
        set(symbols) - {"\n", EMPTY_WORD, *inventory.codes, *inventory.transcription.skip}
    )


def with_vowels(corpus: Corpus, inventory: Inventory) -> tuple[Words, Inventory, SegmentSet]:
    """The words in an inventory widened to cover them, and its vowels."""
    extra = unknown_symbols(corpus.forms, inventory)
    plain = as_written(inventory)
    widened = replace(plain, segments=(*plain.segments, *extra))
    vowels = vowels_of(inventory) | (vowels_of(widened) - inventory.everything)
    # Scoring gives the same warnings later, where they apply.
    with quietly():
        return encode(corpus, widened), widened, vowels
