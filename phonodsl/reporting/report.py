"""A comparison as one HTML file that needs no network, and that holds no date or folder name."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any

from phonodsl.analysis.core import core_table
from phonodsl.analysis.diff.difference import diff
from phonodsl.analysis.diff.difference_page import shown_tables
from phonodsl.datasets.locate import locate
from phonodsl.errors import PhonodslError
from phonodsl.evaluation import diagnosis
from phonodsl.evaluation.bootstrap import default_draws
from phonodsl.evaluation.items import ALL
from phonodsl.evaluation.results import Result, filled, results_table, table_of
from phonodsl.evaluation.study import Study
from phonodsl.files import read_bytes
from phonodsl.language.parts import constraint_sections, detail_of
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.table import Table, rows_of
from phonodsl.render.html import tables_html, templates_of
from phonodsl.render.outline import folded_note
from phonodsl.reporting.summary import Summary, name_of, summarise
from phonodsl.version import VERSION
lazy from phonodsl.reporting.figure_style import rendered
lazy from phonodsl.reporting.figures import draw_all

_MATCHES = "Matching constraints"
_MOST_DIFFS = 3
_MOST_ITEMS = 1_000


@dataclass(frozen=True)
class Section:
    """`pictures` pairs a description with an SVG in base 64. `folded` tables open on a click."""

    title: str
    lead: str = ""
    pictures: Sequence[tuple[str, str]] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    folded: Mapping[str, Table] = field(default_factory=dict)
    notes: Sequence[str] = ()


def summary_html(summary: Summary) -> str:
    return render_page(
        sections=[Section("", tables=summary.tables, notes=summary.notes)], title=None
    )


def report_html(study: Study, results: Sequence[Result], losses: Table | None) -> str:
    sections = [
        each
        for each in _sections(study, results, losses)
        if each.pictures or each.tables or each.notes
    ]
    names = ", ".join(entry.name for entry in study.entries)
    return render_page(sections=sections, title=names, version=VERSION)


def _sections(study: Study, results: Sequence[Result], losses: Table | None) -> Iterator[Section]:
    pictures: dict[str, list[tuple[str, str]]] = {}
    for drawn in draw_all(study, results):
        svg = base64.b64encode(rendered(drawn.figure, "svg")).decode()
        pictures.setdefault(drawn.section, []).append((drawn.description, svg))

    summary = summarise(study, results)
    folded = {"Every column": filled(results_table(results))}
    if len(study.entries) > 1:
        folded["Paired differences, model less versus"] = diagnosis.differences(results)
    yield Section(
        "Statistics", "", pictures.get("intervals", ()), summary.tables, folded, summary.notes
    )
    if study.items:
        lead = "Items are labelled where there is room, the worst predicted first."
        yield Section("Predictions and ratings", lead, pictures.get("ratings", ()))
        if "participants" in pictures:
            lead = "The line shows how far each participant can be predicted from the others."
            folded = {"Every participant": diagnosis.participants(study)}
            yield Section("Participants", lead, pictures["participants"], folded=folded)
        yield from _increments(study)
        lead = "Scores heaped at the two ends are a yes or no, however finely they are written."
        listed = len(study.items.forms) <= _MOST_ITEMS
        folded = {"Every item": filled(diagnosis.item_scores(study))} if listed else {}
        yield Section("Score distributions", lead, pictures["scores"], folded=folded)
        yield Section("Confusion matrices", pictures=pictures.get("confusion", ()))
        lead = "“Predicted” is the score on the ratings' scale, by the model's line of best fit."
        lead += "" if study.items.rated else " Good items count as 1, and bad ones as 0."
        yield Section("Worst-predicted items", lead, tables=_by_model(diagnosis.worst(study)))
    grammars = {each.name: each.model.grammar for each in study.entries if each.model.grammar}
    folded = {f"Every constraint of {name}": _constraints(each) for name, each in grammars.items()}
    cores = {f"The core of {name}": core for name, g in grammars.items() if (core := _core(g))}
    details = {name: len(detail_of(each.spec)) for name, each in grammars.items()}
    notes = [folded_note(count, name) for name, count in details.items() if count]
    yield Section("Weights", "", pictures.get("weights", ()), cores, folded, notes)
    if losses is not None:
        yield Section("What each constraint adds", tables=_by_model(losses))
    yield from _diffs(grammars)
    tables = {"Models": _models(study), "Options": _options(study, results)}
    yield Section("Settings and checksums", tables=tables | {"Checksums": _checksums(study)})


def _increments(study: Study) -> Iterator[Section]:
    try:
        table = diagnosis.model_increments(study)
    except PhonodslError:  # One model, no ratings, or too few items.
        return
    lead = (
        "The share of the ratings' variance that one model's scores explain in held-out items, "
        "before and after another's join them."
    )
    yield Section("What each model adds", lead, tables={"": table})


def _diffs(grammars: Mapping[str, Grammar]) -> Iterator[Section]:
    """The first grammar against each of the next few."""
    first, *others = list(grammars) or [""]
    for other in others[:_MOST_DIFFS]:
        title = f"{first} against {other}"
        try:
            found = diff(grammars[first].spec, grammars[other].spec, names=(first, other), n=5)
        except PhonodslError as error:
            yield Section(title, notes=[f"These grammars could not be compared. {error}"])
            continue
        tables = {name: filled(table) for name, table in shown_tables(found).items()}
        shown = {name: table for name, table in tables.items() if table and name != _MATCHES}
        folded = {_MATCHES: filled(found.matches)}
        yield Section(title, found.verdict, (), shown, folded, found.legend)
    if rest := others[_MOST_DIFFS:]:
        yield Section("Other grammars", notes=[f"For {', '.join(rest)}, run phonodsl diff."])


def _by_model(table: Table) -> dict[str, Table]:
    parts: dict[str, list[int]] = {}
    for row, model in enumerate(table["model"]):
        parts.setdefault(model, []).append(row)
    return {
        model: filled({name: [table[name][row] for row in rows] for name in list(table)[1:]})
        for model, rows in parts.items()
    }


def _core(grammar: Grammar) -> Table:
    """What was learned, less the detail."""
    if all(section.part != "core" for section in constraint_sections(grammar.spec)):
        return {}
    rows = [row for row in rows_of(core_table(grammar.spec)) if row["learned"]]
    columns = ("topic", "constraint", "gloss", "weight", "words", "words_by_chance")
    return filled({name: [row[name] for row in rows] for name in columns})


def _constraints(grammar: Grammar) -> Table:
    rows = ((each.name, each.source, each.weight) for each in grammar.constraints)
    table = table_of(("constraint", "definition", "weight"), rows)
    if table["constraint"] == table["definition"]:
        del table["definition"]
    return filled(table)


def _models(study: Study) -> Table:
    rows = []
    for entry in study.entries:
        given = [each for each in entry.model.provenance.items() if each[0] != "items"]
        settings = ", ".join(f"{name} {value}" for name, value in given if value not in (None, ""))
        rows.append((entry.name, entry.model.kind, settings))
    return table_of(("model", "kind", "training"), rows)


def _checksums(study: Study) -> Table:
    """Those of the files as they were given; a grammar with no file has that of its text."""
    corpora = {"ratings": study.ratings.items if study.ratings else None}
    corpora |= {"held out": study.heldout, "training": study.train}
    rows = [(use, name_of(each), each.sha256) for use, each in corpora.items() if each is not None]
    for entry in study.entries:
        source = entry.trainer.source
        if source and (path := locate(source)).is_file():
            rows.append((entry.name, path.name, hashlib.sha256(read_bytes(path)).hexdigest()))
        elif entry.model.grammar:
            rows.append((entry.name, "", hashlib.sha256(str(entry.model).encode()).hexdigest()))
    return table_of(("what", "file", "SHA-256"), rows)


def _options(study: Study, results: Sequence[Result]) -> Table:
    chosen = {each.name: getattr(study.options, each.name) for each in fields(study.options)}
    if (features := chosen["features"]) is not None:
        chosen["features"] = (
            "a grammar" if isinstance(features, Grammar) else PurePath(features).name
        )
    if chosen["draws"] is None:
        chosen["draws"] = default_draws(next(each.n for each in results if each.group == ALL))
    spelled = {
        name: ", ".join(value) if isinstance(value, list | tuple) else str(value)
        for name, value in chosen.items()
        if value is not None and value is not False
    }
    return {name: [value] for name, value in spelled.items() if value}


def render_page(**values: Any) -> str:
    environment = templates_of("phonodsl.reporting")
    environment.filters["tables"] = tables_html
    return environment.get_template("report.html").render(**values)
