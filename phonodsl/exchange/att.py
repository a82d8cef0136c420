"""A grammar's automaton in the AT&T text format of OpenFst, Pynini and HFST."""

from collections.abc import Iterator

import numpy as np

from phonodsl.engine.compiler import compile_grammar
from phonodsl.errors import PhonodslError
from phonodsl.language.diagnostics import listed
from phonodsl.language.spelling import spell_number
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.specification import HARD, Specification
from phonodsl.reporter import command, note

_EPSILON = "<eps>"


def att_files(spec: Specification) -> dict[str, str]:
    """The `automaton`, on which a word's one path weighs penalty + baseline, and its `symbols`.

    A word that violates a hard constraint has no path; with no weights, all constraints are hard.
    """
    segments = spec.inventory.segments
    if _EPSILON in segments:
        raise PhonodslError(f"To OpenFst, the segment {_EPSILON} is the empty string. Rename it.")
    weights = _weights(spec)
    automaton = compile_grammar(spec.inventory, spec.constraints)
    penalties = automaton.penalties(weights)
    if spec.baseline:
        penalties[:, :-1] += [spec.baseline[segment] for segment in segments]
        note("The baseline is on the arcs, so a word's path weighs its penalty + baseline.")
    lines = _states(automaton.successor, penalties, segments)
    return {
        # A first line is needed to name the start state, even if no word is accepted.
        "automaton": "".join(lines) or "0\tInfinity\n",
        "symbols": "".join(f"{name}\t{key}\n" for key, name in enumerate([_EPSILON, *segments])),
    }


def _weights(spec: Specification) -> Floats:
    missing = [each.name for each in spec.constraints if each.weight is None]
    if missing and any(each.weight not in (None, HARD) for each in spec.constraints):
        raise PhonodslError(
            f"There is no weight yet for {listed(missing)}. Run {command('fit')} before exporting."
        )
    unweighted = [0.0 if each.is_reward else HARD for each in spec.constraints]
    weights = np.array([each.weight for each in spec.constraints], dtype=float)
    return np.where(np.isnan(weights), unweighted, weights)


def _states(successor: Ints, penalties: Floats, segments: tuple[str, ...]) -> Iterator[str]:
    """Each state's lines, for the states that can be reached, numbered in the order found."""
    numbers = {0: 0}
    queue = [0]
    for source, state in enumerate(queue):
        *steps, final = penalties[state].tolist()
        lines = []
        for segment, target, penalty in zip(
            segments, successor[state].tolist(), steps, strict=True
        ):
            if penalty == HARD:
                continue
            if target not in numbers:
                numbers[target] = len(queue)
                queue.append(target)
            lines.append(f"{source}\t{numbers[target]}\t{segment}\t{segment}{_weight(penalty)}\n")
        if final != HARD:
            lines.append(f"{source}{_weight(final)}\n")
        yield "".join(lines)


def _weight(penalty: float) -> str:
    # Rounding hides the order in which the weights were added, which differs between machines.
    return f"\t{spell_number(float(f'{penalty:.13g}'))}" if penalty else ""
