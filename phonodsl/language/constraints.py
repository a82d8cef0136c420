"""From a constraint's line to a `Constraint`, with warnings where it counts what few expect."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from phonodsl.language.conjunctions import read_conjunction
from phonodsl.language.diagnostics import (
    GrammarError,
    Report,
    each,
    fault,
    listed,
    past_limit,
    together,
)
from phonodsl.language.expansion import expand
from phonodsl.language.resolver import Resolver
from phonodsl.language.spelling import spell_tokens
from phonodsl.language.structure import split_domain
from phonodsl.language.syntax import Node
from phonodsl.language.terms import Term, chain, combined, combined_set
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import (
    Boundary,
    Chain,
    Choice,
    OneOf,
    Pattern,
    Single,
    Within,
    leaves,
    matches_empty,
)
from phonodsl.phonology.specification import HARD, Constraint, Tier, WeightPrior

_BODIES = ("ban", "rule", "requirement", "conjunction")

MAX_NUMBER = 1e30
"""For weights and counts, so that no sum of them overflows."""

_LEAST_VARIANCE = 1e-12


def number(token: Node, what: str, signed: bool = False) -> float:
    """A weight or a count: finite, and not negative unless it may be `signed`."""
    text = token.text
    if signed and re.match(r"[-−–]\.?[0-9]", text):
        return -number(replace(token, start=token.start + 1), what)
    if re.fullmatch(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text[:400]):
        if len(text) > 400 or float(text) > MAX_NUMBER:
            raise past_limit(token, f"a {what} can be at most {MAX_NUMBER:g}", "")
        return float(text)
    if re.match(r"[-−–]\.?[0-9]", text):
        hint = ""
        if what in ("weight", "mean"):
            hint = (
                "a weight is a penalty: the higher, the worse; for a reward, add `allow negative`"
            )
        raise fault(token, f"a {what} cannot be negative", hint)
    hint = ""
    if re.fullmatch("[0-9]+,[0-9]+", text):
        hint = f"use a decimal point: `{text.replace(',', '.')}`"
    elif text.casefold() in ("inf", "infinity", "∞", "hard") and what == "weight":
        hint = "for an infinite weight, write just `hard`"
    raise fault(token, f"expected a number, but found `{text}`", hint)


def read_constraint(
    resolver: Resolver, line: Node, tiers: dict[str, Tier], named: Mapping[str, Constraint]
) -> Constraint:
    """The constraint, called by its source if it has no name. `named` has those above it."""
    resolver.scope.statement = line
    body = next(child for child in line.children if child.kind in _BODIES)
    on, where, weighting = line.find("on"), line.find("where"), line.find("weight", "hard")
    found = Report()
    pattern: Pattern = Chain(())
    tier = weight = None
    with found.recording():
        if body.kind == "conjunction":
            pattern = read_conjunction(body, named)
        else:
            pattern = _pattern(resolver, body, where)
    with found.recording():
        if on:
            resolver.scope.require("tier", on.children[0])
            if (tier := tiers.get(on.children[0].value)) is None:
                raise GrammarError
    prior = WeightPrior(allows_negative=line.find("negative") is not None)
    with found.recording():
        if weighting and weighting.children:
            weight = number(weighting.children[0], "weight", prior.allows_negative)
        elif weighting:
            weight = HARD
    with found.recording():
        prior = _with_moments(prior, line.find("prior"))
    if found.failed:
        raise together(found.errors)
    end = (where or on or body).end
    source = spell_tokens([token for token in line.tokens if body.start <= token.start < end])
    label = line.find("TITLE_TEXT", "STRING")
    if label and not label.value.strip():
        raise fault(label, "a constraint's name cannot be empty")
    name = " ".join(label.value.split()) if label else source
    constraint = Constraint(
        name, pattern, tier, body.kind == "requirement", weight, source, line.span, prior
    )
    _check_meaning(resolver, constraint, body)
    return constraint


def _pattern(resolver: Resolver, body: Node, where: Node | None) -> Pattern:
    bare, domain = split_domain(resolver.scope, body)
    term = _rule(resolver, bare) if body.kind == "rule" else resolver.term(bare.children[0])
    pattern = expand(resolver, term, where, body)
    _check_variables(term, resolver.scope.report)
    if matches_empty(pattern):
        hint = "make at least one part neither optional nor starred"
        raise fault(body, "this pattern can match the empty string, which is in every word", hint)
    return Within(domain, pattern) if domain else pattern


def _with_moments(prior: WeightPrior, clause: Node | None) -> WeightPrior:
    if clause and (mean := clause.find("mean")):
        prior = replace(prior, mean=number(mean.children[0], "mean", prior.allows_negative))
    if clause and (stated := clause.find("variance")):
        if (variance := number(stated.children[0], "variance")) < _LEAST_VARIANCE:
            hint = "to fix the weight, write it with `weight` and keep the weights when fitting"
            raise fault(
                stated.children[0], f"a variance must be at least {_LEAST_VARIANCE:g}", hint
            )
        prior = replace(prior, variance=variance)
    return prior


def uniquely_named(read: Sequence[tuple[Node, Constraint]], report: Report) -> Iterator[Constraint]:
    """Given names must differ. Repeats of an unnamed constraint are numbered."""
    taken: set[str] = set()
    for line, constraint in read:
        if label := line.find("TITLE_TEXT", "STRING"):
            with report.recording():
                if constraint.name in taken:
                    raise fault(label, f"there is already a constraint called `{constraint.name}`")
            taken.add(constraint.name)
    repeats: Counter[str] = Counter()
    for line, constraint in read:
        name = constraint.name
        while name in taken and not line.find("TITLE_TEXT", "STRING"):
            repeats[constraint.name] += 1
            name = f"{constraint.name} ({repeats[constraint.name] + 1})"
        taken.add(name)
        yield replace(constraint, name=name)


def _rule(resolver: Resolver, rule: Node) -> Term:
    """`A -> B / L _ R` is `*L {A except B} R`."""
    before, after = _context(resolver, rule)
    sides = rule.children[:2]
    terms = each(
        lambda part: resolver.single(part) if part in sides else resolver.term(part),
        [*sides, *before, *after],
    )
    target, demand, context = terms[0], terms[1], terms[2:]
    given = [use for term in (target, *context) for use in term.uses]
    for use in demand.uses:
        if all(other.key != use.key for other in given):
            message = (
                f"`{use.key}` must also occur in the target or the context, to give it a value"
            )
            raise fault(use.place, message, "for example, `V -> [αback] / [V, αback] C₀ _`")
        if not any(other.key == use.key and other.certain for other in given):
            hint = "where the context leaves it open, no segment can satisfy the constraint"
            resolver.scope.report.warn(use.place, f"a match need not fix `{use.key}`", hint)
    focus = combined_set([target, demand.uncertain()], frozenset.difference)
    return combined([*context[: len(before)], focus, *context[len(before) :]], chain)


def _context(resolver: Resolver, rule: Node) -> tuple[list[Node], list[Node]]:
    if len(rule.children) < 3:
        return [], []
    elements = resolver.elements(rule.children[2])
    kinds = [element.kind for element in elements]
    if "FOCUS" not in kinds:
        if not any("_" in element.text for element in elements):
            hint = "mark the target's place, as in `/ # _` or `/ _ V`"
            raise fault(rule.children[2], "this context has no `_`", hint)
        return elements, []
    focus = kinds.index("FOCUS")
    return elements[:focus], elements[focus + 1 :]


def _check_variables(term: Term, report: Report) -> None:
    counts = Counter(use.key for use in term.uses)
    plain = {use.key for use in term.uses if not use.differing}
    for use in term.uses:
        if use.key not in plain:
            raise fault(use.place, f"`{use.place.text}` needs a `{use.key}` to differ from")
        if counts[use.key] == 1 and use.certain and not use.is_index:
            hint = "each feature has its own `@`; to link two features, use `α`"
            message = f"`{use.key}` occurs only once, so it links nothing"
            report.warn(use.place, message, hint if use.key.startswith("@") else "")


def _check_meaning(resolver: Resolver, constraint: Constraint, body: Node) -> None:
    warn, pattern = resolver.scope.report.warn, constraint.pattern
    pattern = pattern.body if isinstance(pattern, Within) else pattern
    parts = list(leaves(pattern))
    if tier := constraint.tier:
        named = frozenset().union(*{leaf.members for leaf in parts if isinstance(leaf, Single)})
        blocked = _possible(pattern, named) and not _possible(pattern, tier.members)
        if blocked or (named and named.isdisjoint(tier.members)):
            sets = (leaf.members for leaf in parts if isinstance(leaf, Single))
            missing = frozenset().union(*(s for s in sets if s.isdisjoint(tier.members)))
            names = listed(resolver.inventory.ordered(missing), "or")
            warn(
                body, f"the tier `{tier.name}` has no {names}", "add to the tier what it should see"
            )
    if constraint.required:
        if Boundary() not in parts and not isinstance(pattern, Single):
            hint = "for the shape of the whole word, put `#` at both ends"
            warn(body, "with no `#`, a match anywhere in the word satisfies this template", hint)
        return
    if _ends_open(pattern):
        hint = "each place where a match can end is a violation; leave the last part out"
        warn(body, "this pattern ends in an option or a star", hint)
    elif body.kind == "rule" and constraint.weight not in (None, HARD):
        kinds = [node.kind for node in body.walk() if node.kind in ("FOCUS", "GAP")]
        if "FOCUS" in kinds and "GAP" in kinds[kinds.index("FOCUS") :]:
            hint = "violations are counted where a match ends, so two targets can share one"
            warn(body, "this counts the segments after `...`, not the targets", hint)


def _possible(pattern: Pattern, segments: SegmentSet) -> bool:
    """Whether these segments are enough for a match."""
    match pattern:
        case OneOf(members):
            return not members.isdisjoint(segments)
        case Chain(parts):
            return all(_possible(part, segments) for part in parts)
        case Choice(options):
            return any(_possible(option, segments) for option in options)
    return True


def _ends_open(pattern: Pattern) -> bool:
    match pattern:
        case Chain(parts) if parts:
            return matches_empty(parts[-1]) or _ends_open(parts[-1])
        case Choice(options):
            return any(map(_ends_open, options))
    return False
