"""The classes that every phonologist knows by name, found in whatever features a table has."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from phonodsl.phonology.feature_names import adjective, standard_name, table_features
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.natural_classes import Bundle, shortest_bundle
from phonodsl.phonology.syllables import vowels_of

_DEFINITIONS = {
    "C": "-syllabic",
    "V": "+syllabic",
    "obstruent": "-sonorant",
    "sonorant": "-syllabic +sonorant",
    "stop": "-sonorant -continuant",
    "fricative": "-sonorant +continuant",
    "nasal": "+nasal",
    "liquid": "+consonantal +approximant",
    "glide": "-syllabic -consonantal +sonorant",
    "approximant": "-syllabic +approximant",
    "sibilant": "+strident",
    "affricate": "-continuant +delayed_release",
    "plosive": "-sonorant -delayed_release",
    "ejective": "+constricted_glottis",
    "aspirate": "-continuant +spread_glottis",
    "lateral": "+lateral",
    "labial": "-syllabic +labial",
    "coronal": "+coronal",
    "dorsal": "-syllabic +dorsal",
    "uvular": "-syllabic +dorsal +retracted_tongue_root",
    "glottal": "-labial -coronal -dorsal",
    "mid": "+syllabic -high -low",
}
"""Each class as a textbook defines it. Of two with the same members, the first gives the name."""

_NOUNS = {"C": "consonant", "V": "vowel", "sonorant": "sonorant consonant", "mid": "mid vowel"}

_PLACES = "+labial +coronal +dorsal -coronal"
_LARYNGEAL = "±voice +spread_glottis +constricted_glottis +implosive"
_QUALITIES = {
    "V": "±stress ±primary ±long ±tense ±advanced_tongue_root ±retracted_tongue_root ±nasal ±high "
    "±low ±back ±front ±round ±diphthong +rhotic",
    "mid": "±tense ±back ±round",
    "C": f"±long {_LARYNGEAL} -coronal +round",
    "obstruent": f"{_LARYNGEAL} {_PLACES}",
    "sonorant": f"-voice {_PLACES}",
    "stop": f"{_LARYNGEAL} -spread_glottis {_PLACES}",
    "fricative": f"±voice ±strident {_PLACES}",
    "nasal": _PLACES,
    "liquid": "-lateral",
    "sibilant": "±voice ±anterior",
    "affricate": "±voice",
    "plosive": f"±voice {_PLACES}",
    "coronal": "±anterior -strident",
}
"""The values that each class is usually cut down by."""

_GLIDE_LETTERS = frozenset("wjyɥɰʍWY")
_RHOTIC_LETTERS = frozenset("rɹɻɾɽʀR")
_NASAL_LETTERS = frozenset("mɱnɳɲŋɴMN")
_NON_SIBILANT_LETTERS = frozenset("θðɬɮ")


@dataclass(frozen=True)
class ConventionalClass:
    """A class with its name in a grammar, and its noun in English, which takes `s` in the plural.

    `bundle` picks out just the members, and is None if no feature values do. A qualified class is
    the class of that `name` cut down by the value in `quality`, as in `[stop, +voice]`.
    """

    name: str
    members: SegmentSet
    noun: str
    bundle: Bundle | None
    quality: Bundle = ()


@lru_cache(maxsize=16)
def conventional_classes(inventory: Inventory) -> tuple[ConventionalClass, ...]:
    """C, V, obstruent, stop, nasal and so on, as far as the table can tell them. Each set is once.

    A class of one segment is left out, unless it is C or V.

    >>> inventory = Inventory(("p", "t", "m", "a"), ("syll", "son"), ("--", "--", "-+", "++"))
    >>> for each in conventional_classes(inventory):
    ...     print(each.name, inventory.ordered(each.members), each.bundle)
    C ['p', 't', 'm'] (('-', 'syll'),)
    V ['a'] (('+', 'syll'),)
    obstruent ['p', 't'] (('-', 'son'),)
    """
    sets = _sets(inventory)
    found: dict[SegmentSet, ConventionalClass] = {}
    for name, definition in _DEFINITIONS.items():
        members = sets[name]
        if len(members) >= (1 if name in ("C", "V") else 2) and members not in found:
            bundle = _bundle(inventory, members, definition)
            found[members] = ConventionalClass(name, members, _NOUNS.get(name, name), bundle)
    return tuple(found.values())


@lru_cache(maxsize=16)
def qualified_classes(inventory: Inventory) -> tuple[ConventionalClass, ...]:
    """The further sets of two or more that one adjective makes: voiced stops, lax vowels.

    >>> inventory = Inventory(("p", "b", "d", "a"), ("syll", "voi"), ("--", "-+", "-+", "+0"))
    >>> [(each.noun, each.name, each.quality) for each in qualified_classes(inventory)]
    [('voiced consonant', 'C', (('+', 'voi'),))]
    """
    features = table_features(inventory)
    bases = conventional_classes(inventory)
    known = {base.members for base in bases}
    found = []
    for base in bases:
        for signs, name in re.findall(r"([-+±])(\w+)", _QUALITIES.get(base.name, "")):
            for value in signs.replace("±", "+-") if name in features else ():
                feature = features[name]
                members = base.members & inventory.having(feature, value)
                if len(members) > 1 and members not in known:
                    known.add(members)
                    quality = ((value, feature),)
                    noun = f"{_adjective_for(base, value, feature, features)} {base.noun}"
                    bundle = None if base.bundle is None else base.bundle + quality
                    found.append(ConventionalClass(base.name, members, noun, bundle, quality))
    return tuple(found)


def _adjective_for(
    base: ConventionalClass, value: str, feature: str, features: dict[str, str]
) -> str | None:
    two_way = base.name in ("V", "mid") and "front" not in features
    if two_way and (value, standard_name(feature)) == ("-", "back"):
        return "front"
    return adjective(value, feature)


def _bundle(inventory: Inventory, members: SegmentSet, definition: str) -> Bundle | None:
    """The textbook's definition if it fits this table, and otherwise the shortest that does."""
    features = table_features(inventory)
    values = definition.split()
    bundle = tuple((each[0], features[each[1:]]) for each in values if each[1:] in features)
    sets = (inventory.having(feature, value) for value, feature in bundle)
    if inventory.everything.intersection(*sets) == members:
        return bundle
    return shortest_bundle(inventory, members)


