"""What learning says of a hand-written grammar: what it missed, and what to drop or redraw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from phonodsl.analysis.better_classes import Revision, revisions
from phonodsl.analysis.core import Generalisation, generalisations
from phonodsl.analysis.diff.alignment import line_up
from phonodsl.analysis.diff.constraint_matching import Relations
from phonodsl.analysis.evidence import Evidence, evidence_for
from phonodsl.analysis.glosses.glossary import Glossary
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import quietly, warn

_WORTH_KEEPING = 2.0
"""In nats of log likelihood: about what a likelihood-ratio test asks at the 5% level."""

type Verdict = Literal["missed", "not needed", "too broad", "too narrow", "sound"]


@dataclass(frozen=True)
class Remark:
    """On a constraint. `better` is one to have instead, and the gloss and evidence are its own."""

    verdict: Verdict
    constraint: Constraint
    gloss: str
    evidence: Evidence | None
    better: Constraint | None = None
    reason: str = ""


def review(spec: Specification, words: Words) -> list[Remark]:
    """A remark on each constraint of the learned core, and on each of the author's.

    `spec` is what was learned from `words`, starting from the author's grammar.
    """
    found = generalisations(spec, words)
    own = [each for each in found if not each.learned]
    missed = [Remark("missed", e.constraint, e.gloss, e.evidence) for e in found if e.learned]
    return [*missed, *_on_own(spec, own, found, words)] if own else missed


def review_table(remarks: Sequence[Remark]) -> Table:
    return {
        "verdict": [each.verdict for each in remarks],
        "constraint": [each.constraint.name for each in remarks],
        "definition": [each.constraint.source for each in remarks],
        "weight": [each.constraint.weight for each in remarks],
        "instead": [each.better and each.better.source for each in remarks],
        "gloss": [each.gloss for each in remarks],
        "words": [each.evidence and each.evidence.observed for each in remarks],
        "words_by_chance": [each.evidence and each.evidence.chance for each in remarks],
        "reason": [each.reason for each in remarks],
    }


def _on_own(
    spec: Specification,
    own: Sequence[Generalisation],
    shown: Sequence[Generalisation],
    words: Words,
) -> Iterator[Remark]:
    constraints = [each.constraint for each in own]
    revised: Sequence[Revision | None] = [None] * len(own)
    try:
        with quietly():
            revised = revisions(spec, constraints, words)
    except LimitError as error:
        warn(f"Your constraints were not tried with other classes. {error}")
    observed = Matcher(spec.inventory, constraints).observed(words).tolist()
    glossary = Glossary(spec)
    for each, revision, violations in zip(own, revised, observed, strict=True):
        if revision:
            better = revision.constraint
            verdict: Verdict = "too broad" if revision.narrower else "too narrow"
            evidence = evidence_for(spec.inventory, [better], words)[0]
            sentence = glossary.gloss(better).sentence
            yield Remark(verdict, each.constraint, sentence, evidence, better)
        else:
            reason = _why_idle(spec, each, shown, violations)
            verdict = "not needed" if reason else "sound"
            yield Remark(verdict, each.constraint, each.gloss, each.evidence, reason=reason)


def _why_idle(
    spec: Specification, own: Generalisation, shown: Sequence[Generalisation], violations: float
) -> str:
    """Nothing, if the grammar would be worse without the constraint."""
    weight, evidence = own.constraint.weight, own.evidence
    others = [each.constraint for each in shown if each is not own]
    if weight is None or weight == HARD:
        bans = [each for each in others if each.weight in (None, HARD)]
        return _covered(spec, own.constraint, bans)
    # At the optimum the grammar expects w/σ² more violations than there are, and without the
    # constraint e^w times as many as that.
    expected = violations + weight / float(spec.fitted.get("sigma2", 1))
    if expected * math.expm1(weight) - violations * weight >= _WORTH_KEEPING:
        return ""
    if evidence and evidence.chance is not None:
        if evidence.chance < _WORTH_KEEPING:
            return "These words are too few to test it."
        if evidence.observed >= 0.8 * evidence.chance and not own.constraint.prior.allows_negative:
            return "The words do not bear it out."
    return _covered(spec, own.constraint, others) or "Other constraints do its work between them."


def _covered(spec: Specification, constraint: Constraint, others: Sequence[Constraint]) -> str:
    one, rest = (replace(spec, constraints=tuple(each)) for each in ([constraint], others))
    try:
        relations = Relations(*line_up(one, rest, ("", "")))
    except LimitError:
        return ""
    wider = (relations.narrower[0] & ~relations.broader[0]).nonzero()[0]
    return f"{others[wider[0]].name} bans all that it does." if len(wider) else ""
