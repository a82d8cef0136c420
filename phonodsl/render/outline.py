"""A grammar as a paper's appendix shows it: features, definitions, constraints and examples."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import batched

from phonodsl.language.parser import parse_fragment
from phonodsl.language.parts import comment_above, constraint_sections, pairs_below
from phonodsl.language.spelling import spell_number, spell_prior, spell_tokens
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.specification import Constraint, Example, Specification
from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Block, Cell, Notation, Page, rounded
from phonodsl.render.weights import NOTE, weights_block
lazy from phonodsl.language.portability import declarations_of

_CREDITS = {"author": "", "cite": "Source: ", "license": "Licence: ", "note": ""}
_MOST_DECIMALS = 4
_TERMS_ACROSS = 4


def outline(spec: Specification, detail: bool = False, statistics: Table | None = None) -> Page:
    """A learned core is set out by topic, and the detail only counted unless it is asked for."""
    titles = [text for kind, text in spec.metadata if kind == "title"]
    credits = [_CREDITS[kind] + text for kind, text in spec.metadata if kind in _CREDITS]
    if spec.fitted:
        credits.append(f"Fitted with {_settings(spec)}.")
    parts = [section.part for section in constraint_sections(spec)]
    own, folded = (
        [each for each, part in zip(spec.constraints, parts, strict=True) if part == wanted]
        for wanted in ("own", "detail")
    )
    pairs = {number: pair for number, pair in pairs_below(spec).items() if parts[number] == "core"}
    blocks = [
        _segments(spec.inventory),
        Block("Definitions", ["Kind", "Name", "Meaning"], list(_definitions(spec)), "lll"),
        _constraints(spec, "Constraints", own),
        *_core(spec, pairs),
        _constraints(spec, "Detail", folded if detail else []),
        *_statistics(spec, statistics, () if detail else folded),
        _baseline(spec),
        Block("Examples", ["Judgment", "Form"], _examples(spec, pairs.values()), "ll"),
    ]
    notes = [] if statistics is None else [NOTE]
    if spec.baseline:
        notes.append("A baseline term is what a segment costs wherever it stands.")
    if folded and not detail:
        notes.append(folded_note(len(folded)))
    note = "\n".join(notes)
    return Page([block for block in blocks if block.rows], ". ".join(titles), credits, note)


def _statistics(
    spec: Specification, statistics: Table | None, hidden: Sequence[Constraint]
) -> Iterator[Block]:
    if statistics is None:
        return
    block = weights_block(statistics, "Weights")
    left_out = {each.name for each in hidden}
    rows = [
        [each.name if is_named(each.name, each.source) else Notation(each.source), *row[1:]]
        for each, row in zip(spec.constraints, block.rows, strict=True)
        if each.name not in left_out
    ]
    yield replace(block, header=["Constraint", "Weight", *block.header[2:]], rows=rows, note="")


def _baseline(spec: Specification) -> Block:
    """The commonest segments first, several to a line."""
    ranked = sorted(spec.baseline.items(), key=lambda pair: pair[1])
    cells = [cell for segment, term in ranked for cell in (segment, rounded(term, 2))]
    width = min(2 * _TERMS_ACROSS, len(cells)) or 2
    rows = [[*row, *[""] * (width - len(row))] for row in batched(cells, width, strict=False)]
    return Block("Baseline", ["Segment", "Term"] * (width // 2), rows, "lr" * (width // 2))


def folded_note(count: int, grammar: str = "") -> str:
    """The line that stands for a learned grammar's detail."""
    counted = "1 more constraint" if count == 1 else f"{count:,} more constraints"
    return f"Not shown: the detail{f' of {grammar}' if grammar else ''}, {counted}."


def is_named(name: str, source: str) -> bool:
    """Whether the author gave the name. Otherwise it is the source, numbered if it repeats."""
    return not re.fullmatch(r"(?: \([0-9]+\))?", name[len(source) :]) or not name.startswith(source)


def without_tier(constraint: Constraint) -> str:
    """The body and conditions, for a table that has a column for the tier."""
    if constraint.tier is None:
        return constraint.source
    line = parse_fragment(constraint.source, "statement")
    on = line.find("on")
    assert on is not None
    return spell_tokens([token for token in line.tokens if not on.start <= token.start < on.end])


def weight_cells(weights: Sequence[float | None]) -> list[str]:
    """Weights with the same number of decimals, and no more than they need.

    >>> weight_cells([2.0, 0.25, float("inf"), None])
    ['2.00', '0.25', 'hard', '']
    """
    needed = (
        decimals
        for decimals in range(_MOST_DECIMALS)
        if all(weight is None or round(weight, decimals) == weight for weight in weights)
    )
    decimals = next(needed, _MOST_DECIMALS)
    return [rounded(weight, decimals).replace("∞", "hard") for weight in weights]


def weight_cell(weight: float | None, decimals: int) -> str:
    return "" if weight is None else f"{weight:.{decimals}f}".replace("inf", "hard")


