"""Adding the best-scoring candidates, round after round: the gain and categorical methods."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from phonodsl.engine.distribution import Distribution
from phonodsl.induction.criteria import Gain
from phonodsl.induction.draft import Finding
from phonodsl.induction.projection import Candidate
from phonodsl.induction.pruning import pruned
from phonodsl.induction.survey import Survey
from phonodsl.induction.workbench import Workbench
from phonodsl.phonology.specification import HARD

_ONE_BY_ONE_ARCS = 6_000_000
"""Constraints are chosen singly until their number × the arcs searched passes this."""

_PRUNING_ARCS = 5_000_000
"""Pruning takes a pass over the arcs for each constraint. Past this it costs more than it gives."""

_NOMINAL = Gain(price=0.15)
"""About a nat and a half for a constraint."""

_OVERSHOOT = 1.25
"""A limited grammar is grown this much too large and pruned back, to swap out early choices."""


def learn_by_gain(bench: Workbench, most: float) -> None:
    orders = range(1, bench.settings.max_gram + 1)
    bench.refit()
    grow(bench, orders, most, bench.refit)
    if len(bench.draft.weights) * bench.draft.automaton.arcs <= _PRUNING_ARCS:
        if len(bench.draft.findings) == most:
            grow(bench, orders, np.floor(most * _OVERSHOOT), bench.refit)
        bench.refit(tolerance=0.03)
        bench.draft = pruned(bench.draft, bench.settings.sigma2, most)
        bench.refit()
    if most < np.inf:  # A size was asked for, so it takes the place of the stopping rule.
        for survey in bench.surveys:
            survey.judge_by(_NOMINAL)
        grow(bench, orders, most, bench.refit)


def learn_bans(bench: Workbench, most: float) -> None:
    """Fewest positions first. The words not yet banned are taken to be equally likely."""

    def forget_lost_lengths() -> None:
        """Banning a word as an exception may ban every word of its length."""
        draft = bench.draft
        possible = Distribution(draft.automaton, draft.weights).possible_lengths
        bench.draft = replace(draft, lengths=draft.lengths * possible(len(draft.lengths) - 1))

    forget_lost_lengths()
    for order in range(1, bench.settings.max_gram + 1):
        grow(bench, range(order, order + 1), most, forget_lost_lengths)


def grow(
    bench: Workbench, orders: range, most: float, settle: Callable[[], None], singly: bool = True
) -> None:
    """Add candidates until none scores above 0, or there are `most`, settling after each batch."""
    while (room := most - len(bench.draft.findings)) > 0:
        bench.update()
        size = int(min(room, _batch_size(bench, singly)))
        while batch := _choose(bench, orders, size):
            if bench.add(batch):
                break
        else:
            return
        settle()


def _batch_size(bench: Workbench, singly: bool) -> int:
    """Choosing singly gives the better grammar, but a large one is grown by an eighth at a time."""
    count = len(bench.draft.findings)
    arcs = sum(survey.projection.grams.arcs for survey in bench.surveys)
    return 1 if singly and count < 100 and count * arcs < _ONE_BY_ONE_ARCS else 1 + count // 8


def _choose(bench: Workbench, orders: range, size: int) -> list[Finding]:
    """The best candidates, looking harder each time that none is found."""
    looks: list[Callable[[Survey], None]] = [
        lambda survey: survey.climb(orders, effort=1 + size // 8),
        lambda survey: survey.climb(orders, effort=16),
        lambda survey: survey.search(orders),
    ]
    for look in looks:
        rankings = []
        for survey in bench.surveys:
            look(survey)
            if ranked := [each for each in survey.ranked(orders) if each[1] not in bench.tried]:
                rankings.append((survey, ranked))
        if rankings:
            rankings.sort(key=lambda each: -each[1][0][0])
            return _batch(bench, *rankings[0], size)
    return []


def _batch(
    bench: Workbench, survey: Survey, ranked: list[tuple[float, Candidate]], size: int
) -> list[Finding]:
    """The best candidate, and others of its tier that keep half its score once it is added."""
    batch: list[Finding] = []
    floor = ranked[0][0] / 2
    for earlier_score, candidate in ranked:
        if len(batch) == size or earlier_score < floor:
            break
        score, finding = survey.assess(candidate, bench.settings.sigma2)
        if score > floor or not batch:
            if bench.settings.method == "categorical":
                finding = replace(finding, weight=HARD)
            batch.append(finding)
            survey.discount(candidate, finding.weight)
    return batch
