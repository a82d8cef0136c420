"""Sentences about two linked segments: agreement, identity and sonority."""

from collections.abc import Sequence

from phonodsl.analysis.glosses.nouns import Noun, in_words, joined
from phonodsl.analysis.glosses.phrases import Phrases
from phonodsl.analysis.glosses.shape import Group, Link, Slot, TooIntricate


def linked_pair(phrases: Phrases) -> tuple[Slot, Slot] | None:
    """The two slots that every link joins, if there are just two and nothing else is asked."""
    shape = phrases.shape
    places = {(link.first, link.second, link.kind) for link in shape.links}
    if len(places) != 1 or shape.demand or shape.required:
        return None
    first, second = (shape.elements[at] for at in places.pop()[:2])
    assert isinstance(first, Slot) and isinstance(second, Slot)
    return first, second


def linked_on_tier(phrases: Phrases, unit: Noun, first: Slot, second: Slot) -> str:
    links = phrases.shape.links
    if links[0].kind == "scale":
        return ""
    if phrases.is_any(first) and phrases.is_any(second):
        return f"successive {unit.many} {_relation(phrases, links, plural=True)}"
    if first == second:
        relation = _relation(phrases, links, plural=True)
        return f"successive {unit.many} {relation} if both are {phrases.quality(first).many}"
    relation = _relation(phrases, links, plural=False)
    if phrases.is_any(second):
        return f"{phrases.one(first)} {relation} the next {unit.bare}"
    text = f"{phrases.one(second)} {relation} the {unit.bare} before it"
    return text if phrases.is_any(first) else f"{text}, if that is {phrases.quality(first).one}"


def _relation(phrases: Phrases, links: Sequence[Link], plural: bool) -> str:
    """What must hold of two segments, which is the opposite of what is banned."""
    if links[0].kind == "segment":
        if links[0].same:
            return "are not the same" if plural else "is not the same as"
        return "are identical" if plural else "is identical to"
    differing = [phrases.words.dimension(link.name) for link in links if not link.same]
    shared = [phrases.words.dimension(link.name) for link in links if link.same]
    if not differing:
        return f"differ in {joined(shared)}" if plural else f"differs in {joined(shared)} from"
    if not shared:
        return f"agree in {joined(differing)}" if plural else f"agrees in {joined(differing)} with"
    if plural:
        return f"that agree in {joined(shared, 'and')} also agree in {joined(differing)}"
    return f"agrees in {joined(differing)}, given the same {joined(shared, 'and')}, with"


def linked_in_sequence(phrases: Phrases, first: Slot, second: Slot) -> str:
    elements, links = phrases.shape.elements, phrases.shape.links
    link = links[0]
    between = elements[link.first + 1 : link.second]
    where = phrases.context(elements[: link.first], elements[link.second + 1 :])
    noun = phrases.noun(first)
    if link.kind == "scale":
        if between or len(links) > 1:
            raise TooIntricate
        span = f"from {noun.one} to {phrases.noun(second).qualified('following').one}"
        if first == second and first.members == phrases.words.consonants:
            span = "from one consonant to the next"
        text = f"{link.name.replace('_', ' ')} {_slope(link.steps)} {span}"
        return f"{where.strip()}, {text}" if where else text
    anywhere = between == (Group((Slot(phrases.visible),), repeated=True),)
    if link.kind == "segment":
        if first != second or not noun.stem:
            return ""
        if link.same and first.members == phrases.words.consonants and not between and not where:
            return "there are no geminates: a consonant is not doubled"
        subject = f"the same {noun.bare} does" if link.same else f"two different {noun.many} do"
        if anywhere:
            return f"{subject} not occur {'twice ' if link.same else ''}in one word{where}"
        if not between and link.same:
            return f"{noun.one} is not doubled{where}"
        if len(between) > 1:
            return ""
        place = f"on both sides of {phrases.sequence(between)}" if between else "side by side"
        return f"{subject} not stand {place}{where}"
    across = f" across {phrases.sequence(between)}" if between and not anywhere else ""
    if first == second:
        relation = _relation(phrases, links, plural=True)
        if anywhere:
            return f"any {noun.counted(2)} in a word {relation}{where}"
        return f"{(noun if between else noun.qualified('adjacent')).many} {relation}{across}{where}"
    relation = _relation(phrases, links, plural=False)
    if phrases.shape.focus == link.second or second.members < first.members:
        earlier = noun.qualified("earlier" if anywhere else "preceding").one
        return f"{phrases.one(second)} {relation} {earlier}{across}{where}"
    later = phrases.noun(second).qualified("later" if anywhere else "following").one
    return f"{noun.one} {relation} {later}{across}{where}"


def _slope(banned: frozenset[int]) -> str:
    """What a scale does from one segment to the next, if these steps are banned."""
    if len(banned) == 1 and 0 in banned:
        return "does not stay level"
    if not banned or len(banned) <= max(banned) - min(banned):
        raise TooIntricate
    rising = abs(min(banned)) > abs(max(banned))
    least = max(banned) + 1 if rising else 1 - min(banned)
    verb, opposite = ("rises", "fall") if rising else ("falls", "rise")
    if least > 0:
        return verb if least == 1 else f"{verb} by at least {in_words(least)} steps"
    if least == 0:
        return f"does not {opposite}"
    return f"does not {opposite} by {in_words(1 - least)} steps or more"
