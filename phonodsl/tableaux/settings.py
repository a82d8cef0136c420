"""The settings of fitting tableaux. docs/tableaux.md explains them."""

from dataclasses import dataclass
from os import PathLike

from phonodsl.settings import SeedSettings, setting


@dataclass(frozen=True, kw_only=True)
class TableauSettings(SeedSettings):
    job = "Fitting tableaux"

    sigma2: float = setting(
        float,
        1e6,
        "The variance of the prior on weights. The default is too large to matter.",
        low=1e-12,
    )
    folds: int | None = setting(
        int,
        None,
        "Cross-validate: predict each of K parts of the tableaux from the rest.",
        low=2,
        metavar="K",
    )
    priors: str | PathLike[str] | None = None
