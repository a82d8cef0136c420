"""A draft that is too large for one automaton, with a weighted sample of words in its place."""

from dataclasses import dataclass, fields, replace

import numpy as np

from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.estimator import Estimator
from phonodsl.engine.importance import ImportanceSample
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.summation import compiled_parts
from phonodsl.errors import LimitError
from phonodsl.induction.draft import Draft, LearnedConstraint
from phonodsl.phonology.arrays import Bools
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.words import Words

_WORDS_PER_WORD, _SAMPLE_WORDS = 12, (20_000, 60_000)

_STALE = 0.4
"""The sample is drawn again when this share of its first efficiency is left."""

_FEWEST_SEEN = 15
"""A weight is refitted only if the sample has this many violations to judge it by."""

_REACH, _STEPS = 2.0, 8
"""How far one sample may move a weight, and how many samples a refit may take."""


def first_draft(spec: Specification, words: Words, may_sample: bool) -> Draft:
    """The author's constraints, with no weights yet."""
    try:
        return Draft.starting_from(spec, words, compile_grammar(spec.inventory, spec.constraints))
    except LimitError:
        if not may_sample:
            raise
    return SampledDraft.of(Draft.starting_from(spec, words, compile_grammar(spec.inventory, [])))


@dataclass(frozen=True, eq=False, kw_only=True)
class SampledDraft(Draft):
    """Its `automaton` counts nothing. Its weights only guide the search, and are refitted."""

    pool: ImportanceSample
    first_efficiency: float

    @classmethod
    def of(cls, draft: Draft) -> SampledDraft:
        """The same grammar, with a fresh sample."""
        inventory = draft.inventory
        constraints = [*draft.authored, *(each.candidate.constraint() for each in draft.findings)]
        estimator = Estimator(inventory, constraints, compiled_parts(inventory, constraints))
        size = int(np.clip(_WORDS_PER_WORD * draft.lengths.sum(), *_SAMPLE_WORDS))
        random = np.random.default_rng(len(constraints))
        pool = estimator.sample(draft.weights, draft.terms, draft.lengths, size, random)
        parts = {field.name: getattr(draft, field.name) for field in fields(Draft)}
        parts["automaton"] = compile_grammar(inventory, [])
        return cls(**parts, pool=pool, first_efficiency=pool.efficiency(draft.point))

    @property
    def exact(self) -> bool:
        return False

    def sample(self, size: int, random: np.random.Generator) -> Words:
        return self.pool.corpus(self.point)

    def adding(self, findings: list[LearnedConstraint], max_arcs: int) -> SampledDraft:
        matcher = Matcher(self.inventory, [each.candidate.constraint() for each in findings])
        pool = self.pool.with_constraints(np.ones(len(self.weights), dtype=bool), matcher)
        return replace(self._listing(findings), pool=pool)

    def keeping(self, findings: Bools) -> SampledDraft:
        if findings.all():
            return self
        kept = np.append(np.ones(self.given, dtype=bool), findings)
        return replace(self._listing_only(findings), pool=self.pool.with_constraints(kept))

    def refitted(self, sigma2: float, tolerance: float) -> SampledDraft:
        draft = self
        for _ in range(_STEPS):
            before = draft.point
            judged = draft.pool.occurrences() >= _FEWEST_SEEN
            draft = draft._optimised(draft.pool, sigma2, tolerance, judged, _REACH)
            if draft.pool.efficiency(draft.point) < _STALE * draft.first_efficiency:
                draft = SampledDraft.of(draft)
            if np.abs(draft.point - before).max() < _REACH / 2:
                break
        return draft.without_idle()
