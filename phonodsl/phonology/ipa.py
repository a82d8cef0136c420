"""The IPA's letters and marks, and moving each mark onto the sound that it describes.

Whole lists are rewritten at once, a word to a line, since that is many times faster.
"""

import re
import unicodedata
from collections.abc import Collection

from phonodsl.phonology.lookalikes import TIE_BARS
from phonodsl.phonology.transcription import PROSODY, Transcription

VOWELS = "aeiouyæøœɐɑɒɔəǝɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏıᵻᵿɩɷɿʅʮʯᴀᴇεαәаеіо"
PLOSIVES = "pbtdʈɖcɟkgɡqɢ"
CLICKS = "ʘǀǁǂǃ"
OBSTRUENTS = PLOSIVES + CLICKS + "ɓɗᶑʄɠʛɸβfvθðszʃʒɕʑʂʐçʝxɣχʁɬɮʦʣʧʤʨʥ"
PRENASALS = "ᵐᶬⁿᶮᶯᵑᶰ"
LEADING = PRENASALS + "ᶢᵏʰ"
"""Marks that may describe the consonant after them."""

STRESS = "ˈˌ"
STEPS = "ꜜꜛ↓↑"
TONES = "˥˦˧˨˩꜒꜓꜔꜕꜖0123456789⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
TONE_ACCENTS = "\u030b\u0301\u0304\u0300\u030f\u0302\u030c\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"
SYLLABIC = "\u0329\u030d"
NONSYLLABIC = "\u032f\u0311"
LENGTH = "ː:ˑ꞉\u0306"
BREAKS = "./[]⟨⟩-–—‿¦⁀↗↘"

# Ranges for regular expressions: combining marks but the tie bars, then the raised letters.
_DIACRITICS = (
    "\u0300-\u035b\u035d-\u0360\u0362-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u02e4\u02ea-\u02ff\u1d2c-\u1d6a\u1d78\u1d9b-\u1dbf"
    "\U00010780-\U000107bfⁿⁱ:꞉'’"
)
MARK = f"[{_DIACRITICS}{TONES}{STEPS}]"
SOUND = f"(?:{MARK}|[{STRESS}])*\\S(?:[{TIE_BARS}]\\S|{MARK}|[{TIE_BARS}])*+"
"""A letter with its marks, and whatever a tie bar joins to it."""

_GLIDE = f"[{VOWELS}](?=[{_DIACRITICS}]*[{NONSYLLABIC}])[{_DIACRITICS}]*+"
_PEAK = (
    f"(?:[{VOWELS}](?![{_DIACRITICS}]*[{NONSYLLABIC}])"
    f"|[^\\s{_DIACRITICS}](?=[{_DIACRITICS}]{{0,4}}[{SYLLABIC}]))[{_DIACRITICS}]*+"
)
_NUCLEUS = f"(?:{_GLIDE})?{_PEAK}"
_TONE = f"[{TONES}]++(?:[ ˀ]*[{TONES}]++)*+"
_CODA = f"(?:[^\\n.{VOWELS}{TONES}{SYLLABIC}{STRESS}{STEPS}]|{_GLIDE}){{0,40}}+"


def respelled(text: str, transcription: Transcription, segments: Collection[str] = ()) -> str:
    """The words with stress and tone on their vowels, and a space at each break.

    A break that is one of the `segments` stays.

    >>> respelled("/ˈkan˥˩.ta/", Transcription("ipa")).split()
    ['k', 'ˈa˥˩', 'n', 'ta']
    >>> respelled("ˈk áː ⁿd a", Transcription("ipa", without=("tone", "length"))).split()
    ['k', 'ˈa', 'ⁿd', 'a']
    """
    text = unicodedata.normalize("NFD", text)
    for symbol in transcription.stress:
        text = text.replace(unicodedata.normalize("NFD", symbol), "ˈ")
    for symbol in (*(each for each in "()⁽⁾" if each not in segments), *transcription.without):
        if symbol not in PROSODY:
            text = text.replace(unicodedata.normalize("NFD", symbol), "")
    text = _without_prosody(_with_breaks(text, segments), transcription.without)
    text = _with_prosody_on_vowels(with_leading_marks(text, across_spaces=True))
    # A mark that stands alone has been parted from its letter.
    text = re.sub(f"(?<=[^\\s.])[ .]++({MARK}++)(?![^\\s.])", r"\1", text)
    text = text.replace(".", " . " if "." in segments else " ")
    return unicodedata.normalize("NFC", text)


