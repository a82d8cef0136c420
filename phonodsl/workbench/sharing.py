"""The Share screen: files for the browser to download. None is written in the project."""

from pathlib import PurePosixPath
from typing import Any

from phonodsl.models.loading import load_grammar
from phonodsl.tables.corpora import read_words
from phonodsl.tables.writing import render_table
from phonodsl.workbench.comparing import comparison_of
from phonodsl.workbench.inputs import Answer, Choice, DataFile, flags
from phonodsl.workbench.project import Project

_ENDINGS = {"phon": "-whole.phon", "latex": ".tex", "html": ".html"}


def export(project: Project, grammar: str, to: str) -> Answer:
    text = load_grammar(project.source(grammar)).export(to)
    return _download(grammar, _ENDINGS[to], text, ["export", grammar, "--to", to])


def scores(project: Project, grammar: str, words: Choice, unknown: str | None) -> Answer:
    file = DataFile.chosen(project, {**words, "rating": None})
    corpus = read_words(file.name, column=file.column, sheet=file.sheet)
    model = load_grammar(project.source(grammar))
    table = model.score_table(corpus, violations=True, unknown=unknown or "error")
    # Without a byte-order mark, Excel opens a CSV file in a code page that has no IPA.
    text = "\ufeff" + render_table(table, "csv", spreadsheet=True)
    command = ["score", grammar, *file.command, *flags(violations=True, unknown=unknown)]
    return _download(file.name, "-scores.csv", text, command)


def tableau(project: Project, grammar: str, words: list[str]) -> Answer:
    text = load_grammar(project.source(grammar)).explain(words).render("latex")
    return _download(grammar, "-tableau.tex", text, ["explain", grammar, *words])


def report(project: Project, **chosen: Any) -> Answer:
    comparison, command = comparison_of(project, **chosen)
    download = {
        "name": "report.html",
        "text": comparison.report_html(),
    }
    return {"download": download, "command": [*command, "--report", "report.html"]}


def _download(source: str, ending: str, text: str, command: list[str]) -> Answer:
    name = PurePosixPath(source.removesuffix(".gz")).stem + ending
    return {"download": {"name": name, "text": text}, "command": [*command, "-o", name]}
