"""What every method works on: the draft, the tiers being searched, and the limit on size."""

from collections import Counter

import numpy as np

from phonodsl.engine.automaton import MAX_ARCS
from phonodsl.errors import LimitError
from phonodsl.induction.candidate_search import CandidateSearch
from phonodsl.induction.criteria import Criterion
from phonodsl.induction.draft import Draft, LearnedConstraint, Proposal
from phonodsl.induction.projection import Projection
from phonodsl.induction.sampled_draft import SampledDraft
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.phonology.specification import Tier
from phonodsl.phonology.words import Words
from phonodsl.reporter import Advance

MAX_LEARNED_ARCS = 1_000_000
"""Every step refits on the automaton, so learning keeps it far below what `fit` can take."""

_QUICK_ARCS = 30_000
"""Past this, a refit between batches stops within two standard errors."""

_EXACT_ARCS = 1_000_000
"""Past this, it is quicker to count a tier's n-grams in a sample than to sum over all words."""

_SAMPLE_RATIO, _SAMPLE_SEGMENTS = 15, (200_000, 600_000)

_PATIENCE = 12
"""Candidates passed over in a row before their tier is no longer searched."""


class LearnerState:
    def __init__(
        self,
        vocabulary: Vocabulary,
        draft: Draft,
        words: Words,
        settings: LearnSettings,
        advance: Advance,
    ):
        self.vocabulary = vocabulary
        searched = settings.tiers != "none" and settings.max_gram > 1
        tiers = vocabulary.spec.tiers if searched else ()
        self.declared_tiers = [tier for tier in tiers if tier.members and not tier.roles]
        self.draft, self.words, self.settings = draft, words, settings
        self.searches: list[CandidateSearch] = []
        self.tried: set[Proposal] = set()
        self.passed_over: Counter[str] = Counter()
        self.closed: list[str] = []
        self._advance = advance
        self._refusals: Counter[Projection] = Counter()
        self._estimated: set[CandidateSearch] = set()
        self._may_sample = settings.method == "gain"
        self._random = np.random.default_rng(0)
        self._max_arcs = MAX_LEARNED_ARCS
        if not self._may_sample:
            self._max_arcs = max(MAX_LEARNED_ARCS, min(4 * draft.automaton.arcs, MAX_ARCS))

    def open(self, tier: Tier | None, criterion: Criterion) -> None:
        """Start searching a tier."""
        order = min(self.settings.max_gram, (tier and tier.grams) or self.settings.max_gram)
        projection = Projection(self.vocabulary, tier, order, self.settings.complements)
        self.searches.append(CandidateSearch(projection, self.words, criterion))

    def update(self) -> None:
        """Bring every tier's expected counts up to date: exactly if that is quick, else roughly."""
        sample = None
        for search in list(self.searches):
            if self.draft.exact and search not in self._estimated:
                try:
                    search.update(self.draft, _EXACT_ARCS if self._may_sample else MAX_ARCS)
                    continue
                except LimitError:
                    self._estimated.add(search)
            segments = float(self.words.counts @ self.words.lengths)
            size = int(np.clip(_SAMPLE_RATIO * segments, *_SAMPLE_SEGMENTS))
            sample = sample or self.draft.sample(size, self._random)
            search.estimate(sample)

    def add(self, findings: list[LearnedConstraint], projection: Projection) -> bool:
        """Add findings from one tier, as far as the automaton has room. Returns whether any fit."""
        self.tried.update(finding.candidate for finding in findings)
        if self._try(findings, projection):
            return True
        if len(findings) > 1:
            fitted = [
                self.add([finding], projection) for finding in findings if self._is_open(projection)
            ]
            return any(fitted)
        self.passed_over[projection.name] += 1
        self._refusals[projection] += 1
        if self._refusals[projection] >= _PATIENCE:
            self._close(projection)
        return False

    def extend(self, findings: list[LearnedConstraint], start: Draft) -> None:
        """Add findings. If the automaton has no room, go on by sampling or raise `LimitError`."""
        try:
            self.draft = start.adding(findings, self._max_arcs)
        except LimitError:
            if not self._may_sample:
                raise
            self.draft = SampledDraft.of(start).adding(findings, self._max_arcs)
        self._advance(len(self.draft.findings), f"{len(self.draft.findings)} constraints")

    def _try(self, findings: list[LearnedConstraint], projection: Projection) -> bool:
        try:
            self.extend(findings, self.draft)
        except LimitError:
            return False
        self._refusals[projection] = 0
        return True

    def _is_open(self, projection: Projection) -> bool:
        return any(search.projection is projection for search in self.searches)

    def _close(self, projection: Projection) -> None:
        self.searches = [search for search in self.searches if search.projection is not projection]
        self.closed.append(projection.name)

    def refit(self, tolerance: float | None = None) -> None:
        """Refit all the weights: roughly, by default, which is enough to choose the next by."""
        if tolerance is None:
            slow = not self.draft.exact or self.draft.automaton.arcs > _QUICK_ARCS
            tolerance = 2.0 if slow and self._may_sample else 0.3
        self.draft = self.draft.refitted(self.settings.sigma2, tolerance)
