"""Weights fitted to tableaux, with their statistics and predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from phonodsl.engine.objective import Objective, Prior
from phonodsl.engine.uncertainty import weight_table
from phonodsl.errors import PhonodslError
from phonodsl.language.diagnostics import listed
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.corpus import tidy_forms
from phonodsl.phonology.splits import folds
from phonodsl.phonology.table import Table, to_frame
from phonodsl.reporter import progress, warn
from phonodsl.tableaux.bounding import Directions, bounded_candidates
from phonodsl.tableaux.likelihood import Competitions
from phonodsl.tableaux.priors import Priors
from phonodsl.tableaux.settings import TableauSettings
lazy from phonodsl.render.formats import render_page
lazy from phonodsl.tableaux.data import Tableaux
lazy from phonodsl.tableaux.plot import prediction_figure
lazy from phonodsl.tableaux.typesetting import tableaux_page

_BOUNDED_LISTED = 5
_TABLEAUX_IN_A_NOTEBOOK = 10


@dataclass(frozen=True, eq=False, repr=False)
class FittedTableaux:
    """A MaxEnt grammar of alternations. Make one with `Tableaux.fit`."""

    tableaux: Tableaux
    prior: Prior
    settings: TableauSettings

    def __repr__(self) -> str:
        return f"<Weights for {self.tableaux.source}, log likelihood {self.loglik:.3f}>"

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.tableaux.constraints, self.weight_vector.tolist(), strict=True))

    @cached_property
    def weight_vector(self) -> Floats:
        return self._competitions.best(self.prior)

    @property
    def loglik(self) -> float:
        """The log probability of the counts, without the prior's cost."""
        return self._objective.log_likelihood(self.weight_vector)

    @cached_property
    def best_loglik(self) -> float:
        """What `loglik` would be with no prior, which is what a likelihood-ratio test compares."""
        weights = self._competitions.best(replace(self.prior, variance=np.inf), self.weight_vector)
        return self._objective.log_likelihood(weights)

    def statistics(self) -> pd.DataFrame:
        """Each weight with its standard error, its interval and the test of dropping it."""
        return to_frame(self.weight_table())

    def weight_table(self) -> Table:
        # Where the fit is merely level, only a prior that was meant can end the interval.
        is_weak = np.asarray(self.prior.variance) >= TableauSettings.sigma2
        unbounded = self._directions.endless | (self._directions.unbounded & is_weak)
        names = self.tableaux.constraints
        table = weight_table(
            self._objective, self.weight_vector, names, free=~self._idle, unbounded=unbounded
        )
        return {**table}

    def predictions(self, other: Tableaux | None = None) -> pd.DataFrame:
        """Each candidate's observed and predicted share, in these tableaux or in others."""
        return to_frame(self.prediction_table(other))

    def prediction_table(self, other: Tableaux | None = None, *, violations: bool = False) -> Table:
        tableaux = self.tableaux if other is None else self._aligned(other)
        tokens = tableaux.totals(tableaux.counts)[tableaux.owners]
        model = self._competitions if other is None else Competitions(tableaux, tableaux.counts)
        table: Table = {
            "tableau": tableaux.owners + 1,
            "input": tableaux.row_inputs,
            "candidate": tableaux.candidates,
            "count": tableaux.counts,
            "harmony": tableaux.violations @ self.weight_vector,
            "observed": tableaux.counts / np.where(tokens > 0, tokens, np.nan),
            "predicted": np.exp(model.log_probabilities(self.weight_vector)),
        }
        if other is None and self.settings.folds:
            table["predicted_cv"] = np.exp(self.heldout_log_probabilities)
        if other is None and self._bounded:
            table["bounded_by"] = [self._rivals(row) for row in range(len(tokens))]
        if violations:
            for name, column in zip(tableaux.constraints, tableaux.violations.T, strict=True):
                table[f"{name} (constraint)" if name in table else name] = column
        return table

    def figure(self, other: Tableaux | None = None) -> Figure:
        """The observed shares against the predicted ones, for Matplotlib to restyle or save."""
        return prediction_figure(self.prediction_table(other))

    def render(self, format: str, inputs: Sequence[str] = (), other: Tableaux | None = None) -> str:
        """The tableaux of these inputs, or all, as a `table`, `latex`, `markdown` or `html`."""
        table = rows_of(self.prediction_table(other, violations=True), inputs)
        return render_page(tableaux_page(table, self.weights), format)

    def _repr_html_(self) -> str:
        return self.render("html", self.tableaux.inputs[:_TABLEAUX_IN_A_NOTEBOOK])

    @cached_property
    def heldout_log_probabilities(self) -> Floats:
        """Of each candidate, under weights fitted without the fold that holds its tableau."""
        tableaux, number = self.tableaux, self.settings.folds or 0
        seen = np.flatnonzero(tableaux.totals(tableaux.counts) > 0)
        if len(seen) < number:
            raise PhonodslError(
                f"{number} folds need as many tableaux with counts, and {tableaux.source} has "
                f"{len(seen)}."
            )
        heldout = self._competitions.log_probabilities(self.weight_vector)
        parts = folds([f"{each:09}" for each in seen], number, self.settings.seed)
        with progress("Cross-validating", number) as advance:
            for done, (_, part) in enumerate(parts):
                advance(done, f"fold {done + 1}")
                rows = np.isin(tableaux.owners, seen[part])
                model = Competitions(tableaux, np.where(rows, 0.0, tableaux.counts))
                heldout[rows] = model.log_probabilities(model.best(self.prior))[rows]
        return heldout

    def tell_of_limits(self) -> None:
        """Warn of what no weights could do."""
        tableaux, names = self.tableaux, np.array(self.tableaux.constraints)
        if self._bounded:
            lines = [
                f"  {tableaux.row_inputs[row]} → {tableaux.candidates[row]}, by {self._rivals(row)}"
                for row in list(self._bounded)[:_BOUNDED_LISTED]
            ]
            if more := len(self._bounded) - len(lines):
                lines.append(f"  and {more:,} more, marked in the predictions")
            warn(
                f"{tableaux.source}: these candidates occur, but are harmonically bounded, so no "
                "weights can make them the likeliest. A constraint may be missing.\n"
                + "\n".join(lines)
            )
        if self._idle.any():
            warn(
                f"{tableaux.source}: no candidate differs from its rivals on "
                f"{listed(names[self._idle], 'or')}, so the counts say nothing of the weight."
            )
        if (endless := self._directions.endless).any():
            warn(
                f"{tableaux.source}: there is no finite best weight for {listed(names[endless])}. "
                "More weight always fits better, by pushing candidates that never occur towards "
                "0, so only the prior sets the value."
            )
        if (level := self._directions.unbounded & ~endless & ~self._idle).any():
            warn(
                f"{tableaux.source}: the counts set no upper limit on the weight of "
                f"{listed(names[level])}, since a rise in others can make up for it. Only the "
                "prior picks among the weights that fit equally well."
            )

    @cached_property
    def _competitions(self) -> Competitions:
        return Competitions(self.tableaux, self.tableaux.counts)

    @property
    def _objective(self) -> Objective:
        return Objective(self._competitions, self._competitions.observed, self.prior)

    @cached_property
    def _idle(self) -> Bools:
        tableaux = self.tableaux
        tokens = tableaux.totals(tableaux.counts)[tableaux.owners]
        return tokens @ tableaux.sparse_contrasts == 0

    @cached_property
    def _directions(self) -> Directions:
        return Directions(self.tableaux)

    @cached_property
    def _bounded(self) -> dict[int, list[int]]:
        return bounded_candidates(self.tableaux, self.weight_vector)

    def _rivals(self, row: int) -> str:
        return " and ".join(self.tableaux.candidates[each] for each in self._bounded.get(row, ()))

    def _aligned(self, other: Tableaux) -> Tableaux:
        """With the fitted constraints as its columns, in their order."""
        names = self.tableaux.constraints
        if missing := [name for name in names if name not in other.constraints]:
            raise PhonodslError(f"{other.source} has no column for {listed(missing)}.")
        if extra := [name for name in other.constraints if name not in names]:
            warn(f"{other.source}: no weight was fitted for {listed(extra)}, so it is 0.")
        columns = [other.constraints.index(name) for name in names]
        return replace(other, constraints=names, violations=other.violations[:, columns])


