"""What every method works on: the draft, the tiers being searched, and the limit on size."""

from collections import Counter

from phonodsl.engine.automaton import MAX_ARCS, pair_states
from phonodsl.errors import LimitError
from phonodsl.induction.candidate_search import CandidateSearch
from phonodsl.induction.criteria import Criterion
from phonodsl.induction.draft import Draft, LearnedConstraint, Proposal
from phonodsl.induction.grams import Grams
from phonodsl.induction.projection import Projection
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.phonology.specification import Tier
from phonodsl.phonology.words import Words
from phonodsl.reporter import Advance

MAX_LEARNED_ARCS = 1_000_000
"""Every step refits on the automaton, so learning keeps it far below what `fit` can take."""

MAX_AUTO_GROWTH = 8
"""How many times larger the tiers that the learner proposed may make the finished automaton."""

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
        self._proposed: set[Projection] = set()
        self._max_arcs = max(MAX_LEARNED_ARCS, min(4 * draft.automaton.arcs, MAX_ARCS))

    def open(
        self,
        tier: Tier | None,
        criterion: Criterion,
        proposed: bool = False,
        longest: int | None = None,
    ) -> CandidateSearch:
        """Start searching a tier."""
        order = min(filter(None, (self.settings.max_gram, tier.grams if tier else None, longest)))
        projection = Projection(self.vocabulary, tier, order, self.settings.complements)
        if proposed:
            self._proposed.add(projection)
        self.searches.append(CandidateSearch(projection, self.words, criterion))
        return self.searches[-1]

    def update(self) -> None:
        """Bring every tier's expected counts up to date with the draft."""
        waiting = list(self.searches)
        for search in waiting:
            try:
                search.update(self.draft)
            except LimitError:
                projection, order = search.projection, search.projection.grams.order
                self._close(projection, f"{order}-grams on {projection.name}")
                if order > 2:
                    proposed = projection in self._proposed
                    waiting.append(
                        self.open(projection.tier, search.criterion, proposed, order - 1)
                    )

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
            self._close(projection, projection.name)
        return False

    def extend(self, findings: list[LearnedConstraint], start: Draft) -> None:
        """Add findings, or raise `LimitError` if the automaton has no room for them."""
        self.draft = start.adding(findings, self._max_arcs)
        self._advance(len(self.draft.findings), f"{len(self.draft.findings)} constraints")

    def _try(self, findings: list[LearnedConstraint], projection: Projection) -> bool:
        try:
            draft = self.draft.adding(findings, self._max_arcs)
            if projection in self._proposed:
                # The default tier will come to need all its memory, so leave room for that.
                inventory = draft.inventory
                memory = Grams(
                    inventory, inventory.everything, min(self.settings.max_gram, 3)
                ).memory()
                room = min(max(MAX_AUTO_GROWTH * memory.size, 100_000), self._max_arcs)
                pair_states(draft.automaton.successor, memory, room)
        except LimitError:
            return False
        self.draft = draft
        self._refusals[projection] = 0
        self._advance(len(draft.findings), f"{len(draft.findings)} constraints")
        return True

    def _is_open(self, projection: Projection) -> bool:
        return any(search.projection is projection for search in self.searches)

    def _close(self, projection: Projection, given_up: str) -> None:
        self.searches = [search for search in self.searches if search.projection is not projection]
        self.closed.append(given_up)

    def refit(self, tolerance: float = 0.3) -> None:
        """Refit all the weights: roughly, by default, which is enough to choose the next by."""
        self.draft = self.draft.refitted(self.settings.sigma2, tolerance)
