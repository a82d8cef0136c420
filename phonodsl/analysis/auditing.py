"""How often a corpus violates each constraint, against how often it might have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from phonodsl.engine.baseline import class_counted, levelled, segment_counts
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.estimator import SEED, Estimator
from phonodsl.engine.exact import Exact
from phonodsl.engine.fitting import fit_weights
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.objective import MAX_WEIGHT
from phonodsl.engine.settings import FitSettings
from phonodsl.engine.summation import compiled_parts, sums_for
from phonodsl.errors import LimitError
from phonodsl.language.diagnostics import listed
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, progress, warn

_EXAMPLES = 5
_SAMPLED = 40_000
_CONSTRAINTS_AT_ONCE = 100


def audit(
    spec: Specification,
    words: Words,
    candidates: Sequence[Constraint] = (),
    baseline: str | None = None,
) -> Table:
    """A row for each constraint being tried out or, with none, for each of the grammar's.

    `words` are distinct forms with counts. `expected` is under the rest of the grammar, as in
    Hayes & Wilson (2008): a fitted constraint's own expectation would only repeat `observed`.
    `chance` is with no grammar at all, segments being drawn at the corpus's frequencies.
    With no `baseline` asked for, a fitted grammar keeps its own.
    """
    audited = candidates or spec.constraints
    observed = Matcher(spec.inventory, audited).observed(words)
    expected = _expected(spec, words, candidates, baseline)
    chance = list(_by_chance(spec.inventory, audited, words))
    broken_by = [
        (len(rows), ", ".join(words.take(rows[:_EXAMPLES]).forms))
        for rows, _ in breaking(spec.inventory, audited, words)
    ]

    def ratios(baseline: Sequence[float | None]) -> list[float | None]:
        return [o / e if e else None for o, e in zip(observed.tolist(), baseline, strict=True)]

    return {
        "constraint": [constraint.name for constraint in audited],
        "weight": [constraint.weight for constraint in audited],
        "observed": observed,
        "expected": expected,
        "o_over_e": ratios(expected),
        "chance": chance,
        "o_over_chance": ratios(chance),
        "words": [count for count, _ in broken_by],
        "examples": [examples for _, examples in broken_by],
    }


def exceptions(inventory: Inventory, constraints: Sequence[Constraint], words: Words) -> Table:
    """Every word that violates each constraint, commonest first."""
    columns: dict[str, list[object]] = {"constraint": [], "form": [], "count": [], "violations": []}
    found = breaking(inventory, constraints, words)
    for constraint, (rows, violations) in zip(constraints, found, strict=True):
        columns["constraint"] += [constraint.name] * len(rows)
        columns["form"] += [words.forms[row] for row in rows.tolist()]
        columns["count"] += words.counts[rows].tolist()
        columns["violations"] += violations.tolist()
    return {**columns}


def breaking(
    inventory: Inventory, constraints: Sequence[Constraint], words: Words
) -> Iterator[tuple[Ints, Ints]]:
    """For each constraint, the words that violate it, commonest first, and how often each does."""
    for first in range(0, len(constraints), _CONSTRAINTS_AT_ONCE):
        matcher = Matcher(inventory, constraints[first : first + _CONSTRAINTS_AT_ONCE])
        for counts in matcher.counts(words).T:
            rows = counts.nonzero()[0]
            rows = rows[np.argsort(-words.counts[rows], kind="stable")]
            yield rows, counts[rows]


def _expected(
    spec: Specification, words: Words, candidates: Sequence[Constraint], baseline: str | None
) -> list[float]:
    """Violations in a corpus of the same lengths, with that one constraint's weight at 0."""
    own, constraints = len(spec.constraints), [*spec.constraints, *candidates]
    audited = range(own, len(constraints)) if candidates else range(own)
    weights, terms = _model(spec, words, baseline)
    parts = compiled_parts(spec.inventory, constraints)
    sums = sums_for(spec.inventory, constraints, parts, int(words.lengths.max()))
    weights = np.append(weights, np.zeros(len(candidates)))
    expectations = _expectations(sums, weights, words.length_counts())
    expected = []
    with progress("Auditing", len(audited)) as advance:
        for done, number in enumerate(audited):
            advance(done, constraints[number].name)
            others = np.where(np.arange(len(weights)) == number, 0.0, weights)
            # The terms must not explain away the very segments that a constraint is about.
            members = class_counted(part) if (part := parts[number]) else None
            own_terms = terms if members is None else levelled(terms, members)
            expected.append(float(expectations(others, own_terms)[number]))
    return expected


