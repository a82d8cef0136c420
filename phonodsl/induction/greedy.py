"""Adding the best-scoring candidates, round after round: the gain and categorical methods."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.induction.candidate_search import CandidateSearch
from phonodsl.induction.criteria import Gain, are_clusters
from phonodsl.induction.draft import Draft, LearnedConstraint
from phonodsl.induction.projection import Candidate, Projection
from phonodsl.induction.pruning import can_prune, pruned, thinned
from phonodsl.induction.state import LearnerState
from phonodsl.phonology.specification import HARD

_ONE_BY_ONE_ARCS = 3_000_000
"""Constraints are chosen singly until their number × the arcs searched passes this."""

_PRUNING_ARCS = 1_000_000

_BROAD = 50
"""How many broad constraints the detail of whole words starts from."""

_NOMINAL = Gain(price=0.15)
"""About a nat and a half for a constraint."""

_OVERSHOOT = 1.25
"""A limited grammar is grown this much too large and pruned back, to swap out early choices."""

_SEGMENT_MARKUP = 1.15
"""While the detail is chosen, segments count as this much commoner, which presses their terms to 0.

Otherwise a segment that the detail bans almost everywhere gets a term far below the rest. Since the
smallest term is 0, all the others would then be high, and long words would score far too badly.
"""


def learn_by_gain(state: LearnerState, most: float, pressing: bool = True) -> None:
    """Add detail until none pays or there are `most` findings, `pressing` the terms towards 0."""
    orders = range(1, state.settings.max_gram + 1)
    segments = state.draft.segments
    if segments is not None and pressing:
        state.draft = replace(state.draft, segments=_SEGMENT_MARKUP * segments)
    state.refit()
    if most == np.inf:  # Pairs first, so that a triple says only what no pair can.
        grow(state, orders[:2], most, state.refit)
    grow(state, orders, most, state.refit)
    small = can_prune(state.draft, _PRUNING_ARCS)
    if small and len(state.draft.findings) == most:
        grow(state, orders, np.floor(most * _OVERSHOOT), state.refit)
    state.draft = replace(state.draft, segments=segments)
    state.refit(tolerance=0.03 if small else 1.0)
    state.draft = (
        pruned(state.draft, state.settings.sigma2, most) if small else thinned(state.draft, most)
    )
    if most < np.inf:  # A size was asked for, so it takes the place of the stopping rule.
        state.refit()
        for search in state.searches:
            search.judge_by(_NOMINAL)
        grow(state, orders, most, state.refit)


def add_broad_detail(state: LearnerState, start: Draft) -> None:
    """Add what would be learned first from `start`, if there were no core.

    A core of narrow bans covers every gap once, and leaves no reason to prefer one unattested
    cluster to another. Broad bans overlap, and so they grade the gaps.
    """
    core, state.draft = state.draft, start
    try:
        if are_clusters(state.words):  # Quick to learn in full.
            learn_by_gain(state, np.inf)
        else:
            grow(state, range(1, min(state.settings.max_gram, 3) + 1), _BROAD, state.refit)
        broad = state.draft
    finally:
        state.draft = core
    state.tried.clear()
    stated = [each.candidate.constraint() for each in core.findings]
    findings = zip(broad.findings, broad.weights[broad.given :].tolist(), strict=True)
    new = [replace(f, weight=w / 2) for f, w in findings if f.candidate.constraint() not in stated]
    state.extend(new, core)


def learn_bans(state: LearnerState, most: float) -> None:
    """Fewest positions first. The words not yet banned are taken to be equally likely."""

    def forget_lost_lengths() -> None:
        """Banning a word as an exception may ban every word of its length."""
        draft = state.draft
        possible = Distribution(draft.automaton, draft.weights).possible_lengths
        state.draft = replace(draft, lengths=draft.lengths * possible(len(draft.lengths) - 1))

    forget_lost_lengths()
    for order in range(1, state.settings.max_gram + 1):
        grow(state, range(order, order + 1), most, forget_lost_lengths)


def grow(state: LearnerState, orders: range, most: float, settle: Callable[[], None]) -> None:
    """Add candidates until none scores above 0, or there are `most`, settling after each batch."""
    while (room := most - len(state.draft.findings)) > 0:
        state.update()
        size = int(min(room, _batch_size(state)))
        while chosen := _choose(state, orders, size):
            if state.add(*chosen):
                break
        else:
            return
        settle()
        # Each fresh sample offers a few more accidents, so the search would never run dry.
        if not state.draft.exact and len(chosen[0]) < size / 25:
            return


def _batch_size(state: LearnerState) -> int:
    """Choosing singly gives the better grammar, but a large one is grown by a fifth at a time."""
    count = len(state.draft.findings)
    arcs = sum(search.projection.grams.arcs or np.inf for search in state.searches)
    return 1 if count < 100 and (count + 1) * arcs < _ONE_BY_ONE_ARCS else max(8, count // 5)


def _choose(
    state: LearnerState, orders: range, size: int
) -> tuple[list[LearnedConstraint], Projection] | None:
    """The best candidates, looking harder each time that none is found."""
    looks: list[Callable[[CandidateSearch], None]] = [
        lambda search: search.climb(orders, effort=1 + size // 8),
        lambda search: search.climb(orders, effort=16),
        lambda search: search.search(orders),
    ]
    for look in looks:
        rankings = []
        for search in state.searches:
            look(search)
            if ranked := [each for each in search.ranked(orders) if each[1] not in state.tried]:
                rankings.append((search, ranked))
        if rankings:
            rankings.sort(key=lambda each: -each[1][0][0])
            return _batch(state, *rankings[0], size), rankings[0][0].projection
    return None


def _batch(
    state: LearnerState, search: CandidateSearch, ranked: list[tuple[float, Candidate]], size: int
) -> list[LearnedConstraint]:
    """The best candidate, and others of its tier that keep half its score once it is added."""
    batch: list[LearnedConstraint] = []
    floor = ranked[0][0] / 2
    for earlier_score, candidate in ranked:
        if len(batch) == size or earlier_score < floor:
            break
        score, finding = search.assess(candidate, state.settings.sigma2)
        if score > floor or not batch:
            if state.settings.method == "categorical":
                finding = replace(finding, weight=HARD)
            batch.append(finding)
            search.discount(candidate, finding.weight)
    return batch
