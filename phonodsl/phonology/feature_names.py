"""The usual features, under the many names that tables give them, and their values in English."""

from phonodsl.phonology.inventory import Inventory

# Each group is one feature, as tables and papers variously call it.
SYNONYMS = (
    ("syllabic", "syll", "syl"),
    ("consonantal", "cons"),
    ("sonorant", "son"),
    ("continuant", "cont"),
    ("approximant", "approx", "appr"),
    ("delayed_release", "del_rel", "delrel", "del.rel.", "dr"),
    ("nasal", "nas"),
    ("voice", "voiced", "voi", "vce", "vcd"),
    ("spread_glottis", "spread_gl", "spread", "sg", "s.g."),
    ("constricted_glottis", "constr_gl", "constricted", "constr", "cg", "c.g."),
    ("labial", "lab"),
    ("labiodental", "labdent"),
    ("round", "rounded", "rnd", "rd"),
    ("coronal", "cor"),
    ("anterior", "ant"),
    ("distributed", "distr", "dist"),
    ("strident", "strid"),
    ("lateral", "lat"),
    ("dorsal", "dors", "dor"),
    ("high", "hi"),
    ("low", "lo"),
    ("back", "bk"),
    ("tense", "tns"),
    ("advanced_tongue_root", "atr"),
    ("retracted_tongue_root", "rtr"),
)

_OTHER_NAMES = {
    "syllabic": ("vocalic", "voc", "vowel"),
    "voice": ("voicing", "periodic_glottal_source"),
    "spread_glottis": ("aspirated", "aspiration", "asp"),
    "constricted_glottis": ("glottalized", "glottalised", "ejective"),
    "strident": ("sibilant",),
    "stress": ("stressed",),
    "long": ("length",),
    "primary": ("main",),
    "implosive": ("lowered_larynx_implosive",),
}
"""Near enough to recognise a class by, though a grammar must use the table's own name."""

_ADJECTIVES = {
    "syllabic": ("syllabic", "non-syllabic"),
    "consonantal": ("consonantal", "non-consonantal"),
    "sonorant": ("sonorant", "obstruent"),
    "continuant": ("continuant", "non-continuant"),
    "approximant": ("approximant", "non-approximant"),
    "delayed_release": ("delayed-release", "abrupt-release"),
    "nasal": ("nasal", "oral"),
    "voice": ("voiced", "voiceless"),
    "spread_glottis": ("aspirated", "unaspirated"),
    "constricted_glottis": ("glottalised", "non-glottalised"),
    "implosive": ("implosive", "non-implosive"),
    "labial": ("labial", "non-labial"),
    "labiodental": ("labiodental", "non-labiodental"),
    "round": ("rounded", "unrounded"),
    "coronal": ("coronal", "non-coronal"),
    "anterior": ("anterior", "posterior"),
    "distributed": ("laminal", "apical"),
    "strident": ("strident", "non-strident"),
    "trill": ("trilled", "non-trilled"),
    "tap": ("tapped", "non-tapped"),
    "lateral": ("lateral", "non-lateral"),
    "dorsal": ("dorsal", "non-dorsal"),
    "high": ("high", "non-high"),
    "low": ("low", "non-low"),
    "front": ("front", "non-front"),
    "back": ("back", "non-back"),
    "tense": ("tense", "lax"),
    "advanced_tongue_root": ("ATR", "non-ATR"),
    "retracted_tongue_root": ("retracted", "non-retracted"),
    "long": ("long", "short"),
    "stress": ("stressed", "unstressed"),
    "primary": ("main-stressed", "non-main-stressed"),
    "diphthong": ("diphthongal", "monophthongal"),
    "rhotic": ("rhotic", "non-rhotic"),
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


_STANDARD = {
    _letters(name): standard
    for standard, *names in (
        *((name, name) for name in _ADJECTIVES),
        *((standard, *names) for standard, names in _OTHER_NAMES.items()),
        *((group[0], *group) for group in SYNONYMS),
    )
    for name in names
}


def standard_name(feature: str) -> str | None:
    """What the textbooks call a table's feature, if it is one of theirs.

    >>> [standard_name(name) for name in ("Syll", "s.g.", "delayedRelease", "sonor", "secart")]
    ['syllabic', 'spread_glottis', 'delayed_release', 'sonorant', None]
    """
    letters = _letters(feature)
    if letters in _STANDARD:
        return _STANDARD[letters]
    longer = [name for name in _ADJECTIVES if _letters(name).startswith(letters)]
    return longer[0] if len(longer) == 1 and len(letters) >= len("syl") else None


def table_features(inventory: Inventory) -> dict[str, str]:
    """The table's own name for each standard feature that it has.

    >>> table_features(Inventory(("p",), ("voi", "secart"), ("-0",)))
    {'voice': 'voi'}
    """
    found: dict[str, str] = {}
    for feature in inventory.features:
        standard = standard_name(feature)
        if standard and (standard not in found or _letters(feature) == _letters(standard)):
            found[standard] = feature
    return found


def adjective(value: str, feature: str) -> str | None:
    """A feature value in English, if it has a usual word.

    >>> adjective("-", "voi"), adjective("+", "secart")
    ('voiceless', None)
    """
    standard = standard_name(feature)
    return _ADJECTIVES[standard]["+-".index(value)] if standard and value in "+-" else None
