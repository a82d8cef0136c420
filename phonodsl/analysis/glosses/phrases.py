"""The stretches of a pattern in words: a position, a sequence of them, and a context."""

from dataclasses import replace
from itertools import groupby

from phonodsl.analysis.glosses.class_words import ClassWords
from phonodsl.analysis.glosses.nouns import Noun, joined, titled
from phonodsl.analysis.glosses.shape import (
    Edge,
    Either,
    Element,
    Elements,
    Group,
    Shape,
    Slot,
    TooIntricate,
    Worded,
)
from phonodsl.phonology.inventory import SegmentSet

_MOST_SKIPPED = 6
_FROM_START = ("first", "second", "third")
_FROM_END = ("last", "penultimate", "antepenultimate")


class Phrases:
    """Words for the parts of one constraint.

    `unit` is what its tier is made of, such as `vowel`, and `skipped` is a clause on any of those
    that the tier leaves out. With no tier, or none that has such a name, there is no unit.
    """

    def __init__(self, words: ClassWords, shape: Shape):
        self.words, self.shape = words, shape
        self.visible = words.everything if shape.tier is None else shape.tier
        self.unit: Noun | None = None
        self.skipped = ""
        if shape.of_syllables:
            self.unit = Noun("syllable", head="syllable", title="Syllable")
        elif shape.tier is not None:
            self._name_tier(shape.tier)

    def _name_tier(self, tier: SegmentSet) -> None:
        words = self.words
        head = words.head(tier)
        rest = words.heads[head] - tier
        noun = words.usual(tier, words.everything)
        # Harmony that passes over some vowels is still about vowels.
        transparent = head == "vowel" and 0 < len(rest) < len(tier)
        if transparent or (noun is None and head != "segment"):
            noun = words.noun(words.heads[head])
            self.skipped = self._skipping(tier, rest)
        self.unit = noun

    def _skipping(self, tier: SegmentSet, rest: SegmentSet) -> str:
        words = self.words
        if len(rest) > _MOST_SKIPPED and (named := words.usual(rest, tier | rest)):
            return f"not counting {named.many}"
        if min(len(rest), len(tier)) > 2 * _MOST_SKIPPED and self.shape.tier_name:
            return f"counting only those on the tier {self.shape.tier_name}"
        if len(rest) > max(len(tier), _MOST_SKIPPED):
            return f"counting only {words.listed(tier, 'and')}"
        return f"not counting {words.listed(rest, 'and')}"

    def noun(self, slot: Slot) -> Noun:
        words = self.words
        if self.unit and self.is_any(slot):
            return self.unit
        if not slot.role and not self.shape.of_syllables:
            return words.noun(slot.members, self.visible, slot.spelling)
        marginal = slot.role in ("onset", "coda")
        members = slot.members & (words.consonants if marginal else words.vowels) or slot.members
        noun = words.noun(members, self.visible, slot.spelling)
        if marginal:
            plain = members == words.consonants
            title = titled(slot.role) + ("" if plain else noun.title)
            return replace(noun, adjectives=(*noun.adjectives, slot.role), title=title)
        if slot.role == "nucleus" and not self.shape.of_syllables:
            return noun
        weight = () if slot.role in ("", "nucleus") else (slot.role,)
        if noun.stem == "vowel" and all("stressed" in word for word in noun.adjectives):
            adjectives = (*noun.adjectives, *weight)
            return Noun("syllable", "", "syllable", titled(" ".join(adjectives)), adjectives)
        title = titled("".join(weight)) + noun.title
        return Noun("syllable", f" with {noun.one}", "syllable", title, weight)

    def without_role(self, slot: Slot) -> Noun:
        """The noun for an onset's or a coda's segment, for a sentence that names the role."""
        return self.noun(Slot(slot.members & self.words.consonants or slot.members, slot.spelling))

    def quality(self, slot: Slot) -> Noun:
        """What the slot asks of a segment on the tier, to follow `is`."""
        if slot.role or self.shape.of_syllables:
            noun = self.noun(slot)
            plain = noun.stem == "syllable" and len(noun.adjectives) == 1 and not noun.tail
            return replace(noun, stem="", tail=noun.adjectives[0], adjectives=()) if plain else noun
        return self.words.quality(slot.members, self.visible, slot.spelling)

    def demanded(self, demand: Slot, target: Slot) -> Noun:
        """What B asks of A, in `A -> B`."""
        if demand.role or self.shape.of_syllables:
            return self.quality(demand)
        among = target.members
        if target.role in ("onset", "coda"):
            among = among & self.words.consonants or among
        return self.words.quality(demand.members, among, demand.spelling)

    def is_any(self, element: Element) -> bool:
        return element == Slot(self.visible)

    def ordinal(self) -> tuple[str, Slot, int] | None:
        """For `*[] X [] #`, which counts from an edge: `penultimate`, X, and the least length."""
        shape = self.shape
        final = shape.elements[-1] == Edge()
        edge, *inward = shape.elements[::-1] if final else shape.elements
        picked = [at for at, element in enumerate(inward) if not self.is_any(element)]
        if edge != Edge() or len(inward) < 2 or len(picked) != 1 or shape.links or shape.demand:
            return None
        slot, ordinals = inward[picked[0]], _FROM_END if final else _FROM_START
        if not isinstance(slot, Slot) or picked[0] >= len(ordinals) or shape.required:
            return None
        return ordinals[picked[0]], slot, len(inward) if picked[0] + 1 < len(inward) else 0

    def linked(self) -> Elements:
        """The elements, with each link put into words at its second position."""
        elements = list(self.shape.elements)
        for link in self.shape.links:
            slot = elements[link.second]
            if link.kind == "scale" or not isinstance(slot, Slot):
                raise TooIntricate
            noun = self.noun(slot)
            if link.kind == "feature":
                verb = "agrees" if link.same else "differs"
                text = f"{noun.one} that {verb} in {self.words.dimension(link.name)}"
            elif link.same:
                text = f"the same {noun.head}"
            else:
                text = noun.qualified("different").one if noun.stem else f"another of {noun.many}"
            elements[link.second] = Worded(text)
        return tuple(elements)

    def one(self, element: Element, edge: str = "the edge of the word") -> str:
        match element:
            case Slot():
                return self.noun(element).one
            case Edge():
                return edge
            case Either(options):
                parts = [self.sequence(option, edge) for option in options]
                parts.sort(key=lambda part: part == edge)
                return ", or ".join(parts) if any(o[1:] for o in options) else joined(parts)
            case Group((Slot() as slot,), repeated=True):
                return f"any number of {self.noun(slot).many}"
            case Group((Slot() as slot,), repeated=False):
                return f"an optional {self.noun(slot).bare}"
            case Group(parts, repeated):
                inner = self.sequence(parts, edge)
                inner = f"({inner})" if len(parts) > 1 else inner
                return f"any number of repeats of {inner}" if repeated else f"perhaps {inner}"
            case Worded(text):
                return text

    def sequence(self, elements: Elements, edge: str = "the edge of the word") -> str:
        parts = []
        for element, run in groupby(elements):
            repeats = len(list(run))
            if repeats > 1 and isinstance(element, Slot):
                parts.append(self.noun(element).counted(repeats))
            else:
                parts += [self.one(element, edge)] * repeats
        plain = len(parts) < 3 and not any(isinstance(each, Group | Either) for each in elements)
        return " followed by ".join(parts) if plain else ", then ".join(parts)

    def otherwise(self, element: Element) -> Noun | None:
        """For `{C, #}`, the one class that is left, if it has a name: a vowel."""
        match element:
            case Either(((Slot() as slot,), (Edge(),)) | ((Edge(),), (Slot() as slot,))):
                rest = self.visible - slot.members
                return self.words.usual(rest, self.visible) if rest else None
        return None

    def context(self, before: Elements, after: Elements) -> str:
        """Such as ` between a vowel and a glide`, with a space first unless it is empty."""
        if before == after == (Edge(),):
            return " as a whole word"
        match before, after:
            case (Slot() as left,), (Slot() as right,):
                if left == right and self.noun(left).stem:
                    return f" between {self.noun(left).many}"
                return f" between {self.one(left)} and {self.one(right)}"
        sides = [
            self._side(before[::-1], "after", "initial", "start"),
            self._side(after, "before", "final", "end"),
        ]
        text = " and ".join(filter(None, sides))
        return f" {text}" if text else ""

    def _side(self, outward: Elements, relation: str, position: str, end: str) -> str:
        """`outward` runs from the target toward that `end` of the word."""
        edge = f"the {end} of the word"
        order = -1 if end == "start" else 1
        match outward:
            case ():
                return ""
            case (Edge(),):
                return f"at the {end} of a word"
            case (Slot() as slot, Edge()):
                return f"{relation} {self._at(slot, position)}"
            case (Group((Slot(members),), True), Edge()) if members == self.words.consonants:
                return f"in a word-{position} cluster"
            case (Group((Slot() as slot,), False), Edge()):
                return f"at the {end} of a word or just {relation} {self._at(slot, position)}"
            case (*inner, Edge()):
                return f"{relation} {self.sequence(tuple(inner[::order]))} at the {end} of a word"
        return f"{relation} {self.sequence(outward[::order], edge)}"

    def _at(self, slot: Slot, position: str) -> str:
        return self.noun(slot).qualified(f"word-{position}").one
