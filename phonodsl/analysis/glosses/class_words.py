"""What a phonologist would call a set of segments, and a feature."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations

from phonodsl.analysis.glosses.adjectives import adjectives, participle, places, tone_adjective
from phonodsl.analysis.glosses.nouns import Noun, joined, titled
from phonodsl.language.describing import describe_set
from phonodsl.phonology.conventional import conventional_classes
from phonodsl.phonology.feature_names import standard_name, table_features
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Specification

_IN_A_NAME, _SHORT_LIST, _LONG_LIST = 3, 4, 12
_NOUNS = (
    *("consonant", "vowel", "obstruent", "sonorant", "stop", "plosive", "affricate", "fricative"),
    *("sibilant", "nasal", "liquid", "lateral", "rhotic", "glide", "approximant", "diphthong"),
    *("ejective", "aspirate", "implosive", "click", "labial", "coronal", "dorsal", "dental"),
    *("alveolar", "retroflex", "palatal", "velar", "uvular", "guttural", "glottal"),
)
_ARTICULATORS = {"labial", "coronal", "dorsal"}
_DIMENSIONS = {
    "voice": "voicing",
    "long": "length",
    "nasal": "nasality",
    "spread_glottis": "aspiration",
    "constricted_glottis": "glottalisation",
    "lateral": "laterality",
    "strident": "stridency",
    "anterior": "anteriority",
    "continuant": "continuancy",
    "stress": "stress",
    "tense": "tenseness",
    "back": "backness",
    "front": "backness",
    "round": "rounding",
    "high": "height",
    "advanced_tongue_root": "ATR",
    "retracted_tongue_root": "RTR",
}


class ClassWords:
    """Names the sets of one grammar, by the usual terms first and then by the author's own.

    >>> import phonodsl
    >>> spec = phonodsl.load("turkish-harmony").spec
    >>> ClassWords(spec).noun(frozenset({"i", "y", "iː", "yː"})).one
    'a high front vowel'
    """

    def __init__(self, spec: Specification):
        self.spec, self.inventory = spec, spec.inventory
        self.everything = self.inventory.everything
        classes = conventional_classes(self.inventory)
        self.heads = {each.noun: each.members for each in classes if each.noun != "mid vowel"}
        for name, members in spec.classes.items():
            noun = {"C": "consonant", "V": "vowel"}.get(name, name.lower().removesuffix("s"))
            if noun in _NOUNS and members != self.heads.get(f"{noun} consonant"):
                self.heads[noun] = members
        if feature := table_features(self.inventory).get("diphthong"):
            for noun, value in (("diphthong", "+"), ("monophthong", "-")):
                self.heads.setdefault(noun, self.inventory.having(feature, value))
        for feature in self.inventory.features:
            if feature.casefold() in ("click", "trill", "tap"):
                self.heads.setdefault(feature.casefold(), self.inventory.having(feature, "+"))
        for place, members in places(self.inventory).items():
            if members not in self.heads.values():
                self.heads.setdefault(place, members)
        self.heads["segment"] = self.everything
        self.vowels = self.heads.get("vowel", frozenset())
        self.consonants = self.heads.get("consonant", frozenset())
        self._adjectives = list(adjectives(self.inventory, self.vowels, self.consonants))
        self.noun = cache(self._noun)

    def dimension(self, feature: str) -> str:
        """What two segments agree in if they share this feature or node: `voicing`, `place`."""
        if feature not in self.inventory.features:
            return "laryngeal features" if feature.casefold() == "laryngeal" else feature.lower()
        if tone_adjective(feature):
            return " ".join(
                sorted(re.split("[_ ]", feature.lower()), key=lambda word: word == "tone")
            )
        if word := participle(feature):
            return re.sub("(at)?ed$", "ation", word)
        return _DIMENSIONS.get(standard_name(feature) or "", f"[{feature}]")

    def quality(self, members: SegmentSet, among: SegmentSet, spelling: str = "") -> Noun:
        """What some of `among` are, unlike the others: `voiceless`, or `a glide`."""
        if members.isdisjoint(among):
            return self.noun(members, self.everything, spelling)
        noun = self.noun(members & among, among, spelling)
        if (
            len(noun.adjectives) == 1
            and not noun.tail
            and among <= self.heads.get(noun.stem, frozenset())
        ):
            return Noun("", noun.adjectives[0], noun.head, titled(noun.adjectives[0]))
        return noun

    def usual(
        self, members: SegmentSet, among: SegmentSet, spelling: str = "", most: float = 2.5
    ) -> Noun | None:
        """The set in a few of the field's words or the author's, if there are such words."""
        return (
            self._described(members, among, spelling, 1.5)
            or self._authors(members, among, spelling)
            or self._described(members, among, spelling, most)
        )

    def listed(self, members: SegmentSet, last: str = "or") -> str:
        return joined([f"/{segment}/" for segment in self.inventory.ordered(members)], last)

    def head(self, members: SegmentSet) -> str:
        """The narrowest major class that holds them all."""
        covering = (noun for noun, head in self.heads.items() if members <= head)
        return min(covering, key=lambda noun: (noun == "monophthong", len(self.heads[noun])))

    def _noun(
        self, members: SegmentSet, among: SegmentSet | None = None, spelling: str = ""
    ) -> Noun:
        """On a tier, `among` is its segments. `spelling` decides between equally good words."""
        among = self.everything if among is None else among
        if not members:
            return Noun("", f"`{spelling}`", title="Nothing")
        if " except " in spelling and len(members) > _SHORT_LIST:
            # "A consonant other than a sibilant" says more than "a non-strident consonant".
            noun = self._described(members, among, spelling, 1.1)
            if noun := noun or self._all_but(members, among, spelling):
                return noun
        # A few segments that are written as a list are best read as one, unless they have a name.
        most = 1.5 if len(members) <= _SHORT_LIST and spelling.startswith("{") else 2.5
        if len(members) > 1 and (noun := self.usual(members, among, spelling, most)):
            return noun
        if len(members) <= _SHORT_LIST:
            return self._few(members, among, spelling)
        ways = [self._all_but, self._union]
        # "A vowel or glide" beats "a segment other than an obstruent or…".
        if self.head(members) == "segment" or re.fullmatch(r"\{.*, .*\}", spelling):
            ways.reverse()
        noun = next(filter(None, (way(members, among, spelling) for way in ways)), None)
        noun = noun or self._described(members, among, spelling, 4)
        if noun or len(members) <= _LONG_LIST:
            return noun or self._list(members)
        head = self.head(members)
        notation = describe_set(self.spec, members, among)
        return Noun(head, f" in {notation}", head, "Certain" + titled(head))

    def _few(self, members: SegmentSet, among: SegmentSet, spelling: str) -> Noun:
        """A list, or a major class and one more segment: a glide or /h/."""
        whole = any(1 < len(h) == len(members) - 1 and h < members for h in self.heads.values())
        return (whole and self._union(members, among, spelling)) or self._list(members)

    def _list(self, members: SegmentSet) -> Noun:
        head, segments = self.head(members), self.inventory.ordered(members)
        # Capitals, as in ARPAbet, stand out in a name by themselves.
        capitals = all(re.fullmatch("[A-Z]+[0-2]?", segment) for segment in self.inventory.segments)
        title = "Or".join(segments) if capitals else f"/{','.join(segments)}/"
        if len(members) > _IN_A_NAME:
            title = "Certain" + titled(head)
        return Noun("", self.listed(members), head, title)

    def _phrases(
        self, members: SegmentSet, among: SegmentSet, spelling: str, most: float
    ) -> Iterator[tuple[float, SegmentSet, Noun]]:
        """Every noun with adjectives that covers `members`: its cost, and all that it covers."""
        said = set(re.findall(r"[^\W_]+", spelling.casefold()))
        for noun, head in self.heads.items():
            if not members <= head:
                continue
            base = head & among
            fitting = [
                each
                for each in self._adjectives
                if members <= each.members & each.domain and not base <= each.members
            ]
            for size in range(int(most) + 1):
                for chosen in combinations(fitting, size):
                    cost = sum(each.cost for each in chosen) + 0.3 * (noun == "segment")
                    # No one calls a palatal a coronal dorsal.
                    named = {noun, *(each.word.strip("[+]") for each in chosen)}
                    cost += 3 * (len(named & _ARTICULATORS) > 1)
                    if cost <= most:
                        cost -= 0.4 * sum(bool({a.word, a.feature} & said) for a in chosen)
                        cost += 0.01 * len(head) / len(self.everything) - 0.1 * (noun in said)
                        cost += 0.05 * (noun == "monophthong")
                        covered = base.intersection(*(each.members for each in chosen))
                        yield cost, covered, _phrase(noun, [each.word for each in chosen])

    def _described(
        self, members: SegmentSet, among: SegmentSet, spelling: str, most: float
    ) -> Noun | None:
        phrases = self._phrases(members, among, spelling, most)
        exact = [(cost, noun) for cost, covered, noun in phrases if covered == members]
        return min(exact, key=lambda each: each[0])[1] if exact else None

    def _authors(self, members: SegmentSet, among: SegmentSet, spelling: str) -> Noun | None:
        """A class that the author named with a word: `guttural` is a guttural consonant."""
        names = [name for name, found in self.spec.classes.items() if found & among == members]
        for name in sorted(names, key=lambda name: name != spelling):
            if re.fullmatch(r"[^\W\d_]{3,}([-_][^\W\d_]{3,})*", name):
                *words, last = re.split("[-_]", name)
                if last not in _NOUNS:
                    words, last = [*words, last], self._plain_head(members)
                return _phrase(last, words)
        return None

    def _plain_head(self, members: SegmentSet) -> str:
        plain = ("consonant", "vowel", "segment")
        return next(noun for noun in plain if members <= self.heads.get(noun, frozenset()))

    def _all_but(self, members: SegmentSet, among: SegmentSet, spelling: str) -> Noun | None:
        options = []
        for cost, covered, noun in self._phrases(members, among, spelling, 1.5):
            rest = covered - members
            if len(rest) > 1 and (other := self._described(rest, covered, spelling, 1.5)):
                options.append((cost + 1.5 + 2 * len(other.adjectives), noun, other))
            if 0 < len(rest) <= _SHORT_LIST:
                options.append((cost + len(rest), noun, self._few(rest, among, spelling)))
        if not options:
            return None
        _, noun, other = min(options, key=lambda option: option[0])
        several = " or " in other.one
        title = f"Most{titled(noun.many)}" if several else f"{noun.title}But{other.title}"
        return replace(noun, tail=f" other than {other.one}", title=title, but=other)

    def _union(self, members: SegmentSet, among: SegmentSet, spelling: str) -> Noun | None:
        """Up to three classes, the largest first, and a few segments besides."""
        wholes = [*self.heads.values(), *self.spec.classes.values()]
        wholes += [h & a.members & a.domain for h in self.heads.values() for a in self._adjectives]
        inside = [part for whole in wholes if (part := whole & among) < members]
        nouns: list[Noun] = []
        rest = members
        while len(nouns) < 3 and len(rest) > 1 and inside:
            best = max(inside, key=lambda part: len(part & rest))
            if len(best & rest) < 2 or not (noun := self.usual(best, among, spelling)):
                break
            nouns.append(noun)
            rest -= best
        if len(rest) > 2 and len(nouns) < 3:
            phrases = self._phrases(rest, among, spelling, 2.5)
            if within := [(cost, noun) for cost, covered, noun in phrases if covered <= members]:
                nouns.append(min(within, key=lambda each: each[0])[1])
                rest = frozenset()
        if not nouns or len(rest) > 2:
            return None
        extra = [f"/{segment}/" for segment in self.inventory.ordered(rest)]
        stem = joined([noun.bare for noun in nouns] + extra)
        titles = [noun.title for noun in nouns] + ([self._list(rest).title] if rest else [])
        return Noun(stem, "", self.head(members), "Or".join(titles))


def _phrase(noun: str, words: list[str]) -> Noun:
    return Noun(noun, "", noun, titled(" ".join([*words, noun])), tuple(words))
