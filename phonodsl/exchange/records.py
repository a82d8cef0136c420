"""A grammar as data for other programs: a constraint table, an OTSoft table, and JSON."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from phonodsl.engine.matcher import Matcher
from phonodsl.exchange.projections import DEFAULT_TIER
from phonodsl.language.spelling import spell_number, spell_prior
from phonodsl.language.syntax import Source
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import (
    Chain,
    Choice,
    Conjunction,
    Edge,
    InRoles,
    OneOf,
    Pattern,
    Repeat,
    Role,
    Within,
)
from phonodsl.phonology.specification import Constraint, Specification, Tier
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.render.outline import is_named, without_tier
from phonodsl.tables.writing import render_table

_OTSOFT_INPUT = "word"


def constraint_table(spec: Specification) -> Table:
    """A row for each constraint, in the columns that `import` reads."""
    constraints = spec.constraints
    # A tier may itself be called "default", and then only an empty cell means the whole word.
    whole_word = "" if any(tier.name == DEFAULT_TIER for tier in spec.tiers) else DEFAULT_TIER
    return {
        "name": [each.name if is_named(each.name, each.source) else "" for each in constraints],
        "constraint": [
            f"{without_tier(each)} {spell_prior(each.prior)}".rstrip() for each in constraints
        ],
        "projection": [each.tier.name if each.tier else whole_word for each in constraints],
        "weight": ["hard" if each.hard else each.weight for each in constraints],
    }


def baseline_constraints(spec: Specification) -> list[Constraint]:
    """The baseline as a constraint against each segment, for programs that have no baseline."""
    constraints = []
    for segment, term in spec.baseline.items():
        own = frozenset([segment])
        # A morpheme boundary has a term too, and is seen only on a tier that lists it.
        tier = Tier(segment, own) if segment in spec.inventory.boundaries else None
        constraints.append(Constraint(f"Baseline({segment})", OneOf(own), tier, weight=term))
    return constraints


def otsoft_table(spec: Specification, words: Words, *, spreadsheet: bool) -> str:
    """One tableau with every distinct word as a candidate, and its count as the frequency."""
    first: dict[str, int] = {}
    firsts = [first.setdefault(form, row) for row, form in enumerate(words.forms)]
    chosen = np.array(list(first.values()), dtype=np.intp)
    frequencies = np.bincount(firsts, words.counts)[chosen]
    constraints = [*spec.constraints, *baseline_constraints(spec)]
    counts = Matcher(spec.inventory, constraints).counts(words.take(chosen))
    names = ["", "", "", *(constraint.name for constraint in constraints)]
    inputs = [_OTSOFT_INPUT, *[""] * (len(first) - 1)]
    columns = [inputs, list(first), list(map(spell_number, frequencies)), *counts.T]
    # The format has two header rows, full names and short ones, and neither names every column.
    header = _headless([[name, name] for name in names], spreadsheet)
    return header + _headless(columns, spreadsheet)


def _headless(columns: list[Any], spreadsheet: bool) -> str:
    numbered = {str(number): column for number, column in enumerate(columns)}
    return render_table(numbered, "tsv", spreadsheet=spreadsheet).partition("\n")[2]


def grammar_json(spec: Specification) -> str:
    """Everything resolved, so that a reader needs no parser. docs/exports.md has the layout."""
    inventory = spec.inventory
    ordered = inventory.ordered
    rows = inventory.values or [""] * len(inventory.segments)
    data = {
        "phon": Source(spec.text).version,
        "metadata": {
            kind: [text for other, text in spec.metadata if other == kind]
            for kind, _ in spec.metadata
        },
        "features": inventory.features,
        "segments": {
            segment: dict(zip(inventory.features, row, strict=True))
            for segment, row in zip(inventory.segments, rows, strict=True)
            if segment in inventory.everything
        },
        **structure_record(inventory),
        "aliases": dict(inventory.aliases),
        "transcription": asdict(inventory.transcription),
        "classes": {name: ordered(members) for name, members in spec.classes.items()},
        "nodes": dict(spec.nodes),
        "scales": {name: list(map(ordered, levels)) for name, levels in spec.scales.items()},
        "patterns": dict(spec.patterns),
        "tiers": {
            tier.name: {"segments": ordered(tier.members), "using": tier.using, "grams": tier.grams}
            | (_pattern(tier.roles, inventory) if tier.roles else {})
            for tier in spec.tiers
        },
        "constraints": [_constraint(constraint, inventory) for constraint in spec.constraints],
        "examples": [{"kind": each.kind, "forms": each.forms} for each in spec.examples],
        "lengths": dict(spec.lengths),
        "baseline": dict(spec.baseline),
        "estimated": {name: dict(each) for name, each in spec.estimated.items()},
        "fitted": {key: _finite(value) for key, value in spec.fitted.items()},
    }
    return _laid_out(data) + "\n"


def structure_record(inventory: Inventory) -> dict[str, Any]:
    """The `syllable` and `boundary` lines, if there are any."""
    found: dict[str, Any] = {}
    if inventory.syllables:
        parts = vars(inventory.syllables).items()
        found["syllable"] = {name: _pattern(pattern, inventory) for name, pattern in parts}
    if inventory.boundaries:
        found["boundary"] = {
            "morpheme": inventory.boundaries[0],
            "root": inventory.root,
            "root_mark": inventory.root_mark,
        }
    return found


def _finite(value: str | float) -> str | float:
    """JSON has no infinite numbers."""
    return value if isinstance(value, str) or np.isfinite(value) else json.dumps(value)


def _constraint(constraint: Constraint, inventory: Inventory) -> dict[str, Any]:
    return {
        "name": constraint.name,
        "source": constraint.source,
        "tier": constraint.tier.name if constraint.tier else None,
        "weight": None if constraint.hard else constraint.weight,
        "hard": constraint.hard,
        "required": constraint.required,
        **({"prior": asdict(constraint.prior)} if spell_prior(constraint.prior) else {}),
        "pattern": _pattern(constraint.pattern, inventory),
    }


def _pattern(pattern: Pattern, inventory: Inventory) -> dict[str, Any]:
    match pattern:
        case OneOf(members):
            return {"segments": inventory.ordered(members)}
        case Chain(parts):
            return {"sequence": [_pattern(part, inventory) for part in parts]}
        case Choice(options):
            return {"choice": [_pattern(option, inventory) for option in options]}
        case Repeat(body):
            return {"repeat": _pattern(body, inventory)}
        case InRoles(by_role):
            return {"roles": {role.name.lower(): inventory.ordered(by_role[role]) for role in Role}}
        case Within(domain, body):
            return {"within": domain, "pattern": _pattern(body, inventory)}
        case Edge():
            return {"edge": pattern.value}
        case Conjunction(joined):
            return {"conjunction": [_conjunct(part, times, inventory) for part, times in joined]}
    return {"boundary": True}


def _conjunct(part: Constraint, times: int, inventory: Inventory) -> dict[str, Any]:
    return {
        "times": times,
        "tier": part.tier.name if part.tier else None,
        "required": part.required,
        "pattern": _pattern(part.pattern, inventory),
    }


def _laid_out(value: Any, depth: int = 0) -> str:
    """A line for each segment and constraint, where `indent` would give one to each symbol."""
    if depth == 2 or not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    indent = "\n" + "  " * (depth + 1)
    if isinstance(value, list):
        return f"[{','.join(indent + _laid_out(item, depth + 1) for item in value)}{indent[:-2]}]"
    members = (
        f"{indent}{_laid_out(str(key))}: {_laid_out(item, depth + 1)}"
        for key, item in value.items()
    )
    return f"{{{','.join(members)}{indent[:-2]}}}"
