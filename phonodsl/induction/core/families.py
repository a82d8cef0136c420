"""The kinds of constraint that phonologists write. To try another, add it to `FAMILIES`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from phonodsl.induction.core.shapes import Link, Shape, Slot, Speller
from phonodsl.induction.core.standards import (
    ASSIMILATION,
    BAN,
    FAMILY,
    HARMONY,
    LONG_BAN,
    SKELETON,
    Standard,
)
from phonodsl.induction.vocabulary import EDGE, Phrase, Vocabulary
from phonodsl.language.spelling import spell_feature
from phonodsl.phonology.arrays import Bools
from phonodsl.phonology.feature_names import standard_name
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.natural_classes import natural_classes
from phonodsl.phonology.specification import Tier

# Lengths in words. A family that says several things at once is preferred to any one of them.
_AGREEMENT, _DISAGREEMENT, _IDENTITY, _DISTANCE = -4.0, 0.0, -4.0, -1.0
_SKELETON, _BACKNESS, _CONTEXT, _DIFFERENCE = -1.5, -2.0, 2.5, 1.5
_THIRD_SEGMENT, _TIER, _SPARSE_TIER, _SECOND_CHOICE = 1.5, 0.5, 2.0, 0.1

_NAMED, _QUALIFIED = 1.5, 2.75
"""The longest phrases that are a class's name alone, and that have one feature value at most."""

_WIDEST_SPARSE_TIER, _FEW_SEGMENTS = 0.5, 5

_MANNERS = (
    "syllabic consonantal sonorant approximant delayed_release strident trill tap diphthong rhotic"
)
_LARYNGEAL = ("voice", "spread_glottis", "constricted_glottis", "implosive")
_WITHIN_A_CLASS = (*_LARYNGEAL, "anterior", "distributed", "nasal")
_PLACES = "labial labiodental coronal dorsal"
_NEVER_AGREE = f"{_MANNERS} {_PLACES} continuant lateral long stress primary".split()
_NEVER_DISAGREE = f"{_MANNERS} {_PLACES} anterior distributed nasal".split()
"""Standard features that no grammar puts a variable on. Place goes by its node."""


class Slots:
    """What can fill a position on one tier, from the fewest choices to the most."""

    def __init__(self, vocabulary: Vocabulary, tier: Tier | None):
        self.vocabulary, self.tier = vocabulary, tier
        inventory = vocabulary.inventory
        self.members = tier.members if tier else inventory.everything
        self.segments = inventory.ordered(self.members)
        self.features = tier.using if tier and tier.using is not None else inventory.features
        self.vocalic = self.members <= vocabulary.conventional.get("V", frozenset())
        self.sparse = bool(tier) and not self.vocalic and tier not in vocabulary.spec.tiers
        """Whether it is a tier of consonants that the learner proposed."""
        plain = list(vocabulary.phrases(self.members).values())
        excepted = vocabulary.exceptions(self.members)
        if tier and tier.using is not None:
            usable = {each.members for each in natural_classes(inventory, tier.using, self.members)}
            plain = [each for each in plain if each.members in usable]
            excepted = [each for each in excepted if each.but and each.but.members in usable]
        skeletal = [vocabulary.conventional.get(name) for name in "CV"]
        self.edge = self.slot([EDGE])
        self.skeleton = self.slot([each for each in plain if each.members in skeletal])
        consonants = [each for each in self.skeleton.phrases if each.members == skeletal[0]]
        or_edge = [
            replace(each, edge=True, length=each.length + EDGE.length) for each in consonants
        ]
        self.margins = self.slot([EDGE, *(or_edge if skeletal[1] and not tier else [])])
        named = [each for each in plain if each.length <= _NAMED]
        self.named = self.slot([each for each in named if each.head] or named)
        self.qualified = self.slot([each for each in plain if each.length <= _QUALIFIED])
        self.plain, self.excepted = self.slot(plain), self.slot(excepted)
        self.any = self.slot(plain + excepted)

    def slot(self, phrases: Sequence[Phrase]) -> Slot:
        return Slot(phrases, self.segments)

    def classes_at_a_distance(self, tier: SegmentSet) -> Slot | None:
        """What a ban on a tier of consonants may name. Among many, some pair is always missing."""
        if len(tier) > _WIDEST_SPARSE_TIER * len(self.vocabulary.inventory.everything):
            return None
        fewest = 1 if len(tier) <= _FEW_SEGMENTS else 2
        return self.slot([p for p in self.qualified.phrases if len(p.members & tier) >= fewest])

    def shape(
        self,
        *slots: Slot,
        standard: Standard = BAN,
        links: Sequence[Link] = (),
        pair: tuple[int, int] | None = None,
        alike: bool = False,
        length: float = 0.0,
    ) -> Shape:
        """`pair` is the linked positions: by default, the two with the most choices."""
        if pair is None:
            widest = sorted(range(len(slots)), key=lambda at: -len(slots[at].phrases))
            pair = min(widest[:2]), max(widest[:2])
        inner = sum(slot is not self.edge for slot in slots)
        length += _THIRD_SEGMENT * (inner > 2) + (
            _SPARSE_TIER if self.sparse else _TIER * bool(self.tier)
        )
        return Shape(self.tier, slots, standard, links, pair, length, alike)

    def values(self, features: Sequence[str]) -> list[str]:
        """Each symbol's values for these features. The boundary has none."""
        inventory = self.vocabulary.inventory
        columns = [inventory.features.index(feature) for feature in features]
        rows = (inventory.values[inventory.codes[segment]] for segment in self.segments)
        return ["0" * len(columns), *("".join(row[at] for at in columns) for row in rows)]


