"""Choosing the core, one constraint at a time."""

import math
from dataclasses import replace

import numpy as np

from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError
from phonodsl.induction.core.evidence import Evidence
from phonodsl.induction.core.families import Slots, shapes_on
from phonodsl.induction.core.series import merged
from phonodsl.induction.core.shapes import Ban, Shape
from phonodsl.induction.core.standards import BAN, HARMONY, PER_WORD
from phonodsl.induction.core.statements import STATEMENTS, Statement, gaps
from phonodsl.induction.core.structure import views_of
from phonodsl.induction.core.tiers import TierFinder
from phonodsl.induction.criteria import Gain, best_weight, gain
from phonodsl.induction.draft import LearnedConstraint
from phonodsl.induction.pruning import can_prune, pruned, thinned
from phonodsl.induction.state import LearnerState
from phonodsl.induction.vocabulary import EDGE
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.specification import Tier

MAX_CORE = 50

MAX_PROPOSED_TIERS = 3

_LEAST_NATS, _NATS_PER_WORD = 8.0, 2.0
"""What a constraint must gain so as not to be chance, and what each of its words adds to that."""

_LEAST_PER_WORD, _LEAST_SHARE = 0.002, 0.0006
"""A candidate must score this much for each word, and this share of the core's gain so far."""

_KEPT_SHARE = 0.0022
"""To stay, a constraint must add this share of the core's gain to what the others explain."""

_MOST_EXCEPTIONS = 0.1
"""For each word. Only harmony is worth stating when it is broken more often, as `*C C C` may be."""

_TIER_WORTH = 10
"""A new tier needs a constraint that is worth this many times the least that is mentioned."""

_LEAKY = 0.04

_PRUNING_ARCS = 10_000_000
_OVERSHOOT = 1.3
_ROUND, _STALE = 10, 0.5
"""The weights are refitted after this many constraints, or once the sample is this stale."""


