"""Vowels, and the parts of a word that they mark off."""

import unicodedata

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology import arpabet
from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.words import Words

PARTS = ("onset", "rime", "coda")

_VOWEL_LETTERS = frozenset("aeiouyæøœɐɑɒɔəǝɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏıᵻᵿ")
_SYLLABIC_MARKS = frozenset("\u0329\u030d")
_NONSYLLABIC_MARKS = frozenset("\u032f\u0311")


def vowels_of(inventory: Inventory) -> SegmentSet:
    """The segments that are [+syllabic] or, with no such feature, that are spelled as vowels.

    The spellings are those of ARPAbet and the IPA. `y` is the IPA's vowel only beside a `j`,
    since it is the usual spelling of the glide elsewhere.

    >>> sorted(vowels_of(Inventory(("p", "aː", "n̩", "i̯", "AH0", "Y"))))
    ['AH0', 'aː', 'n̩']
    """
    for feature in inventory.features:
        if len(feature) >= len("syl") and "syllabic".startswith(feature.casefold()):
            return inventory.having(feature, "+")
    letters = _VOWEL_LETTERS if "j" in inventory.segments else _VOWEL_LETTERS - {"y"}
    return frozenset(segment for segment in inventory.segments if _is_vowel(segment, letters))


def word_part(
    words: Words, inventory: Inventory, part: str, vowels: SegmentSet | None = None
) -> Words:
    """Each word's first onset, last rime or last coda, with the word's count and row.

    The onset is all that comes before the first vowel, the coda all that follows the last, and
    the rime the last run of vowels with the coda. A word with no vowel is all onset.

    >>> inventory = Inventory(("a", "l", "p"))
    >>> words = Words.from_codes(np.array([2, 1, 0, 2]), np.array([4]), inventory.segments)
    >>> [word_part(words, inventory, part).forms[0] for part in PARTS]
    ['p l', 'a p', 'p']
    """
    if part not in PARTS:
        raise PhonodslError(f"Unknown part {part!r}: choose onset, rime or coda.")
    is_vowel = _members(words, inventory, vowels_of(inventory) if vowels is None else vowels)
    if part == "onset":
        return _kept(words, inventory, _so_far(words, is_vowel) == 0)
    after_last = _from_last(words, is_vowel)
    if part == "coda":
        return _kept(words, inventory, after_last & ~is_vowel)
    follows_vowel = np.roll(is_vowel, 1)
    follows_vowel[words.starts[words.lengths > 0]] = False
    return _kept(words, inventory, _from_last(words, is_vowel & ~follows_vowel))


def project(words: Words, inventory: Inventory, tier: SegmentSet) -> Words:
    """Each word with only the tier's segments left."""
    return _kept(words, inventory, _members(words, inventory, tier))


def vowel_counts(words: Words, inventory: Inventory) -> Ints:
    return _totals(words, _members(words, inventory, vowels_of(inventory)))


def lacks_onset(words: Words, inventory: Inventory) -> Bools:
    """Which words begin with a vowel, or are empty."""
    is_vowel = np.append(_members(words, inventory, vowels_of(inventory)), True)
    return is_vowel[words.starts] | (words.lengths == 0)


def _is_vowel(segment: str, letters: frozenset[str]) -> bool:
    spelling = unicodedata.normalize("NFD", segment).lstrip("ˈˌ'")
    if segment in arpabet.VOWELS or _SYLLABIC_MARKS.intersection(spelling):
        return True
    # A diphthong such as ai̯ has more vowel letters than marks that take syllabicity away.
    glides = sum(character in _NONSYLLABIC_MARKS for character in spelling)
    return spelling[:1] in letters and sum(map(letters.__contains__, spelling)) > glides


def _members(words: Words, inventory: Inventory, segments: SegmentSet) -> Bools:
    return np.array([segment in segments for segment in inventory.segments], bool)[words.codes]


def _totals(words: Words, marked: Bools) -> Ints:
    """How many of each word's segments are marked."""
    running = np.concatenate([[0], np.cumsum(marked)])
    return running[words.starts + words.lengths] - running[words.starts]


def _so_far(words: Words, marked: Bools) -> Ints:
    """For each segment, how many of its word's segments are marked, up to and including it."""
    totals = _totals(words, marked)
    return np.cumsum(marked) - np.repeat(np.cumsum(totals) - totals, words.lengths)


def _from_last(words: Words, marked: Bools) -> Bools:
    """Each word's last marked segment and all after it."""
    so_far = _so_far(words, marked)
    return (so_far > 0) & (so_far == np.repeat(_totals(words, marked), words.lengths))


def _kept(words: Words, inventory: Inventory, kept: Bools) -> Words:
    parts = Words.from_codes(words.codes[kept], _totals(words, kept), inventory.segments)
    return Words(parts.forms, parts.codes, parts.lengths, words.counts, words.rows)