def _sets(inventory: Inventory) -> dict[str, SegmentSet]:
    """Each class's members: none where the table lacks what it takes to tell them."""
    features = table_features(inventory)
    nothing: SegmentSet = frozenset()

    def plus(name: str) -> SegmentSet:
        return inventory.having(features[name], "+") if name in features else nothing

    def minus(name: str) -> SegmentSet:
        """With a privative feature, the segments that lack it."""
        if name not in features:
            return nothing
        return inventory.having(features[name], "-") or inventory.everything - plus(name)

    def spelled(letters: frozenset[str]) -> SegmentSet:
        segments = inventory.segments
        return frozenset(s for s in segments if unicodedata.normalize("NFD", s)[0] in letters)

    vowels = plus("syllabic") if "syllabic" in features else vowels_of(inventory)
    if features.get("syllabic", "").casefold().startswith("voc"):
        vowels -= plus("consonantal")  # Chomsky & Halle's liquids are [+vocalic] too.
    # A table of stress patterns, say, has neither vowels nor consonants.
    segmental = vowels or {"syllabic", "consonantal", "sonorant", "voice"} & features.keys()
    unspecified = inventory.everything - plus("syllabic") - minus("syllabic")
    consonants = inventory.everything - vowels if segmental else nothing
    if "syllabic" in features:
        consonants -= unspecified  # Such as a morpheme boundary with a row of its own.

    obstruents, sonorants = consonants & minus("sonorant"), consonants & plus("sonorant")
    stops, fricatives = obstruents & minus("continuant"), obstruents & plus("continuant")
    if "nasal" in features:
        nasals = (consonants - obstruents) & plus("nasal")
    else:
        nasals = sonorants & (minus("approximant") or spelled(_NASAL_LETTERS))
    placed = plus("labial") | plus("coronal") | plus("dorsal") | plus("high")
    glottals = consonants & (plus("spread_glottis") | plus("constricted_glottis")) - placed
    if not {"labial", "coronal", "dorsal"} <= features.keys():
        glottals = nothing
    approximants = sonorants - nasals - glottals if nasals else sonorants & plus("approximant")
    # Tables disagree on whether r and h are [-consonantal], but neither is called a glide.
    rhotics = approximants & (spelled(_RHOTIC_LETTERS))
    glides = approximants & (minus("consonantal") or spelled(_GLIDE_LETTERS)) - rhotics
    liquids = (approximants - glides) & (plus("lateral") | plus("coronal") | rhotics)
    affricates = stops & (plus("delayed_release") or plus("strident"))
    if "strident" in features:
        sibilants = obstruents & plus("strident") - (plus("labial") - plus("coronal"))
    else:
        hissing = (fricatives | affricates) & plus("coronal")
        sibilants = hissing - plus("lateral") - spelled(_NON_SIBILANT_LETTERS)
    dorsals = consonants & plus("dorsal")
    return {
        "C": consonants,
        "V": vowels,
        "obstruent": obstruents,
        "sonorant": sonorants,
        "stop": stops,
        "fricative": fricatives,
        "nasal": nasals,
        "liquid": liquids,
        "glide": glides,
        "approximant": approximants,
        "sibilant": sibilants,
        "affricate": affricates,
        "plosive": stops - affricates,
        "ejective": obstruents & plus("constricted_glottis") - plus("voice") - glottals,
        "aspirate": stops & plus("spread_glottis"),
        "lateral": consonants & plus("lateral"),
        "labial": consonants & plus("labial"),
        "coronal": consonants & plus("coronal"),
        "dorsal": dorsals,
        "uvular": dorsals & plus("retracted_tongue_root"),
        "glottal": glottals,
        "mid": vowels & minus("high") & minus("low"),
    }
