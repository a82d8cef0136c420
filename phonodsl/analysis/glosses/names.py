"""A constraint's name, in the style of the literature."""

import re
from itertools import groupby

from phonodsl.analysis.glosses.links import linked_pair
from phonodsl.analysis.glosses.nouns import Noun, in_words, titled
from phonodsl.analysis.glosses.phrases import Phrases
from phonodsl.analysis.glosses.shape import Edge, Either, Element, Elements, Group, Slot, Worded
from phonodsl.analysis.glosses.topics import slots_in

_LONGEST, _LONGEST_SEQUENCE = 40, 30

_ESTABLISHED = {
    "NoTwoVowels": "NoHiatus",
    "NoTwoConsonants": "NoCluster",
    "NoTwoInitialConsonants": "NoInitialCluster",
    "NoTwoFinalConsonants": "NoFinalCluster",
    "NoGeminateConsonant": "NoGeminate",
    "NoInitialGeminateConsonant": "NoInitialGeminate",
    "NoFinalGeminateConsonant": "NoFinalGeminate",
    "NoFinalVoicedObstruent": "FinalDevoicing",
    "NoFinalVoicedStop": "FinalDevoicing",
    "NoFinalVoicedPlosive": "FinalDevoicing",
    "FinalObstruentIsVoiceless": "FinalDevoicing",
    "FinalStopIsVoiceless": "FinalDevoicing",
    "NoSyllableFinalCoda": "NoCoda",
    "NoSyllableFinalConsonant": "NoCoda",
    "NoSyllableInitialVowel": "Onset",
    "NoTwoConsonantsInOnset": "NoComplexOnset",
    "NoTwoConsonantsInCoda": "NoComplexCoda",
    "NoCodaVoicedObstruent": "CodaDevoicing",
    "NoCodaVoicedStop": "CodaDevoicing",
    "NoCodaVoicedPlosive": "CodaDevoicing",
    "SonorityFallAcrossSyllables": "SyllableContact",
    "NoSonorityRiseAcrossSyllables": "SyllableContact",
}
_ESTABLISHED_ON_TIERS = {
    "NoTwoStressedVowels": "NoClash",
    "NoTwoStressedSyllables": "NoClash",
    "NoTwoUnstressedVowels": "NoLapse",
    "NoTwoUnstressedSyllables": "NoLapse",
    "NoLastStressedVowel": "NonFinality",
}


def names(phrases: Phrases) -> list[str]:
    """The best name first, then others for when it is taken."""
    for rough in (False, True):
        namer = _Namer(phrases, rough)
        found = [name + namer.scope for name in namer.names()]
        established = _ESTABLISHED_ON_TIERS if namer.on_tier else _ESTABLISHED
        if not rough and found[0] in established:
            return [established[found[0]], *found]
        if len(found[0]) > _LONGEST and found[0].startswith("No"):
            found = [name.replace("Before", "+") for name in found]
        if len(found[0]) > (_LONGEST_SEQUENCE if "+" in found[0] else _LONGEST):
            found = [re.sub("(V)owel(?!s)|(C)onsonant(?![as])", r"\1\2", name) for name in found]
        if len(found[0]) <= _LONGEST + len(namer.scope):
            return [name for name in found if len(name) <= _LONGEST + len(namer.scope)]
    segments = frozenset().union(*(slot.members for slot in slots_in(phrases.shape.elements)))
    kind = "Cluster" if segments <= phrases.words.consonants else "Sequence"
    return [f"{namer.where}{kind}Shape"]


