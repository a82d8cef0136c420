"""`compare` and `evaluate`."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from phonodsl.errors import PhonodslError
from phonodsl.evaluation import diagnosis
from phonodsl.evaluation.items import ALL
from phonodsl.evaluation.likelihood import add_likelihoods
from phonodsl.evaluation.names import Models
from phonodsl.evaluation.rating_statistics import rating_statistics
from phonodsl.evaluation.results import Result, results_table
from phonodsl.evaluation.settings import TABLES, CompareSettings
from phonodsl.evaluation.study import Study
from phonodsl.files import Source, write_file
from phonodsl.models.model import Model
from phonodsl.models.trainer import ModelSource
from phonodsl.phonology.table import Table, to_frame
from phonodsl.reporter import option
from phonodsl.reporting.summary import Summary, summarise
from phonodsl.tables.corpora import WordSource
lazy from phonodsl.reporting.bundle import Bundle, Figures, figures_of
lazy from phonodsl.reporting.figure_style import save_all
lazy from phonodsl.reporting.figures import draw_all
lazy from phonodsl.reporting.report import report_html, summary_html


class Comparison:
    """Models trained and scored once, from which every table, figure and the report follow.

    `models` is one model, a list, or a mapping from names to models; each is a `Model`, a path, a
    shipped grammar's name or, with `train`, a kind or `learn`. docs/comparing.md has the options.

    >>> comparison = Comparison(["english-onsets"], train="cmu-onsets", ratings="scholes1966")
    >>> comparison.frame("confusion").columns.tolist()
    ['model', 'group', 'label', 'accepted', 'rejected']
    """

    def __init__(
        self,
        models: Models,
        *,
        ratings: Any = None,
        heldout: WordSource | None = None,
        train: WordSource | None = None,
        **options: Any,
    ):
        self.study = Study(models, ratings, heldout, train, CompareSettings.resolve(options))
        self._tables: dict[str, Table] = {}

    @property
    def models(self) -> dict[str, Model]:
        """The models as they were compared, trained or fitted."""
        return {entry.name: entry.model for entry in self.study.entries}

    def table(self, name: str = "statistics") -> Table:
        """One of the `TABLES`, as plain columns."""
        if name not in self._tables:
            self._tables[name] = self._make(name)
        return self._tables[name]

    def frame(self, name: str = "statistics") -> pd.DataFrame:
        """One of the `TABLES`, as a DataFrame."""
        return to_frame(self.table(name))

    def summary(self) -> Summary:
        """The statistics as a terminal shows them."""
        return summarise(self.study, self._results)

    def figures(self) -> dict[str, Figure]:
        """The report's figures by name, for Matplotlib to restyle."""
        return {each.name: each.figure for each in draw_all(self.study, self._results)}

    def save_figures(self, folder: Source, format: str = "pdf") -> list[Path]:
        """Write each figure into the folder as `pdf`, `svg` or `png`, and return the paths."""
        return save_all(self.figures(), Path(folder), format)

    def report(self, path: Source, *, constraints: bool = False) -> None:
        """Write one self-contained HTML file. `constraints` adds that table, which can be slow."""
        # Leaving out the name, as in `--report mine.phon rival.phon`, must not cost a grammar.
        if os.path.isfile(path) and Path(path).suffix.lower() not in (".html", ".htm"):  # noqa: PTH113
            raise PhonodslError(f"The report would replace {path}. Give it a name ending in .html.")
        write_file(path, self.report_html(constraints=constraints))

    def report_html(self, *, constraints: bool = False) -> str:
        """The text that `report` writes."""
        losses = self.table("constraints") if constraints else None
        return report_html(self.study, self._results, losses)

    def all_figures(self) -> Figures:
        """Every figure that a bundle records."""
        tables = {"statistics": self.table()}
        for name in ("differences", "increments"):
            with suppress(PhonodslError):  # These need several models, and enough ratings.
                tables[name] = self.table(name)
        return figures_of(tables)

    def bundle(
        self,
        folder: Source,
        *,
        with_data: bool = False,
        allow_outside: bool = False,
        **layout: str | None,
    ) -> None:
        """Write a paper's supplement: the grammars, the report, checksums, and a file for `run`.

        With `with_data`, it also holds copies of the ratings and the word lists. `layout` has the
        `column`, `sheet` and `rating` that they were read with, and any `train_column` and
        `train_sheet`; data that its file would not give
        again, such as a DataFrame, is always written into the bundle.
        """
        given = {name: value for name, value in layout.items() if value is not None}
        bundle = Bundle(self.study, Path(folder), with_data, given)
        if not allow_outside:
            bundle.check_consent()
        bundle.write(self.all_figures(), report_html(self.study, self._results, None))

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.models)}>"

    def _repr_html_(self) -> str:
        return summary_html(self.summary())

    @cached_property
    def _results(self) -> list[Result]:
        study, options = self.study, self.study.options
        if study.items:
            results = rating_statistics(study.items, study.predictions, options.draws, options.seed)
        else:
            words = next(iter(study.heldout_words.values()), study.train) or ()
            results = [Result(entry.name, ALL, len(words)) for entry in study.entries]
        add_likelihoods(study, {each.model: each for each in results if each.group == ALL})
        if not any(each.figures or each.reasons for each in results):
            raise PhonodslError(
                f"There is nothing to test against: give {option('ratings')}, {option('heldout')} "
                f"or {option('folds')}."
            )
        return results

    def _make(self, name: str) -> Table:
        match name:
            case "statistics":
                return results_table(self._results)
            case "differences":
                if len(self.study.entries) < 2:
                    raise PhonodslError("Differences need at least two models to compare.")
                return diagnosis.differences(self._results)
            case "items":
                return diagnosis.item_scores(self.study)
            case "worst":
                return diagnosis.worst(self.study)
            case "constraints":
                return diagnosis.constraint_losses(self.study)
            case "confusion":
                return diagnosis.confusion(self.study)
            case "participants":
                return diagnosis.participants(self.study)
            case "increments":
                return diagnosis.model_increments(self.study)
        raise PhonodslError(f"There is no table {name!r}. Choose from {', '.join(TABLES)}.")


def compare(
    models: Models,
    *,
    show: str = "statistics",
    report: Source | None = None,
    bundle: Source | None = None,
    with_data: bool = False,
    **arguments: Any,
) -> pd.DataFrame:
    """A row of statistics for each model and group, or the table that `show` names.

    The other arguments are those of `Comparison`: `ratings`, `heldout`, `train` and the options.

    >>> table = compare(["gross", "ngram"], train="cmu-onsets", ratings="scholes1966")
    >>> table[table.group == "all"][["model", "n"]].values.tolist()
    [['gross', 60], ['ngram', 60]]
    """
    comparison = Comparison(models, **arguments)
    frame = comparison.frame(show)
    if report is not None:
        comparison.report(report, constraints=show == "constraints")
    if bundle is not None:
        comparison.bundle(bundle, with_data=with_data)
    return frame


def evaluate(model: ModelSource, **arguments: Any) -> pd.DataFrame:
    """`compare`, for one model.

    >>> evaluate("english-onsets", ratings="scholes1966").group.tolist()
    ['all', 'attested', 'unattested']
    """
    return compare([model], **arguments)
