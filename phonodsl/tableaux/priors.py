"""A mean and a variance for each constraint's weight, from a file in maxent.ot's formats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.engine.objective import Prior
from phonodsl.errors import PhonodslError
from phonodsl.files import Source, name_of, read_bytes
from phonodsl.language.diagnostics import listed, near_miss
from phonodsl.reporter import note
from phonodsl.tableaux.settings import TableauSettings
from phonodsl.tables.grid import Grid, parse_grid, shown
from phonodsl.tables.numbers import is_number, read_numbers
from phonodsl.tables.writing import unguard_formula
lazy from phonodsl.tableaux.data import Tableaux

_NAMES = ("constraint", "constraints", "name")
_MEANS = ("mu", "μ", "mean")
_DEVIATIONS = ("sigma", "σ", "sd")
_VARIANCES = ("sigma2", "sigma^2", "sigma²", "sigmasquared", "σ2", "σ^2", "σ²", "variance", "var")
_WIDEST = 1e100


@dataclass(frozen=True)
class Priors:
    """The mean and variance of the constraints named, and `sigma2` about 0 for the rest."""

    named: dict[str, tuple[float, float]]
    sigma2: float

    @classmethod
    def of(cls, settings: TableauSettings, models: Sequence[Tableaux]) -> Priors:
        if settings.priors is None:
            return cls({}, settings.sigma2)
        named = _read(settings.priors)
        known = [name for each in models for name in (*each.constraints, *each.abbreviations)]
        for name in named:
            if name not in known:
                hint = near_miss(name, known) or f"they are {listed(dict.fromkeys(known))}."
                raise PhonodslError(
                    f"{name_of(settings.priors)}: {shown(name)} is not one of the constraints; "
                    f"{hint}"
                )
        return cls(named, settings.sigma2)

    def for_weights_of(self, tableaux: Tableaux) -> Prior:
        named = {tableaux.abbreviations.get(name, name): own for name, own in self.named.items()}
        named |= self.named
        if named and (others := [name for name in tableaux.constraints if name not in named]):
            note(f"The priors lack {listed(others)}, so there μ = 0 and σ² = {self.sigma2:g}.")
        pairs = [named.get(name, (0.0, self.sigma2)) for name in tableaux.constraints]
        mean, variance = np.array(pairs).T
        return Prior(mean, variance, upper=np.inf)


def _read(source: Source) -> dict[str, tuple[float, float]]:
    """The third column is σ, as maxent.ot has it, unless its heading says σ²."""
    grid, are_variances = _three_columns(parse_grid(read_bytes(source), name_of(source)))
    means, spreads = _numbers(grid, 1, "mean"), _numbers(grid, 2, "sigma")
    named: dict[str, tuple[float, float]] = {}
    for row, name in enumerate(map(unguard_formula, grid.columns[0])):
        if name in named:
            raise grid.fault(row, f"{shown(name)} is listed twice.")
        if spreads[row] <= 0:
            raise grid.fault(row, f"the sigma of {shown(name)} must be above 0.")
        spread = min(spreads[row], _WIDEST)
        variance = spread if are_variances else spread**2
        named[name] = means[row], max(variance, TableauSettings.declared()["sigma2"].low)
    return named


def _three_columns(grid: Grid) -> tuple[Grid, bool]:
    """The constraints, means and spreads without their header, and whether those are variances."""
    for row, (_, cells) in enumerate(grid.rows()):
        keys = [cell.casefold().replace(" ", "").replace("_", "") for cell in cells]
        mean, spread, name = (
            next((at for at, key in enumerate(keys) if key in names), None)
            for names in (_MEANS, _DEVIATIONS + _VARIANCES, _NAMES)
        )
        if mean is not None and spread is not None:
            body = grid.below(row)
            if not len(body):
                raise PhonodslError(f"{grid.source} has a header but no priors.")
            columns = [body.columns[at] for at in (name or 0, mean, spread)]
            return replace(body, columns=columns), keys[spread] in _VARIANCES
    if len(grid.columns) != 3:
        raise PhonodslError(
            f"{grid.source} has {len(grid.columns)} columns. Priors have three: Constraint, Mu, "
            "Sigma."
        )
    if not any(map(is_number, grid.row(0)[1:])):
        raise grid.fault(0, "expected the headings Constraint, Mu and either Sigma or Sigma2.")
    note(
        f"{grid.source}: the third column is read as σ, as maxent.ot reads it. If it is σ², "
        "as in the MaxEnt Grammar Tool, add the header Constraint, Mu, Sigma2."
    )
    return grid, False


def _numbers(grid: Grid, column: int, what: str) -> list[float]:
    values = read_numbers(grid, grid.columns[column], what)
    if np.isnan(values).any():
        raise grid.fault(int(np.isnan(values).argmax()), f"the {what} is missing.")
    return values.tolist()
