"""Fitting a grammar's weights to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.engine.automaton import Automaton, product
from phonodsl.engine.baseline import Baseline, Optimum, class_counted, segment_counts
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.objective import MAX_WEIGHT, Prior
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
    searches that found the weights, each weight being free in one of them.
    """

    weights: Floats
    lengths: Floats
    by_length: Bools
    terms: Floats | None
    steps: tuple[Optimum, ...]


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
    """The exact optimum. Hard constraints stay hard; other given weights, only if kept."""
    observed = observe(inventory, constraints, words)
    automaton = compile_grammar(inventory, constraints)
    lengths = words.length_counts()
    given = _given(constraints, keep_weights)
    free, hard = np.isnan(given), np.isinf(given)
    prior = prior_of(constraints, sigma2)
    weights: Floats = np.where(hard, 0.0, np.where(free, 0.0 if start is None else start, given))
    parts = [compile_constraint(inventory, constraint) for constraint in constraints]
    blind = _blind_spots(inventory, constraints, parts, lengths)
    pooled = normalizer == "global"
    by_length = np.zeros_like(free) if pooled else free & blind
    steps: list[Optimum] = []

    def step(fitted: Bools, space: Baseline, paths: Paths) -> Floats:
        # Threads gain nothing on arrays of this size, and their number would change the last bits.
        with threadpool_limits(1):
            likelihood = Likelihood(automaton, paths, np.where(hard, HARD, 0.0))
            steps.append(space.optimum(likelihood, observed, prior, weights, fitted, start_terms))
        return steps[-1].weights

    paths = Paths(automaton.successor, lengths, pooled)
    uniform = Baseline.uniform(len(inventory.segments))
    if baseline == "uniform" or by_length.any():
        weights = step(free & ~by_length, uniform, paths)
    if by_length.any():
        # With no baseline, since the terms' arbitrary constant would otherwise decide these.
        one_longer = Paths(automaton.successor, np.append(lengths, 0), pooled=True)
        weights = step(by_length, uniform, one_longer)
    if baseline != "uniform":
        classes = {
            number: members
            for number, members in enumerate(map(class_counted, parts))
            if members is not None and given[number] != 0 and not blind[number]
        }
        counts = segment_counts(words, len(inventory.segments))
        space = Baseline.of(counts, classes, centred=not pooled or bool(blind.any()))
        weights = step(free & ~by_length, space, paths)
        del steps[:-2]

    weights, terms = np.where(hard, HARD, weights), steps[-1].terms
    if pooled:
        log_z = Distribution(automaton, weights, terms).log_normalisers(len(lengths) - 1)
        lengths = lengths.sum() * np.exp(log_z - np.logaddexp.reduce(log_z))
    shifted = None if baseline == "uniform" else terms - terms.min()
    return Fit(weights, lengths, by_length, shifted, tuple(steps))


def free_terms(inventory: Inventory, constraints: Sequence[Constraint]) -> int:
    """How many of the baseline's terms a fit of these constraints chooses freely."""
    counted = (class_counted(compile_constraint(inventory, each)) for each in constraints)
    classes = {number: members for number, members in enumerate(counted) if members is not None}
    return int(Baseline.of(np.ones(len(inventory.segments)), classes).axes.shape[1])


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


def _blind_spots(
    inventory: Inventory, constraints: Sequence[Constraint], parts: list[Automaton], lengths: Floats
) -> Bools:
    """The constraints that a normaliser for each length cannot see.

    Such a constraint counts the same on all possible words of each length in the corpus.
    """
    hard = [constraint for constraint in constraints if constraint.hard]
    barriers = compile_grammar(inventory, hard)

    def is_blind(automaton: Automaton) -> bool:
        return _is_level(product(automaton, barriers) if hard else automaton, lengths)

    pairs = zip(constraints, parts, strict=True)
    return np.array([not each.hard and is_blind(part) for each, part in pairs], dtype=bool)


def _is_level(automaton: Automaton, lengths: Floats) -> bool:
    """Whether the first constraint's fewest and most violations agree at each length seen.

    The automaton's other constraints are hard.
    """
    barred = automaton.penalties(np.array([0.0] + [HARD] * (len(automaton.opening) - 1)))
    counts = automaton.violations(0)
    costs = np.stack([barred + counts, barred - counts])
    least = costs[:, :, -1]
    for count in lengths:
        if count and least[0, 0] != -least[1, 0]:
            return False
        least = (costs[:, :, :-1] + least[:, automaton.successor]).min(axis=2)
    return True
