"""The Write screen: highlighting, tableaux, a constraint's exceptions, and natural classes."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from phonodsl.analysis import charts as charting
from phonodsl.analysis.auditing import breaking
from phonodsl.analysis.classes import classes
from phonodsl.analysis.evidence import Evidence, evidence_for, roughly
from phonodsl.analysis.glosses.glossary import Glossary
from phonodsl.editors.highlighting import CONTEXTS, Rule
from phonodsl.errors import PhonodslError
from phonodsl.language.spelling import spell_segment
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.encoding import split_form
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.render.blocks import rounded
from phonodsl.workbench.inputs import (
    ROWS_AT_ONCE,
    Answer,
    Choice,
    DataFile,
    flags,
    remembered,
    typed_grammar,
)
from phonodsl.workbench.project import Project

MAX_TEST_WORDS = 200


def syntax(project: Project) -> Answer:
    """The rules that Pygments and VS Code colour by, for the page to run."""

    def described(rule: Rule) -> Answer:
        styles = [style.name.lower() for _, style in rule.parts]
        return {"regex": rule.regex, "styles": styles, "opens": rule.opens}

    return {
        "contexts": {
            name: {
                "rules": list(map(described, each.rules)),
                "end": each.end and described(each.end),
            }
            for name, each in CONTEXTS.items()
        }
    }


def constraint_rows(grammar: Grammar) -> list[Answer]:
    return [
        {"name": each.name, "source": each.source, "weight": _weight(each)}
        for each in grammar.constraints
    ]


def tableau_of(grammar: Grammar, name: str, typed: Sequence[str]) -> Answer:
    """A row for each word. One that can't be read has its `fault`, and spoils no other."""
    words: list[Answer] = []
    for text in typed[:MAX_TEST_WORDS]:
        try:
            words.append({"form": " ".join(split_form(text, grammar.inventory)) or EMPTY_WORD})
        except PhonodslError as error:
            words.append({"form": text, "fault": _about_one_word(error)})
    readable = [word for word in words if "fault" not in word]
    forms = [word["form"] for word in readable]
    # Having just typed a constraint, the user wants to see it at work before it has a weight.
    reading = "categorical" if grammar.needs_weights and grammar.kind == "maxent" else None
    tableau = grammar.explain(forms, reading=reading)
    violated, detail = tableau.violated, tableau.detail
    for number, (word, accepted) in enumerate(zip(readable, tableau.accepted, strict=True)):
        places = tableau.places[number]
        word["symbols"] = tableau.symbols(number)
        word["violations"] = [{"constraint": c, "place": at} for c in violated for at in places[c]]
        if detail[number]:
            word["detail"] = rounded(detail[number], 2)
        word["accepted"] = bool(accepted)
        if tableau.penalties is not None:
            word["penalty"] = rounded(tableau.penalties[number], 2)
    quoted = ["--", *forms] if any(form.startswith("-") for form in forms) else forms
    return {
        "words": words,
        "omitted": len(typed) - len(words),
        "weighted": tableau.penalties is not None,
        "unweighted": reading is not None,
        "command": ["explain", name, *flags(**{"as": reading}), *quoted],
    }


def explain(project: Project, grammar: Choice, words: list[str]) -> Answer:
    typed = typed_grammar(project, grammar)
    return {"constraints": constraint_rows(typed), **tableau_of(typed, grammar["name"], words)}


def exceptions(
    project: Project, grammar: Choice, words: Choice, name: str, start: int, unknown: str | None
) -> Answer:
    """A constraint's counts in the corpus, and some of the words that violate it."""
    typed, file = typed_grammar(project, grammar), DataFile.chosen(project, words)
    encoded = _encoded(file, typed.inventory, unknown or "error")
    constraint = next((each for each in typed.constraints if each.name == name), None)
    if constraint is None:
        return {}  # The page asks ahead, to have the corpus ready.
    rows, evidence = _violators(encoded, typed.inventory, constraint)
    shown = encoded.take(rows[start : start + ROWS_AT_ONCE])
    alone = Grammar(replace(typed.spec, constraints=(constraint,)))
    tableau = alone.explain(shown.forms, reading="categorical", detail=True)
    labels = next((cells for key, cells in file.corpus().columns.items() if key != "count"), None)
    return {
        "name": name,
        "gloss": Glossary(typed.spec).gloss(constraint).sentence,
        "total": len(rows),
        "of": _count(float(encoded.counts.sum())),
        "observed": _count(evidence.observed),
        "chance": None if evidence.chance is None else roughly(evidence.chance),
        "rows": [
            {
                "symbols": tableau.symbols(number),
                "places": tableau.places[number][0],
                "count": _count(shown.counts[number]),
                "label": labels[row] if labels else "",
            }
            for number, row in enumerate(shown.rows.tolist())
        ],
        "command": [
            *("audit", grammar["name"], *file.command),
            *flags(pattern=constraint.source, exceptions=True, unknown=unknown),
        ],
    }


def charts(project: Project, grammar: Choice) -> Answer:
    inventory = typed_grammar(project, grammar).inventory
    return {"charts": [asdict(each) for each in charting.charts(inventory)]}


def natural_class(project: Project, grammar: Choice, segments: list[str]) -> Answer:
    """The chosen segments' description and, if they are no natural class, the least that is."""
    spec = typed_grammar(project, grammar).spec
    inventory = spec.inventory
    chosen = inventory.everything & set(segments)
    having = (inventory.having(feature, sign) for feature in inventory.features for sign in "+-")
    around = inventory.everything.intersection(*(each for each in having if chosen <= each))
    sets = [
        "{" + ", ".join(spell_segment(each, spec) for each in inventory.ordered(members)) + "}"
        for members in dict.fromkeys([chosen, around])
    ]
    table = classes(spec, sets)
    return {
        "classes": [
            dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)
        ],
        "command": ["classes", grammar["name"], *sets],
    }


@remembered
def _encoded(file: DataFile, inventory: Inventory, unknown: str) -> Words:
    return counted(file.corpus(), inventory, unknown=unknown)[0]


@remembered
def _violators(words: Words, inventory: Inventory, constraint: Constraint) -> tuple[Ints, Evidence]:
    rows, _ = next(breaking(inventory, [constraint], words))
    return rows, evidence_for(inventory, [constraint], words)[0]


def _about_one_word(error: PhonodslError) -> str:
    """A message that was worded for a file, without its counts and line numbers."""
    if symbols := str(error).partition("\n")[2]:
        lines = re.sub(r" ?\([^()]*line 1\)", "", symbols).splitlines()
        return "Not in the inventory: " + "; ".join(
            " ".join(line.split()).replace(" :", ":") for line in lines
        )
    return str(error)


def _weight(constraint: Constraint) -> str:
    return "hard" if constraint.hard else rounded(constraint.weight, 2)


def _count(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 or number % 1 == 0 else f"{number:.1f}"
