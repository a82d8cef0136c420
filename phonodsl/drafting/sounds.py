"""The feature values of a whole segment, which may be written with several letters."""

import re

from phonodsl.drafting.letters import (
    Values,
    changed,
    letter_values,
    prenasalised,
    standard_spelling,
    with_mark,
    with_mark_before,
)
from phonodsl.drafting.prosody import split_prosody
from phonodsl.language import chart
from phonodsl.phonology import ipa

_LETTER = re.compile(f"(?!{ipa.MARK})(.)({ipa.MARK}*)")
_MOST_LETTERS = 4
_SECOND_LETTERS = {"h": "ʰ", "ɦ": "ʱ", "w": "ʷ", "j": "ʲ", "y": "ʲ"}
_SHARED_BY_PARTS = ("nasal", "long", "spread_glottis", "constricted_glottis", "rhotic")

_ARPABET = dict(
    pair.split("=")
    for pair in (
        *("AA=ɑ", "AE=æ", "AH=ʌ", "AO=ɔ", "AW=aʊ", "AX=ə", "AXR=ə˞", "AY=aɪ", "EH=ɛ", "ER=ɜ˞"),
        *("EY=e", "IH=ɪ", "IX=ɨ", "IY=i", "OW=o", "OY=ɔɪ", "UH=ʊ", "UW=u", "UX=ʉ", "CH=tʃ"),
        *("DH=ð", "DX=ɾ", "HH=h", "JH=dʒ", "NG=ŋ", "R=ɹ", "SH=ʃ", "TH=θ", "Y=j", "ZH=ʒ", "Q=ʔ"),
        *("EL=l̩", "EM=m̩", "EN=n̩", "NX=ɾ̃", "WH=ʍ"),
        *(f"{letter}={letter.lower()}" for letter in "BDFGKLMNPSTVWZ"),
    )
)
_STRESS_DIGITS = {"": "", "0": "", "1": "ˈ", "2": "ˌ"}


def arpabet_as_ipa(segment: str) -> str | None:
    """None if it is not ARPAbet.

    >>> arpabet_as_ipa("AY1"), arpabet_as_ipa("ng"), arpabet_as_ipa("A")
    ('ˈaɪ', 'ŋ', None)
    """
    letters = segment.rstrip("012")
    sound, stress = _ARPABET.get(letters.upper()), _STRESS_DIGITS.get(segment[len(letters) :])
    return None if sound is None or stress is None else stress + sound


def values_of(segment: str) -> Values | None:
    """All that is known of an IPA segment, or None if it can't be analysed.

    >>> [values_of("ⁿd͡ʒ")[name] for name in ("sonorant", "delayed_release", "prenasalised")]
    ['-', '+', '+']
    >>> values_of("ˈai̯")["offglide_front"], values_of("@")
    ('+', None)
    """
    spelling, prosody = split_prosody(standard_spelling(segment))
    letters = _LETTER.findall(spelling)
    if not 0 < len(letters) <= _MOST_LETTERS:
        return None
    values = _combined(letters)
    if values is None:
        return None
    for mark in spelling[: spelling.index(letters[0][0])]:
        values = with_mark_before(values, mark)
    return values | prosody


def _combined(letters: list[tuple[str, str]]) -> Values | None:
    (letter, marks), *rest = letters
    if rest and rest[0][0] == letter and set(marks) <= set(rest[0][1]):
        doubled = _combined(rest)
        return doubled and with_mark(doubled, "ː")
    sounds = [values for each in letters if (values := letter_values(*each))]
    if len(sounds) < len(letters):
        return None
    if not rest:
        return sounds[0]
    last, last_marks = rest[-1]
    if last in _SECOND_LETTERS and not any(each in ipa.VOWELS for each, _ in letters[:-1]):
        values = _combined(letters[:-1])
        for mark in _SECOND_LETTERS[last] + last_marks:
            values = values and with_mark(values, mark)
        return values
    if any(each in ipa.VOWELS for each, _ in letters):
        return _diphthong(sounds)
    after = _combined(rest)
    return after and _complex_consonant(sounds[0], after)


def _diphthong(sounds: list[Values]) -> Values | None:
    """The values of its peak, with those of the glides on either side under longer names."""
    peaks = [at for at, values in enumerate(sounds) if values["syllabic"] == "+"]
    if not peaks or any(values["approximant"] == "-" for values in sounds):
        return None
    peak = peaks[len(peaks) // 3]
    values = changed(sounds[peak], "+diphthong")
    for at, glide in enumerate(sounds):
        if at != peak:
            side = "offglide" if at > peak else "onglide"
            side += "" if abs(at - peak) == 1 else str(abs(at - peak))
            values |= _prefixed(side, glide)
            values |= {name: "+" for name in _SHARED_BY_PARTS if glide.get(name) == "+"}
    return values


def _complex_consonant(first: Values, second: Values) -> Values:
    """The part whose values are not kept lends them under longer names."""
    nasal = first["nasal"] == "+" and second["nasal"] == "-"
    if nasal:
        voicing = {"voice": first["voice"]} if second.get("click") else {}
        return prenasalised(second) | voicing | _prefixed("closure", first)
    if second.get("click"):
        return second | {"voice": first["voice"]} | _prefixed("closure", first)
    stop = first["continuant"] == "-" and not first.get("click")
    if stop and second["sonorant"] == "-" and second.get("delayed_release") == "+":
        marked = {name: value for name, value in first.items() if name not in chart.FEATURES}
        marked |= {name: "+" for name in _SHARED_BY_PARTS if first.get(name) == "+"}
        affricate = second | marked | {"continuant": "-", "voice": first["voice"]}
        return affricate | _prefixed("closure", first)
    if stop and second["continuant"] == "-" and first["sonorant"] == second["sonorant"]:
        both = second | first | {name: "+" for name, value in second.items() if value == "+"}
        return both | _prefixed("release", second)
    return changed(first, "+complex") | _prefixed("release", second)


def _prefixed(part: str, values: Values) -> Values:
    return {f"{part}_{name}": value for name, value in values.items()}
