"""Candidates for the core that speak of syllables and morphemes: the usual shapes, in a `View`."""

import re
from dataclasses import dataclass, replace

from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.structure_compiler import UnsettledError
from phonodsl.induction.core.families import Slots, agreement, identity, sonority
from phonodsl.induction.core.shapes import Ban, Shape, Slot
from phonodsl.induction.core.standards import SKELETON
from phonodsl.induction.core.views import Piece, View
from phonodsl.induction.vocabulary import EDGE, Phrase, joined
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import (
    Chain,
    Choice,
    Edge,
    OneOf,
    Pattern,
    Within,
    in_role,
    matches_empty,
)
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words
from phonodsl.reporter import note

_ROLE, _ROLES, _DOMAIN, _ROOT = 0.75, 1.25, 1.0, 1.25
"""Lengths in words. Where a plain constraint says as much, it is preferred."""


@dataclass(frozen=True)
class _ViewBan(Ban):
    """`margins` are the segments that can be in an onset or a coda, under their name if any."""

    margins: Phrase = EDGE

    @property
    def _view(self) -> View:
        assert isinstance(self.tier, View)
        return self.tier

    @property
    def _plain(self) -> Ban:
        return Ban(self._view.base, self.phrases, self.segments, self.link, self.pair)

    @property
    def _is_single(self) -> bool:
        """One segment, counted as the pairs that it begins."""
        return self.phrases[1].edge and len(self.phrases[1].members) == len(self.segments)

    def constraint(self) -> Constraint:
        plain, piece = self._plain.constraint(), self._view.piece
        pattern: Pattern
        if piece == "morpheme" or piece == "root":
            pattern = Within(piece, plain.pattern)
        elif piece == "syllable" and EDGE in self.phrases:
            parts = (Edge.SYLLABLE if p.edge else OneOf(p.members) for p in self.phrases)
            pattern = Chain(tuple(parts))
        elif piece == "syllable":
            pattern = Within(piece, plain.pattern)
        elif self._is_single:
            pattern = in_role(piece, self.phrases[0].members)
        else:
            pattern = _placed(plain.pattern, piece)
        return replace(plain, pattern=pattern)

    def source(self) -> str:
        piece, base = self._view.piece, self._view.base
        if piece == "syllable" and EDGE in self.phrases:
            return "*" + joined(["." if each.edge else str(each) for each in self.phrases])
        if piece in ("syllable", "morpheme", "root"):
            body = replace(self._plain, tier=None).source()
            body, where, condition = body.partition(" where ")
            on = f" on {base.name}" if base else ""
            return f"{body} within {piece}{on}{where}{condition}"
        first, second = self.phrases
        if self._is_single and first.but:
            whole = replace(first, members=first.members | first.but.members, but=None)
            return f"{self._in_role(whole, str(whole))} -> {first.but}"
        if self._is_single:
            return f"*{self._in_role(first, str(first))}"
        *texts, where = (
            self.link.spell(first, second) if self.link else (*map(str, self.phrases), "")
        )
        if piece == "contact":
            return f"*{texts[0]} . {texts[1]}{where}"
        return f"*{joined(list(map(self._in_role, self.phrases, texts, strict=True)))}{where}"

    def _in_role(self, phrase: Phrase, text: str) -> str:
        """`[stop, +voice]` as `[coda, stop, +voice]`, and `C$1` as `coda$1`."""
        role = self._view.piece
        text, index = re.fullmatch(r"(.*?)(\$[0-9])?", text).groups("")  # type: ignore[union-attr]
        if phrase.members >= self.margins.members and text == str(phrase):
            return role + index
        whole = rf"^([\[{{]){re.escape(self.margins.head)}(?=, [-+α]| except )"
        if self.margins.head and re.match(whole, text):
            return re.sub(whole, rf"\1{role}", text) + index
        if text.startswith("{"):
            return f"{role} & {text}{index}"
        return f"[{role}, {text[1:-1] if text.startswith('[') else text}]{index}"


def _placed(pattern: Pattern, piece: Piece) -> Pattern:
    """Pairs of segments, as pairs in a role or across a break."""
    match pattern:
        case Choice(options):
            return Choice(tuple(_placed(option, piece) for option in options))
        case Chain((OneOf() as first, OneOf() as second)) if piece == "contact":
            return Chain((first, Edge.SYLLABLE, second))
        case Chain((OneOf(one), OneOf(other))):
            return Chain((in_role(piece, one), in_role(piece, other)))
    raise AssertionError(pattern)


