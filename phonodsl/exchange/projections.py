"""The projection files of the UCLA learner and maxent2, as `tier` lines."""

import re

from phonodsl.errors import PhonodslError
from phonodsl.files import Source, decode, name_of, read_bytes
from phonodsl.language.diagnostics import listed
from phonodsl.language.features import Features, feature_key, plain_sign
from phonodsl.language.spelling import quote, spell_feature
from phonodsl.phonology.inventory import BOUNDARY_FEATURES
from phonodsl.phonology.specification import Specification
from phonodsl.tables.grid import EXCEL_ERRORS, excel_damage, is_workbook, parse_grid, shown

DEFAULT_TIER = "default"

_WORD = re.compile(r'[^\s,;:="\[\]]+')
_LENGTH = re.compile(r"([1-9][0-9]?)(?:\.0)?")
_HEADINGS = ("projection", "tier", "name")
_FILLERS = ("any", "all", "grams", *BOUNDARY_FEATURES)


def read_projections(source: Source, spec: Specification) -> dict[str, str]:
    """Each projection's `tier` line, by its name.

    Both learners give a name, the feature values that a segment needs, the features that
    constraints may use, and their lengths. Only the punctuation differs:

        Vowel +syllabic : high, low, back, word_boundary  Grams: 3
        vowel   +syll   wb,high,low,back   2   3
    """
    features = Features(spec.inventory.features, spec.feature_aliases, True)
    tiers: dict[str, str] = {}
    for number, line in _lines(source):
        words = _WORD.findall(line)
        if not words or (words[0].casefold() in _HEADINGS and not any(map(_is_value, words))):
            continue
        name, *rest = words
        try:
            if name in tiers:
                raise PhonodslError(f"the projection {shown(name)} is listed twice.")
            if name.casefold() != DEFAULT_TIER or any(map(_is_value, rest)):
                tiers[name] = _tier_line(name, rest, features)
        except PhonodslError as error:
            raise PhonodslError(f"{name_of(source)}, line {number}: {error}") from None
    return tiers


def spell_tier(name: str) -> str:
    return quote(name) if " " in name else spell_feature(name)


def _lines(source: Source) -> list[tuple[int, str]]:
    data, name = read_bytes(source), name_of(source)
    if is_workbook(data):
        return [(number, "\t".join(cells)) for number, cells in parse_grid(data, name).rows()]
    return list(enumerate(decode(data, name).split("\n"), 1))


def _is_value(word: str) -> bool:
    return plain_sign(word[0]) in "+-" and len(word) > 1


def _tier_line(name: str, words: list[str], features: Features) -> str:
    def find(written: str) -> str:
        found = features.candidates(written)
        if len(found) != 1:
            raise PhonodslError(
                f"{shown(written)} is not one of the features, which are "
                f"{listed(features.names, most=40)}."
            )
        return spell_feature(found[0])

    if damaged := EXCEL_ERRORS.intersection([name, *words]):
        raise PhonodslError(excel_damage(min(damaged)))
    values = [word for word in words if _is_value(word)]
    opening = words[0].casefold() if words else ""
    if words[: len(values)] != values or not (values or opening == "any"):
        raise PhonodslError(
            "expected a projection's name and then its feature values, as in `Vowel +syllabic`."
        )
    rest = words[len(values) :]
    lengths = [int(found[1]) for found in map(_LENGTH.fullmatch, rest) if found]
    using = [
        find(word)
        for word in rest
        if not _LENGTH.fullmatch(word) and feature_key(word) not in _FILLERS
    ]
    members = ", ".join(plain_sign(value[0]) + find(value[1:]) for value in values)
    line = f"tier {spell_tier(name)} = [{members}]"
    line += f" using {', '.join(using)}" if using else ""
    return line + (f" grams {max(lengths)}" if lengths else "")