def with_leading_marks(text: str, *, across_spaces: bool = False) -> str:
    """With a space before each mark of prenasalisation, preaspiration or a click's voicing.

    >>> with_leading_marks("kaⁿda saʰta tʰaⁿ"), with_leading_marks("iᵑ ǃ", across_spaces=True)
    ('ka ⁿda sa ʰta tʰaⁿ', 'i ᵑǃ')
    """
    gap = " *" if across_spaces else ""
    if _has(text, PRENASALS):
        # After a plosive the mark may be its nasal release.
        before = f"(?=[{OBSTRUENTS}])|(?<![{PLOSIVES}].){gap}(?=[{OBSTRUENTS}rɾɽʙl])"
        text = re.sub(f"([{PRENASALS}])(?:{before})", r" \1", text)
    if _has(text, "ᶢᵏ"):
        text = re.sub(f"([ᶢᵏ]){gap}(?=[{CLICKS}])", r" \1", text)
    if "ʰ" in text:
        text = unicodedata.normalize("NFD", text)
        text = re.sub(f"([{VOWELS}][{_DIACRITICS}]{{0,4}}?)ʰ{gap}(?=[ptʈckq])", r"\1 ʰ", text)
        text = text if across_spaces else unicodedata.normalize("NFC", text)
    return text


def accented(letters: str, text: str) -> str:
    """The characters in the text that are one of these letters with accents.

    >>> accented("ae", "ká ñe")
    'á'
    """
    found = (each for each in set(text) if unicodedata.normalize("NFD", each)[0] in letters)
    return "".join(sorted(each for each in found if each not in letters))


def _has(text: str, characters: str) -> bool:
    return any(character in text for character in characters)


def _with_breaks(text: str, segments: Collection[str]) -> str:
    """With a space for each break but the dot. `+` is one only alone: `k+` can be a segment."""
    for mark in BREAKS:
        if mark != "." and mark not in segments:
            text = text.replace(mark, " ")
    for mark in "+_#":
        if mark in text and mark not in segments:
            text = re.sub(f"(?<!\\S){re.escape(mark)}(?!\\S)", " ", text)
    return text


def _without_prosody(text: str, without: Collection[str]) -> str:
    if "stress" in without:
        text = re.sub(f"[{STRESS}]", " ", text)
    if "length" in without:
        text = re.sub(f"[{LENGTH}]", "", text)
    if "tone" in without:
        text = re.sub(f"[{STEPS}]", "", re.sub(_TONE, " ", text))
        text = re.sub(f"(?<![cszjg])[{TONE_ACCENTS}]", "", text)  # č, ś and ǰ have no tone.
    return text


def _with_prosody_on_vowels(text: str) -> str:
    """Stress and downstep go to the next vowel, and a tone to the last vowel before it."""
    if _has(text, TONES):
        text = re.sub(f"(?<=[{TONES}]) +(?=[{TONES}])", "", text)
        text = re.sub(f"({_PEAK}(?:{_GLIDE})*+)({_CODA})({_TONE})", r"\1\3 \2 ", text)
        # Swedish and Norwegian words start with the number of their accent.
        text = re.sub(f"(?m)^[ .]*+({_TONE})([^\\n{TONES}]*?)(?={_NUCLEUS})", r"\2 \1", text)
    if _has(text, STEPS):
        text = re.sub(f"([{STEPS}])([^\\n{STEPS}]*?)(?={_NUCLEUS})", r" \2 \1", text)
        text = re.sub(f"(?m)({_PEAK})({_CODA})([{STEPS}])(?={_CODA}\\.*$)", r"\1\3 \2", text)
    if _has(text, STRESS):
        if "." in text:  # Among dots, a stress mark before a consonant stands for one.
            text = re.sub(f"([{STRESS}])(?! ?[{VOWELS}{TONES}{STEPS}])(?!{_PEAK})", r".\1", text)
        onset = f"[^\\n{STRESS}]*?"
        text = re.sub(f"([{STRESS}])({onset})(?=[{TONES}{STEPS}]*{_NUCLEUS})", r" \2 \1", text)
        text = re.sub(f"[{STRESS}](?![{TONES}{STEPS}]*{_NUCLEUS})", " ", text)
    return text