@dataclass(frozen=True, eq=False)
class _ViewShape(Shape):
    margins: Phrase = EDGE

    def best(self, merits: Floats) -> tuple[float, Ban]:
        score, ban = super().best(merits)
        return score, _ViewBan(
            self.tier, ban.phrases, ban.segments, ban.link, ban.pair, self.margins
        )


def views_of(on: Slots, shapes: list[Shape], words: Words) -> dict[View, list[Shape]]:
    """The views of a tier that the grammar and the words allow, given the tier's own `shapes`."""
    inventory = on.vocabulary.inventory
    found: dict[Piece, list[Shape]] = {}
    margins = _margins(on)
    if (
        inventory.syllables
        and not on.tier
        and shapes
        and margins < on.members
        and _settles(inventory)
    ):
        found |= _of_syllables(on, margins)
    if (words.codes == len(inventory.everything)).any() or inventory.root_mark:
        simple = [s for s in shapes if len(s.slots) == 2 or s.links or s.standard is SKELETON]
        found["morpheme"] = [_longer(shape, _DOMAIN) for shape in simple]
        if inventory.root:
            found["root"] = [_longer(shape, _ROOT) for shape in simple]
    named = on.vocabulary.phrases(inventory.everything).get(margins)
    if named is None or named.values:
        named = Phrase(margins, 0.0)
    views: dict[View, list[Shape]] = {}
    for piece, own in found.items():
        view = View(piece, on.members, piece=piece, base=on.tier)
        if usable := [each for each in own if all(slot.phrases for slot in each.slots)]:
            views[view] = [
                _ViewShape(view, s.slots, s.standard, s.links, s.pair, s.length, s.alike, named)
                for s in usable
            ]
    return views


def _settles(inventory: Inventory) -> bool:
    """Whether the learner's automaton can count codas, as it can't if an onset has no bound."""
    try:
        compile_constraint(inventory, Constraint("coda", in_role("coda", inventory.everything)))
    except UnsettledError:
        note(
            "A star in the `syllable` lines lets a consonant's role hang on a segment any distance "
            "ahead, so no constraints on syllables are tried. Give it a bound, as in `C (C) (C)`."
        )
        return False
    return True


def _margins(on: Slots) -> SegmentSet:
    """The segments that are not a nucleus by themselves."""
    syllables = on.vocabulary.inventory.syllables
    return on.members - _alone(syllables.nucleus) if syllables else on.members


def _alone(pattern: Pattern) -> SegmentSet:
    match pattern:
        case OneOf(members):
            return members
        case Choice(options):
            return frozenset().union(*map(_alone, options))
        case Chain(parts):
            needed = [part for part in parts if not matches_empty(part)]
            return _alone(needed[0]) if len(needed) == 1 else frozenset()
    return frozenset()


def _of_syllables(on: Slots, margins: SegmentSet) -> dict[Piece, list[Shape]]:
    def among(slot: Slot, segments: SegmentSet) -> Slot:
        return on.slot([each for each in slot.phrases if each.members <= segments])

    consonants, any_consonants = among(on.plain, margins), among(on.any, margins)
    vowels = among(on.plain, on.members - margins)
    # Which vowel goes with which coda is mostly accident. That long ones take none is not.
    classes = on.slot(
        [each for each in among(on.qualified, on.members - margins).phrases if each.values]
    )
    anything = on.slot([Phrase(on.members, 0.0, edge=True)])
    consonant, vowel = among(on.skeleton, margins), among(on.skeleton, on.members - margins)
    single = [on.shape(any_consonants, anything, length=_ROLE)]
    linked = [s for family in (agreement, identity) for s in family(on) if len(s.slots) == 2]
    pairs = [
        _longer(shape, _ROLES)
        for shape in (
            on.shape(consonants, consonants),
            on.shape(consonant, consonant, standard=SKELETON, length=-_ROLES),
            *(replace(s, slots=tuple(among(slot, margins) for slot in s.slots)) for s in linked),
        )
    ]
    found: dict[Piece, list[Shape]] = {
        "onset": [*single, *pairs],
        "coda": [*single, *pairs],
        "contact": pairs[:1] + pairs[2:],
        "syllable": [
            on.shape(on.edge, vowel, standard=SKELETON, length=-_ROLE),
            on.shape(vowels, on.edge, length=_ROLE),
            on.shape(classes, consonant, length=_ROLES),
        ],
    }
    for shape in sonority(on):
        inner = tuple(slot for slot in shape.slots if slot is not on.edge)
        piece: Piece = "contact"
        if len(inner) < len(shape.slots):
            piece = "onset" if shape.slots[0] is on.edge else "coda"
        found[piece].append(replace(shape, slots=inner, pair=(0, 1)))
    return found


def _longer(shape: Shape, words: float) -> Shape:
    return replace(shape, length=shape.length + words)
