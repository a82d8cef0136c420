"""An experiment's tidy table, and what is read off it: means over seeds, and published figures."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.items import ALL
from phonodsl.evaluation.results import FIGURES, filled, table_of
from phonodsl.experiments.claims import VERDICTS, Claim, Selection
from phonodsl.experiments.design import Experiment, Run
from phonodsl.experiments.single_run import Row
from phonodsl.experiments.store import Record
from phonodsl.phonology.table import Table
from phonodsl.reporter import warn

_EXTRAS = (
    *("pearson_accepted", "positives_accepted", "negatives_rejected", "train_loss"),
    *("padded_perplexity", "pearson_log_perplexity"),
)
_HEADLINES = ("pearson", "pearson_tuned", "spearman", "auc", "heldout_logprob")

SUMMARY_NOTE = "Each figure is the mean over the seeds and folds, ± their standard deviation."

Cell = tuple[Any, ...]
"""The values of the factors that some rows share. Those rows differ only in seed and fold."""


class Results:
    """`rows` has one for each run, set of ratings and group, in the order of the file."""

    def __init__(self, experiment: Experiment, records: Mapping[str, Record]):
        self.experiment = experiment
        runs = experiment.runs
        self.varied = list(dict.fromkeys(name for run in runs for name in run.varied))
        self.factors = ["part", "model", *self.varied, "corpus", "frequency", "ratings", "group"]
        cosines = dict.fromkeys(each.column for run in runs for each in run.task.cosines)
        self.statistics = [*FIGURES, *_EXTRAS, *cosines]
        blank = dict.fromkeys(self.varied) | dict.fromkeys(self.statistics, math.nan)
        self.rows = [
            blank | _names(run) | row | {"file": records[run.key].file, "run": run}
            for run in runs
            for row in records[run.key].rows
        ]

    def table(self) -> Table:
        *trained, ratings, group = self.factors
        names = (*trained, "seed", "fold", ratings, group, "n", *self.statistics, "note", "file")
        return {name: [row[name] for row in self.rows] for name in names}

    def select(self, selection: Selection, *, across: str | None = None) -> list[Row]:
        """The rows with these values. The group is `all`, unless it is named or run `across`."""
        wanted = {"group": [ALL], **selection} if across != "group" else selection
        _check_columns([*wanted, *filter(None, [across])], [*self.factors, "seed", "fold"])
        # A group's name is text even where it looks like a number.
        wanted = {n: list(map(str, each)) if n == "group" else each for n, each in wanted.items()}
        return [row for row in self.rows if all(row[name] in wanted[name] for name in wanted)]

    def value(self, row: Row, statistic: str) -> float:
        name = statistic.removeprefix("-")
        _check_columns([name], [*self.statistics, "n"])
        return row[name] if name == statistic else -row[name]

    def differing(self, rows: Sequence[Row]) -> list[str]:
        """The factors that tell these rows apart."""
        return [name for name in self.factors if len({row[name] for row in rows}) > 1]

    def summaries(self) -> dict[str, Table]:
        """For each part, the chief figures as means over seeds and folds, with their spreads."""
        tables = {}
        for (part,), rows in cells(self.select({}), ["part"]).items():
            shown = [name for name in self.factors if name in ("model", *self.differing(rows))]
            grouped = cells(rows, shown)
            table = table_of(shown, ([_text(each) for each in cell] for cell in grouped))
            table["runs"] = [len(each) for each in grouped.values()]
            for name in _HEADLINES:
                table[name] = [_spread([row[name] for row in each]) for each in grouped.values()]
            tables[part] = filled(table)
        return tables

    @cached_property
    def published(self) -> Table:
        """Each published figure beside ours: the mean of runs from `lowest` to `highest`.

        `lowest_tried` and `highest_tried` also take in those that the claim lists as `otherwise`.
        """
        rows = []
        for claim in self.experiment.claims:
            try:
                values = self._ours(claim)
                others = [
                    each for other in claim.otherwise for each in self._ours(other, every=True)
                ]
            except PhonodslError as error:
                warn(f"There is no figure of ours for {claim.source}, {claim.figure}. {error}")
                values, others = [math.nan], []
            tried = [each for each in values + others if not math.isnan(each)] or [math.nan]
            ours, span = _mean(values), (min(tried), max(tried))
            given = (math.nan if each is None else each for each in (claim.value, claim.at_least))
            figures = (*given, ours, min(values), max(values), claim.holds(ours))
            more = (" ".join(claim.note.split()), *span, claim.verdict(ours, *span))
            rows.append((claim.source, claim.figure, *figures, *more))
        names = ("published", "at_least", "ours", "lowest", "highest", "reproduced")
        more_names = ("note", "lowest_tried", "highest_tried", "verdict")
        return table_of(("source", "figure", *names, *more_names), rows)

    def published_blocks(self) -> list[tuple[str, Table, list[str]]]:
        """For a reader: each source's title, its figures as text, and its notes."""
        table, blocks = self.published, []
        rows = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        if not any(claim.is_published for claim in self.experiment.claims):
            return [_side_by_side(self.experiment.title, rows)] if rows else []
        for (source,), own in cells(rows, ["source"]).items():
            names = ("figure", "published", "ours", "range", "verdict")
            notes = list(dict.fromkeys(row["note"] for row in own if row["note"]))
            blocks.append((source, filled(table_of(names, map(_readable, own))), notes))
        counts = Counter(table["verdict"])
        tally = table_of(("verdict", "figures"), ((name, counts[name]) for name in VERDICTS))
        return [*blocks, ("In all", tally, [])]

    def _ours(self, claim: Claim, *, every: bool = False) -> list[float]:
        """A value for each seed and fold, and with `every` for each setting that matches too."""
        values = self._by_run(claim.rows, claim.statistics, every)
        if claim.less is not None:
            others = self._by_run(claim.less, claim.statistics, every=False)
            if values.keys() != others.keys():  # The runs don't pair off.
                others = dict.fromkeys(values, _mean(list(others.values())))
            values = {run: value - others[run] for run, value in values.items()}
        undefined = math.nan if claim.undefined is None else claim.undefined
        return [undefined if math.isnan(each) else each for each in values.values()]

    def _by_run(
        self, selection: Selection, statistics: Sequence[str], every: bool
    ) -> dict[Cell, float]:
        rows = self.select(selection)
        if not rows:
            raise PhonodslError("No row of the results matches it.")
        apart = [name for name in self.differing(rows) if every and name != "group"]
        if unnamed := [name for name in self.differing(rows) if name not in (*selection, *apart)]:
            raise PhonodslError(f"Several rows match it. Say which {' and '.join(unnamed)}.")
        return {
            run: _mean([self.value(row, name) for row in own for name in statistics])
            for run, own in cells(rows, [*apart, "seed", "fold"]).items()
        }


