"""The lines that a fit writes, and whether the grammar has changed since."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from phonodsl.language.constraints import number
from phonodsl.language.diagnostics import Report, fault, listed, past_limit
from phonodsl.language.spelling import quote, spell_number
from phonodsl.language.syntax import FIT_STATEMENTS, Document, Node
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import (
    Chain,
    Choice,
    Conjunction,
    Edge,
    InRoles,
    OneOf,
    Pattern,
    Repeat,
    Within,
)
from phonodsl.phonology.specification import Constraint, Specification, Tier

FINGERPRINT = "fingerprint"
ESTIMATES = ("log_z", "mean_penalty")

_REFIT = "run `phonodsl fit` again, or delete this line"


def with_fit_lines(spec: Specification, document: Document, report: Report) -> Specification:
    """With what `fit` wrote."""
    for line in document.of(*FIT_STATEMENTS):
        with report.recording():
            if line.kind != "estimated" and getattr(spec, line.kind):
                raise fault(line.tokens[0], f"there is already a `{line.kind}` line")
            if line.kind == "lengths":
                spec = replace(spec, lengths=_read_lengths(line))
            elif line.kind == "baseline":
                spec = replace(spec, baseline=_read_baseline(line, spec.inventory, report))
            elif line.kind == "estimated":
                spec = replace(spec, estimated=_with_estimates(spec.estimated, line))
            else:
                spec = replace(spec, fitted=_read_settings(line))
    if spec.fitted and not report.errors and is_stale(spec):
        message = "`fitted` is out of date: the constraints or weights have changed since"
        report.warn(document.of("fitted")[0].tokens[0], message, _REFIT)
    return spec


def fit_lines(spec: Specification) -> list[str]:
    """The statements that `with_fit_lines` reads, with the grammar's fingerprint as it is now."""

    def by_length(numbers: Mapping[int, float]) -> str:
        return ", ".join(f"{key}: {spell_number(numbers[key])}" for key in sorted(numbers))

    def term(segment: str) -> str:
        plain = re.fullmatch(r'(?:(?!//)[^\s,:"#])+', segment)
        return f"{segment if plain else quote(segment)}: {spell_number(spec.baseline[segment])}"

    settings = {
        **spec.fitted,
        FINGERPRINT: fingerprint(spec.constraints, spec.baseline, spec.inventory),
    }
    values = (
        f"{key} {quote(value) if isinstance(value, str) else spell_number(value)}"
        for key, value in settings.items()
    )
    lines = [f"lengths {by_length(spec.lengths)}"] if spec.lengths else []
    if spec.baseline:
        lines.append(f"baseline {', '.join(map(term, spec.baseline))}")
    lines += [f"estimated {name} {by_length(each)}" for name, each in spec.estimated.items()]
    return [*lines, f"fitted {', '.join(values)}"]


def _read_lengths(line: Node) -> dict[int, float]:
    lengths = _by_length(line.children, "count")
    if not any(lengths.values()):
        raise fault(line, "at least one length needs a count above 0")
    return lengths


def _with_estimates(
    estimated: Mapping[str, Mapping[int, float]], line: Node
) -> dict[str, Mapping[int, float]]:
    name, *entries = line.children
    if name.text not in ESTIMATES:
        raise fault(name, f"expected {listed(ESTIMATES, 'or')}, but found `{name.text}`")
    if name.text in estimated:
        raise fault(name, f"there is already an `estimated {name.text}` line")
    return {**estimated, name.text: _by_length(entries, "number", signed=True)}


