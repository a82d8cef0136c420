"""Softening a gloss where the words show a tendency rather than a rule."""

import re

_ALWAYS, _NEARLY_ALWAYS, _MOSTLY = 0.005, 0.03, 0.4
"""Of the words that would break a constraint by chance, the share that do."""

_A_HANDFUL = 5
_STRONGER = {"seldom": "hardly ever", "usually": "almost always", "mostly": "almost only"}

# A rule's wording, then that of a strong tendency and of a weak one.
_WORDINGS = (
    (r"\bdoes not have\b", "seldom has", "tends not to have"),
    (
        r"\bdoes not (\w+) a (\w+) or (follow|precede)\b",
        r"seldom \1s a \2 or \3s",
        r"tends not to \1 a \2 or \3",
    ),
    (r"\bdoes not (\w+)", r"seldom \1s", r"tends not to \1"),
    (r"\bdo not\b", "seldom", "tend not to"),
    (r"\bis not\b", "is seldom", "tends not to be"),
    (r"\bare not\b", "are seldom", "tend not to be"),
    (r"\bmust be\b", "is usually", "tends to be"),
    (r"\boccurs only\b", "occurs mostly", "tends to occur"),
    (r"\boccur only\b", "occur mostly", "tend to occur"),
    (
        r"\b(agree|differ|rise|fall)s\b(?<!that agrees)(?<!that differs)",
        r"usually \1s",
        r"tends to \1",
    ),
    (r"(?<!that )(?<!also )\b(agree|differ) in\b", r"usually \1 in", r"tend to \1 in"),
    (r"\bhas at most one\b", "seldom has more than one", "tends to have at most one"),
)


def hedged(sentence: str, observed: float, chance: float | None) -> str:
    """The sentence as it is if few words break it, and otherwise as a tendency.

    >>> for exceptions in (2, 20, 200, 500):
    ...     print(hedged("A word does not end in /t/.", exceptions, 1000))
    A word does not end in /t/.
    A word hardly ever ends in /t/.
    A word seldom ends in /t/.
    A word tends not to end in /t/.
    """
    if chance is None or observed <= _ALWAYS * chance:
        return sentence
    nearly = observed <= _NEARLY_ALWAYS * chance
    if nearly and observed <= _A_HANDFUL:
        return sentence
    if nearly and sentence.startswith("There are no geminates"):
        return "There are hardly any geminates: a consonant is almost never doubled."
    sentence = re.sub("^There are no geminates: a", "A", sentence)
    strong = observed <= _MOSTLY * chance
    for rule, stronger, weaker in _WORDINGS:
        wording = stronger if strong else weaker
        if nearly:
            wording = re.sub("|".join(_STRONGER), lambda word: _STRONGER[word[0]], wording)
        softened, count = re.subn(rule, wording, sentence, count=1)
        if count:
            return softened
    opening = "With few exceptions" if nearly else "As a rule" if strong else "On the whole"
    return f"{opening}, {sentence[0].lower()}{sentence[1:]}"
