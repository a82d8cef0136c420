"""A constraint as a sentence that says what words are like, as a reference grammar would."""

import re
from dataclasses import replace

from phonodsl.analysis.glosses.links import linked_in_sequence, linked_on_tier, linked_pair
from phonodsl.analysis.glosses.nouns import Noun, in_words
from phonodsl.analysis.glosses.phrases import Phrases
from phonodsl.analysis.glosses.shape import (
    Edge,
    Either,
    Element,
    Elements,
    Group,
    Slot,
    TooIntricate,
)

_ROLES = {"onset": "an onset", "coda": "a coda"}
_PLURAL = {"is not": "are not", "does not": "do not", "occurs": "occur"}
_LIST_AS_SUBJECT = re.compile(rf"^(/\S+/(?:, /\S+/)*) or (/\S+/) ({'|'.join(_PLURAL)})")


def sentence(phrases: Phrases, whole: str = "word") -> str:
    """`whole` is what to call the grammar's strings: onsets and consonantal roots are no words."""
    shape, unit = phrases.shape, phrases.unit
    text = _on_tier(phrases, unit) if unit else ""
    if not text:
        text = _in_sequence(phrases)
        if shape.tier is not None and not shape.of_syllables:
            text = f"counting only {(unit or phrases.words.noun(phrases.visible)).many}, {text}"
    if phrases.skipped:
        text += f", {phrases.skipped}"
    if shape.across:
        text += f" across a {shape.across} boundary"
    domain = whole if shape.domain == "word" else shape.domain
    text, mentions = re.subn(r"(?<![/\w])word(?![/\w])", domain, text)
    if shape.domain != "word" and not mentions:
        text = f"within a {domain}, {text}"
    text = re.sub(r"\ba onset\b", "an onset", text)
    text = _LIST_AS_SUBJECT.sub(
        lambda found: f"{found[1]} and {found[2]} {_PLURAL[found[3]]}", text
    )
    return f"{text[0].upper()}{text[1:]}."


def _on_tier(phrases: Phrases, unit: Noun) -> str:
    """The wordings that speak of the first, last or next segment of a tier, where one fits."""
    shape, name = phrases.shape, unit.bare
    if shape.required:
        return ""
    if shape.links:
        pair = linked_pair(phrases)
        return linked_on_tier(phrases, unit, *pair) if pair and len(shape.elements) == 2 else ""
    if shape.demand:
        return _rule_on_tier(phrases, name, shape.demand)
    if counted := _counted_from_edge(phrases, unit):
        return counted
    match shape.elements:
        case Edge(), Edge():
            return f"every word has {unit.one}"
        case Edge(), Slot() as only, Edge() if phrases.is_any(only):
            return f"a word does not have just one {name}"
        case Edge(), Slot() as only, Edge():
            return f"if a word has just one {name}, it is not {phrases.quality(only).one}"
        case Edge(), Slot() as first if not phrases.is_any(first):
            return f"the first {name} of a word is not {phrases.quality(first).one}"
        case Slot() as last, Edge() if not phrases.is_any(last):
            return f"the last {name} of a word is not {phrases.quality(last).one}"
        case Slot() as first, Slot() as second:
            if phrases.is_any(first) and phrases.is_any(second):
                return f"a word has at most one {name}"
            if phrases.is_any(first):
                return f"only the first {name} of a word can be {phrases.quality(second).one}"
            if phrases.is_any(second):
                return f"only the last {name} of a word can be {phrases.quality(first).one}"
            return (
                f"after {phrases.one(first)}, the next {name} is not {phrases.quality(second).one}"
            )
    return ""


def _counted_from_edge(phrases: Phrases, unit: Noun) -> str:
    if not (found := phrases.ordinal()):
        return ""
    ordinal, slot, least = found
    word = f"a word of {in_words(least)} {unit.many} or more" if least else "a word"
    return f"the {ordinal} {unit.bare} of {word} is not {phrases.quality(slot).one}"


def _rule_on_tier(phrases: Phrases, name: str, demand: Slot) -> str:
    shape = phrases.shape
    if len(shape.elements) != 2 or shape.focus is None:
        return ""
    target, other = shape.elements[shape.focus], shape.elements[1 - shape.focus]
    assert isinstance(target, Slot)
    wanted = phrases.demanded(demand, target).one
    end, neighbour = ("first", f"{name} before it") if shape.focus else ("last", f"next {name}")
    rule = f"{phrases.one(target)} must be {wanted}"
    match other:
        case Edge() if phrases.is_any(target):
            return f"the {end} {name} of a word must be {wanted}"
        case Edge():
            return f"{rule} if it is the {end} {name} of the word"
        case Slot() if phrases.is_any(other):
            return f"{rule} unless it is the {end} {name} of the word"
        case Slot():
            return f"{rule} if the {neighbour} is {phrases.quality(other).one}"
    return ""


def _in_sequence(phrases: Phrases) -> str:
    shape = phrases.shape
    if (pair := linked_pair(phrases)) and (text := linked_in_sequence(phrases, *pair)):
        return text
    if shape.tier is None and (
        counted := _counted_from_edge(phrases, phrases.noun(Slot(phrases.visible)))
    ):
        return counted
    elements = phrases.linked()
    if shape.required:
        return _requirement(phrases, elements)
    if shape.demand and shape.focus is not None:
        return _rule(phrases, elements, shape.focus, shape.demand)
    return _ban(phrases, elements)