def _read_baseline(line: Node, inventory: Inventory, report: Report) -> dict[str, float]:
    """A term for every segment, in order. The inventory may have been edited since the fit."""
    terms: dict[str, float] = {}
    strangers = []
    for name, term in (entry.children for entry in line.children):
        value = number(term, "term")
        if name.value not in inventory.codes:
            strangers.append(name)
        elif (segment := inventory.segments[inventory.codes[name.value]]) in terms:
            raise fault(name, f"the segment `{segment}` is listed twice")
        else:
            terms[segment] = value
    if strangers:
        names = listed(name.value for name in strangers)
        report.warn(strangers[0], f"the baseline lists {names}, which the inventory lacks", _REFIT)
    if missing := [segment for segment in inventory.segments if segment not in terms]:
        message = f"the baseline lacks {listed(missing)}, taken to be as rare as its rarest segment"
        report.warn(line.tokens[0], message, _REFIT)
    rarest = max(terms.values(), default=0.0)
    return {segment: terms.get(segment, rarest) for segment in inventory.segments}


def _by_length(entries: Sequence[Node], what: str, signed: bool = False) -> dict[int, float]:
    lengths: dict[int, float] = {}
    for length, count in (entry.children for entry in entries):
        if not re.fullmatch("[0-9]+", length.text):
            raise fault(length, f"expected a length in segments, but found `{length.text}`")
        if len(length.text) > 9 or int(length.text) > MAX_WORD_SEGMENTS:
            raise past_limit(length, f"a word can have at most {MAX_WORD_SEGMENTS:,} segments", "")
        if int(length.text) in lengths:
            raise fault(length, f"the length {length.text} is listed twice")
        lengths[int(length.text)] = number(count, what, signed)
    return lengths


def _read_settings(line: Node) -> dict[str, str | float]:
    settings: dict[str, str | float] = {}
    for key, value in (entry.children for entry in line.children):
        if key.text in settings:
            raise fault(key, f"`{key.text}` is listed twice")
        try:
            settings[key.text] = value.value if value.kind == "STRING" else float(value.text)
        except ValueError:
            message = f"expected a number or text in double quotes, but found `{value.text}`"
            raise fault(value, message) from None
    return settings


def is_stale(spec: Specification) -> bool:
    if FINGERPRINT in spec.fitted:
        return spec.fitted[FINGERPRINT] != fingerprint(
            spec.constraints, spec.baseline, spec.inventory
        )
    return any(constraint.weight is None for constraint in spec.constraints)


def fingerprint(
    constraints: Iterable[Constraint],
    baseline: Mapping[str, float] = frozendict(),
    inventory: Inventory | None = None,
) -> str:
    """A digest of what the constraints match and weigh, whatever their names, spelling or order."""

    @cache
    def of_set(members: SegmentSet) -> str:
        return _digest(" ".join(sorted(members)))

    def of_pattern(pattern: Pattern) -> str:
        match pattern:
            case OneOf(members):
                return of_set(members)
            case Chain(parts):
                return f"({' '.join(map(of_pattern, parts))})"
            case Choice(options):
                return f"{{{' '.join(sorted(map(of_pattern, options)))}}}"
            case Repeat(body):
                return f"{of_pattern(body)}*"
            case InRoles(by_role):
                return f"[{' '.join(map(of_set, by_role))}]"
            case Within(domain, body):
                return f"{of_pattern(body)} within {domain}"
            case Edge():
                return pattern.value
            case Conjunction(joined):
                return " & ".join(sorted(f"{times} {of_constraint(c)}" for c, times in joined))
        return "#"

    def of_constraint(c: Constraint) -> str:
        return f"{of_pattern(c.pattern)} {c.tier and of_tier(c.tier)} {c.required} {c.weight!r}"

    def of_tier(tier: Tier) -> str:
        return of_pattern(tier.roles or OneOf(tier.members))

    structure = []
    if inventory and (parts := inventory.syllables):
        structure.append(of_pattern(Chain((parts.nucleus, parts.onset, parts.heavy))))
    if inventory and inventory.boundaries:
        structure.append(f"{inventory.boundaries} {inventory.root}")
    lines = (of_constraint(c) for c in constraints)
    terms = (f"{segment}: {term!r}" for segment, term in baseline.items())
    return _digest("\n".join(sorted([*lines, *terms, *structure])))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:12]
