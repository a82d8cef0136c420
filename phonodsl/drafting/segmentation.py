"""Finding how a word list is written, and which runs of letters are one segment."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from phonodsl.drafting.sounds import arpabet_as_ipa, values_of
from phonodsl.phonology import ipa
from phonodsl.phonology.lookalikes import TIE_BARS
from phonodsl.phonology.splitting import arpabet_respelled, sounds_in, spaced_symbols
from phonodsl.phonology.transcription import Transcription

AFFRICATES = ("tʃ", "dʒ", "tɕ", "dʑ", "ʈʂ", "ɖʐ", "tʂ", "dʐ", "ɗʒ")
"""Pairs that are nearly always one segment, with a tie bar or without."""
OFTEN_CLUSTERS = ("ts", "dz", "pf", "tɬ", "dɮ", "cç", "ɟʝ", "kx", "qχ", "kp", "ɡb", "gb", "ŋm")
NASAL_CLUSTERS = ("mb", "nd", "ɳɖ", "ɲɟ", "ŋɡ", "ŋg")

_SAMPLE_WORDS = 3_000
_SOUND = re.compile(ipa.SOUND)
_PLACE_MARKS = "[\u032a\u0320]?"


@dataclass(frozen=True)
class Segmentation:
    """Words cut into `symbols`, with a line break after each word.

    `text` is the words as the transcription respells them. `joined` lists the runs of letters
    that were taken for one segment with no space or tie bar to say so. `optional` counts the words
    with a part in parentheses.
    """

    transcription: Transcription
    symbols: list[str] = field(repr=False)
    text: str = field(default="", repr=False)
    spaced: bool = True
    joined: tuple[str, ...] = ()
    optional: int = 0


def segmented(forms: Sequence[str], without: tuple[str, ...]) -> Segmentation:
    r"""The words read as ARPAbet if they are, and otherwise as IPA.

    >>> segmented(["ˈtʃai̯.ⁿda"], ()).symbols
    ['tʃ', 'ˈai̯', 'ⁿd', 'a', '\n']
    """
    text = "".join(f"{form}\n" for form in forms)
    sample = forms[:: len(forms) // _SAMPLE_WORDS + 1]
    if _is_arpabet(sample):
        transcription = Transcription("arpabet", without)
        return Segmentation(transcription, spaced_symbols(arpabet_respelled(text, transcription)))
    transcription = Transcription("ipa", without)
    if 10 * len(re.findall(f"(?m)(?:^|[ .])' ?[^ {ipa.VOWELS}]", text)) > text.count("'") > 0:
        # Neither an ejective's mark nor a glottal stop starts a syllable before a consonant.
        transcription = replace(transcription, stress=("'",))
    optional = len(re.findall("(?m)[(⁽].*$", text))
    text = ipa.respelled(text, transcription)
    runs = set(text.split())
    if _is_spaced(sample):
        whole = tuple(sorted(filter(_is_one_segment, runs)))
        return Segmentation(transcription, sounds_in(text, whole), text, optional=optional)
    found = set(_joining(text, forms).findall(" ".join(runs)))
    joined = tuple(sorted(each for each in found if _is_several(each) and values_of(_lower(each))))
    return Segmentation(transcription, sounds_in(text, joined), text, False, joined, optional)


def starts_words(pair: str, text: str) -> bool:
    """Whether the pair begins words about as freely as one consonant would."""
    initial = len(re.findall(f"\n *+{pair}", f"\n{text}")) if pair in text else 0
    return initial > 0 and 20 * initial >= text.count(pair)


def y_is_a_glide(text: str) -> bool:
    """Whether `y` always stands next to a vowel, as it does where it is written for [j]."""
    text = text.replace("Y", "y")
    vowel = f"[{ipa.VOWELS.replace('y', '')}]{ipa.MARK}*"
    beside = re.sub(f"y(?= *[ˈˌ]?{vowel})", "Y", text) if "y" in text else ""
    alone = re.sub(f"({vowel} *)y", r"\1", beside).count("y")
    return 10 * alone < text.count("y") and not re.search(f"y[ː{ipa.NONSYLLABIC}]", text)


def _is_arpabet(forms: Sequence[str]) -> bool:
    symbols = [symbol for form in forms for symbol in form.split() if symbol not in ipa.BREAKS]
    known = list(filter(arpabet_as_ipa, symbols))
    # In lower case, only the two-letter vowels tell it from the IPA.
    telling = sum(symbol.isupper() or symbol[0] in "aeiou" for symbol in known)
    return 10 * len(known) >= 9 * len(symbols) and 5 * telling > len(symbols)


def _is_spaced(forms: Sequence[str]) -> bool:
    """Whether spaces part segments, rather than the syllables or the words of a phrase."""
    tokens = Counter(token for form in forms for token in form.split())
    short = sum(count for token, count in tokens.items() if not _is_several(token))
    return any(" " in form for form in forms) and 2 * short > tokens.total()


def _is_several(run: str) -> bool:
    return not _SOUND.fullmatch(run)


def _is_one_segment(run: str) -> bool:
    """Between spaces it is, unless it is plainly a word or a syllable that was left unspaced."""
    sounds = list(map(values_of, _SOUND.findall(run)))
    if not all(sounds) or values_of(run):
        return True
    return not any(values and values["syllabic"] == "+" for values in sounds)


def _lower(run: str) -> str:
    return run[0].lower() + run[1:]


def _joining(text: str, forms: Sequence[str]) -> re.Pattern[str]:
    """Matches each segment of unspaced IPA."""
    before, after = f"(?:{ipa.MARK}|[{ipa.STRESS}])*", f"{ipa.MARK}*+(?![{TIE_BARS}])"
    pairs = [
        f"[{pair[0]}{pair[0].upper()}]{_PLACE_MARKS}{pair[1]}" for pair in _consonant_pairs(text)
    ]
    click = f"[kɡgŋqɢɴ]{ipa.MARK}?[{ipa.CLICKS}]"
    letters = ipa.VOWELS.replace("y", "") if y_is_a_glide(text) else ipa.VOWELS
    # In NFC, a vowel with an accent is often another character.
    letter = f"[{letters}{ipa.accented(letters, text)}]"
    vowel = f"{letter}{ipa.MARK}*+"
    glide = f"(?={letter}{ipa.MARK}*[{ipa.NONSYLLABIC}]){vowel}"
    diphthongs = [f"{glide}{vowel}(?:{glide})?", f"{vowel}(?:{glide}){{1,2}}"]
    if _is_syllabified(text, forms, vowel):
        diphthongs = [f"(?:{vowel}){{2,3}}"]
    else:
        common = Counter(re.findall("[aɑæeɛoɔəɐʌœ][ɪʊʏ]", text))
        diphthongs += [pair for pair, count in common.items() if 200 * count >= len(forms)]
    return re.compile(f"{before}(?:{'|'.join([*pairs, click, *diphthongs])}){after}|{ipa.SOUND}")


def _consonant_pairs(text: str) -> list[str]:
    """A list that uses tie bars means what it says where it has none."""
    if re.search(f"[{ipa.PLOSIVES}]{ipa.MARK}?[{TIE_BARS}]", text):
        tied = re.sub(f"[{TIE_BARS}]", "‿", text)
        return [pair for pair in AFFRICATES if text.count(pair) > tied.count("‿".join(pair))]
    pairs = [*AFFRICATES, *(pair for pair in OFTEN_CLUSTERS if starts_words(pair, text))]
    # Where b is found only after m, the two are a prenasalised stop.
    bound = (pair for pair in NASAL_CLUSTERS if 20 * text.count(pair) > 19 * text.count(pair[1]))
    return [*pairs, *(pair for pair in bound if starts_words(pair, text))]


def _is_syllabified(text: str, forms: Sequence[str], vowel: str) -> bool:
    """Whether dots or tones part all syllables, so that the vowels between are a diphthong."""
    marked = len(re.findall(f"[.{ipa.TONES}]+", "\n".join(forms[:_SAMPLE_WORDS])))
    if 5 * marked < len(forms[:_SAMPLE_WORDS]):
        return False
    nucleus = re.compile(f"(?:{vowel})+")
    nuclei = Counter(len(nucleus.findall(run)) for run in text[: 10 * _SAMPLE_WORDS].split())
    return 20 * (nuclei.total() - nuclei[0] - nuclei[1]) < nuclei[1]
