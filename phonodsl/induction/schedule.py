"""Hayes & Wilson's (2008) selection by accuracy and generality (Sarver 2020, Algorithm 1)."""

import re
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from phonodsl.errors import LimitError
from phonodsl.induction.candidate_search import CandidateSearch
from phonodsl.induction.criteria import Accurate
from phonodsl.induction.projection import Candidate, Projection
from phonodsl.induction.state import LearnerState
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.reporter import option

SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)

MAX_SCHEDULE_TERMS = 4_000

_MAJOR_FEATURE = re.compile(r"syl|son|cons$|conson", re.IGNORECASE)


def learn_by_accuracy(state: LearnerState, most: float) -> None:
    for search in state.searches:
        if len(search.projection.terms) > MAX_SCHEDULE_TERMS:
            raise LimitError(
                f"{option('method', 'oe')} searches at most {MAX_SCHEDULE_TERMS:,} classes, and "
                f"these features make {len(search.projection.terms):,}. Use "
                f"{option('method', 'gain')}, or fewer features."
            )
    state.refit()
    state.update()
    for level in SCHEDULE:
        for search in state.searches:
            search.judge_by(Accurate(level))
        while len(state.draft.findings) < most and (best := _most_general(state)):
            search, candidate = best
            finding = search.assess(candidate, state.settings.sigma2)[1]
            if candidate not in state.tried and state.add([finding], search.projection):
                state.refit(tolerance=0.03)
                state.update()
            else:  # The prior keeps a constraint's E above its O, so it can qualify again.
                search.discount(candidate, np.inf)


def _most_general(state: LearnerState) -> tuple[CandidateSearch, Candidate] | None:
    """Fewest positions first, then largest classes."""
    for order in range(1, state.settings.max_gram + 1):
        floor, best = 0.0, None
        for search in state.searches:
            if order in search.projection.orders:
                for allowed in _shapes(search.projection, state.draft.inventory, order):
                    if found := search.best(order, floor, allowed):
                        floor, best = found[-1][0], (search, found[-1][1])
        if best:
            return best
    return None


def _shapes(projection: Projection, inventory: Inventory, order: int) -> Iterator[list[Ints]]:
    """The terms allowed at each position, for each way of meeting Hayes & Wilson's two limits.

    At most one position is a complement. All but two are `#`, `[]` or a major class.
    """
    everything = projection.terms[1].members
    major = {frozenset(), everything} | {
        everything & inventory.having(feature, value)
        for feature in filter(_MAJOR_FEATURE.match, inventory.features)
        for value in "+-"
    }
    short = np.flatnonzero([term.members in major for term in projection.terms])
    plain = np.flatnonzero([not term.complement for term in projection.terms])
    every = np.arange(len(projection.terms))
    free = min(order, 2)
    for positions, widest in product(combinations(range(order), free), range(free)):
        if widest == 0 or len(plain) < len(every):
            allowed: list[Ints] = [short] * order
            for number, position in enumerate(positions):
                allowed[position] = every if number == widest else plain
            yield allowed