def _model(spec: Specification, words: Words, baseline: str | None) -> tuple[Floats, Floats]:
    """The grammar's weights and terms or, if they can't describe this corpus, ones fitted to it."""
    hard = [constraint for constraint in spec.constraints if constraint.hard]
    observed = Matcher(spec.inventory, hard).observed(words)
    broken = [each.name for each, count in zip(hard, observed, strict=True) if count]
    weights = np.array([each.weight for each in spec.constraints], dtype=float)
    terms = np.array([spec.baseline.get(segment, 0.0) for segment in spec.inventory.segments])
    stored = "segments" if spec.baseline else "uniform"
    is_fitted = bool(spec.lengths or spec.baseline)
    baseline = baseline or (stored if is_fitted else FitSettings.baseline)
    keep = False
    if broken:
        warn(
            f"The corpus violates {listed(broken)}, which the grammar makes hard. So `expected` "
            "treats what is violated as soft, and uses weights fitted to this corpus."
        )
    elif np.isnan(weights).any():
        if np.isfinite(weights).any():
            warn(
                "Some constraints have no weight, so `expected` uses weights fitted to this corpus."
            )
    elif baseline == stored:
        return weights, terms
    elif is_fitted:
        note(f"The grammar was fitted with the baseline {stored}, so `expected` uses a new fit.")
    else:
        keep = True
    constraints = [
        replace(each, weight=None) if each.name in broken else each for each in spec.constraints
    ]
    if keep:  # So large a weight leaves the terms no different from a larger one.
        constraints = [
            each if each.hard else replace(each, weight=weight)
            for each, weight in zip(constraints, weights.clip(-MAX_WEIGHT, MAX_WEIGHT), strict=True)
        ]
    fit = fit_weights(spec.inventory, constraints, words, keep_weights=keep, baseline=baseline)
    return weights if keep else fit.weights, np.zeros(
        len(terms)
    ) if fit.terms is None else fit.terms


def _expectations(
    sums: Exact | Estimator, weights: Floats, lengths: Floats
) -> Callable[[Floats, Floats], Floats]:
    """Expected violations, for these weights or any that are no larger, and a baseline's terms."""

    def finite(chosen: Floats, terms: Floats) -> Floats:
        return np.append(np.where(np.isinf(chosen), 0, chosen), terms)

    if isinstance(sums, Estimator):

        def estimated(chosen: Floats, terms: Floats) -> Floats:
            sample = sums.sample(chosen, terms, lengths, _SAMPLED, np.random.default_rng(SEED))
            return sample(finite(chosen, terms))[1]

        note(
            "The grammar is too large to sum over exactly, so each `expected` is estimated from "
            f"{_SAMPLED:,} sampled words."
        )
        return estimated
    # Plain arithmetic is several times faster than logarithms, but larger weights underflow it.
    if np.abs(weights[np.isfinite(weights)]).max(initial=0) > MAX_WEIGHT:
        return lambda chosen, terms: sums.distribution(chosen, terms).expected(lengths)

    @lru_cache(maxsize=2)
    def given(hard: tuple[bool, ...]) -> Likelihood:
        return sums.likelihood(np.array(hard, dtype=bool), lengths)

    return lambda chosen, terms: given(tuple(np.isinf(chosen)))(finite(chosen, terms))[1]


def _by_chance(
    inventory: Inventory, constraints: Sequence[Constraint], words: Words
) -> Iterator[float]:
    seen = segment_counts(words, len(inventory.segments))
    shares, lengths = np.append(seen / (seen.sum() or 1), 1.0), words.length_counts()
    for constraint in constraints:
        try:
            automaton = compile_grammar(inventory, [constraint])
            paths = Paths(automaton.successor, lengths)
        except LimitError:
            yield _sampled_by_chance(inventory, constraint, shares[:-1], lengths)
        else:
            values = shares * np.exp(-automaton.penalties(np.zeros(1)))
            yield float(automaton.tally(paths.flow(values)[1])[0])


def _sampled_by_chance(
    inventory: Inventory, constraint: Constraint, shares: Floats, counts: Floats
) -> float:
    random = np.random.default_rng(SEED)
    lengths = random.choice(len(counts), _SAMPLED, p=counts / counts.sum())
    codes = random.choice(len(shares), lengths.sum(), p=shares)
    drawn = Words.from_codes(codes, lengths, inventory.segments)
    return float(Matcher(inventory, [constraint]).observed(drawn)[0] * counts.sum() / _SAMPLED)
