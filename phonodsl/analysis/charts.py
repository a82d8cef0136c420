"""An inventory laid out as consonant and vowel charts.

A segment is placed by the grammar's own features, not by its symbol, so any transcription works,
and a slip in the feature table shows as a segment in the wrong cell.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from phonodsl.phonology.conventional import conventional_classes
from phonodsl.phonology.feature_names import table_features
from phonodsl.phonology.inventory import Inventory

type _Values = set[str]
"""A segment's values under the standard names, such as `+nasal`."""

type _Headings = Sequence[tuple[str, str]]
"""Each heading, with its alternative sets of values. The first heading that fits is taken."""

_MANNERS = (
    ("affricate", "-sonorant -continuant +delayed_release | -sonorant -continuant +strident"),
    ("stop", "-sonorant -continuant"),
    ("fricative", "-sonorant +continuant"),
    ("nasal", "+nasal | +sonorant -continuant -approximant"),
    ("trill", "+trill"),
    ("tap", "+tap"),
    ("lateral", "+lateral"),
    ("approximant", "+approximant | +sonorant +continuant | +sonorant -consonantal"),
    ("obstruent", "-sonorant"),
    ("sonorant", "+sonorant"),
)
_PLACES = (
    ("labiodental", "+labiodental"),
    ("palatal", "+coronal -anterior +dorsal +high -strident"),
    ("dental", "+coronal +anterior +distributed"),
    ("alveolar", "+coronal +anterior"),
    ("retroflex", "+coronal -anterior -distributed"),
    ("postalveolar", "+coronal -anterior"),
    ("coronal", "+coronal"),
    ("labial", "+labial -round | +labial -dorsal | +labial +front"),
    ("palatal", "+dorsal +high +front"),
    ("pharyngeal", "+dorsal +low"),
    ("uvular", "+dorsal -high | +dorsal +retracted_tongue_root"),
    ("velar", "+dorsal +high"),
    ("labial", "+labial"),
    ("dorsal", "+dorsal"),
    ("glottal", "+spread_glottis | +constricted_glottis | -labial -coronal -dorsal"),
)
_HEIGHTS = (
    ("high", "+high"),
    ("low", "+low"),
    ("mid", "-high -low"),
    ("non-high", "-high"),
    ("non-low", "-low"),
)
_BACKNESS = (
    ("central", "-front -back"),
    ("front", "+front | -back"),
    ("back", "+back | -front"),
)

_OTHER = "other"
_ORDER = (
    *("stop", "affricate", "fricative", "obstruent", "nasal", "trill", "tap", "lateral"),
    *("approximant", "sonorant", "high", "non-low", "mid", "non-high", "low"),
    *("labial", "labiodental", "dental", "alveolar", "coronal", "postalveolar", "retroflex"),
    *("palatal", "velar", "dorsal", "uvular", "pharyngeal", "glottal"),
    *("front", "central", "back", _OTHER),
)


@dataclass(frozen=True)
class Chart:
    """`cells[row][column]` lists segments: voiceless before voiced, unrounded before rounded."""

    title: str
    rows: list[str]
    columns: list[str]
    cells: list[list[list[str]]]


def charts(inventory: Inventory) -> list[Chart]:
    """Consonants by manner and place, vowels by height and backness, then any other segments.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("features from hayes2009 \\n inventory b p k m i u a")
    >>> consonants, vowels = charts(grammar.inventory)
    >>> consonants.rows, consonants.columns, consonants.cells
    (['stop', 'nasal'], ['labial', 'velar'], [[['p', 'b'], ['k']], [['m'], []]])
    """
    named = {each.name: each.members for each in conventional_classes(inventory)}
    consonants, vowels = (named.get(name, frozenset()) for name in "CV")
    others = inventory.everything - consonants - vowels
    features = table_features(inventory)
    features |= {name: name for name in ("trill", "tap") if name in inventory.features}
    values = {
        segment: {
            sign + standard
            for standard, own in features.items()
            for sign in "+-"
            if segment in inventory.having(own, sign)
        }
        for segment in inventory.everything
    }
    parts: list[tuple[str, frozenset[str], _Headings, _Headings]] = [
        ("Consonants", consonants, _MANNERS, _PLACES),
        ("Vowels", vowels, _HEIGHTS, _BACKNESS),
        ("Other segments" if consonants or vowels else "Segments", others, (), ()),
    ]
    return [
        _chart(title, {each: values[each] for each in inventory.ordered(members)}, down, across)
        for title, members, down, across in parts
        if members
    ]


def _chart(title: str, values: Mapping[str, _Values], down: _Headings, across: _Headings) -> Chart:
    cells: dict[tuple[str, str], list[str]] = {}
    for segment in sorted(values, key=lambda s: ("+voice" in values[s], "+round" in values[s])):
        place = _heading(down, values[segment]), _heading(across, values[segment])
        cells.setdefault(place, []).append(segment)
    rows, columns = (sorted(set(used), key=_ORDER.index) for used in zip(*cells, strict=True))
    return Chart(title, rows, columns, [[cells.get((r, c), []) for c in columns] for r in rows])


def _heading(headings: _Headings, values: _Values) -> str:
    for heading, alternatives in headings:
        if any(values.issuperset(each.split()) for each in alternatives.split("|")):
            return heading
    return _OTHER