def skeleton(on: Slots) -> Iterator[Shape]:
    """`*V V`, `*C C C` and `*# C C`."""
    if not on.tier and len(on.skeleton.phrases) == 2:
        inner = [on.slot([each]) for each in on.skeleton.phrases]
        outer = [on.edge, *inner]
        for slots in (*product(outer, outer), *product(outer, inner, outer)):
            if set(slots) != {on.edge}:
                yield on.shape(*slots, standard=SKELETON, length=_SKELETON)


def pairs(on: Slots) -> Iterator[Shape]:
    """`*nasal fricative`, and `V -> [+tense] / _ V`."""
    if on.sparse:
        if classes := on.classes_at_a_distance(on.members):
            yield on.shape(classes, classes, standard=LONG_BAN)
    else:
        yield on.shape(on.any, on.plain)
        yield on.shape(on.plain, on.excepted)


def positions(on: Slots) -> Iterator[Shape]:
    """`*# NG`, `*glide {C, #}` and `*# stop nasal`."""
    if on.sparse:
        return  # A word's first sibilant, say, is in no position that a grammar would mention.
    yield on.shape(on.margins, on.any)
    yield on.shape(on.any, on.margins)
    plain = on.slot([each for each in on.plain.phrases if each.head or each.values])
    for first, second in (
        (on.slot([*plain.phrases, *on.excepted.phrases]), plain),
        (plain, on.excepted),
    ):
        yield on.shape(on.edge, first, second, standard=LONG_BAN)
        yield on.shape(first, second, on.edge, standard=LONG_BAN)
    yield on.shape(on.edge, on.plain, on.edge)


def triples(on: Slots) -> Iterator[Shape]:
    """`*C C C`, `*C nasal C`, and `*labial V [C, +round]`."""
    yield on.shape(on.any, on.named, on.named, standard=LONG_BAN)
    yield on.shape(on.named, on.any, on.named, standard=LONG_BAN)
    yield on.shape(on.named, on.named, on.any, standard=LONG_BAN)
    yield on.shape(on.qualified, on.skeleton, on.qualified, standard=LONG_BAN)


def harmony(on: Slots) -> Iterator[Shape]:
    """`*[αback][-αback] on vowels`, and `*[αround][+high, -αround]`, which depends on height."""
    links = [_variable(on, name, agree=True) for name in _variables(on, _NEVER_AGREE)]
    if links and on.tier and on.vocalic:
        whole = on.slot([each for each in on.named.phrases if each.members == on.members])
        heights = on.slot([each for each in on.qualified.phrases if _is_height(each)])
        yield on.shape(whole, whole, standard=HARMONY, links=links)
        # Backness harmony seldom depends on height, as rounding harmony often does.
        backness = [n for n in _variables(on, ()) if standard_name(n) in ("back", "front")]
        if unconditional := [_variable(on, name, agree=True) for name in backness]:
            yield on.shape(whole, whole, standard=HARMONY, links=unconditional, length=_BACKNESS)
        yield on.shape(whole, heights, standard=HARMONY, links=links)
        yield on.shape(heights, heights, standard=FAMILY, links=links, alike=True)