def _settings(spec: Specification) -> str:
    return ", ".join(
        f"{key} {value if isinstance(value, str) else spell_number(value)}"
        for key, value in spec.fitted.items()
        if key not in ("sha256", "fingerprint", "items")
    )


def _notation(spec: Specification, text: str, rule: str = "statement") -> Notation:
    return Notation(text, rule, syllabic=bool(spec.inventory.syllables))


def _structure(spec: Specification) -> Iterator[list[Cell]]:
    """As they are written: the `syllable` and `boundary` lines, and the tiers that use roles."""
    by_role = {tier.name for tier in spec.tiers if tier.roles}
    for line in declarations_of(spec) if spec.inventory.structured else ():
        kind = line.kind
        if kind not in ("syllable", "boundary", "tier"):
            continue
        part, source = line.children[0].value, spell_tokens(line.tokens[3:])
        if kind == "tier" and part not in by_role:
            continue
        plain = kind == "boundary" or len(line.children) > 2
        yield [kind, part, source if plain else _notation(spec, source, "sequence")]


def _segments(inventory: Inventory) -> Block:
    inventory = inventory.without(set(inventory.boundaries))
    if not inventory.features:
        return Block("Segments", [], [[" ".join(inventory.segments)]], "l")
    rows = [
        [segment, *values.replace("-", "−")]
        for segment, values in zip(inventory.segments, inventory.values, strict=True)
    ]
    align = "l" + "c" * len(inventory.features)
    return Block(
        "Features",
        ["", *(name.replace("_", " ") for name in inventory.features)],
        rows,
        align,
        "chart",
    )


def _definitions(spec: Specification) -> Iterator[list[Cell]]:
    def listing(members: SegmentSet) -> str:
        return " ".join(spec.inventory.ordered(members))

    names = {members: name for name, members in reversed(list(spec.classes.items()))}
    for name, members in spec.classes.items():
        yield ["class", name, listing(members)]
    for tier in spec.tiers:
        if not tier.roles:
            yield ["tier", tier.name, listing(tier.members)]
    for name, levels in spec.scales.items():
        ranks = (names.get(level) or f"{{{listing(level)}}}" for level in levels)
        yield ["scale", name, " < ".join(ranks)]
    for name, features in spec.nodes.items():
        yield ["node", name, ", ".join(features)]
    for name, source in spec.patterns.items():
        yield ["pattern", name, _notation(spec, source, "sequence")]
    yield from _structure(spec)
    for alias, meant in [*spec.inventory.aliases.items(), *spec.feature_aliases.items()]:
        yield ["alias", alias, meant]


def _core(spec: Specification, pairs: Mapping[int, Example]) -> Iterator[Block]:
    """Two rows for each constraint: its name and gloss, then its notation and evidence."""
    topics: dict[str, list[list[Cell]]] = {}
    for number, section in enumerate(constraint_sections(spec)):
        if section.part != "core":
            continue
        constraint = spec.constraints[number]
        comment = comment_above(spec.text, constraint.span.start)
        cut = max(len(comment) - 1, 1)
        evidence = [re.sub(r'"([^"\\]*)"', r"/\1/", line) for line in comment[cut:]]
        if number in pairs:
            evidence.append("Compare /{}/ with */{}/.".format(*pairs[number].forms))
        name = constraint.name if is_named(constraint.name, constraint.source) else ""
        weight = weight_cell(constraint.weight, 2)
        topics.setdefault(section.topic or "Core", []).extend(
            [
                [name, weight, " ".join(comment[:cut])],
                [_notation(spec, constraint.source), "", " ".join(evidence)],
            ]
        )
    for topic, rows in topics.items():
        yield Block(topic, ["Constraint", "Weight", "Generalisation"], rows, "lrl", "paired")


def _constraints(spec: Specification, title: str, constraints: Sequence[Constraint]) -> Block:
    tiers = [each.tier.name if each.tier else "" for each in constraints]
    columns: list[tuple[str, str, list[Cell]]] = [
        ("No.", "r", [str(number) for number in range(1, len(constraints) + 1)]),
        (
            "Name",
            "l",
            [each.name if is_named(each.name, each.source) else "" for each in constraints],
        ),
        ("Constraint", "l", [_notation(spec, without_tier(each)) for each in constraints]),
        ("Tier", "l", [*tiers]),
        ("Prior", "l", [spell_prior(each.prior).removeprefix("prior ") for each in constraints]),
        ("Weight", "r", [*weight_cells([each.weight for each in constraints])]),
    ]
    used = [column for column in columns if any(column[2])]
    rows = list(zip(*(cells for _, _, cells in used), strict=True))
    return Block(title, [each[0] for each in used], rows, "".join(each[1] for each in used))


def _examples(spec: Specification, pairs: Iterable[Example]) -> list[list[Cell]]:
    """Without those that are shown as pairs beside their constraints."""
    shown = {forms for pair in pairs for forms in (pair.forms, pair.forms[:1], pair.forms[1:])}
    return [
        [each.kind, " > ".join(each.forms)] for each in spec.examples if each.forms not in shown
    ]