class _Namer:
    """A `rough` name calls each class by its noun alone, which keeps a long name short."""

    def __init__(self, phrases: Phrases, rough: bool):
        self.phrases, self.shape, self.rough = phrases, phrases.shape, rough
        self.on_tier = self.shape.tier is not None
        self.ends = ("First", "Last") if self.on_tier else ("Initial", "Final")
        initial, final = (self.shape.elements[at] == Edge() for at in (0, -1))
        self.where = "Lone" if initial and final else ""
        if initial != final:
            self.where = self.ends[0] if initial else self.ends[1]
        domain, across = titled(self.shape.domain), titled(self.shape.across)
        self.scope = f"Across{across}s" if across else ""
        if domain != "Word" and self.where:
            self.where = domain + self.where
        elif domain != "Word":
            self.scope = f"In{domain}"

    def names(self) -> list[str]:
        shape = self.shape
        inner = tuple(each for each in shape.elements if not isinstance(each, Edge | Group))
        if pair := linked_pair(self.phrases):
            return self._linked(*pair)
        if shape.required:
            plain = len(inner) == 1 and self.where != "Lone"
            return [f"Needs{self.where}{self._titles(inner)}" if plain else "WordShape"]
        if shape.demand and shape.focus is not None:
            return self._rule(shape.focus, shape.demand)
        unit = self.phrases.unit
        if not inner:
            return [f"Needs{unit.title if unit else 'Segment'}"]
        name = self._ban(inner)
        return [name, f"{name}On{titled(unit.many)}"] if unit else [name]

    def _noun(self, noun: Noun) -> str:
        if self.rough and (noun.stem or noun.title.startswith("Certain") or noun.adjectives):
            head = titled(noun.head.split()[0])
            vague = noun.title not in (head, titled(noun.head))
            return f"Certain{head}" if vague else head
        return noun.title.replace("SonorantConsonant", "Sonorant")

    def _title(self, element: Element) -> str:
        match element:
            case Slot():
                return self._noun(self.phrases.noun(element))
            case Either(options):
                return "Or".join(self._titles(option) or "Edge" for option in options)
            case Worded(text):
                return titled(text.split()[-1])
        return ""

    def _titles(self, elements: Elements, where: str = "") -> str:
        """`where` goes with the first of them."""
        titles = []
        for element, run in groupby(each for each in elements if self._title(each)):
            repeats = len(list(run))
            if repeats > 1 and isinstance(element, Slot):
                noun = self.phrases.noun(element)
                many = titled(noun.many) if noun.stem and not self.rough else self._title(element)
                titles.append(titled(in_words(repeats)) + where + many)
            else:
                titles.append(where + self._title(element))
            where = ""
        return "+".join(titles)

    def _linked(self, one: Slot, other: Slot) -> list[str]:
        link = min(self.shape.links, key=lambda link: link.same)
        first, second = self._title(one), self._title(other)
        both = first if first == second else first + second
        if self.on_tier and self.phrases.is_any(one):
            both = second
        where, vocalic = self.where, one.members <= self.phrases.words.vowels
        apart = self.on_tier or link.second > link.first + 1
        if link.kind == "scale":
            direction = "Rise" if sum(link.steps) < 0 else "Fall" if sum(link.steps) else "Change"
            if 0 not in link.steps:  # A plateau is allowed, so just the other direction is banned.
                where, direction = f"No{where}", "Fall" if direction == "Rise" else "Rise"
            return [where + each + titled(link.name) + direction for each in ("", both)]
        if link.kind == "segment" and not link.same:
            return [f"{where}OCP-{both}"]
        if link.kind == "segment":
            return [f"No{where}{'Repeated' if apart or vocalic else 'Geminate'}{first}"]
        feature = titled(self.phrases.words.dimension(link.name).removesuffix(" features"))
        if link.same and feature == "Stress":
            return [f"{where}AlternatingStress"]
        if link.same:
            plain = [""] if both in ("Consonant", "Vowel") else []
            return [f"{where}OCP-{each}{feature}" for each in (*plain, both)]
        process = "Harmony" if apart else "Agreement"
        if apart and not vocalic:
            plain = [where + both + process] if both == "Sibilant" else []
            return [*plain, where + both + feature + process]
        usual = first == second and first in ("Consonant", "Obstruent")
        if apart:  # Rounding harmony is so called whichever vowels undergo it.
            usual = feature == "Rounding" or all(map(self.phrases.is_any, (one, other)))
        subject = "" if usual else second if other.members < one.members else first
        return [where + each + feature + process for each in (subject, both)]

    def _ban(self, inner: Elements) -> str:
        phrases = self.phrases
        gapped = any(isinstance(each, Group) and each.repeated for each in self.shape.elements)
        if counted := phrases.ordinal():
            return f"No{titled(counted[0])}{self._title(counted[1])}"
        if len(inner) == len(self.shape.elements) > 1:
            if rest := phrases.otherwise(inner[0]):
                return f"{self._titles(inner[1:])}OnlyAfter{self._noun(rest)}"
            if rest := phrases.otherwise(inner[-1]):
                return f"{self._titles(inner[:-1])}OnlyBefore{self._noun(rest)}"
        if len(inner) != 2 or inner[0] == inner[1]:
            if len(inner) == 2 and self.on_tier and not self.where and phrases.is_any(inner[0]):
                return f"OnlyOne{self._title(inner[0])}"
            return f"No{self._titles(inner, self.where)}"
        first, second = map(self._title, inner)
        if len(self.shape.elements) == 2:
            if phrases.is_any(inner[0]):
                return f"{second}Only{self.ends[0]}"
            if phrases.is_any(inner[1]):
                return f"{first}Only{self.ends[1]}"
            if allowed := self._allowed(inner[1]):
                return f"Only{allowed}After{first}"
            if allowed := self._allowed(inner[0]):
                return f"Only{allowed}Before{second}"
        if self.on_tier or (gapped and not self.where):
            return f"No{self.where}{first}Then{second}"
        if self.where == "Lone":
            return f"NoLone{first}+{second}"
        if self.shape.elements[-1] != Edge():
            return f"No{self.where}{first}Before{second}"
        return f"No{self.where}{second}After{first}"

    def _allowed(self, element: Element) -> str:
        """The consonants that a ban on all the others leaves."""
        noun = self.phrases.noun(element) if isinstance(element, Slot) else None
        plain = noun and noun.stem == "consonant" and not noun.adjectives
        return self._noun(noun.but) if noun and noun.but and plain else ""

    def _rule(self, focus: int, demand: Slot) -> list[str]:
        phrases, elements = self.phrases, self.shape.elements
        target = elements[focus]
        assert isinstance(target, Slot)
        wanted = phrases.demanded(demand, target).title.replace("SonorantConsonant", "Sonorant")
        before, after = elements[:focus], elements[focus + 1 :]
        own = self.where if (Edge(),) in (before, after) else ""
        left = self._titles(before, self.ends[0] if Edge() in before else "")
        right = self._titles(after, self.ends[1] if Edge() in after else "")
        context = (left and f"After{left}") + (right and f"Before{right}")
        if left and left == right:
            context = f"Between{left}{'s' if left[-1].islower() else ''}"
        full = f"{own}{self._title(target)}{context}Is{wanted}"
        if context and (
            self.rough or target.members in (phrases.visible, phrases.words.consonants)
        ):
            return [f"Only{own}{wanted}{context}", full]
        return [full]
