"""All that can be found wrong with a grammar that reads: its warnings and its failed examples."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from phonodsl.analysis.redundancy import find_redundancy
from phonodsl.engine.matcher import Matcher
from phonodsl.language.diagnostics import listed, render
from phonodsl.language.parts import constraint_sections
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.specification import HARD, Diagnostic, Example, Span, Specification
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.reporter import warn

_Finding = tuple[Literal["error", "warning", "note"], Span, str, str]
"""A severity, a place, a message and a hint."""


def check(spec: Specification) -> list[Diagnostic]:
    """The reader's warnings, then idle constraints and failed or skipped examples, in order.

    >>> from phonodsl.language.reader import parse
    >>> [each.message for each in check(parse('inventory p a\\n*p p\\naccept "a p p"'))]
    ['`a p p` should be accepted, but it violates `*p p`']
    """
    findings = sorted([*_idle(spec), *_examples(spec)], key=lambda finding: finding[1].start)
    return [
        *spec.warnings,
        *(
            Diagnostic(severity, message, span, spec.text, spec.path, hint)
            for severity, span, message, hint in findings
        ),
    ]


def warn_of_failed_examples(spec: Specification, *kinds: str) -> None:
    """Tell of each example of these kinds, or of any, that the grammar gets wrong."""
    chosen = tuple(each for each in spec.examples if not kinds or each.kind in kinds)
    for severity, span, message, hint in _examples(replace(spec, examples=chosen)):
        if severity == "error":
            warn(render(Diagnostic("warning", message, span, spec.text, spec.path, hint)))


def _idle(spec: Specification) -> Iterator[_Finding]:
    found = find_redundancy(spec.inventory, spec.constraints)
    for number, count in found.constant.items():
        constraint = spec.constraints[number]
        if bool(count) != constraint.required:
            message = f"`{constraint.name}` matches every word alike"
        else:
            message = f"`{constraint.name}` matches nothing"
        outcome = "every word violates it" if count else "no word violates it"
        yield "warning", constraint.span, f"{message}, so {outcome}", ""
    for number, earlier in found.repeats.items():
        constraint, twin = spec.constraints[number], spec.constraints[earlier]
        line = spec.text.count("\n", 0, twin.span.start) + 1
        message = f"`{constraint.name}` always counts the same as `{twin.name}`, on line {line}"
        yield (
            "warning",
            constraint.span,
            message,
            "keep one: no corpus can tell their weights apart",
        )
    for number in found.undecided:
        constraint = spec.constraints[number]
        message = f"`{constraint.name}` may be redundant, but the automata are too large to tell"
        yield "note", constraint.span, message, ""


def _examples(spec: Specification) -> Iterator[_Finding]:
    forms = [form for example in spec.examples for form in example.forms]
    if not forms:
        return
    words = [[] if form == EMPTY_WORD else form.split(" ") for form in forms]
    codes = np.array([spec.inventory.codes[each] for word in words for each in word], np.intp)
    encoded = Words.from_codes(codes, np.array(list(map(len, words))), spec.inventory.segments)
    rows = iter(Matcher(spec.inventory, spec.constraints).counts(encoded))
    bans = np.array([not each.is_reward for each in spec.constraints], dtype=bool)
    # Almost every word pays some learned weight, so that is no reason to fail the author's word.
    tendencies = np.array(
        [
            section.part != "own" and each.weight not in (None, HARD)
            for each, section in zip(spec.constraints, constraint_sections(spec), strict=True)
        ],
        dtype=bool,
    )
    for example in spec.examples:
        form, counts = example.forms[0], next(rows)
        if example.kind == "prefer":
            yield from _preference(spec, example, counts, next(rows))
            continue
        counts = counts * (bans & ~tendencies if example.kind == "accept" else bans)
        if example.kind == "accept" and counts.any():
            message = f"`{form}` should be accepted, but it violates {_violated(spec, counts)}"
            yield "error", example.span, message, ""
        elif example.kind == "reject" and not counts.any():
            yield "error", example.span, f"`{form}` should be rejected, but it violates nothing", ""


def _preference(spec: Specification, example: Example, *counts: Ints) -> Iterator[_Finding]:
    if any(constraint.weight is None for constraint in spec.constraints):
        message = "`prefer` is skipped until every constraint has a weight"
        yield "note", example.span, message, "`phonodsl fit` gives them weights"
        return
    weights = np.array([constraint.weight for constraint in spec.constraints], dtype=float)
    better, worse = (float(weights[row > 0] @ row[row > 0]) for row in counts)
    # Rounding must not break a tie: 0.1 + 0.2 is no worse than 0.3.
    if better > worse or math.isclose(better, worse, rel_tol=1e-12):
        first, second = example.forms
        message = (
            f"`{first}` should have a lower penalty than `{second}`, "
            f"but they have {better:g} and {worse:g}"
        )
        hint = "; ".join(
            f"`{form}` violates {_violated(spec, row)}"
            for form, row in zip(example.forms, counts, strict=True)
        )
        yield "error", example.span, message, hint


def _violated(spec: Specification, counts: Ints) -> str:
    return listed(spec.constraints[number].name for number in counts.nonzero()[0]) or "nothing"
