"""How often a corpus violates each constraint, against how often it might have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.fitting import fit_weights
from phonodsl.engine.likelihood import Paths
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.optimiser import MAX_WEIGHT
from phonodsl.errors import LimitError, warn
from phonodsl.language.diagnostics import listed
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.progress import progress

_EXAMPLES = 5


def audit(spec: Specification, words: Words, trials: Sequence[Constraint] = ()) -> Table:
    """A row for each constraint being tried out or, with none, for each of the grammar's.

    `words` are distinct forms with counts. `expected` is under the rest of the grammar, as in
    Hayes & Wilson (2008): a fitted constraint's own expectation would only repeat `observed`.
    `chance` is with no grammar at all, segments being drawn at the corpus's frequencies.
    """
    audited = trials or spec.constraints
    observed = Matcher(spec.inventory, audited).observed(words)
    expected = _expected(spec, words, trials)
    chance = [_by_chance(spec.inventory, constraint, words) for constraint in audited]
    breaking = [rows for rows, _ in _breaking(spec.inventory, audited, words)]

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
        "words": list(map(len, breaking)),
        "examples": [", ".join(words.take(rows[:_EXAMPLES]).forms) for rows in breaking],
    }


def exceptions(inventory: Inventory, constraints: Sequence[Constraint], words: Words) -> Table:
    """Every word that violates each constraint, commonest first."""
    columns: dict[str, list[object]] = {"constraint": [], "form": [], "count": [], "violations": []}
    found = _breaking(inventory, constraints, words)
    for constraint, (rows, violations) in zip(constraints, found, strict=True):
        columns["constraint"] += [constraint.name] * len(rows)
        columns["form"] += [words.forms[row] for row in rows.tolist()]
        columns["count"] += words.counts[rows].tolist()
        columns["violations"] += violations.tolist()
    return {**columns}


def _breaking(
    inventory: Inventory, constraints: Sequence[Constraint], words: Words
) -> Iterator[tuple[Ints, Ints]]:
    """For each constraint, the words that violate it, commonest first, and how often each does."""
    for counts in Matcher(inventory, constraints).counts(words).T:
        rows = counts.nonzero()[0]
        rows = rows[np.argsort(-words.counts[rows], kind="stable")]
        yield rows, counts[rows]


def _expected(
    spec: Specification, words: Words, trials: Sequence[Constraint]
) -> Sequence[float | None]:
    """Violations in a corpus of the same lengths, with that one constraint's weight at 0."""
    own = len(spec.constraints)
    lengths = _lengths(words)
    try:
        automaton = compile_grammar(spec.inventory, [*spec.constraints, *trials])
        weights = np.append(_weights(spec, words), np.zeros(len(trials)))
    except LimitError as error:
        warn(f"expected and o_over_e are left out. {error}")
        return [None] * (len(trials) or own)
    if trials:
        return _expectations(automaton, weights, lengths)[own:].tolist()
    expected = []
    with progress("Auditing", own) as advance:
        for number, constraint in enumerate(spec.constraints):
            advance(number, constraint.name)
            others = np.where(np.arange(own) == number, 0.0, weights)
            expected.append(float(_expectations(automaton, others, lengths)[number]))
    return expected


def _lengths(words: Words) -> Floats:
    return np.bincount(words.lengths, words.counts).astype(float)


def _weights(spec: Specification, words: Words) -> Floats:
    """The grammar's weights or, if they can't describe this corpus, weights fitted to it."""
    hard = [constraint for constraint in spec.constraints if constraint.hard]
    observed = Matcher(spec.inventory, hard).observed(words)
    broken = [each.name for each, count in zip(hard, observed, strict=True) if count]
    weights = np.array([each.weight for each in spec.constraints], dtype=float)
    if broken:
        warn(
            f"The corpus violates {listed(broken)}, which the grammar makes hard. So `expected` "
            "treats what is violated as soft, and uses weights fitted to this corpus."
        )
    elif not np.isnan(weights).any():
        return weights
    elif np.isfinite(weights).any():
        warn("Some constraints have no weight, so `expected` uses weights fitted to this corpus.")
    softened = [
        replace(each, weight=None) if each.name in broken else each for each in spec.constraints
    ]
    return fit_weights(spec.inventory, softened, words).weights


def _expectations(automaton: Automaton, weights: Floats, lengths: Floats) -> Floats:
    # Plain arithmetic is several times faster than logarithms, but larger weights underflow it.
    if weights[np.isfinite(weights)].max(initial=0) > MAX_WEIGHT:
        return Distribution(automaton, weights).expected(lengths)
    values = np.exp(-automaton.penalties(weights))
    return automaton.tally(Paths(automaton.successor, lengths).flow(values)[1])


def _by_chance(inventory: Inventory, constraint: Constraint, words: Words) -> float | None:
    try:
        automaton = compile_constraint(inventory, constraint)
    except LimitError:  # `_expected` has said so.
        return None
    totals = np.bincount(words.codes, words.counts.repeat(words.lengths), len(inventory.segments))
    values = np.tile(np.append(totals / (totals.sum() or 1), 1.0), (automaton.states, 1))
    paths = Paths(automaton.successor, _lengths(words))
    return float(automaton.tally(paths.flow(values)[1])[0])
