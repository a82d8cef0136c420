"""Fitting a grammar's weights to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.engine.baseline import Baseline, Optimum, Problem, class_counted, segment_counts
from phonodsl.engine.blind_spots import blind_spots
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.objective import MAX_WEIGHT, Prior
from phonodsl.engine.solver import Estimated, Solver
from phonodsl.engine.summation import Parts, compiled_parts
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.words import Words

_WORDS_LISTED = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """Weights, the words of each length, and which constraints were weighted by length alone.

    `terms` is the baseline, with its smallest term at 0, or None if it is uniform. `steps` are the
    searches that found the weights, each weight being free in one of them. `estimated` is None
    for an exact fit.
    """

    weights: Floats
    lengths: Floats
    by_length: Bools
    terms: Floats | None
    steps: tuple[Optimum, ...]
    estimated: Estimated | None


def fit_weights(
    inventory: Inventory,
    constraints: Sequence[Constraint],
    words: Words,
    sigma2: float = 1.0,
    normalizer: str = "length",
    start: Floats | None = None,
    keep_weights: bool = False,
    baseline: str = "uniform",
    start_terms: Floats | None = None,
) -> Fit:
    """The optimum, exact if it can be. Hard constraints stay hard; other weights, only if kept."""
    observed = observe(inventory, constraints, words)
    lengths = words.length_counts()
    given = _given(constraints, keep_weights)
    free, hard = np.isnan(given), np.isinf(given)
    prior = prior_of(constraints, sigma2)
    weights: Floats = np.where(hard, 0.0, np.where(free, 0.0 if start is None else start, given))
    parts = compiled_parts(inventory, constraints)
    blind = blind_spots(inventory, constraints, parts, lengths)
    pooled = normalizer == "global"
    by_length = np.zeros_like(free) if pooled else free & blind
    solver = Solver(inventory, constraints, parts, len(lengths) - 1)
    steps: list[Optimum] = []

    def step(fitted: Bools, space: Baseline, counts: Floats, pooled: bool) -> Floats:
        terms = start_terms if start_terms is not None and space.axes.size else space.guess()
        problem = Problem(space, observed, prior, weights, fitted, terms)
        # Threads gain nothing on arrays of this size, and their number would change the last bits.
        with threadpool_limits(1):
            steps.append(solver.optimum(problem, counts, pooled))
        return steps[-1].weights

    uniform = Baseline.uniform(len(inventory.segments))
    if baseline == "uniform" or by_length.any():
        weights = step(free & ~by_length, uniform, lengths, pooled)
    if by_length.any():
        # With no baseline, since the terms' arbitrary constant would otherwise decide these.
        weights = step(by_length, uniform, np.append(lengths, 0), pooled=True)
    if baseline != "uniform":
        classes = _classes(parts, (given != 0) & ~blind)
        counts = segment_counts(words, len(inventory.segments))
        space = Baseline.of(counts, classes, centred=not pooled or bool(blind.any()))
        weights = step(free & ~by_length, space, lengths, pooled)
        del steps[:-2]

    weights, terms = np.where(hard, HARD, weights), steps[-1].terms
    shifted = terms - terms.min()
    estimated = solver.estimated(weights, shifted)
    if pooled:
        normalisers = (
            estimated.estimates if estimated else solver.exact_distribution(weights, shifted)
        )
        log_z = normalisers.log_normalisers(len(lengths) - 1) - terms.min() * np.arange(
            len(lengths)
        )
        lengths = lengths.sum() * np.exp(log_z - np.logaddexp.reduce(log_z))
    stored = None if baseline == "uniform" else shifted
    return Fit(weights, lengths, by_length, stored, tuple(steps), estimated)


def free_terms(inventory: Inventory, constraints: Sequence[Constraint]) -> int:
    """How many of the baseline's terms a fit of these constraints chooses freely."""
    weighted = np.array([each.weight != 0 for each in constraints], dtype=bool)
    classes = _classes(compiled_parts(inventory, constraints), weighted)
    return int(Baseline.of(np.ones(len(inventory.segments)), classes).axes.shape[1])


def _classes(parts: Parts, eligible: Bools) -> dict[int, Floats]:
    counted = {number: class_counted(part) for number, part in enumerate(parts) if part}
    return {at: members for at, members in counted.items() if members is not None and eligible[at]}


def prior_of(constraints: Sequence[Constraint], sigma2: float) -> Prior:
    """Each constraint's own prior, with `sigma2` for the variances that are not stated."""
    priors = [each.prior for each in constraints]
    for constraint in constraints:
        if abs(constraint.prior.mean) > MAX_WEIGHT:
            raise LimitError(
                f"{constraint.name} has the prior mean {constraint.prior.mean:g}, and no fitted "
                f"weight can be further from 0 than {MAX_WEIGHT:g}."
            )
    return Prior(
        np.array([each.mean for each in priors]),
        np.array([each.variance or sigma2 for each in priors]),
        np.array([-MAX_WEIGHT if each.allows_negative else 0.0 for each in priors]),
    )


def _given(constraints: Sequence[Constraint], keep_weights: bool) -> Floats:
    """The weights that stay as they are, with NaN for those to fit."""
    kept = [each.weight if each.hard or keep_weights else None for each in constraints]
    for constraint, weight in zip(constraints, kept, strict=True):
        if weight and MAX_WEIGHT < abs(weight) < HARD:
            raise LimitError(
                f"{constraint.name} has weight {weight:g}, and fitting can keep none above "
                f"{MAX_WEIGHT:g}. Lower it, or write `hard`."
            )
    return np.array(kept, dtype=float)


def observe(inventory: Inventory, constraints: Sequence[Constraint], words: Words) -> Floats:
    """Each constraint's violations in the training words, which must break no hard one."""
    observed = Matcher(inventory, constraints).observed(words)
    broken = [
        each for each, count in zip(constraints, observed, strict=True) if each.hard and count
    ]
    if not broken:
        return observed
    lines = ["Training words violate a hard constraint, so the grammar gives them no probability."]
    for constraint, counts in zip(broken, Matcher(inventory, broken).counts(words).T, strict=True):
        forms = [f'"{words.forms[word]}"' for word in counts.nonzero()[0]]
        more = f" and {len(forms) - _WORDS_LISTED:,} more" if len(forms) > _WORDS_LISTED else ""
        lines.append(f"  {constraint.name}: {', '.join(forms[:_WORDS_LISTED])}{more}")
    lines.append(
        "Remove `hard` to have it weighted, or take the words out. `audit` lists them all."
    )
    raise PhonodslError("\n".join(lines))
