"""The Compare screen: models against ratings, and one grammar against another."""

import math
from collections.abc import Sequence
from typing import Any

import phonodsl
from phonodsl.analysis.diff.difference_page import report_page
from phonodsl.evaluation.diagnosis import fitted_ratings
from phonodsl.reporting.comparison import Comparison
from phonodsl.workbench.inputs import Answer, Choice, DataFile, flags, shown_block
from phonodsl.workbench.project import Project

_TRAINED = ("learn", "ngram", "positional", "density", "gross")
_FOLDS = 5


def comparison_of(
    project: Project,
    models: list[str],
    ratings: Choice | None,
    words: Choice | None,
    settings: dict[str, Any],
) -> tuple[Comparison, list[str]]:
    """With no ratings, models are compared by cross-validation on the words."""
    models = [each if each in _TRAINED else project.source(each) for each in models]
    rated = DataFile.chosen(project, ratings) if ratings else None
    train = DataFile.chosen(project, words) if words else None
    options = {"onsets": settings.get("onsets") or None, "unknown": settings.get("unknown")}
    if train and not rated:
        options |= {"folds": _FOLDS, "refit": True}
    if train and settings.get("features") and not any(each.endswith(".phon") for each in models):
        options["features"] = project.source(settings["features"])
    command = ["compare", *models, *flags(**options)]
    if rated:
        command += ["--ratings", *rated.command]
    if train:
        command += [
            "--train",
            train.name,
            *flags(train_column=train.column, train_sheet=train.sheet),
        ]
    judged, corpus = rated.ratings() if rated else None, train.corpus() if train else None
    return Comparison(models, ratings=judged, train=corpus, **options), command


def compare(project: Project, **chosen: Any) -> Answer:
    comparison, command = comparison_of(project, **chosen)
    summary, study = comparison.summary(), comparison.study
    answer = {
        "tables": list(map(shown_block, summary.page().blocks)),
        "remarks": summary.notes,
        "command": command,
    }
    if not (items := study.items) or not items.rated:
        return answer | {"items": None, "plots": []}
    plots = [
        {
            "model": name,
            "axis": prediction.column,
            "scores": _finite(prediction.scores.tolist()),
            "expected": _finite(fitted_ratings(prediction.scores, items.ratings).tolist()),
            "forms": list(prediction.words.forms),
            "grammar": _as_compared(comparison.models[name]),
        }
        for name, prediction in study.predictions.items()
    ]
    shown = {
        "forms": items.forms,
        "groups": items.groups,
        "ratings": _finite(items.ratings.tolist()),
    }
    return answer | {"items": shown, "plots": plots}


def diff(project: Project, a: str, b: str) -> Answer:
    page = report_page(phonodsl.diff(project.source(a), project.source(b)))
    return {
        "title": page.title,
        "tables": list(map(shown_block, page.blocks)),
        "remarks": page.note.splitlines(),
        "command": ["diff", a, b],
    }


def _as_compared(model: phonodsl.Model) -> Choice | None:
    """A grammar with the weights that it was given for the comparison, which no file holds."""
    if model.grammar is None:
        return None
    return {"name": "compared.phon", "text": model.grammar.export("phon")}


def _finite(numbers: Sequence[float]) -> list[float | None]:
    return [each if math.isfinite(each) else None for each in numbers]