class CoreSearch:
    def __init__(self, state: LearnerState):
        self._state, self._vocabulary = state, state.vocabulary
        words = state.words
        self._gained = 0.0
        self._price = Gain.for_corpus(words).price
        self._evidence = Evidence(state.draft, words)
        self._scores: dict[Shape, float] = {}
        self._slots: dict[Tier | None, Slots] = {}
        families = STATEMENTS if state.settings.max_gram > 1 else []
        self._statements = [s for family in families for s in family(self._vocabulary, words)]
        self._matcher = Matcher(state.draft.inventory, [s.written for s in self._statements])
        self._observed = self._matcher.observed(words)
        self._refused: set[str] = set()
        self._start = state.draft

    def run(self, most: int) -> None:
        """Leave a core of at most `most` constraints in the draft."""
        state = self._state
        absent = gaps(self._vocabulary, state.words)[:most]
        most -= len(absent)
        if most:
            room = math.ceil(most * _OVERSHOOT)
            self.find_tiers(room)
            while self._round(room):
                pass
            state.refit(tolerance=0.03)
            least = _KEPT_SHARE * self._gained
            findings = tuple(replace(f, cost=max(f.cost, least)) for f in state.draft.findings)
            state.draft = replace(state.draft, findings=findings)
            if can_prune(state.draft, _PRUNING_ARCS):
                state.draft = pruned(state.draft, state.settings.sigma2, most)
            else:
                state.draft = thinned(state.draft, most)
        # The detail may take over a core constraint's work, but must not put it out.
        self._rebuild([*(replace(each, cost=-math.inf) for each in self._findings()), *absent])

    def find_tiers(self, room: int = MAX_CORE) -> None:
        """Choose the first constraints and, if the settings allow, the tiers that more need."""
        settings = self._state.settings
        for tier in None, *self._state.declared_tiers:
            self._open(tier)
        self._round(room)
        if settings.tiers != "auto" or settings.max_gram == 1:
            return
        finders = [TierFinder(self._slots[None], self._evidence)]
        if self._vocabulary.inventory.boundaries:
            finders.append(TierFinder(self._slots[None], self._evidence, within_morphemes=True))
        for _ in range(MAX_PROPOSED_TIERS):
            known = {slots.members for slots in self._slots.values()}
            least = max(_TIER_WORTH * self._least, self._price * _LEAST_NATS)
            found = next(filter(None, (finder.best(known, least) for finder in finders)), None)
            if not found:
                return
            self._open(self._vocabulary.tier(found.name, found.natural, found.transparent))
            self._round(room + _ROUND)

    def _findings(self) -> list[LearnedConstraint]:
        draft = self._state.draft
        weights = draft.weights[draft.given :].tolist()
        return [replace(each, weight=w) for each, w in zip(draft.findings, weights, strict=True)]

    def _rebuild(self, findings: list[LearnedConstraint]) -> None:
        """Afresh, since an automaton keeps the states that dropped constraints needed."""
        draft = self._state.draft
        findings = merged(findings, self._slots, self._evidence)
        if draft.exact:
            start = replace(self._start, weights=draft.weights[: draft.given], terms=draft.terms)
        else:
            start = draft.keeping(np.zeros(len(draft.findings), dtype=bool))
        self._state.extend(findings, start)

    def _open(self, tier: Tier | None) -> None:
        longest = min(self._state.settings.max_gram, 3, (tier and tier.grams) or 3)
        self._slots[tier] = Slots(self._vocabulary, tier)
        self._evidence.open(tier, longest)
        shapes = shapes_on(self._slots[tier], longest)
        for view, own in views_of(self._slots[tier], shapes, self._state.words).items():
            self._slots[view] = self._slots[tier]
            self._evidence.open(view, max(len(shape.slots) for shape in own))
            shapes = shapes + own
        self._scores |= dict.fromkeys(shapes, math.inf)

    def _round(self, room: int) -> bool:
        """Add constraints until the sample is spent, and refit. Returns whether any was added."""
        state, evidence = self._state, self._evidence
        self._scores = dict.fromkeys(self._scores, math.inf)
        self._counted = self._matcher.counts(evidence.sample).astype(float)
        batch: list[LearnedConstraint] = []
        size = min(_ROUND, room - len(state.draft.findings))
        while len(batch) < size and evidence.freshness > _STALE and (best := self._best()):
            candidate, observed, violations = best
            expected = float(evidence.counts @ violations)
            weight = best_weight(observed, expected, state.settings.sigma2)
            gained = float(gain(np.array([observed]), np.array([expected]))[0])
            cost = self._cost(candidate)
            batch.append(
                LearnedConstraint(candidate, observed, expected, gained, weight, cost, True)
            )
            self._refused.add(candidate.source())
            self._gained += gained
            if isinstance(candidate, Ban) and not (
                observed > _LEAKY * expected and self._is_skeletal(candidate)
            ):
                evidence.exclude(candidate)
            evidence.assume(violations, weight)
        if not batch:
            return False
        try:
            self._rebuild([*self._findings(), *batch])
        except LimitError:
            state.passed_over["the core"] += len(batch)
            evidence.redraw(state.draft)
            return False
        state.refit()
        evidence.redraw(state.draft)
        return True

    def _is_skeletal(self, ban: Ban) -> bool:
        """`*V V` leaves room for `*[V, -tense] V`, but `*[V, -tense] #` none for `*ɪ #`."""
        skeleton = self._slots[None].skeleton.phrases
        return not ban.link and all(each in (EDGE, *skeleton) for each in ban.phrases)

    @property
    def _least(self) -> float:
        words = float(self._state.words.counts.sum())
        return max(_LEAST_PER_WORD * words, _LEAST_SHARE * self._gained)

    def _cost(self, candidate: Ban | Statement) -> float:
        return self._price * (_LEAST_NATS + _NATS_PER_WORD * max(candidate.length, 0))

    def _best(self) -> tuple[Ban | Statement, float, Floats] | None:
        """The best candidate, its O, and the sample's violations."""
        evidence = self._evidence
        score, ban = self._best_ban()
        merits = BAN.merits(self._observed, evidence.counts @ self._counted, 0.0)
        scores = [
            self._score(m * PER_WORD**s.length, s)
            for m, s in zip(merits, self._statements, strict=True)
        ]
        if scores and max(scores) > score:
            number = int(np.argmax(scores))
            return self._statements[number], self._observed[number], self._counted[:, number]
        return (ban, evidence.observed(ban), evidence.violations(ban)) if ban else None

    def _score(self, score: float, candidate: Ban | Statement) -> float:
        """The score, or 0 if the candidate is not good enough or has been tried."""
        enough = score >= max(self._least, self._cost(candidate) * PER_WORD**candidate.length)
        return score if enough and candidate.source() not in self._refused else 0.0

    def _best_ban(self) -> tuple[float, Ban | None]:
        """Scores seldom rise as constraints are added, so only the leading shape is rescored."""
        fresh: dict[Shape, Ban] = {}
        while self._scores:
            shape = max(self._scores, key=self._scores.__getitem__)
            if self._scores[shape] <= 0:
                break
            if shape in fresh:
                return self._scores[shape], fresh[shape]
            merits = self._evidence.merits(shape.tier, len(shape.slots), shape.standard)
            score, fresh[shape] = shape.best(merits)
            self._scores[shape] = self._score(score, fresh[shape])
            if self._scores[shape] and shape.standard is not HARMONY:
                most = _MOST_EXCEPTIONS * self._state.words.counts.sum()
                self._scores[shape] *= self._evidence.observed(fresh[shape]) <= most
        return 0.0, None
