"""A pattern for the whole of a string, such as `C C V C`, given beside a grammar."""

from dataclasses import replace

from phonodsl.files import plain_text
from phonodsl.language.parser import parse_fragment
from phonodsl.language.reader import parse_constraint, resolver_of
from phonodsl.phonology.conventional import conventional_classes
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.phonology.syllables import vowels_of


def with_usual_classes(spec: Specification, over_segments: bool = False) -> Specification:
    """With `C`, `V`, `stop`, `labial` and so on, unless the grammar gives those names a meaning.

    ARPAbet has a segment `V`, which the class hides only if it is to stand `over_segments`.
    """
    vowels = vowels_of(spec.inventory)
    usual = {"C": spec.inventory.everything - vowels, "V": vowels} if vowels else {}
    usual |= {each.name: each.members for each in conventional_classes(spec.inventory)}
    taken = {*spec.patterns, *(() if over_segments else spec.inventory.codes)}
    free = {name: members for name, members in usual.items() if name not in taken}
    return replace(spec, classes={**free, **spec.classes})


def parse_template(spec: Specification, text: str) -> Constraint:
    """The hard requirement that a string be just one match of the pattern.

    >>> from phonodsl.language.reader import parse
    >>> parse_template(parse("inventory p t a"), "CV(C)").source
    'require # CV(C) #'
    """
    sequence = parse_fragment(plain_text(text), "sequence")
    spec = with_usual_classes(spec, over_segments=True)
    resolver_of(spec).term(sequence)  # So that a mistake is shown in the user's own text.
    inner = sequence.text.strip("# ")
    return replace(parse_constraint(spec, f"require # {inner} #"), weight=HARD)
