"""Stress and tone as features."""

import re
import unicodedata
from itertools import pairwise

from phonodsl.drafting.letters import Values
from phonodsl.phonology import ipa

# Chao's (1930) pitch levels, from 1, the lowest, to 5.
_ACCENT_PITCHES = ("5", "4", "3", "2", "1", "42", "24", "34", "23", "32", "43", "242", "424")
_PITCHES = str.maketrans(
    dict(zip(ipa.TONE_ACCENTS, _ACCENT_PITCHES, strict=True))
    | dict(zip("˥˦˧˨˩꜒꜓꜔꜕꜖", "5432154321", strict=True))
)
_FLAGS = {
    "ˈ": ("stress", "primary"),
    "ˌ": ("stress",),
    **dict.fromkeys("ꜜ↓", ("downstep",)),
    **dict.fromkeys("ꜛ↑", ("upstep",)),
}
_TONE = re.compile(f"[{ipa.TONES}{ipa.TONE_ACCENTS}]")


def split_prosody(spelling: str) -> tuple[str, Values]:
    """A segment in NFD without its stress and tone, and their values.

    >>> split_prosody("ˌa˥˩")
    ('a', {'stress': '+', 'tone_high': '+', 'tone_falling': '+', ...})
    """
    values = {name: "+" for mark, names in _FLAGS.items() if mark in spelling for name in names}
    if tone := "".join(_TONE.findall(spelling)):
        values |= dict.fromkeys(_tone_features(tone), "+")
    return re.sub(f"[{ipa.STRESS}{ipa.STEPS}]", "", _TONE.sub("", spelling)), values


def is_prosodic(feature: str) -> bool:
    return feature.startswith("tone") or any(feature in names for names in _FLAGS.values())


def is_tone_number(feature: str) -> bool:
    return feature.removeprefix("tone_").isdecimal()


def _tone_features(tone: str) -> list[str]:
    digits = unicodedata.normalize("NFKC", tone.translate(_PITCHES)).replace("−", "_")
    pitches = digits.partition("_")[0]  # What follows is the tone after sandhi.
    # One digit numbers a language's tones; several trace the pitch.
    if (len(tone) == 1 and tone.isdigit()) or not re.fullmatch("[1-5]+", pitches):
        return [f"tone_{digits}", "toned"]
    steps = list(pairwise(pitches))
    holds = {
        "tone_high": pitches[0] > "3",
        "tone_low": pitches[0] < "3",
        "tone_rising": any(before < after for before, after in steps),
        "tone_falling": any(before > after for before, after in steps),
        "toned": True,
        "tone_extreme": pitches[0] in "15",
        "tone_ends_high": pitches[-1] > "3",
        "tone_ends_low": pitches[-1] < "3",
        "tone_ends_extreme": pitches[-1] in "15",
        f"tone_pitch_{digits}": True,
    }
    return [name for name, held in holds.items() if held]
