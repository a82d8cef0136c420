"""The adjectives that pick out segments of an inventory, such as voiced, lax and mid."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from phonodsl.phonology.feature_names import adjective, standard_name, table_features
from phonodsl.phonology.inventory import Inventory, SegmentSet

_MAJOR_FEATURES = ("syllabic", "consonantal", "sonorant", "approximant", "delayed_release")
"""Their values say less to a reader than the nouns do."""

# In the order in which English strings their adjectives together.
_OF_ANY = ("long", "voice", "nasal")
_OF_VOWELS = (
    *("stress", "primary", "tense", "advanced_tongue_root", "high", "low", "back", "front"),
    *("round", "rhotic"),
)
_OF_CONSONANTS = (
    *("spread_glottis", "constricted_glottis", "implosive", "strident", "anterior", "distributed"),
    *("labial", "labiodental", "coronal", "dorsal", "lateral", "continuant"),
)
_PLACES = {"palatal": "[cɟɲçʝʎj]", "velar": "[kɡgxɣŋɠ](?![͜͡][pbm])|(K|G|NG)$"}


@dataclass(frozen=True)
class Adjective:
    """It is used only of segments in `domain`. A `cost` of 1 is a usual word."""

    word: str
    feature: str
    members: SegmentSet
    domain: SegmentSet
    cost: float


def participle(feature: str) -> str | None:
    """A feature of the table's own whose name is an adjective already, such as `palatalised`."""
    fits = re.fullmatch("[a-z]+(i[sz]ed|ated)", feature.lower()) and not standard_name(feature)
    return feature.lower() if fits else None


def places(inventory: Inventory) -> dict[str, SegmentSet]:
    """Palatals and velars, by their letters, since tables part them by different features."""
    feature = table_features(inventory).get("dorsal")
    dorsals = inventory.having(feature, "+") if feature else frozenset()
    found = {
        place: frozenset(s for s in dorsals if re.match(letters, unicodedata.normalize("NFC", s)))
        for place, letters in _PLACES.items()
    }
    return {place: members for place, members in found.items() if len(members) > 1}


def tone_adjective(feature: str) -> str | None:
    """
    >>> tone_adjective("tone_high"), tone_adjective("downstep"), tone_adjective("voice")
    ('high-toned', 'downstepped', None)
    """
    if tone := re.fullmatch(r"tone[_ ]([a-z]+)|([a-z]+)[_ ]tone", feature.casefold()):
        return f"{tone[1] or tone[2]}-toned"
    return "downstepped" if feature.casefold() == "downstep" else None


def adjectives(
    inventory: Inventory, vowels: SegmentSet, consonants: SegmentSet
) -> Iterator[Adjective]:
    """The usual words, and then each feature value in square brackets."""
    having, everything = inventory.having, inventory.everything
    features = table_features(inventory)
    domains = (
        dict.fromkeys(_OF_VOWELS[:2], everything - consonants)
        | dict.fromkeys(_OF_ANY, everything)
        | dict.fromkeys(_OF_VOWELS, everything - consonants)
        | dict.fromkeys(_OF_CONSONANTS, everything - vowels)
        | {"round": everything}
    )
    if "coronal" in features:
        domains |= dict.fromkeys(
            ("anterior", "distributed"), having(features["coronal"], "+") - vowels
        )
    for standard, domain in domains.items():
        if not (feature := features.get(standard)):
            continue
        plus, minus = (adjective(value, feature) or "" for value in "+-")
        if standard == "back" and "front" not in features:
            minus = "front"
        yield Adjective(plus, feature, having(feature, "+"), domain, 1)
        # Where a feature has only + and 0, whatever lacks it is the other kind.
        others = everything - having(feature, "+")
        if minus.startswith("non-"):
            yield Adjective(minus, feature, others, domain, 1.2)
            yield Adjective(minus, feature, having(feature, "-"), domain, 1.3)
        else:
            yield Adjective(minus, feature, having(feature, "-") or others, domain, 1)
        if standard == "low" and "high" in features:
            yield Adjective("mid", "mid", others - having(features["high"], "+"), domain, 1)
        if standard == "front" and "back" in features:
            yield Adjective("central", feature, others - having(features["back"], "+"), domain, 1)
        if standard == "coronal" and "rhotic" not in features:  # As in Hayes (2009).
            yield Adjective("rhotic", feature, having(feature, "+"), vowels, 1)
            yield Adjective("non-rhotic", feature, others, vowels, 1.2)
        if standard == "primary" and "stress" in features:
            secondary = others & having(features["stress"], "+")
            yield Adjective("secondary-stressed", feature, secondary, domain, 1)
    for place, members in places(inventory).items():
        yield Adjective(place, place, members, everything, 0.9)
    for feature in inventory.features:
        if word := tone_adjective(feature) or participle(feature):
            yield Adjective(word, feature, having(feature, "+"), everything, 1)
            yield Adjective(f"non-{word}", feature, having(feature, "-"), everything, 1.2)
        cost = 3 if standard_name(feature) in _MAJOR_FEATURES else 1.6
        for value in "+-":
            word = f"[{value}{feature}]"
            yield Adjective(word, feature, having(feature, value), everything, cost)
