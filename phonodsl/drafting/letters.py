"""The feature values of one IPA letter with its diacritics: Hayes's (2009) chart, extended."""

import unicodedata

from phonodsl.language import chart
from phonodsl.phonology import ipa

type Values = dict[str, str]

# Other spellings of the same sound, in NFD.
_RESPELLINGS = {
    **{"g": "ɡ", ":": "ː", "꞉": "ː", "'": "ʼ", "’": "ʼ", "?": "ʔ", "ɂ": "ʔ", "ǝ": "ə", "ә": "ə"},
    **{"ε": "ɛ", "α": "ɑ", "γ": "ɣ", "φ": "ɸ", "ꞵ": "β", "ꭓ": "χ", "ɩ": "ɪ", "ɷ": "ʊ", "ı": "ɯ"},
    **{"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", "ƛ": "tɬ", "ł": "ɬ"},
    **{"c\u030c": "tʃ", "j\u030c": "dʒ", "s\u030c": "ʃ", "z\u030c": "ʒ", "n\u0303": "ɲ"},
    **{"ɚ": "ə˞", "ɝ": "ɜ˞", "!": "ǃ", "|": "ǀ", "‖": "ǁ", "ˁ": "ˤ", "ᶣ": "ʲʷ", "ᵝ": "ʷ"},
    **{"\u030a": "\u0325", "\u030d": "\u0329", "\u0311": "\u032f", "˕": "\u031e", "˔": "\u031d"},
    **{"˖": "\u031f", "˗": "\u0320", "\u0361": "", "\u035c": "", "c\u0327": "ç", "ʻ": "ʔ"},
    **dict(zip("аеіо", "aeio", strict=True)),  # Cyrillic
}

_IMPLOSIVE = "+implosive +constricted_glottis"
# A letter that the chart lacks is one that it has, with some values changed.
_LETTERS = {
    "ɹ": ("ɹ", "+consonantal"),  # A liquid, though the chart makes it a glide.
    "ɻ": ("ɻ", "+consonantal"),
    "ɐ": ("a", "+raised"),
    "ɜ": ("ə", "+lowered"),
    "ᵻ": ("ɨ", "-tense"),
    "ᵿ": ("ʉ", "-tense"),
    "ᴀ": ("a", "+centralised"),
    "ᴇ": ("e", "+lowered"),
    "ɿ": ("ɨ", "+coronal +anterior"),
    "ʅ": ("ɨ", "+coronal -anterior"),
    "ʮ": ("ʉ", "+coronal +anterior"),
    "ʯ": ("ʉ", "+coronal -anterior"),
    "ɓ": ("b", _IMPLOSIVE),
    "ɗ": ("d", _IMPLOSIVE),
    "ᶑ": ("ɖ", _IMPLOSIVE),
    "ʄ": ("ɟ", _IMPLOSIVE),
    "ɠ": ("ɡ", _IMPLOSIVE),
    "ʛ": ("ɢ", _IMPLOSIVE),
    "ʘ": ("p", "+click"),
    "ǀ": ("t", "+click +distributed"),
    "ǃ": ("ʈ", "+click"),
    "‼": ("ʈ", "+click +retracted"),
    "ǂ": ("ʈ", "+click +distributed"),
    "ǁ": ("t", "+click +lateral"),
    "ʡ": ("ʔ", "+epiglottal"),
    "ʜ": ("ħ", "+epiglottal"),
    "ʢ": ("ʕ", "+epiglottal"),
    "ⱱ": ("ʋ", "+consonantal +tap"),
    "ȶ": ("c", "+anterior"),
    "ȡ": ("ɟ", "+anterior"),
    "ȵ": ("ɲ", "+anterior"),
    "ꞎ": ("ɬ", "-anterior"),
}