def cells(rows: Iterable[Row], names: Sequence[str]) -> dict[Cell, list[Row]]:
    """The rows, gathered by their values in these columns."""
    found: dict[Cell, list[Row]] = {}
    for row in rows:
        found.setdefault(tuple(row[name] for name in names), []).append(row)
    return found


def _side_by_side(title: str, rows: Sequence[Row]) -> tuple[str, Table, list[str]]:
    """With nothing to meet, the figures make one table, with a column for each source."""
    figures = list(dict.fromkeys(row["figure"] for row in rows))
    table: Table = {"figure": figures}
    for (source,), own in cells(rows, ["source"]).items():
        ours = {row["figure"]: row["ours"] for row in own}
        table[source] = [ours.get(figure) for figure in figures]
    return title, table, list(dict.fromkeys(row["note"] for row in rows if row["note"]))


def _names(run: Run) -> Row:
    task, corpus = run.task, run.task.corpus
    names: Row = {"part": run.part, "model": run.model, **run.varied, "fold": task.fold}
    if corpus is None:
        return names | {"corpus": None, "seed": None}
    return names | {"corpus": corpus.source, "seed": task.seed}


def _check_columns(names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise PhonodslError(f"The results have no such column as {name!r}.")


def _mean(values: Sequence[float]) -> float:
    """A figure that is undefined in any run has no mean."""
    return fmean(values) if all(map(math.isfinite, values)) else sum(values)


def _text(value: Any) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _spread(values: Sequence[float]) -> str:
    if math.isnan(mean := _mean(values)):
        return "" if all(map(math.isnan, values)) else "undefined in some runs"
    varies = math.isfinite(mean) and _range(min(values), max(values))
    return f"{mean:z.3f} ±{stdev(values):.3f}" if varies else f"{mean:z.3f}"


def _range(lowest: float, highest: float) -> str:
    return f"{lowest:z.3f} to {highest:z.3f}" if highest - lowest > 1e-9 else ""


def _readable(row: Row) -> tuple[str, ...]:
    published = "" if math.isnan(row["at_least"]) else f"≥ {row['at_least']:g}"
    published = published if math.isnan(row["published"]) else f"{row['published']:g}"
    ours = "–" if math.isnan(row["ours"]) else f"{row['ours']:z.3f}"
    tried = _range(row["lowest_tried"], row["highest_tried"])
    return row["figure"], published, ours, tried, row["verdict"] or ""
