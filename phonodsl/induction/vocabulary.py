"""The names that learned constraints can use, and the plainest way to write a set of segments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count

from phonodsl.language.describing import describe_set, spell_bundle
from phonodsl.language.spelling import spell_feature, spell_segment
from phonodsl.phonology.conventional import conventional_classes, qualified_classes
from phonodsl.phonology.feature_names import table_features
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.natural_classes import Bundle, shortest_bundle
from phonodsl.phonology.specification import Specification, Tier

# What a term costs a reader, in words.
_OWN_CLASS, _SKELETON, _CLASS, _SEGMENT, _QUALITY = 0.75, 1.0, 1.5, 2.25, 1.0
_FEATURES = (1.25, 2.75, 4.5)
_EXCEPTION, _LISTED, _BUNDLED = 0.75, 1.5, 2.25

_LONG_NAMES = {"C": "consonant", "V": "vowel"}


@dataclass(frozen=True)
class Phrase:
    """A set of segments as a reader would name it: a class or a segment, and feature values.

    `length` is its cost in words. With `edge`, the boundary matches too. With `but`, it is the set
    so named less that one, and `members` are what is left. A list has its `items`.
    """

    members: SegmentSet
    length: float
    head: str = ""
    values: Bundle = ()
    edge: bool = False
    but: Phrase | None = None
    items: tuple[Phrase, ...] = ()

    def named(self, variable: str = "") -> str:
        """Without its exception, and with a further value such as `αback`."""
        values = [value + spell_feature(feature) for value, feature in self.values]
        if self.head and not values and not variable:
            return self.head
        return f"[{', '.join(filter(None, [self.head, *values, variable]))}]"

    def __str__(self) -> str:
        if self.edge:
            return f"{{{self.named()}, #}}" if self.members else "#"
        return f"{{{self.named()} except {self.but}}}" if self.but else self.named()


EDGE = Phrase(frozenset(), 0.25, edge=True)


def joined(terms: Sequence[str]) -> str:
    """Terms in a row, with no space between feature matrices.

    >>> joined(["#", "[+nasal]", "[-voice]", "V"])
    '# [+nasal][-voice] V'
    """
    text = terms[0]
    for term in terms[1:]:
        text += term if text.endswith("]") and term.startswith("[") else " " + term
    return text


class Vocabulary:
    """The author's classes, nodes and scales, and then the conventional ones that they lack."""

    def __init__(self, spec: Specification):
        self.spec, self.inventory = spec, spec.inventory
        self.nodes, self.scales = dict(spec.nodes), dict(spec.scales)
        self.classes = {name: members for name, members in spec.classes.items() if members}
        self.conventional = {c.name: c.members for c in conventional_classes(spec.inventory)}
        if not spec.inventory.features and (vowels := spec.classes.get("V")):
            self.conventional = {"C": spec.inventory.everything - vowels, "V": vowels}
        self._lines: dict[str, str] = {}
        self._phrases: dict[SegmentSet, dict[SegmentSet, Phrase]] = {}
        self._taken = {*spec.classes, *spec.patterns, *spec.nodes, *spec.scales}
        self._taken |= {tier.name for tier in spec.tiers}
        self._name_classes()
        self._name_place()
        self._name_sonority()

    def _name_classes(self) -> None:
        spec, segments = self.spec, self.inventory.codes
        # A class hides a segment of its name, which would change what the author has written.
        written = spec.constraints or spec.classes or spec.tiers or spec.patterns or spec.scales
        hidden = set(segments) if written else set(segments) - {"V"}
        new = {}
        for each in conventional_classes(self.inventory):
            names = (each.name, _LONG_NAMES.get(each.name, each.name))
            name = next((n for n in names if n not in self._taken and n not in hidden), None)
            stands = self.conventional.get(each.name) == each.members
            if name and stands and each.members not in self.classes.values():
                self.classes[name], new[name] = each.members, each
        self._shadowing = replace(spec, classes={**spec.classes, **self.classes})
        for name, each in new.items():
            if each.bundle is None:
                definition = describe_set(self._shadowing, each.members)
            else:
                definition = spell_bundle(each.bundle)
            self._declare(name, f"class {name} = {definition}")

    def _name_place(self) -> None:
        features = table_features(self.inventory)
        place = tuple(features[n] for n in ("labial", "coronal", "dorsal") if n in features)
        covered = any(set(place) <= set(node) for node in self.nodes.values())
        clashes = any(name.casefold().startswith("place") for name in self.inventory.features)
        if len(place) > 1 and not covered and not clashes and "place" not in self._taken:
            self.nodes["place"] = place
            self._declare("place", f"node place = {', '.join(map(spell_feature, place))}")

    def _name_sonority(self) -> None:
        nothing: SegmentSet = frozenset()
        obstruents, sonorants, nasals, glides = (
            self.conventional.get(name, nothing)
            for name in ("obstruent", "sonorant", "nasal", "glide")
        )
        others = sonorants - nasals - glides
        liquids = others if glides else self.conventional.get("liquid", others)
        ranks = tuple(filter(None, (obstruents, nasals, liquids, glides | others - liquids)))
        if obstruents and nasals and len(ranks) > 2 and not self.scales:
            name = self._free_name("sonority")
            self.scales[name] = ranks
            self._declare(name, f"scale {name} = {' < '.join(map(self.plainest, ranks))}")

    def _declare(self, name: str, line: str) -> None:
        self._taken.add(name)
        self._lines[name] = line

    def _free_name(self, wanted: str) -> str:
        names = (f"{wanted}{number}" if number > 1 else wanted for number in count(1))
        return next(n for n in names if n not in self._taken and n not in self.inventory.codes)

    def tier(self, name: str, natural: Phrase, transparent: SegmentSet = frozenset()) -> Tier:
        """A new tier: a natural class, less any transparent segments."""
        name = self._free_name(name)
        skipped = f" except {self.listed(transparent)}" if transparent else ""
        self._declare(name, f"tier {name} = {natural}{skipped} grams 2")
        return Tier(name, natural.members - transparent, grams=2)

    def declarations(self, sources: Iterable[str]) -> list[str]:
        """The lines that declare the new names in these constraints, and in those lines."""
        text, needed = "\n".join(sources), []
        for name, line in reversed(self._lines.items()):
            if re.search(rf'(?:(?<![\w"+-])|α){re.escape(name)}(?![\w"])', text):
                needed.append(line)
                text += "\n" + ("" if line.startswith("node") else line.partition("=")[2])
        return needed[::-1]

    def segment(self, segment: str) -> str:
        return spell_segment(segment, self._shadowing)

    def listed(self, members: SegmentSet) -> str:
        names = [self.segment(segment) for segment in self.inventory.ordered(members)]
        return names[0] if len(names) == 1 else "{" + ", ".join(names) + "}"

    def phrases(self, tier: SegmentSet) -> dict[SegmentSet, Phrase]:
        """Each set of the tier's segments that has a short name, with the shortest."""
        if tier not in self._phrases:
            found: dict[SegmentSet, Phrase] = {}
            for phrase in sorted(self._spellings(tier), key=lambda each: each.length):
                if members := phrase.members & tier:
                    found.setdefault(members, replace(phrase, members=members))
            # `stop` says more than `C` would, on a tier where they are the same.
            whole = [name for name, members in self.classes.items() if tier <= members]
            if whole:
                head = min(whole, key=lambda name: len(self.classes[name]))
                found[tier] = replace(found[tier], head=head, values=())
            self._phrases[tier] = found
        return self._phrases[tier]

    def _spellings(self, tier: SegmentSet) -> Iterator[Phrase]:
        inventory, vowels = self.inventory, self.conventional.get("V", frozenset())
        named: dict[SegmentSet, Phrase] = {}
        for name, members in self.classes.items():
            skeletal = members in (vowels, self.conventional.get("C"))
            length = _OWN_CLASS if name in self.spec.classes else _SKELETON if skeletal else _CLASS
            named.setdefault(members, Phrase(members, length, name))
        yield from named.values()
        yield from (Phrase(frozenset([s]), _SEGMENT, self.segment(s)) for s in tier)

        def narrowed(base: Phrase, values: Bundle) -> Phrase:
            members = base.members.intersection(*(inventory.having(f, v) for v, f in values))
            head = "" if tier <= base.members else base.head
            return Phrase(members, base.length + _QUALITY * len(values), head, values)

        for each in qualified_classes(inventory):
            if base := named.get(self.conventional.get(each.name, frozenset())):
                yield narrowed(base, each.quality)
        values = [
            (value, feature)
            for feature in inventory.features
            for value in "+-"
            if 0 < len(inventory.having(feature, value) & tier) < len(tier)
        ]
        anything = Phrase(tier, 0.0)
        for size, length in enumerate(_FEATURES):
            for bundle in combinations(values, size):
                phrase = replace(narrowed(anything, bundle), length=length)
                # Two features that take in some vowels and some consonants are an accident.
                if not size or phrase.members <= vowels or not phrase.members & vowels:
                    yield phrase
                elif size == 1:
                    yield replace(phrase, length=_FEATURES[-1])
                elif vowels in named:
                    yield replace(narrowed(named[vowels], bundle), length=length)
        for members, base in named.items():
            if base.head in self.spec.classes and len(members) > 2:
                for value in values:
                    yield replace(narrowed(base, (value,)), length=_CLASS + 2 * _QUALITY)

    def exceptions(self, tier: SegmentSet) -> list[Phrase]:
        """Each class less a smaller class or a segment, where what is left has no plainer name."""
        phrases = self.phrases(tier)
        whole = [p for p in phrases.values() if p.length <= _CLASS and p.head]
        parts = [p for p in phrases.values() if p.length <= _CLASS + _QUALITY]
        found: dict[SegmentSet, Phrase] = {}
        for base in whole:
            for part in parts:
                rest = base.members - part.members
                inside = part.members < base.members and len(part.members) <= len(rest)
                length = base.length + part.length + _EXCEPTION
                rival = found.get(rest) or phrases.get(rest)
                if inside and len(rest) > 2 and (rival is None or length < rival.length):
                    found[rest] = replace(base, members=rest, length=length, but=part)
        return list(found.values())

    def plainest(self, members: SegmentSet, tier: SegmentSet | None = None) -> str:
        """The shortest of a name, a bundle, a list, a class less a few, and a complement."""
        tier = tier or self.inventory.everything
        phrases = self.phrases(tier)
        if members in phrases:
            return str(phrases[members])
        spellings = [(_LISTED * len(members), self.listed(members))]
        if (bundle := shortest_bundle(self.inventory, members, tier)) is not None:
            spellings.append((_BUNDLED * len(bundle), spell_bundle(bundle)))
        for whole in phrases.values():
            if whole.length <= _CLASS and members < whole.members:
                rest = whole.members - members
                part = phrases.get(rest) or Phrase(rest, _LISTED * len(rest), self.listed(rest))
                length = whole.length + _EXCEPTION + part.length + _LISTED
                spellings.append((length, f"{{{whole} except {part}}}"))
        if bundle is None and (
            rest_bundle := shortest_bundle(self.inventory, tier - members, tier)
        ):
            length = _BUNDLED * len(rest_bundle) + 2 * _LISTED
            spellings.append((length, spell_bundle(rest_bundle, complement=True)))
        return min(spellings, key=lambda each: each[0])[1]
