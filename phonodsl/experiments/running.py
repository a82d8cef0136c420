"""`run` and `replicate`."""

import os
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

lazy import pandas as pd

from phonodsl.errors import PhonodslError
from phonodsl.experiments import store
from phonodsl.experiments.bundles import bundle_file, verify
from phonodsl.experiments.design import Experiment, read_experiment
from phonodsl.experiments.library import paper_file, papers
from phonodsl.experiments.results import Results
from phonodsl.experiments.scheduling import Tell, attempts
from phonodsl.experiments.store import Record, Store
from phonodsl.files import Source, write_file
from phonodsl.overwriting import check_not_input
from phonodsl.phonology.table import to_frame
from phonodsl.reporter import option, warn
from phonodsl.tables.writing import write_table
lazy from phonodsl.experiments.plots import draw_plots
lazy from phonodsl.experiments.report import figure_files, report_html
lazy from phonodsl.reporting.figure_style import save_all

_MOST_FAULTS = 3


@dataclass(frozen=True, kw_only=True)
class Running:
    """The options of `run` and `replicate`. `tell` is given a line as each run ends."""

    output: Source | None = None
    jobs: int | None = None
    scheduler: str | None = None
    fresh: bool = False
    figure_format: str | None = None
    allow_outside: bool = False
    tell: Tell = lambda line: None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs > 0):
            raise PhonodslError(f"jobs is a whole number from 1, not {self.jobs!r}.")
        if self.jobs and self.scheduler:
            raise PhonodslError(
                f"Give {option('jobs')} or {option('scheduler')}, not both: a cluster sets its own "
                "pace."
            )
        if self.figure_format not in (None, "pdf", "svg", "png"):
            raise PhonodslError(f"Unknown format {self.figure_format!r}: choose pdf, svg or png.")


def run(experiment: Source | Mapping[str, Any], **options: Any) -> pd.DataFrame:
    """Run an experiment file, or a mapping of the same shape, and return its tidy table.

    `options` are the fields of `Running`. See docs/experiments.md. For a bundle's experiment, the
    table has each published figure beside ours.

    >>> from tempfile import TemporaryDirectory
    >>> design = {"models": ["ngram:order=1", "ngram"], "corpora": "cmu-onsets", "folds": 2}
    >>> with TemporaryDirectory() as folder:
    ...     run(design, output=folder, jobs=1).fold.tolist()
    [1, 2, 1, 2]
    """
    running = Running(**options)
    if bundle := bundle_file(experiment):
        return to_frame(
            verify(bundle, running.output, running.figure_format, running.allow_outside).table
        )
    return to_frame(conduct(experiment, running).table())


def replicate(paper: str, **options: Any) -> pd.DataFrame:
    """Run a shipped experiment, and return each published figure beside ours.

    `replicate("sarver2020", jobs=2)` takes minutes, so docs/replications.md has the results.
    `options` are those of `run`.
    """
    return to_frame(conduct(paper_file(paper), Running(**options)).published)


def conduct(source: Source | Mapping[str, Any], options: Running) -> Results:
    """Finish whatever runs are not yet in the folder, and write the tables and the report."""
    if isinstance(source, str) and source in papers() and not os.path.isfile(source):  # noqa: PTH113
        source = paper_file(source)
    experiment = read_experiment(source, options.allow_outside)
    kept = Store(options.output or f"{experiment.name}-results")
    records = _finish(experiment, kept, options)
    results = Results(experiment, records)
    _write(results, kept, _warnings(experiment, records), options)
    return results


def _finish(experiment: Experiment, kept: Store, options: Running) -> dict[str, Record]:
    runs = {each.key: each for each in experiment.runs}
    records = {} if options.fresh else {key: found for key in runs if (found := kept.find(key))}
    if records:
        options.tell(f"Reusing {len(records):,} of {len(runs):,} runs from {kept.folder}.")
    waiting = {key: each.task for key, each in runs.items() if key not in records}
    faults: dict[str, str] = {}
    with closing(attempts(waiting, options.jobs, options.scheduler, options.tell)) as ended:
        for key, outcome in ended:
            if isinstance(outcome, str):
                faults[key] = outcome
            else:
                records[key] = kept.keep(key, outcome)
            failure = " failed: " + faults[key].partition("\n")[0] if key in faults else ""
            options.tell(f"[{len(records) + len(faults)}/{len(runs)}] {runs[key]}{failure}")
    if faults:
        firsts: dict[str, str] = {}
        for key in filter(faults.__contains__, runs):
            firsts.setdefault(faults[key], f"{runs[key]}: {faults[key]}")
        raise PhonodslError(
            f"{len(faults):,} of {len(runs):,} runs failed, so no table was written. Any others "
            "are kept for the next try.\n" + "\n".join(list(firsts.values())[:_MOST_FAULTS])
        )
    return records


def _warnings(experiment: Experiment, records: Mapping[str, Record]) -> list[str]:
    """Each warning once, with the models that gave it, whether they ran now or earlier."""
    givers: dict[str, dict[str, None]] = {}
    for each in experiment.runs:
        for message in records[each.key].warnings:
            givers.setdefault(message, {})[each.model] = None
    return [f"{', '.join(models)}: {message}" for message, models in givers.items()]


def _write(results: Results, kept: Store, warnings: list[str], options: Running) -> None:
    for message in warnings:
        warn(message)
    folder, written = kept.folder, [store.RESULTS]
    write_table(folder / store.RESULTS, results.table())
    if results.experiment.claims:
        write_table(folder / store.PUBLISHED, results.published)
        written.append(store.PUBLISHED)
    else:  # An earlier table would pass for part of these results.
        check_not_input(folder / store.PUBLISHED)
        with suppress(OSError):
            (folder / store.PUBLISHED).unlink()
    plots = list(draw_plots(results, folder))
    write_file(folder / store.REPORT, report_html(results, plots, warnings))
    if options.figure_format:
        save_all(figure_files(plots), folder / store.FIGURES, options.figure_format)
        written.append(store.FIGURES)
    options.tell(f"Wrote {', '.join(written)} and {store.REPORT} in {folder}.")