def fit_tableaux(tableaux: Tableaux, **settings: Any) -> FittedTableaux:
    return fit_each([tableaux], **settings)[0]


def fit_each(models: Sequence[Tableaux], **settings: Any) -> list[FittedTableaux]:
    """One file of priors serves them all, and may name constraints that only some have."""
    chosen = TableauSettings.resolve(settings)
    priors = Priors.of(chosen, models)
    fits = []
    for tableaux in models:
        if not tableaux.counts.any():
            raise PhonodslError(f"{tableaux.source}: every frequency is 0, so there is no fit.")
        fits.append(FittedTableaux(tableaux, priors.for_weights_of(tableaux), chosen))
        fits[-1].tell_of_limits()
    return fits


def rows_of(table: Table, inputs: Sequence[str]) -> Table:
    """The predictions for these inputs. With none, all of them."""
    if not inputs:
        return table
    wanted = tidy_forms([inputs] if isinstance(inputs, str) else inputs)
    present = tidy_forms(list(table["input"]))
    if missing := sorted(set(wanted) - set(present)):
        raise PhonodslError(f"No tableau has the input {listed(missing, 'or')}.")
    rows = [row for row, each in enumerate(present) if each in wanted]
    return {name: [column[row] for row in rows] for name, column in table.items()}