def _is_height(phrase: Phrase) -> bool:
    names = [standard_name(feature) for _, feature in phrase.values]
    return len(phrase.members) > 1 and names in (["high"], ["low"])


def agreement(on: Slots) -> Iterator[Shape]:
    """`*[obstruent, αvoice][obstruent, -αvoice]`, on a feature or a node."""
    if not (on.tier and on.vocalic):
        unsuited = _NEVER_AGREE if on.tier else [*_NEVER_AGREE, "nasal"]
        for classes, links, alike, usual in _linked(on, unsuited, agree=True):
            standard = ASSIMILATION if usual and not on.tier else FAMILY
            yield on.shape(
                classes, classes, standard=standard, links=links, alike=on.sparse or alike
            )
            yield from _in_contexts(on, classes, links, alike)


def disagreement(on: Slots) -> Iterator[Shape]:
    """`*# [C, αplace][C, αplace]`."""
    for classes, links, *_ in _linked(on, _NEVER_DISAGREE, agree=False):
        yield on.shape(classes, classes, links=links, alike=True)
        yield from _in_contexts(on, classes, links, alike=True)


def _linked(
    on: Slots, unsuited: Sequence[str], agree: bool
) -> Iterator[tuple[Slot, list[Link], bool, bool]]:
    """Variables, with the classes that they suit: obstruents for voice, manners for place.

    Each group says whether both segments must be of one class, and whether it is place or voice.
    """
    conventional = on.vocabulary.conventional
    places = {conventional.get(name) for name in (*_PLACES.split(), "uvular", "glottal")}
    obstruents = conventional.get("obstruent", on.members)
    groups: dict[tuple[tuple[Phrase, ...], bool, bool], list[Link]] = {}
    for name in _variables(on, unsuited):
        values = on.values(on.vocabulary.nodes.get(name, [name]))
        bearers = {
            s for s, value in zip(on.segments, values[1:], strict=True) if value != values[0]
        }
        classes = [p for p in on.named.phrases if len(p.members & bearers) > len(p.members) / 2]
        if standard_name(name) in _LARYNGEAL:
            classes = [each for each in classes if each.members <= obstruents]
        elif name in on.vocabulary.nodes:
            classes = [each for each in classes if each.members not in places]
        alike = standard_name(name) in _WITHIN_A_CLASS
        usual = standard_name(name) == "voice" or name in on.vocabulary.nodes
        groups.setdefault((tuple(classes), alike, usual), []).append(_variable(on, name, agree))
    return ((on.slot(key[0]), links, *key[1:]) for key, links in groups.items())


def _variables(on: Slots, unsuited: Sequence[str]) -> list[str]:
    """The features that take both values on the tier, and the nodes over two or more that vary."""
    varying = {each for each in on.features if len(set(on.values([each])[1:])) > 1}
    nodes = [name for name, node in on.vocabulary.nodes.items() if len(varying & set(node)) > 1]
    if on.vocalic:  # A rounded vowel may be [+labial], but no one calls that harmony of place.
        nodes = [name for name in nodes if name in on.vocabulary.spec.nodes]
    return nodes + [
        each
        for each in on.features
        if standard_name(each) not in unsuited and {"+", "-"} <= set(on.values([each]))
    ]


def _variable(on: Slots, name: str, agree: bool) -> Link:
    values = np.array(on.values(on.vocabulary.nodes.get(name, [name])))
    length = _AGREEMENT if agree else _DISAGREEMENT
    if standard_name(name) == "front":
        length += _SECOND_CHOICE  # Where `back` does as well, that is the usual way to say it.
    name = spell_feature(name)
    specified = values != values[0]
    bearers = {s for s, has in zip(on.segments, specified[1:], strict=True) if has}

    def written(phrase: Phrase, variable: str) -> str:
        if on.tier and phrase.members == on.members:
            return f"[{variable}]"
        # Where only obstruents have a value for voice, `obstruent` says more than `C`.
        alike = (p for p in on.named.phrases if p.members & bearers == phrase.members & bearers)
        return min(alike, key=lambda each: len(each.members), default=phrase).named(variable)

    def spell(first: Phrase, second: Phrase) -> tuple[str, str, str]:
        return written(first, f"α{name}"), written(second, f"-α{name}" if agree else f"α{name}"), ""

    both, same = np.outer(specified, specified), values[:, None] == values
    half = values == values[specified][0]
    if agree:
        return Link(both & ~same, spell, length, half, both & same)
    return Link(both & same, spell, length, half, both & ~same)