# What a diacritic adds to the chart's values for it, so that no two sounds are left alike.
_MARKS = {
    "ʼ": "+ejective",
    "ʰ": "+aspirated",
    "ʱ": "+breathy",
    "\u0324": "+breathy",
    "\u0330": "+creaky",
    "ˑ": "+half_long",
    "\u0306": "+extra_short",
    "˞": "+rhotic",
    "\u0325": "+devoiced",
    "\u032c": "+part_voiced",
    "\u032f": "+semivowel",
    "\u032a": "+dental",
    "\u033a": "+apical",
    "\u033b": "+laminal",
    "\u033c": "+linguolabial",
    "\u0347": "+alveolar",
    "\u031f": "+advanced",
    "\u0320": "+retracted",
    "\u031d": "+raised",
    "\u031e": "+lowered",
    "\u0308": "+centralised",
    "\u033d": "+mid_centralised",
    "\u0318": "+advanced_tongue_root",
    "\u0319": "+retracted_tongue_root",
    "\u0339": "+more_round",
    "\u031c": "+less_round",
    "\u0328": "+nasal",
    "\u0323": "+underdot",
    "\u0334": "+velarised",
    "\u031a": "+unreleased",
    "\u0348": "+fortis",
    "\u0349": "+lenis",
    "\u0353": "+fricated",
    "ˡ": "+lateral_release",
    "ˢ": "+sibilant_release",
    "ᶻ": "+sibilant_release",
    "ˣ": "+velar_release",
    "ᵊ": "+schwa_release",
    "ʳ": "+rhotic",
    "ʴ": "+rhotic",
    "˭": "-spread_glottis +unaspirated",
    "ᶢ": "+voice",
    "ᵏ": "-voice",
    **{mark: f"+{feature}" for mark, feature in chart.SECONDARY.items()},
}
_BEFORE = {"ʰ": "+spread_glottis +preaspirated", "ˀ": "+constricted_glottis +preglottalised"}


def standard_spelling(segment: str) -> str:
    """In NFD, with the IPA's own symbols for keyboard and older ones, and no tie bars.

    >>> standard_spelling("ʧ:"), standard_spelling("g͡b")
    ('tʃː', 'ɡb')
    """
    spelling = unicodedata.normalize("NFD", segment)
    for other, standard in _RESPELLINGS.items():
        spelling = spelling.replace(other, standard)
    return spelling


def changed(values: Values, changes: str) -> Values:
    return values | {change[1:]: change[0] for change in changes.split()}


def letter_values(letter: str, marks: str = "") -> Values | None:
    """None if the letter is not the IPA's.

    >>> [letter_values("ɓ", "ʲ")[name] for name in ("voice", "implosive", "palatalised")]
    ['+', '+', '+']
    """
    base, changes = _LETTERS.get(letter, (letter, ""))
    plain = chart.values_of(base)
    if plain is None:
        return None
    values = changed(plain, changes)
    for mark in marks:
        values = with_mark(values, mark)
    return values


def with_mark(values: Values, mark: str) -> Values:
    """The values under a diacritic that follows the letter."""
    vowel = values["syllabic"] == "+" and values["consonantal"] == "-"
    if mark == "ː" and values["long"] == "+":
        return changed(values, "+overlong")
    if mark in ipa.PRENASALS:
        return changed(values, "+nasal" if vowel else "+nasal_release")
    if mark in "ʱ\u0324" and "click" in values:  # A click's letter says nothing of its voicing.
        values = changed(values, "+voice")
    if mark == "ʷ" and not vowel:
        values = changed(values, "+round")
    if mark == "\u031e" and not vowel and values["continuant"] == values["voice"] == "+":
        values = changed(values, "-consonantal +sonorant +approximant")  # β̞ is an approximant.
    # The chart's tʲ is a dorsal, which would spoil the classes for place.
    charted = None if mark in chart.SECONDARY else chart.with_mark(values, mark)
    return changed(charted or values, _MARKS.get(mark, "" if charted else _named(mark)))


def with_mark_before(values: Values, mark: str) -> Values:
    if mark in ipa.PRENASALS:
        return prenasalised(values)
    if mark in _BEFORE:
        return changed(values, _BEFORE[mark])
    return changed(with_mark(values, mark), "+early_mark")


def prenasalised(values: Values) -> Values:
    if values.get("click") == "+":
        return changed(values, "+nasal +voice")
    return changed(values, "+nasal +prenasalised")


def _named(mark: str) -> str:
    """A mark with no usual feature gets one from its name in Unicode."""
    words = unicodedata.name(mark, f"mark {ord(mark):x}").lower().replace("-", " ").split()
    return "+" + "_".join(word for word in words if word not in ("combining", "letter", "small"))
