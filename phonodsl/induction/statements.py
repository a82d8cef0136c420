"""Writing what was learned as `.phon` statements."""

from collections.abc import Sequence

from phonodsl.induction.draft import LearnedConstraint
from phonodsl.induction.terms import Term
from phonodsl.language.describing import describe_set, spell_bundle
from phonodsl.language.spelling import spell_number, spell_segment
from phonodsl.phonology.specification import HARD, Specification, Tier

_COMMENT_COLUMN = 72
_HEADING = """\
// Learned by the {method} method, in this order. O and E are the observed and expected
// violations, and gain the rise in log likelihood, as they stood when each was chosen."""


def statements(
    spec: Specification,
    findings: Sequence[LearnedConstraint],
    weights: Sequence[float | None],
    method: str,
) -> str:
    """The new tiers that the findings use, then the findings in the order they were chosen."""
    if not findings:
        return ""
    used = dict.fromkeys(finding.candidate.projection.tier for finding in findings)
    tiers = [_tier(spec, tier) for tier in used if tier and tier not in spec.tiers]
    lines = [_constraint(spec, *each) for each in zip(findings, weights, strict=True)]
    width = min(max(map(len, lines)), _COMMENT_COLUMN)
    commented = [
        f"{line:{width}}  // O {each.observed:.10g}, E {each.expected:.1f}, gain {each.gain:.1f}"
        for line, each in zip(lines, findings, strict=True)
    ]
    opening = ["", "// Tiers proposed by the learner.", *sorted(tiers)] if tiers else []
    return "\n".join([*opening, "", _HEADING.format(method=method), *commented])


def _tier(spec: Specification, tier: Tier) -> str:
    return f"tier {tier.name} = {describe_set(spec, tier.members)} grams {tier.grams}"


def _constraint(spec: Specification, finding: LearnedConstraint, weight: float | None) -> str:
    line = "*"
    for term in finding.candidate.terms:
        text = _term(spec, term)
        touching = line == "*" or (line.endswith("]") and text.startswith("["))
        line += text if touching else " " + text
    if tier := finding.candidate.projection.tier:
        line += f" on {tier.name}"
    if weight is not None:
        line += " hard" if weight == HARD else f" weight {spell_number(weight)}"
    return line


def _term(spec: Specification, term: Term) -> str:
    if not term.members:
        return "#"
    if term.bundle is None or (len(term.members) == 1 and len(term.bundle) + term.complement > 1):
        return spell_segment(min(term.members), spec)
    return spell_bundle(term.bundle, term.complement)
