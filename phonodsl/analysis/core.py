"""A grammar's generalisations as data: every constraint but the detail, with gloss and evidence."""

from dataclasses import dataclass

from phonodsl.analysis.evidence import Evidence, evidence_for
from phonodsl.analysis.glosses.glossary import Glossary
from phonodsl.language.parts import comment_above, constraint_sections, pairs_below
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words


@dataclass(frozen=True)
class Generalisation:
    """Constraint `number` of its grammar. `pair` is a word that obeys it, then one that doesn't."""

    number: int
    constraint: Constraint
    learned: bool
    topic: str
    gloss: str
    evidence: Evidence | None
    pair: tuple[str, ...]


def generalisations(spec: Specification, words: Words | None = None) -> list[Generalisation]:
    """The author's constraints and the learned core, in the grammar's order.

    The core is as its comments have it, since the user may have reworded them. With `words`, the
    evidence is counted afresh, and for the author's constraints too.
    """
    sections, pairs, glossary = constraint_sections(spec), pairs_below(spec), Glossary(spec)
    shown = [number for number, section in enumerate(sections) if section.part != "detail"]
    constraints = [spec.constraints[number] for number in shown]
    counted = None if words is None else evidence_for(spec.inventory, constraints, words)
    found = []
    for at, (number, constraint) in enumerate(zip(shown, constraints, strict=True)):
        learned = sections[number].part == "core"
        comment = comment_above(spec.text, constraint.span.start) if learned else []
        evidence = Evidence.read(comment[-1]) if comment else None
        topic, gloss = sections[number].topic, " ".join(comment[:-1] if evidence else comment)
        if not topic or not gloss:
            made = glossary.gloss(constraint)
            topic, gloss = topic or made.topic, gloss or made.sentence
        pair = pairs[number].forms if number in pairs else ()
        evidence = counted[at] if counted else evidence
        found.append(Generalisation(number, constraint, learned, topic, gloss, evidence, pair))
    return found


def core_table(spec: Specification, words: Words | None = None) -> Table:
    rows = generalisations(spec, words)
    return {
        "constraint": [each.constraint.name for each in rows],
        "definition": [each.constraint.source for each in rows],
        "weight": [each.constraint.weight for each in rows],
        "learned": [each.learned for each in rows],
        "topic": [each.topic for each in rows],
        "gloss": [each.gloss for each in rows],
        "words": [each.evidence and each.evidence.observed for each in rows],
        "words_by_chance": [each.evidence and each.evidence.chance for each in rows],
        "exceptions": [each.evidence and ", ".join(each.evidence.exceptions) for each in rows],
        "better": [each.pair[0] if each.pair else None for each in rows],
        "worse": [each.pair[1] if each.pair else None for each in rows],
    }