def _rule(phrases: Phrases, elements: Elements, focus: int, demand: Slot) -> str:
    before, target, after = elements[:focus], elements[focus], elements[focus + 1 :]
    if not isinstance(target, Slot):
        raise TooIntricate
    wanted = phrases.demanded(demand, target)
    if phrases.is_any(target) and (before or after):
        return f"only {phrases.one(demand)} can stand{phrases.context(before, after)}"
    noun = phrases.noun(target)
    if before == (Edge(),):
        noun, before = noun.qualified("word-initial"), ()
    elif after == (Edge(),):
        noun, after = noun.qualified("word-final"), ()
    if len(before) + len(after) > 2:
        return f"{noun.one} must be {wanted.one}{phrases.context(before, after)}"
    return f"{noun.one}{phrases.context(before, after)} must be {wanted.one}"


def _edges(elements: Elements) -> tuple[bool, Elements, bool]:
    initial = elements[0] == Edge()
    rest = elements[1:] if initial else elements
    final = rest[-1:] == (Edge(),)
    return initial, rest[:-1] if final else rest, final


def _requirement(phrases: Phrases, elements: Elements) -> str:
    initial, inner, final = _edges(elements)
    if not inner:
        raise TooIntricate
    verbs = {(True, True): "consists of", (True, False): "begins with", (False, True): "ends in"}
    return f"every word {verbs.get((initial, final), 'contains')} {phrases.sequence(inner)}"


def _ban(phrases: Phrases, elements: Elements) -> str:
    match elements:
        case Edge(), Slot() as start, Group((gap,), True), Slot() as later if phrases.is_any(gap):
            return (
                f"a word that begins with {phrases.one(start)} has no later "
                f"{phrases.noun(later).bare}"
            )
        case Edge(), Group(), Slot(), *_ if Edge() not in elements[1:]:
            return _ban(phrases, elements[2:]) + phrases.context(elements[:2], ())
        case *_, Slot() | Either(), Group(), Edge() if Edge() not in elements[:-1]:
            return _ban(phrases, elements[:-2]) + phrases.context((), elements[-2:])
    initial, inner, final = _edges(elements)
    if not inner:
        return "a word is not empty" if initial and final else "no word is allowed"
    if initial or final:
        verb = "consist of just" if initial and final else "begin with" if initial else "end in"
        return f"a word does not {verb} {phrases.sequence(inner)}"
    first = inner[0]
    if len(inner) > 1 and isinstance(first, Slot) and len(set(inner)) == 1:
        return f"a word does not have {phrases.noun(first).counted(len(inner))} in a row"
    match inner:
        case (Slot(role="onset" | "coda" as role) as only,):
            plain = phrases.without_role(only)
            return f"{plain.one} does not stand in {_ROLES[role]}"
        case (only,):
            return f"a word does not contain {phrases.one(only)}"
        case anything, Slot() as second if phrases.is_any(anything):
            return f"{phrases.one(second)} occurs only at the start of a word"
        case Slot(), anything if phrases.is_any(anything):
            return f"{phrases.one(first)} occurs only at the end of a word"
        case Either(options) as context, *rest if (Edge(),) in options:
            return _beside_edge(phrases, tuple(rest), context, "after")
        case *rest, Either(options) as context if (Edge(),) in options:
            return _beside_edge(phrases, tuple(rest), context, "before")
        case Slot(), Slot() as second if text := _all_but(phrases, second, first, "follow"):
            return text
        case Slot(), Slot() as second if text := _all_but(phrases, first, second, "precede"):
            return text
        case _, second:
            return f"{phrases.one(first)} is not followed by {phrases.one(second)}"
        case _, Group((anything,), True), last if phrases.is_any(anything):
            if isinstance(last, Slot) and first == last:
                return f"a word has at most one {phrases.noun(last).bare}"
            return f"{phrases.one(last)} does not come anywhere after {phrases.one(first)}"
        case Slot(), Slot() as middle, Slot() as last if middle == last:
            return f"{phrases.one(first)} is not followed by {phrases.sequence((middle, last))}"
        case Slot(), Slot() as middle, Slot() as last if middle != first:
            if middle in (Slot(phrases.words.vowels), Slot(phrases.words.consonants)):
                pair = f"{phrases.one(first)} is not followed by {phrases.one(last)}"
                return f"{pair} across {phrases.one(middle)}"
            return f"{phrases.one(middle)} does not stand{phrases.context((first,), (last,))}"
        case Slot(), Slot(), Slot() as last:
            return f"{phrases.one(last)} does not follow {phrases.sequence(inner[:2])}"
    return f"a word does not contain {phrases.sequence(inner)}"


def _all_but(phrases: Phrases, banned: Element, neighbour: Element, verb: str) -> str:
    """For a class with exceptions, where "not a consonant other than…" would be hard to read."""
    if not isinstance(banned, Slot) or not (noun := phrases.noun(banned)).but:
        return ""
    kind = replace(noun, tail="").bare
    return f"the only {kind} that can {verb} {phrases.one(neighbour)} is {noun.but.one}"


def _beside_edge(phrases: Phrases, banned: Elements, context: Either, side: str) -> str:
    """For a context such as `{C, #}`, which is best said by what it leaves."""
    subject = phrases.sequence(banned)
    if len(banned) > 1:
        subject = f"a sequence of {subject}"
    if rest := phrases.otherwise(context):
        return f"{subject} occurs only {side} {rest.one}"
    others = phrases.one(Either(tuple(each for each in context.options if each != (Edge(),))))
    verbs = "begin a word or follow" if side == "after" else "end a word or precede"
    return f"{subject} does not {verbs} {others}"
