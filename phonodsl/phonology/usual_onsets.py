"""What can begin a syllable, judged by what begins the words of a list."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.phonology.arrays import totals
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory, SegmentSet, Syllables
from phonodsl.phonology.patterns import Chain, Choice, OneOf
from phonodsl.phonology.structure import SYLLABLE_EDGE, UNKNOWN_SYLLABLES
from phonodsl.phonology.syllables import project, vowels_of, word_part
from phonodsl.phonology.words import Words
from phonodsl.reporter import quietly

_LEAST_CLUSTERS = 0.05
"""If a smaller share of the words begin with a cluster, all such words are taken for loans."""

_LEAST_SHARE = 0.0025
"""Of the words that begin with a cluster, for one cluster to count as native."""

_LEAST_INITIAL = 0.002
_LEAST_TOKENS = 50
_MOSTLY = 2 / 3

Cluster = tuple[str, ...]


@dataclass(frozen=True)
class UsualOnsets:
    """Any consonant but the `codas`, and each of the `clusters`. `passed_over` are too rare."""

    codas: SegmentSet
    clusters: tuple[Cluster, ...]
    passed_over: tuple[Cluster, ...]


def usual_onsets(words: Words, inventory: Inventory, vowels: SegmentSet) -> UsualOnsets:
    """The onsets of these words, each counted once. Clusters come commonest first.

    A consonant that begins no word may still begin syllables, as Spanish ɾ does. So it is left out
    only if it also seldom has a vowel after it, like English ŋ.
    """
    if inventory.boundaries:
        words = project(words, inventory, inventory.everything)
    words = words.take(np.flatnonzero(project(words, inventory, vowels).lengths))
    onsets = Counter(word_part(words, inventory, "onset", vowels).forms)
    clusters = {tuple(form.split(" ")): count for form, count in onsets.items() if " " in form}
    total = sum(clusters.values())
    least = max(2, _LEAST_SHARE * total) if total >= _LEAST_CLUSTERS * len(words) else np.inf
    ranked = sorted(clusters, key=lambda cluster: (-clusters[cluster], cluster))

    size = len(inventory.segments)
    is_vowel = np.array([segment in vowels for segment in inventory.segments])
    before_vowel = np.roll(is_vowel[words.codes], -1).astype(float)
    before_vowel[words.starts + words.lengths - 1] = 0
    tokens = np.bincount(words.codes, minlength=size)
    seldom_initial = (
        np.bincount(words.codes[words.starts], minlength=size) < _LEAST_INITIAL * tokens
    )
    closing = totals(words.codes, 1 - before_vowel, size) > _MOSTLY * tokens
    closing &= tokens >= _LEAST_TOKENS
    return UsualOnsets(
        frozenset(inventory.segments[code] for code in np.flatnonzero(seldom_initial & closing))
        - vowels,
        tuple(cluster for cluster in ranked if clusters[cluster] >= least),
        tuple(cluster for cluster in ranked if clusters[cluster] < least),
    )


def with_usual_syllables(inventory: Inventory, corpus: Corpus) -> Inventory:
    """The inventory with syllables: its own, or else each vowel with one of the usual onsets.

    A dot is then no longer a segment.

    >>> corpus = Corpus(["pra", "praprarpa"], np.ones(2), [1, 2])
    >>> inventory = with_usual_syllables(Inventory(("a", "p", "r")), corpus)
    >>> from phonodsl.phonology.structure import syllabified
    >>> syllabified(inventory, encode(corpus, inventory))
    ['p r a', 'p r a . p r a r . p a']
    """
    if inventory.syllables:
        return inventory
    inventory = replace(inventory.without({SYLLABLE_EDGE}), syllables=UNKNOWN_SYLLABLES)
    with quietly():
        words = encode(corpus, inventory, "skip").for_training("types")
    vowels = vowels_of(inventory)
    onsets, anything = usual_onsets(words, inventory, vowels), OneOf(inventory.everything)
    single = OneOf(inventory.everything - vowels - onsets.codas)
    chains = (Chain(tuple(map(OneOf, parts))) for parts in factored(onsets.clusters))
    syllables = Syllables(OneOf(vowels), Choice((single, *chains)), Chain((anything, anything)))
    return replace(inventory, syllables=syllables)


def factored(clusters: tuple[Cluster, ...]) -> list[tuple[SegmentSet, ...]]:
    """Just these clusters, as a few sequences of sets.

    >>> found = factored((("p", "l"), ("p", "r"), ("k", "l"), ("k", "r"), ("t", "r")))
    >>> [[sorted(part) for part in parts] for parts in found]
    [[['k', 'p'], ['l', 'r']], [['t'], ['r']]]
    """
    rows = [tuple(frozenset({segment}) for segment in cluster) for cluster in clusters]
    for position in reversed(range(max(map(len, rows), default=0))):
        merged: dict[tuple[SegmentSet | None, ...], SegmentSet] = {}
        for row in rows:
            key = tuple(None if at == position else part for at, part in enumerate(row))
            merged[key] = merged.get(key, frozenset()).union(*row[position : position + 1])
        rows = [tuple(part or members for part in key) for key, members in merged.items()]
    return sorted(rows, key=len)
