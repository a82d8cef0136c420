"""The constraints that a normaliser for each length cannot see."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from phonodsl.engine.automaton import Automaton, product, product_of
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.summation import Parts
from phonodsl.errors import LimitError
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint


def blind_spots(
    inventory: Inventory, constraints: Sequence[Constraint], parts: Parts, lengths: Floats
) -> Bools:
    """Those that count the same on all possible words of each length in the corpus."""
    hard = [part for each, part in zip(constraints, parts, strict=True) if each.hard and part]
    barriers = compile_grammar(inventory, [])
    with suppress(LimitError):
        barriers = product_of([*hard, barriers], len(inventory.segments))

    def is_blind(part: Automaton | None) -> bool:
        if part and (hard or barriers.barred is not None):
            with suppress(LimitError):
                part = product(part, barriers)
        return part is not None and _is_level(part, lengths)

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
