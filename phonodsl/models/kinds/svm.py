"""A linear support vector machine on counts of n-grams (Sarver 2020, §3.3).

Counts of feature n-grams are a linear function of counts of segment n-grams, so either way the
trained model is one weight for each window of segments, and a bias.
"""

import math
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count
from typing import Any, ClassVar

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.sparse import csr_matrix
lazy from scipy.sparse.linalg import LinearOperator, aslinearoperator
lazy from sklearn.svm import SVC
lazy from threadpoolctl import threadpool_limits

from phonodsl.errors import LimitError
from phonodsl.models.backends.backend import Arrays, Backend, code_of, feature_vectors
from phonodsl.models.backends.examples import (
    MAX_WINDOWS,
    Examples,
    examples,
    on_its_examples,
    windows,
)
from phonodsl.models.backends.runs import on_every_axis, owners, sums
from phonodsl.models.backends.settings import (
    TINY,
    ClassifierSettings,
)
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress, warn
from phonodsl.settings import setting

# The time that libsvm takes grows at least as the square of the number of examples.
MAX_HINGE_EXAMPLES = 60_000
_MAX_ITERATIONS = 15_000


@dataclass(frozen=True, kw_only=True)
class SVMSettings(ClassifierSettings):
    """A linear support vector machine on n-gram counts (Sarver 2020)."""

    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "sarver": {
            "window": 1,
            "padding": "left",
            "balance": False,
            "loss": "hinge",
            "presence": True,
        }
    }

    loss: str = setting(
        str, "squared-hinge", "The cost of a margin error.", choices=("squared-hinge", "hinge")
    )
    inputs: str = setting(
        str,
        "segments",
        "Count sequences of segments, or of feature values.",
        choices=("segments", "features"),
        needs=("loss", "squared-hinge"),
    )
    cost: float = setting(float, 1.0, "C: the weight of errors against the margin.", low=TINY)
    presence: bool = setting(bool, False, "Whether a window counts just once in a word.")
    ignore: str | None = setting(
        str, None, "Segments to take out of every word first, separated by spaces."
    )


class LinearSVM(Backend[SVMSettings]):
    """`margin` is the bias plus the weights of the word's windows: positive if it is accepted."""

    settings_class = SVMSettings
    gives_verdicts = True

    @classmethod
    def learn(cls, words: Words, inventory: Inventory, settings: SVMSettings, seed: int) -> Arrays:
        segments = len(inventory.segments)
        values = _feature_values(inventory) if settings.inputs == "features" else None
        data = examples(words, segments, settings, seed)
        rows, numbers = _windows(data.strings, inventory, int(words.lengths.max()), settings)
        seen, columns = np.unique(numbers, return_inverse=True)
        counts = csr_matrix((np.ones(len(columns)), (rows, columns)))
        weights = np.zeros((segments + 1) ** settings.window)
        if settings.loss == "hinge":
            weights[seen], bias = _fit_hinge(counts, data, settings.cost)
        elif values is None:
            weights[seen], bias = _fit(aslinearoperator(counts), data, settings.cost)
        else:
            spread = _feature_operator(values, settings.window, seen)
            # The axes differ greatly in size. Evening them out halfway converges soonest.
            squares = reduce(np.kron, [(values**2).sum(axis=0)] * settings.window)
            operator = aslinearoperator(counts) @ spread
            found, bias = _fit(operator, data, settings.cost, (1 + squares) ** -0.25)
            weights = on_every_axis([values] * settings.window, found)
        return {"weights": weights, "bias": np.array([bias])}

    def check(self) -> None:
        self.expect(
            "weights", np.float64, (len(self.inventory.segments) + 1) ** self.settings.window
        )
        self.expect("bias", np.float64, 1)

    def training_figures(self, words: Words) -> dict[str, float]:
        """Its margins are no probabilities, so it has no loss in nats."""
        return on_its_examples(self, words) | {"train_loss": math.nan}

    def _predict(self, words: Words) -> Arrays:
        rows, numbers = _windows(words, self.inventory, self.longest, self.settings)
        total = sums(rows, self.arrays["weights"][numbers], len(words))
        margin = total + self.arrays["bias"]
        logistic = np.exp(-np.logaddexp(0, -margin))
        return {"wellformedness": logistic, "margin": margin, "accepted": margin >= 0}


