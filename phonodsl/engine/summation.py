"""How to sum over all words: exactly wherever the automaton allows it, and else by sampling."""

from collections.abc import Sequence
from contextlib import suppress

from phonodsl.engine.automaton import Automaton
from phonodsl.engine.compiler import compile_constraint, compile_grammar
from phonodsl.engine.exact import Exact
from phonodsl.errors import LimitError
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Constraint
lazy from phonodsl.engine.estimator import Estimator
lazy from phonodsl.engine.marked_sums import MarkedExact

type Parts = Sequence[Automaton | None]
"""Each constraint's automaton, or None where it is too large to have one."""


def compiled_parts(inventory: Inventory, constraints: Sequence[Constraint]) -> Parts:
    parts: list[Automaton | None] = [None] * len(constraints)
    for number, constraint in enumerate(constraints):
        with suppress(LimitError):
            parts[number] = compile_constraint(inventory, constraint)
    return parts


def exact_sums(
    inventory: Inventory, constraints: Sequence[Constraint], parts: Parts, longest: int = 0
) -> Exact | None:
    """None if the automaton is too large, or too large to fit on words of `longest` segments."""
    lacking = [each for each, part in zip(constraints, parts, strict=True) if part is None]
    if lacking and (not inventory.syllables or any(each.segmental for each in lacking)):
        return None
    try:
        if lacking:
            exact: Exact = MarkedExact(inventory, constraints, parts)
        else:
            exact = Exact([*filter(None, parts), compile_grammar(inventory, [])])
    except LimitError:
        return None
    return exact if exact.has_room_for(longest) else None


def sums_for(
    inventory: Inventory, constraints: Sequence[Constraint], parts: Parts, longest: int = 0
) -> Exact | Estimator:
    return exact_sums(inventory, constraints, parts, longest) or Estimator(
        inventory, constraints, parts
    )
