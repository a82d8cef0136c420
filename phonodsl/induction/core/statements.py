"""Candidates that are no n-gram. Each is written out whole, and counted word by word."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from phonodsl.engine.baseline import segment_counts
from phonodsl.induction.draft import LearnedConstraint
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import Boundary, Chain, OneOf, Pattern, Repeat
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import Words


@dataclass(frozen=True)
class Statement:
    """A constraint whose `source` uses the vocabulary's names, and its length in words."""

    written: Constraint
    length: float

    def constraint(self) -> Constraint:
        return self.written

    def source(self) -> str:
        return self.written.source


def vowel_required(vocabulary: Vocabulary, words: Words) -> Iterator[Statement]:
    """`require V`."""
    if vowels := vocabulary.conventional.get("V"):
        source = f"require {vocabulary.plainest(vowels)}"
        yield Statement(Constraint("candidate", OneOf(vowels), required=True, source=source), 1)


def laryngeal_cooccurrence(vocabulary: Vocabulary, words: Words) -> Iterator[Statement]:
    """`*h ... aspirate`, and `*# V ... ejective`, where a glottal stop goes unwritten.

    What stops do to each other is left to their tier.
    """
    classes, nothing = vocabulary.conventional, frozenset[str]()
    vowels, everything = classes.get("V", nothing), vocabulary.inventory.everything
    triggers: dict[str, tuple[Pattern, ...]] = {
        vocabulary.segment(segment): (OneOf(frozenset([segment])),)
        for segment in vocabulary.inventory.ordered(classes.get("fricative", nothing))
    }
    if vowels:
        triggers[f"# {vocabulary.plainest(vowels)}"] = (Boundary(), OneOf(vowels))
    for target in filter(None, map(classes.get, ("ejective", "aspirate"))):
        for text, parts in triggers.items():
            pattern = Chain((*parts, Repeat(OneOf(everything)), OneOf(target)))
            source = f"*{text} ... {vocabulary.plainest(target)}"
            yield Statement(Constraint("candidate", pattern, source=source), 3.5)


STATEMENTS: list[Callable[[Vocabulary, Words], Iterator[Statement]]] = [
    vowel_required,
    laryngeal_cooccurrence,
]
"""To try another family of candidates, add it here. Each candidate costs a pass over a sample."""


def gaps(vocabulary: Vocabulary, words: Words) -> list[LearnedConstraint]:
    """Bans on the segments that no word has, such as `*NG` among onsets: by class, then the rest.

    The baseline alone would make these segments rare, but no constraint would say so.
    """
    inventory = vocabulary.inventory
    counts = segment_counts(words, len(inventory.segments))
    missing = frozenset(s for s in inventory.everything if not counts[inventory.codes[s]])
    for constraint in vocabulary.spec.constraints:
        missing -= _banned_outright(constraint)
    sources: dict[SegmentSet, str] = {}
    phrases = vocabulary.phrases(inventory.everything).values()
    for phrase in sorted(phrases, key=lambda each: (-len(each.members), each.length)):
        if len(phrase.members) > 1 and phrase.members <= missing and phrase.head:
            missing -= phrase.members
            sources[phrase.members] = str(phrase)
    if missing:
        sources[missing] = vocabulary.listed(missing)
    findings = []
    for members, source in sources.items():
        ban = Statement(Constraint("candidate", OneOf(members), source=f"*{source}"), 1)
        expected = float(counts.sum()) * len(members) / len(counts)
        findings.append(LearnedConstraint(ban, 0.0, expected, expected, 1.0, -math.inf, core=True))
    return findings


def _banned_outright(constraint: Constraint) -> SegmentSet:
    pattern = constraint.pattern
    if isinstance(pattern, Chain) and len(pattern.parts) == 1:
        pattern = pattern.parts[0]
    if isinstance(pattern, OneOf) and not constraint.required:
        return pattern.members
    return frozenset()
