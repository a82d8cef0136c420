"""The heading that a constraint comes under."""

import re
from collections.abc import Iterator

from phonodsl.analysis.glosses.phrases import Phrases
from phonodsl.analysis.glosses.shape import Edge, Either, Elements, Group, Slot

TOPICS = (
    *("Single segments", "Word shape", "Word edges", "Syllables", "Clusters", "Vowel sequences"),
    *("Consonants and vowels", "Other sequences", "Harmony", "Vowels at a distance"),
    *("Consonants at a distance", "Identity", "Stress", "Tone", "Morphemes"),
)
"""In the order of a chapter on phonotactics."""


def topic(phrases: Phrases) -> str:
    shape, words = phrases.shape, phrases.words
    slots = list(slots_in(shape.elements))
    segments = frozenset().union(*(slot.members for slot in slots))
    edges = shape.elements.count(Edge())
    gapped = any(isinstance(each, Group) and each.repeated for each in shape.elements)
    adjectives = [word for slot in slots for word in phrases.noun(slot).adjectives]
    if {shape.domain, shape.across} & {"morpheme", "root"}:
        return "Morphemes"
    if any(link.kind == "segment" and link.same for link in shape.links):
        return "Identity"
    metrical = shape.tier is not None or gapped or not words.consonants
    linked = [words.dimension(link.name) for link in shape.links if link.kind == "feature"]
    mentioned = " ".join([*adjectives, *linked])
    if metrical and "stress" in mentioned:
        return "Stress"
    if re.search("tone|downstep", mentioned) and segments <= words.vowels:
        return "Tone"
    if shape.domain != "word" or shape.across or any(slot.role for slot in slots):
        return "Syllables"
    if shape.required or edges == 2:
        return "Word shape"
    if edges:
        return "Word edges"
    if len(shape.elements) == len(slots) == 1:
        return "Single segments"
    if shape.tier is not None or gapped or any(k.second > k.first + 1 for k in shape.links):
        agreeing = any(link.kind == "feature" and not link.same for link in shape.links)
        if agreeing:
            return "Harmony"
        if not segments <= words.vowels:
            return "Consonants at a distance"
        positional = any(map(phrases.is_any, slots)) and not shape.demand
        quantity = re.search(r"\b(long|short)\b", mentioned)
        return "Vowels at a distance" if positional or quantity or shape.links else "Harmony"
    if segments and segments <= words.vowels:
        return "Vowel sequences"
    if segments and segments <= words.consonants:
        return "Clusters"
    if segments & words.vowels and segments & words.consonants:
        return "Consonants and vowels"
    return "Other sequences"


def slots_in(elements: Elements) -> Iterator[Slot]:
    """Those that a match can't do without, and the alternatives among them."""
    for element in elements:
        match element:
            case Slot():
                yield element
            case Either(options):
                yield from (slot for option in options for slot in slots_in(option))
