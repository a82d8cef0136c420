"""Softening a gloss where the words show a tendency rather than a rule."""

import re

_NEARLY_ALWAYS, _MOSTLY = 0.1, 0.35
"""Of the words that would break a constraint by chance, the share that do."""

_SOFTER = (
    (r"\bdoes not have\b", "seldom has"),
    (r"\bdoes not (begin|end) a (\w+) or (follow|precede)\b", r"seldom \1s a \2 or \3s"),
    (r"\bdoes not (\w+)", r"seldom \1s"),
    (r"\bdo not\b", "seldom"),
    (r"\b(is|are) not\b", r"\1 seldom"),
    (r"\bmust be\b", "is usually"),
    (r"\boccurs only\b", "occurs mostly"),
    (r"(?<!that )(?<!also )\b(agrees? in|differs? in|rises|falls)\b", r"usually \1"),
    (r"\bhas at most one\b", "seldom has more than one"),
)


def hedged(sentence: str, observed: float, chance: float | None) -> str:
    """The sentence as it is if few words break it, and otherwise as a tendency.

    >>> for exceptions in (5, 20, 50):
    ...     print(hedged("A word does not end in /t/.", exceptions, 100))
    A word does not end in /t/.
    A word seldom ends in /t/.
    More often than chance would have it, a word does not end in /t/.
    """
    if chance is None or observed <= _NEARLY_ALWAYS * chance:
        return sentence
    sentence = re.sub("^There are no geminates: a", "A", sentence)
    lowered = sentence[0].lower() + sentence[1:]
    if observed > _MOSTLY * chance:
        return f"More often than chance would have it, {lowered}"
    for firm, soft in _SOFTER:
        softened, count = re.subn(firm, soft, sentence, count=1)
        if count:
            return softened
    return f"As a rule, {lowered}"
