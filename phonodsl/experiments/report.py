"""An experiment as one HTML file, in the layout of a comparison's report."""

import base64
import re
from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure

from phonodsl.evaluation.results import filled, table_of
from phonodsl.experiments.claims import VERDICT_NOTE
from phonodsl.experiments.results import SUMMARY_NOTE, Results
from phonodsl.phonology.table import Table
from phonodsl.reporting.figure_style import rendered
from phonodsl.reporting.report import Section, render_page
from phonodsl.version import VERSION

Plots = Sequence[tuple[str, Sequence[Figure]]]

_MOST_ROWS = 2_000


def report_html(results: Results, plots: Plots, warnings: Sequence[str]) -> str:
    sections = list(_sections(results, plots, warnings))
    return render_page(sections=sections, title=results.experiment.title, version=VERSION)


def figure_files(plots: Plots) -> dict[str, Figure]:
    """Each figure under a name that any file system takes, numbered in the report's order."""
    titled = [(title, figure) for title, figures in plots for figure in figures]
    return {
        ("-".join([f"{number:02}", *re.findall("[a-z0-9]{1,15}", title.lower())[:5]])): figure
        for number, (title, figure) in enumerate(titled, 1)
    }


def _sections(results: Results, plots: Plots, warnings: Sequence[str]) -> Iterator[Section]:
    experiment = results.experiment
    if experiment.claims:
        yield Section("Published figures and ours", VERDICT_NOTE)
    for source, table, notes in results.published_blocks():
        yield Section(source or "Figures", tables={"": table}, notes=notes)
    folded = {"Every row": filled(results.table())} if len(results.rows) <= _MOST_ROWS else {}
    yield Section(
        "Results", SUMMARY_NOTE, tables=results.summaries(), folded=folded, notes=warnings
    )
    for title, figures in plots:
        pictures = [(title, base64.b64encode(rendered(each, "svg")).decode()) for each in figures]
        yield Section(title, pictures=pictures)
    yield Section(
        "Settings and checksums",
        tables={
            "Models": _models(results),
            "Files": table_of(("file", "SHA-256"), experiment.checksums.items()),
            "Versions": {n: [v] for run in experiment.runs for n, v in run.task.versions.items()},
        },
    )


def _models(results: Results) -> Table:
    rows: dict[tuple[object, ...], None] = {}
    for run in results.experiment.runs:
        trainer = run.task.trainer
        chosen = {**trainer.settings, **run.task.options}
        fixed = ", ".join(f"{name} {chosen[name]}" for name in chosen if name not in run.varied)
        rows[run.part, run.model, trainer.source or trainer.model, fixed] = None
    return filled(table_of(("part", "model", "from", "settings"), rows))