def _windows(
    words: Words, inventory: Inventory, longest: int, settings: SVMSettings
) -> tuple[Ints, Ints]:
    """The windows that count: the word that each is in, and its number."""
    if settings.ignore:
        kept = ~np.isin(words.codes, [code_of(name, inventory) for name in settings.ignore.split()])
        lengths = np.bincount(owners(words.lengths)[kept], minlength=len(words))
        words = replace(words, codes=words.codes[kept], lengths=lengths)
    numbers, sizes = windows(words, len(inventory.segments), longest, settings)
    if settings.presence:
        return np.divmod(np.unique(owners(sizes) * MAX_WINDOWS + numbers), MAX_WINDOWS)
    return owners(sizes), numbers


def _fit(
    counts: Any, data: Examples, cost: float, units: Floats | float = 1.0
) -> tuple[Floats, float]:
    """Minimise ½‖w‖² + ½b² + C · Σ weight · max(0, 1 − y(w·x + b))², as liblinear does.

    liblinear itself needs the counts spelled out, and a word has thousands of feature trigrams.
    Here `counts` is an operator that need only multiply. The search counts w in `units`.
    """
    signs, costs = np.where(data.attested, 1.0, -1.0), cost * data.strings.counts
    scales = np.append(np.broadcast_to(units, counts.shape[1]), 1.0)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        point = scaled * scales
        slack = (1 - signs * (counts.matvec(point[:-1]) + point[-1])).clip(min=0)
        pull = 2 * costs * signs * slack
        gradient = point - np.append(counts.rmatvec(pull), pull.sum())
        return float(point @ point / 2 + costs @ slack**2), gradient * scales

    rounds = count(1)
    # More threads would add in another order, and give other bytes on a machine with more cores.
    with threadpool_limits(1), progress("Training svm") as advance:
        result = minimize(
            objective,
            np.zeros(counts.shape[1] + 1),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: advance(0, f"step {next(rounds)}"),
            options={"maxiter": _MAX_ITERATIONS, "maxfun": 2 * _MAX_ITERATIONS},
        )
    if result.nit >= _MAX_ITERATIONS:
        warn(f"The svm had not converged after {result.nit:,} steps. A smaller cost would help.")
    return result.x[:-1] * units, float(result.x[-1])


def _fit_hinge(counts: Any, data: Examples, cost: float) -> tuple[Floats, float]:
    """The solver that the thesis used. A weight stands for that many copies of an example."""
    if len(data.strings) > MAX_HINGE_EXAMPLES:
        raise LimitError(
            f"The hinge loss takes up to {MAX_HINGE_EXAMPLES:,} examples, and there are "
            f"{len(data.strings):,}. Use the squared-hinge loss, or fewer negatives."
        )
    # Strings with the same windows and label are one example, which saves libsvm most of its time.
    listed, firsts = counts.tolil(), dict[object, int]()
    keys = zip(map(tuple, listed.rows), map(tuple, listed.data), data.attested, strict=True)
    alike = np.array([firsts.setdefault(key, row) for row, key in enumerate(keys)])
    rows = np.unique(alike)
    weights = np.bincount(alike, data.strings.counts)[rows]
    with progress("Training svm"):
        machine = SVC(kernel="linear", C=cost).fit(counts[rows], data.attested[rows], weights)
    return machine.coef_.toarray().ravel(), float(machine.intercept_[0])


def _feature_values(inventory: Inventory) -> Floats:
    """A row for each segment and the padding, from 0-or-1 columns for each [+f] and [−f].

    The columns are rotated to be orthogonal. That leaves every dot product, and so the machine, as
    it was, with no more columns than rows however many features there are.
    """
    ternary = feature_vectors(inventory)
    axes, sizes, _ = np.linalg.svd(np.hstack([ternary > 0, ternary < 0]) * 1.0, full_matrices=False)
    return (axes * sizes)[:, sizes > 1e-9]


def _feature_operator(values: Floats, window: int, seen: Ints) -> Any:
    """The linear map from weights of feature n-grams to weights of the `seen` segment n-grams."""

    def forwards(weights: Floats) -> Floats:
        return on_every_axis([values] * window, weights)[seen]

    def backwards(pulls: Floats) -> Floats:
        return on_every_axis([values.T] * window, sums(seen, pulls, len(values) ** window))

    return LinearOperator((len(seen), values.shape[1] ** window), forwards, backwards, dtype=float)
