"""Fitting a grammar's weights to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.engine.automaton import Automaton, product
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.objective import MAX_WEIGHT, Objective, Prior
from phonodsl.engine.optimiser import optimise
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.words import Words

_WORDS_LISTED = 10


@dataclass(frozen=True, eq=False)
class Fit:
    """Weights, the words of each length, and which constraints were weighted by length alone."""

    weights: Floats
    lengths: Floats
    by_length: Bools


def fit_weights(
    inventory: Inventory,
    constraints: Sequence[Constraint],
    words: Words,
    sigma2: float = 1.0,
    normalizer: str = "length",
    start: Floats | None = None,
    keep_weights: bool = False,
) -> Fit:
    """The exact optimum. Hard constraints stay hard; other given weights, only if kept."""
    observed = observe(inventory, constraints, words)
    automaton = compile_grammar(inventory, constraints)
    lengths = words.length_counts()
    given = _given(constraints, keep_weights)
    free = np.isnan(given)
    begin = np.zeros(len(constraints)) if start is None else start

    def step(fitted: Bools, fixed: Floats, paths: Paths) -> Floats:
        # Threads gain nothing on arrays of this size, and their number would change the last bits.
        with threadpool_limits(1):
            likelihood = Likelihood(automaton, paths, fixed)
            objective = Objective(likelihood, observed, Prior(variance=sigma2), observed)
            return fixed + optimise(objective, np.where(fitted, begin, 0.0), fitted)

    weights = np.where(free, 0.0, given)
    if normalizer == "global":
        weights = step(free, weights, Paths(automaton.successor, lengths, pooled=True))
        log_z = Distribution(automaton, weights).log_normalisers(len(lengths) - 1)
        implied = lengths.sum() * np.exp(log_z - np.logaddexp.reduce(log_z))
        return Fit(weights, implied, np.zeros_like(free))

    by_length = free & _blind_spots(inventory, constraints, lengths)
    weights = step(free & ~by_length, weights, Paths(automaton.successor, lengths))
    if by_length.any():
        one_longer = Paths(automaton.successor, np.append(lengths, 0), pooled=True)
        weights = step(by_length, weights, one_longer)
    return Fit(weights, lengths, by_length)


def _given(constraints: Sequence[Constraint], keep_weights: bool) -> Floats:
    """The weights that stay as they are, with NaN for those to fit."""
    kept = [each.weight if each.hard or keep_weights else None for each in constraints]
    for constraint, weight in zip(constraints, kept, strict=True):
        if weight and MAX_WEIGHT < weight < HARD:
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


def _blind_spots(inventory: Inventory, constraints: Sequence[Constraint], lengths: Floats) -> Bools:
    """The constraints that a normaliser for each length cannot see.

    Such a constraint counts the same on all possible words of each length in the corpus.
    """
    hard = [constraint for constraint in constraints if constraint.hard]
    barriers = compile_grammar(inventory, hard)

    def is_blind(constraint: Constraint) -> bool:
        automaton = compile_constraint(inventory, constraint)
        return _is_level(product(automaton, barriers) if hard else automaton, lengths)

    return np.array([not each.hard and is_blind(each) for each in constraints], dtype=bool)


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
