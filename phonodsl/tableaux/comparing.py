"""Rival sets of constraints for the same tableaux: information criteria and nested tests."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from scipy.optimize import nnls
from scipy.special import chdtrc
lazy import pandas as pd

from phonodsl.files import Source
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.table import Table, to_frame
from phonodsl.reporter import warn
from phonodsl.tableaux.data import Tableaux
from phonodsl.tableaux.fitting import FittedTableaux, fit_each
from phonodsl.tableaux.reading import read_tableaux

_ROUNDING = 1e-7


def compare_tableaux(models: Sequence[Tableaux | Source], **settings: Any) -> pd.DataFrame:
    """A row for each set of tableaux, fitted with `sigma2` or `priors`, and tested in `folds`.

    >>> import pandas as pd
    >>> sheet = pd.DataFrame({"Input": "pat", "Output": ["pat", "pa"], "Frequency": [10, 30]})
    >>> models = [read_tableaux(sheet.assign(**{name: marks}))
    ...           for name, marks in [("NoCoda", [1, 0]), ("Max", [0, 1])]]
    >>> compare_tableaux(models).aic.round(1).tolist()
    [47.0, 57.5]
    """
    read = [each if isinstance(each, Tableaux) else read_tableaux(each) for each in models]
    return to_frame(model_table(fit_each(read, **settings)))


def model_table(fits: Sequence[FittedTableaux]) -> Table:
    """The sample's size n is the sum of the frequencies, as in maxent.ot."""
    data = [_data(fit.tableaux) for fit in fits] if len(fits) > 1 else [[]]
    if any(each != data[0] for each in data):
        warn("The files differ in their candidates or counts, so their fits can't be compared.")
    rows, models = [], _model_names(fits)
    for fit, own in zip(fits, data, strict=True):
        k, n = len(fit.weights), float(fit.tableaux.counts.sum())
        aic = 2 * k - 2 * fit.loglik
        row: dict[str, Any] = {
            "model": models[fit],
            "loglik": fit.loglik,
            "parameters": k,
            "aic": aic,
            "aicc": aic + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else None,
            "bic": k * math.log(n) - 2 * fit.loglik,
        }
        if fit.settings.folds:
            row["loglik_cv"] = float(fit.tableaux.counts @ fit.heldout_log_probabilities)
        peers = [each for each, its in zip(fits, data, strict=True) if its == own]
        rivals = {each: models[each] for each in peers if each is not fit}
        rows.append(row | _nested_test(fit, rivals))
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _model_names(fits: Sequence[FittedTableaux]) -> dict[FittedTableaux, str]:
    """A file goes by its stem, unless another has the same."""
    stems = {fit: PurePath(fit.tableaux.source).stem for fit in fits}
    uses = Counter(stems.values())
    return {fit: stem if uses[stem] == 1 else fit.tableaux.source for fit, stem in stems.items()}


def _nested_test(fit: FittedTableaux, rivals: Mapping[FittedTableaux, str]) -> dict[str, Any]:
    """Against the largest of the rivals that this model can imitate, if there is one."""
    freedoms = {rival: _added_freedom(rival.tableaux, fit.tableaux) for rival in rivals}
    nested = [rival for rival in rivals if freedoms[rival] > 0]
    if not nested:
        return {}
    smaller = min(nested, key=lambda rival: (freedoms[rival], -rival.best_loglik))
    lr, df = max(2 * (fit.best_loglik - smaller.best_loglik), 0.0), freedoms[smaller]
    return {"against": rivals[smaller], "lr": lr, "df": df, "p": float(chdtrc(df, lr))}


def _added_freedom(small: Tableaux, large: Tableaux) -> int:
    """How many more independent weights `large` has, or 0 unless it can imitate `small`.

    It can if each constraint of `small` is a sum of its own, with no negative part. So a constraint
    that is split in two is nested in its halves, whatever they are called.
    """
    own = len(large.constraints)
    # R has the same lengths and angles as the columns, in far fewer rows.
    both = np.linalg.qr(np.hstack([_differences(large), _differences(small)]), mode="r")
    both /= np.linalg.norm(both, axis=0).clip(_ROUNDING)
    if any(nnls(both[:, :own], column)[1] > _ROUNDING for column in both[:, own:].T):
        return 0
    ranks = [np.linalg.matrix_rank(part, _ROUNDING) for part in (both[:, :own], both[:, own:])]
    return int(ranks[0] - ranks[1])


def _differences(tableaux: Tableaux) -> Floats:
    """Violations about their tableau's mean, for the tableaux with counts, in `_order`."""
    means = tableaux.totals(tableaux.contrasts.astype(float)) / tableaux.sizes[:, None]
    seen = (tableaux.totals(tableaux.counts) > 0)[tableaux.owners, None]
    return np.where(seen, tableaux.contrasts - means[tableaux.owners], 0)[_order(tableaux)]


def _rows(tableaux: Tableaux) -> list[tuple[str, str, float]]:
    return list(
        zip(tableaux.row_inputs, tableaux.candidates, tableaux.counts.tolist(), strict=True)
    )


def _order(tableaux: Tableaux) -> list[int]:
    """An order of the rows that does not depend on how the sheet was sorted."""
    return sorted(range(len(tableaux.candidates)), key=_rows(tableaux).__getitem__)


def _data(tableaux: Tableaux) -> list[tuple[str, str, float]]:
    return sorted(_rows(tableaux))
