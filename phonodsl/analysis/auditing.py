"""How often a corpus violates each constraint, against how often it might have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.baseline import class_counted, levelled, segment_counts
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.estimator import SEED, Estimator
from phonodsl.engine.exact import Exact
from phonodsl.engine.leave_one_out import LeaveOneOut
from phonodsl.engine.likelihood import Likelihood, Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.objective import MAX_WEIGHT
from phonodsl.engine.settings import FitSettings
from phonodsl.engine.summation import Parts, compiled_parts, sums_for
from phonodsl.errors import LimitError
from phonodsl.language.diagnostics import listed
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, progress, warn
lazy from phonodsl.engine.fitting import fit_weights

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
    constraints = [*spec.constraints, *candidates]
    numbers = range(len(constraints) - len(audited), len(constraints))
    weights, terms = _model(spec, words, baseline)
    parts = compiled_parts(spec.inventory, constraints)
    sums = sums_for(spec.inventory, constraints, parts, int(words.lengths.max()))
    weights = np.append(weights, np.zeros(len(candidates)))
    found: dict[int, float] = {}
    with threadpool_limits(1), progress("Auditing", len(audited)) as advance:
        for number, value in _expected(sums, parts, numbers, weights, terms, words.length_counts()):
            advance(len(found), constraints[number].name)
            found[number] = value
    expected = [found[number] for number in numbers]
    chance = _by_chance(spec.inventory, audited, sums, words)
    observed, broken_by = np.zeros(len(audited)), []
    for number, (rows, violations) in enumerate(breaking(spec.inventory, audited, words)):
        observed[number] = (words.counts[rows] * violations).sum()
        examples = ", ".join(words.forms[row] for row in rows[:_EXAMPLES].tolist())
        broken_by.append((len(rows), examples))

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
        for rows, counts in matcher.violators(words):
            order = np.argsort(-words.counts[rows], kind="stable")
            yield rows[order], counts[order]


def _expected(
    sums: Exact | Estimator,
    parts: Parts,
    audited: range,
    weights: Floats,
    terms: Floats,
    lengths: Floats,
) -> Iterator[tuple[int, float]]:
    """Each one's number, and its violations in a corpus of these lengths with its weight at 0."""
    classes = {number: class_counted(part) for number in audited if (part := parts[number])}
    together = []
    if isinstance(sums, Exact) and _is_moderate(weights):
        together = [each for each in audited if classes.get(each) is None and weights[each] >= 0]
        shares = sums.by_column(np.exp(-terms))
        others = LeaveOneOut(sums.automaton, weights, shares, lengths)
        yield from zip(together, others.expected(together), strict=True)
    expectations = _expectations(sums, weights, lengths)
    for number in sorted(set(audited).difference(together)):
        without = np.where(np.arange(len(weights)) == number, 0.0, weights)
        # The terms must not explain away the very segments that a constraint is about.
        members = classes.get(number)
        own_terms = terms if members is None else levelled(terms, members)
        yield number, float(expectations(without, own_terms)[number])


def _is_moderate(weights: Floats) -> bool:
    """Plain arithmetic is several times faster than logarithms, but larger weights underflow it."""
    return bool(np.abs(weights[np.isfinite(weights)]).max(initial=0) <= MAX_WEIGHT)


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
    if not _is_moderate(weights):
        return lambda chosen, terms: sums.distribution(chosen, terms).expected(lengths)

    @lru_cache(maxsize=2)
    def given(hard: tuple[bool, ...]) -> Likelihood:
        return sums.likelihood(np.array(hard, dtype=bool), lengths)

    return lambda chosen, terms: given(tuple(np.isinf(chosen)))(finite(chosen, terms))[1]


def _by_chance(
    inventory: Inventory, constraints: Sequence[Constraint], sums: Exact | Estimator, words: Words
) -> list[float]:
    """For the `constraints` that come last in the `sums`."""
    seen = segment_counts(words, len(inventory.segments))
    shares, lengths = seen / (seen.sum() or 1), words.length_counts()
    if isinstance(sums, Exact):
        found = _tally_by_chance(sums.automaton, sums.by_column(shares), lengths)
        return found[len(found) - len(constraints) :]
    found = []
    for constraint in constraints:
        try:
            found += _tally_by_chance(compile_grammar(inventory, [constraint]), shares, lengths)
        except LimitError:
            found.append(_sampled_by_chance(inventory, constraint, shares, lengths))
    return found


def _tally_by_chance(automaton: Automaton, shares: Floats, lengths: Floats) -> list[float]:
    paths = Paths(automaton.successor, lengths)
    values = np.append(shares, 1) * np.exp(-automaton.penalties(np.zeros(len(automaton.opening))))
    return automaton.tally(paths.flow(values)[1]).tolist()


def _sampled_by_chance(
    inventory: Inventory, constraint: Constraint, shares: Floats, counts: Floats
) -> float:
    random = np.random.default_rng(SEED)
    lengths = random.choice(len(counts), _SAMPLED, p=counts / counts.sum())
    codes = random.choice(len(shares), lengths.sum(), p=shares)
    drawn = Words.from_codes(codes, lengths, inventory.segments)
    return float(Matcher(inventory, [constraint]).observed(drawn)[0] * counts.sum() / _SAMPLED)
