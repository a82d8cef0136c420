"""Cutting written words into symbols. The text has a word to a line."""

import re
import unicodedata
from functools import lru_cache

from phonodsl.phonology import ipa
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import TIE_BARS
from phonodsl.phonology.transcription import Transcription


def symbols_in(text: str, inventory: Inventory, spaced: bool) -> list[str]:
    r"""Every symbol in turn, known to the inventory or not, with the line breaks among them.

    >>> symbols_in("tsi\nsax\n", Inventory(("t", "s", "ts", "a", "i")), spaced=False)
    ['ts', 'i', '\n', 's', 'a', 'x', '\n']
    """
    symbols = _cut(text, inventory, spaced)
    if not inventory.runs:
        return symbols
    runs = "|".join(map(re.escape, inventory.runs))
    return re.findall(f"(?:{runs})(?![^ ])|[^ ]+", " ".join(symbols))


def _cut(text: str, inventory: Inventory, spaced: bool) -> list[str]:
    transcription = inventory.transcription
    spellings = tuple(each for each in (*inventory.codes, *transcription.skip) if " " not in each)
    if transcription.alphabet == "ipa":
        text = ipa.respelled(text, transcription, spellings)
        # Among spaced segments, an unknown `ts` is no more `t s` than it is in any other grammar.
        if spaced and not any(map(_is_a_syllable, set(text.split()).difference(spellings))):
            return spaced_symbols(text)
        return sounds_in(text, spellings)
    if transcription.alphabet == "arpabet":
        return spaced_symbols(arpabet_respelled(text, transcription, spellings))
    if spaced:
        return spaced_symbols(text)
    return longest_first(spellings, transcription.marks_lead).findall(text)


def _is_a_syllable(run: str) -> bool:
    """Whether it has both vowels and consonants, as an unspaced word does."""
    letters = re.sub(f"{ipa.MARK}|[{ipa.STRESS}{TIE_BARS}]", "", unicodedata.normalize("NFD", run))
    return len({letter in ipa.VOWELS for letter in letters}) > 1


def spaced_symbols(text: str) -> list[str]:
    return list(filter(None, text.replace("\n", " \n ").split(" ")))


def sounds_in(respelled: str, spellings: tuple[str, ...]) -> list[str]:
    """IPA cut at spaces and between letters, except where several letters spell one segment."""
    return _sounds(spellings).findall(respelled)


def arpabet_respelled(text: str, transcription: Transcription, kept: tuple[str, ...] = ()) -> str:
    """Without what the transcription leaves out, nor breaks other than those that are `kept`."""
    for symbol in (*ipa.BREAKS, *transcription.without):
        if symbol in text and symbol not in kept:
            text = re.sub(f"(?<!\\S){re.escape(symbol)}(?!\\S)", "", text)
    return re.sub("(?<=[A-Za-z])[012]", "", text) if "stress" in transcription.without else text


@lru_cache(maxsize=16)
def longest_first(spellings: tuple[str, ...], marks_lead: bool = True) -> re.Pattern[str]:
    """Matches the longest spelling, or else one character."""
    longer = sorted((spelling for spelling in spellings if spelling[1:]), key=len, reverse=True)
    choices = [
        re.escape(spelling) + (_unless_leading(spelling, spellings) if marks_lead else "")
        for spelling in longer
    ]
    return re.compile("|".join([*choices, "."]), re.DOTALL)


def _unless_leading(spelling: str, spellings: tuple[str, ...]) -> str:
    """`aⁿ` must leave its mark to a following `ⁿd`."""
    stem, mark = spelling[:-1], spelling[-1]
    if mark not in ipa.LEADING or stem not in spellings:
        return ""
    led = [
        re.escape(other[1:])
        for other in spellings
        if other[0] == mark and ipa.with_leading_marks(stem + other) == f"{stem} {other}"
    ]
    return f"(?!{'|'.join(led)})" if led else ""


@lru_cache(maxsize=16)
def _sounds(spellings: tuple[str, ...]) -> re.Pattern[str]:
    sound = re.compile(ipa.SOUND)
    joined = sorted((s for s in spellings if not sound.fullmatch(s)), key=len, reverse=True)
    if not joined:
        return re.compile(f"\n|{ipa.SOUND}")
    whole = f"(?:{'|'.join(map(re.escape, joined))})(?!{ipa.MARK}|[{TIE_BARS}])"
    return re.compile(f"\n|{whole}|{ipa.SOUND}")
