"""From all that is known of each segment to a table of the features that the language uses."""

from collections.abc import Mapping
from itertools import combinations

from phonodsl.drafting.letters import Values
from phonodsl.drafting.prosody import is_prosodic, is_tone_number
from phonodsl.language import chart
from phonodsl.phonology.inventory import Inventory

_USUAL = (
    *("syllabic", "consonantal", "sonorant", "continuant", "delayed_release", "approximant"),
    *("nasal", "prenasalised", "voice", "spread_glottis", "constricted_glottis", "implosive"),
    *("click", "labial", "coronal", "anterior", "strident", "lateral", "dorsal"),
    *chart.SECONDARY.values(),
    *("high", "low", "front", "back", "round", "tense", "diphthong", "long", "stress", "primary"),
    *("tone_high", "tone_low", "tone_rising", "tone_falling"),
)
"""Features that are kept if they vary. Any other is kept only to tell sounds apart."""

_PARTS = ("offglide", "onglide", "closure", "release")
_GLIDE_FIRST = ("front", "round", "high", "back", "low", "tense")
_MANNER_ORDER = ("syllabic", "sonorant", "approximant", "continuant", "delayed_release")


def feature_table(values: Mapping[str, Values | None]) -> Inventory:
    """Consonants by manner and place, then vowels, then rows of zeros for unknown symbols.

    >>> from phonodsl.drafting.sounds import values_of
    >>> table = feature_table({segment: values_of(segment) for segment in "abp"})
    >>> table.segments, table.ordered(table.having("voice", "+"))
    (('p', 'b', 'a'), ['b', 'a'])
    """
    known = {segment: found for segment, found in values.items() if found}
    names = sorted({"syllabic"}.union(*known.values()), key=_precedence)
    rows = {
        segment: {name: _value(known[segment], name) for name in names}
        for segment in sorted(known, key=lambda segment: (_place_in_table(known[segment]), segment))
    }
    usual = _usual(list(rows.values()), names)
    kept = {*usual, *_distinguishing(list(rows.values()), usual, names)}
    features = tuple(name for name in names if name in kept)
    table = {segment: "".join(row[name] for name in features) for segment, row in rows.items()}
    table |= {segment: "0" * len(features) for segment in values if segment not in known}
    return Inventory(tuple(table), features, tuple(table.values()))


def _value(values: Values, name: str) -> str:
    """Stress and tone don't apply to a consonant, nor a glide's features to a plain vowel."""
    if is_prosodic(name) or name == "diphthong":
        toned = name.startswith("tone") and "toned" in values
        applies = values["syllabic"] == "+" or toned
        return "+" if values.get(name) == "+" else "-" if applies else "0"
    part, _, feature = name.partition("_")
    if part.startswith(_PARTS):
        present = f"{part}_voice" in values
        return values.get(name, "-" if present and feature not in chart.FEATURES else "0")
    return values.get(name, "0" if name in chart.FEATURES else "-")


def _precedence(name: str) -> tuple[int, int, str]:
    part, _, feature = name.partition("_")
    if name in _USUAL:
        return 0, _USUAL.index(name), name
    if part.startswith(_PARTS):
        rank = _GLIDE_FIRST.index(feature) if feature in _GLIDE_FIRST else len(_GLIDE_FIRST)
        return 3, rank, name
    if name.startswith("tone"):
        return 2, 0 if name == "toned" else 2 if "pitch" in name else 1, name
    return 1, name not in chart.FEATURES, name


def _place_in_table(values: Values) -> tuple[object, ...]:
    def has(*names: str) -> list[bool]:
        return [values.get(name) == "+" for name in names]

    def lacks(*names: str) -> list[bool]:
        return [values.get(name) != "+" for name in names]

    if values["syllabic"] == "+":
        height = (*has("consonantal"), *lacks("high"), *has("low"))
        quality = (*lacks("front"), *has("back", "round"), *lacks("tense"))
        return True, *has("diphthong"), *height, *quality, *has("nasal", "long", "stress")
    place = (*lacks("labial", "coronal", "anterior"), *has("dorsal"), *lacks("dorsal", "high"))
    return *has(*_MANNER_ORDER), *has("click", "prenasalised"), *place, *has("voice")


def _usual(rows: list[Values], names: list[str]) -> list[str]:
    """Those that have both values, less two that may only repeat another."""

    def any_row(**values: str) -> bool:
        return any(values.items() <= row.items() for row in rows)

    idle = set()
    if not any_row(continuant="-", delayed_release="+"):
        idle.add("delayed_release")
    if not any_row(stress="+", primary="-"):
        idle.add("primary")
    usual = (name for name in names if name in _USUAL or is_tone_number(name))
    varying = (name for name in usual if {"+", "-"} <= {row[name] for row in rows})
    return ["syllabic", *(name for name in varying if name not in idle)]


def _distinguishing(rows: list[Values], usual: list[str], names: list[str]) -> set[str]:
    """Few further features, with which any two different sounds have opposite values."""
    bits = {name: 1 << at for at, name in enumerate(names)}
    masks = [
        [sum(bits[name] for name in names if row[name] == sign) for sign in "+-"] for row in rows
    ]
    given = sum(bits[name] for name in set(usual))
    choices = set()
    for (plus, minus), (other_plus, other_minus) in combinations(masks, 2):
        opposed = plus & other_minus | minus & other_plus
        telling = opposed or plus ^ other_plus | minus ^ other_minus
        if telling and not telling & given:
            choices.add(telling)
    # Pairs with the fewest features to choose from go first, and take the most usual one.
    for telling in sorted(choices, key=lambda mask: (mask.bit_count(), mask)):
        if not telling & given:
            given |= telling & -telling
    return {name for name in names if bits[name] & given}
