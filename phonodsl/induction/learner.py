"""Running a learning method from start to end."""

import math
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.induction.core.search import MAX_CORE, CoreSearch
from phonodsl.induction.core.statements import gaps
from phonodsl.induction.criteria import Accurate, Criterion, Gain, Unbroken
from phonodsl.induction.draft import Draft, LearnedConstraint
from phonodsl.induction.greedy import add_broad_detail, learn_bans, learn_by_gain
from phonodsl.induction.sampled_draft import first_draft
from phonodsl.induction.schedule import SCHEDULE, learn_by_accuracy
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.state import LearnerState
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.phonology.specification import HARD, Specification, Tier
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress, warn

_SMALL_CORE = 8
"""With fewer constraints than this, aids to the detail could only repeat them or fit noise."""

MAX_PROPOSED_TIER_ARCS = 250_000
"""A tier that the learner found gets no detail if that could add more to the automaton."""


@dataclass(frozen=True)
class Outcome:
    draft: Draft
    vocabulary: Vocabulary
    interrupted: bool


def induce(spec: Specification, words: Words, settings: LearnSettings) -> Outcome:
    """The grammar's constraints and the ones that the words call for. Ctrl-C ends it early."""
    most = math.inf if settings.max_constraints is None else settings.max_constraints
    if settings.core:
        most = min(most, MAX_CORE)
    vocabulary = Vocabulary(spec)
    # Threads gain nothing on arrays of this size, and their number would change the last bits.
    with threadpool_limits(1), progress("Learning", settings.max_constraints) as advance:
        draft = first_draft(spec, words, may_sample=settings.method == "gain")
        state = LearnerState(vocabulary, draft, words, settings, advance)
        try:
            if settings.method == "gain":
                _core_then_detail(state, most)
            else:
                _by_other_method(state, most)
            interrupted = False
        except KeyboardInterrupt:
            interrupted = True
    _report_limits(state)
    draft = state.draft
    return Outcome(draft.keeping(np.arange(len(draft.findings)) < most), vocabulary, interrupted)


def _core_then_detail(state: LearnerState, most: float) -> None:
    """The core is chosen against the segments' frequencies, whatever the grammar's baseline."""
    state.refit()
    start = state.draft
    CoreSearch(state).run(int(min(most, MAX_CORE)))
    if state.settings.baseline == "uniform":
        start, state.draft = start.uniform(), state.draft.uniform()
    if not state.settings.core and len(state.draft.findings) < most:
        # Detail on a tier of consonants would multiply the automaton's states for little gain.
        vowels = state.vocabulary.conventional.get("V", frozenset())
        tiers = [tier for tier in _tiers_used(state.draft) if tier.members <= vowels]
        _open_tiers(state, tiers, Gain.for_corpus(state.words))
        rich = len(state.draft.weights) >= _SMALL_CORE
        if rich and most == math.inf:
            add_broad_detail(state, start)
        learn_by_gain(state, most, pressing=rich)


def _by_other_method(state: LearnerState, most: float) -> None:
    """These have no core search, but may use its tiers. Their first constraints are the core."""
    settings, start = state.settings, state.draft
    tiers: list[Tier] = []
    if settings.tiers == "auto":
        pilot = LearnerState(state.vocabulary, start, state.words, settings, lambda *_: None)
        pilot.refit()
        CoreSearch(pilot).find_tiers()
        tiers = _tiers_used(pilot.draft)
    try:
        if settings.method == "categorical":
            bans = [each.weight in (None, HARD) for each in state.vocabulary.spec.constraints]
            state.draft = replace(start.uniform(), weights=np.where(bans, HARD, 0.0))
            _open_tiers(state, tiers, Unbroken(settings.tolerance))
            learn_bans(state, most)
        else:
            if settings.baseline == "uniform":
                state.draft = start.uniform()
            else:
                state.extend(gaps(state.vocabulary, state.words), start)
            _open_tiers(state, tiers, Accurate(SCHEDULE[0]))
            learn_by_accuracy(state, most)
    finally:
        findings: list[LearnedConstraint] = [
            replace(each, core=at < MAX_CORE) for at, each in enumerate(state.draft.findings)
        ]
        state.draft = replace(state.draft, findings=tuple(findings))


def _tiers_used(draft: Draft) -> list[Tier]:
    tiers = (each.candidate.constraint().tier for each in draft.findings)
    return [tier for tier in dict.fromkeys(tiers) if tier]


def _open_tiers(state: LearnerState, used: list[Tier], criterion: Criterion) -> None:
    """The default tier, the declared ones, and those of the others that there is room for."""
    segments = len(state.draft.inventory.segments)
    for tier in None, *state.declared_tiers:
        state.open(tier, criterion)
    for tier in used:
        # After two segments that are off the tier, the automaton must still know its last one.
        arcs = (segments - len(tier.members)) ** 2 * len(tier.members) * segments
        if tier not in state.declared_tiers and arcs <= MAX_PROPOSED_TIER_ARCS:
            state.open(tier, criterion)


def _report_limits(state: LearnerState) -> None:
    notes = []
    if counts := [f"{count} on {name}" for name, count in state.passed_over.items()]:
        notes.append(f"passed over some candidates ({', '.join(counts)})")
    if state.closed:
        notes.append(f"stopped searching {', '.join(state.closed)}")
    if notes:
        warn(f"To keep the automaton within its limit, the learner {' and '.join(notes)}.")
