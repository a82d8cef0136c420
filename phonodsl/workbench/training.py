"""The Learn screen: fitting weights, learning constraints, and taking one into a grammar."""

from typing import Any

import phonodsl
from phonodsl.analysis.core import generalisations
from phonodsl.analysis.review import review
from phonodsl.analysis.summary import review_blocks
from phonodsl.api.generalisations import as_in_training
from phonodsl.drafting.settings import InitSettings
from phonodsl.engine.settings import FitSettings
from phonodsl.induction.settings import LearnSettings
from phonodsl.language.borrowing import borrowed
from phonodsl.language.editing import declarations_only
from phonodsl.language.parts import detail_of
from phonodsl.models.fitting import fitting
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.models.weight_statistics import statistics_of
from phonodsl.phonology.corpus import Corpus
from phonodsl.render.weights import weights_block
from phonodsl.reporter import quietly
from phonodsl.workbench.inputs import (
    Answer,
    Choice,
    DataFile,
    flags,
    shown_block,
    typed_grammar,
)
from phonodsl.workbench.project import Project, beside
from phonodsl.workbench.writing import constraint_rows


def settings(project: Project) -> Answer:
    """Each job's settings as they are declared, from which the page makes its forms."""
    return {
        job.job: [
            {
                "name": name,
                "type": each.type.__name__,
                "default": each.default,
                "help": each.help,
                "choices": each.choices,
                "needs": each.needs,
            }
            for name, each in job.declared().items()
        ]
        for job in (InitSettings, FitSettings, LearnSettings)
    }


def fit(project: Project, grammar: str, words: Choice, settings: dict[str, Any]) -> Answer:
    file = DataFile.chosen(project, words)
    spec = load_grammar(project.source(grammar)).spec
    fitted = fitting(spec, file.corpus(), FitSettings.resolve(settings))
    return {
        "files": {beside(grammar, "-fitted"): fitted.spec.text},
        "table": shown_block(weights_block(statistics_of(fitted))),
        "command": ["fit", grammar, *file.command, *flags(**settings, show="weights")],
    }


def learn(
    project: Project, grammar: str, words: Choice, afresh: bool, settings: dict[str, Any]
) -> Answer:
    """Learning `afresh` starts from a copy of the grammar that has none of its constraints."""
    file, start = DataFile.chosen(project, words), load_grammar(project.source(grammar))
    output, files = beside(grammar, "-learned"), {}
    if afresh and start.constraints:
        grammar, start = beside(grammar, "-segments"), Grammar(declarations_only(start.spec))
        files[grammar] = str(start)
    learned = phonodsl.learn(start, file.corpus(), **settings)
    return {
        "files": files | {output: str(learned)},
        "constraints": _findings(start, learned),
        "detail": len(detail_of(learned.spec)),
        "review": _review(learned, file.corpus(), settings) if start.constraints else [],
        "command": ["learn", grammar, *file.command, *flags(**settings)],
    }


def _findings(start: Grammar, learned: Grammar) -> list[Answer]:
    """The new constraints of the core."""
    rows = constraint_rows(learned)
    return [
        rows[each.number]
        | {"topic": each.topic, "gloss": each.gloss, "evidence": str(each.evidence or "")}
        for each in generalisations(learned.spec)
        if each.constraint.name not in start.weights
    ]


def _review(learned: Grammar, corpus: Corpus, settings: dict[str, Any]) -> list[Answer]:
    """What the command's summary says of the constraints that the user wrote."""
    with quietly():
        unknown = settings.get("unknown") or "error"
        words = as_in_training(learned.spec, corpus, settings.get("frequency"), unknown)
    return list(map(shown_block, review_blocks(review(learned.spec, words))))


def borrow(project: Project, grammar: Choice, source: str, name: str, comment: str) -> Answer:
    """The editor's text with one of `source`'s constraints added."""
    mine, other = typed_grammar(project, grammar), load_grammar(project.source(source))
    weighted = mine.kind == "maxent"
    return {"text": borrowed(mine.spec, other.spec, name, weighted=weighted, comment=comment).text}
