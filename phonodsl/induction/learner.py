"""Running a learning method from start to end."""

import math
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from phonodsl.induction.criteria import Accurate, Criterion, Gain, Unbroken
from phonodsl.induction.discovery import propose_tiers
from phonodsl.induction.draft import Draft
from phonodsl.induction.greedy import learn_bans, learn_by_gain
from phonodsl.induction.schedule import SCHEDULE, learn_by_accuracy
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.state import LearnerState
from phonodsl.phonology.specification import HARD, Specification
from phonodsl.phonology.words import Words
from phonodsl.reporter import Advance, progress, warn

_METHODS = {"gain": learn_by_gain, "oe": learn_by_accuracy, "categorical": learn_bans}


@dataclass(frozen=True)
class Outcome:
    draft: Draft
    interrupted: bool


def induce(spec: Specification, words: Words, settings: LearnSettings) -> Outcome:
    """The grammar's constraints and the ones that the words call for. Ctrl-C ends it early."""
    most = math.inf if settings.max_constraints is None else settings.max_constraints
    draft = Draft.starting_from(spec, words)
    if settings.method == "categorical":
        bans = [each.weight in (None, HARD) for each in spec.constraints]
        draft = replace(draft, weights=np.where(bans, HARD, 0.0))
    # Threads gain nothing on arrays of this size, and their number would change the last bits.
    with threadpool_limits(1), progress("Learning", settings.max_constraints) as advance:
        state = LearnerState(draft, words, settings, advance)
        try:
            _open_tiers(state, spec, advance)
            _METHODS[settings.method](state, most)
            interrupted = False
        except KeyboardInterrupt:
            interrupted = True
    _report_limits(state)
    draft = state.draft
    return Outcome(draft.keeping(np.arange(len(draft.findings)) < most), interrupted)


def _open_tiers(state: LearnerState, spec: Specification, advance: Advance) -> None:
    settings = state.settings
    criteria: dict[str, Criterion] = {
        "gain": Gain.for_corpus(state.words),
        "oe": Accurate(SCHEDULE[0]),
        "categorical": Unbroken(settings.tolerance),
    }
    criterion = criteria[settings.method]
    state.open(None, criterion)
    if settings.tiers == "none" or settings.max_gram == 1:
        return
    spec = replace(spec, tiers=tuple(tier for tier in spec.tiers if tier.members))
    for tier in spec.tiers:
        state.open(tier, criterion)
    if settings.tiers == "auto":
        advance(0, "looking for tiers")
        for tier in propose_tiers(spec, state.words, settings):
            state.open(tier, criterion, proposed=True)


def _report_limits(state: LearnerState) -> None:
    counts = [f"{count} on {name}" for name, count in state.passed_over.items()]
    notes = [f"passed over some candidates ({', '.join(counts)})"] * bool(counts)
    notes += [f"stopped searching {', '.join(state.closed)}"] * bool(state.closed)
    if notes:
        warn(f"To keep the automaton within its limit, the learner {' and '.join(notes)}.")
