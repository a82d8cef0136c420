"""A name, a sentence and a topic for any constraint of a grammar."""

from dataclasses import dataclass
from itertools import chain, count

from phonodsl.analysis.glosses.class_words import ClassWords
from phonodsl.analysis.glosses.names import names
from phonodsl.analysis.glosses.phrases import Phrases
from phonodsl.analysis.glosses.sentences import sentence
from phonodsl.analysis.glosses.shape import TooIntricate
from phonodsl.analysis.glosses.shape_reader import shape_of
from phonodsl.analysis.glosses.topics import topic
from phonodsl.language.reader import resolver_of
from phonodsl.phonology.patterns import Conjunction
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.word_parts import CLUSTERS


@dataclass(frozen=True)
class Gloss:
    """`names` has the best name first, and then fuller ones."""

    sentence: str
    topic: str
    names: tuple[str, ...]

    def free_name(self, taken: set[str]) -> str:
        numbered = (f"{self.names[0]}-{number}" for number in count(2))
        return next(name for name in chain(self.names, numbered) if name not in taken)


class Glossary:
    """
    >>> import phonodsl
    >>> spec = phonodsl.load("finnish-harmony").spec
    >>> gloss = Glossary(spec).gloss(spec.constraints[0])
    >>> gloss.names[0], gloss.sentence
    ('BacknessHarmony', 'Successive vowels agree in backness, not counting /i/ and /e/.')
    """

    def __init__(self, spec: Specification, forms: str | None = None):
        """`forms` is the kind of forms that the grammar is about, if its fit does not say."""
        self.words = ClassWords(spec)
        no_vowels = bool(self.words.consonants) and not self.words.vowels
        self.vowelless = no_vowels or CLUSTERS in (forms, spec.fitted.get("forms"))
        self.resolver = resolver_of(spec)

    def gloss(self, constraint: Constraint) -> Gloss:
        if isinstance(constraint.pattern, Conjunction):
            said = f"No one word has all the violations in `{constraint.source}`."
            return Gloss(said, "Other sequences", ("Conjunction",))
        try:
            phrases = Phrases(self.words, shape_of(self.resolver, constraint))
            said = sentence(phrases, "form" if self.vowelless else "word")
            return Gloss(said, topic(phrases), tuple(names(phrases)))
        except TooIntricate:
            return Gloss(f"A word obeys `{constraint.source}`.", "Other sequences", ("Pattern",))