def identity(on: Slots) -> Iterator[Shape]:
    """`*C$1 C$1`, and `*C$1 V C$1`."""
    same = np.diag([False, *[True] * len(on.segments)])
    # With every other segment in each half, no one segment can stand in for the class.
    half = np.arange(len(same)) % 2 == 0
    links = [Link(same, lambda one, other: (f"{one}$1", f"{other}$1", ""), _IDENTITY, half)]
    standard = BAN if on.tier else FAMILY
    yield on.shape(on.named, on.named, standard=standard, links=links, alike=True)
    yield from _in_contexts(on, on.named, links, alike=True)


def difference(on: Slots) -> Iterator[Shape]:
    """`*labial$1 labial$2 where $1 != $2`: a ban that spares two of the same segment."""
    same = np.diag([False, *[True] * len(on.segments)])
    link = Link(~same, _indexed("$1 != $2"), _DIFFERENCE, otherwise=same)
    yield on.shape(on.named, on.named, links=[link], alike=on.sparse)


def sonority(on: Slots) -> Iterator[Shape]:
    """`*# C$1 C$2 where sonority($2) - sonority($1) < 2`, the same in codas, and contact."""
    consonants = on.vocabulary.conventional.get("C")
    whole = [each for each in on.named.phrases if each.members == consonants]
    if on.tier or not whole:
        return
    nearly = [each for each in on.excepted.phrases if each.head == whole[0].head]
    inner, outer = on.slot(whole), on.slot(whole + nearly)
    for name, classes in on.vocabulary.scales.items():
        rank_of = {segment: rank for rank, members in enumerate(classes) for segment in members}
        ranks = np.array([np.nan, *(rank_of.get(segment, np.nan) for segment in on.segments)])
        rise, bounds = ranks - ranks[:, None], range(len(classes) - 1)
        onset = [_distance(rise < n, f"{name}($2) - {name}($1) < {n}") for n in bounds]
        coda = [_distance(-rise < n, f"{name}($1) - {name}($2) < {n}") for n in bounds]
        contact = [_distance(rise > n, f"{name}($2) - {name}($1) > {n}") for n in bounds]
        if bounds:
            yield on.shape(on.edge, outer, inner, links=onset, pair=(1, 2))
            yield on.shape(inner, outer, on.edge, links=coda, pair=(0, 1))
            yield on.shape(inner, inner, links=contact)


def _distance(holds: Bools, condition: str) -> Link:
    return Link(holds, _indexed(condition), _DISTANCE)


def _indexed(condition: str) -> Speller:
    return lambda one, other: (f"{one}$1", f"{other}$2", f" where {condition}")


def _in_contexts(
    on: Slots, classes: Slot, links: list[Link], alike: bool = False
) -> Iterator[Shape]:
    """A linked pair at either edge of the word, or with one segment between."""
    if not on.tier:
        yield on.shape(
            on.edge, classes, classes, links=links, pair=(1, 2), alike=alike, length=_CONTEXT
        )
        yield on.shape(
            classes, classes, on.edge, links=links, pair=(0, 1), alike=alike, length=_CONTEXT
        )
        yield on.shape(classes, on.skeleton, classes, links=links, pair=(0, 2), alike=True)


FAMILIES: list[Callable[[Slots], Iterator[Shape]]] = [
    skeleton,
    harmony,
    agreement,
    disagreement,
    identity,
    difference,
    sonority,
    pairs,
    positions,
    triples,
]


def shapes_on(slots: Slots, longest: int) -> list[Shape]:
    """Every family's shapes of at most `longest` positions."""
    return [
        shape
        for family in FAMILIES
        for shape in family(slots)
        if len(shape.slots) <= longest and all(slot.phrases for slot in shape.slots)
    ]
