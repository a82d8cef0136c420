"""From another program's constraints to a grammar that counts the same violations."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from phonodsl.errors import PhonodslError
from phonodsl.exchange.constraint_tables import ConstraintTable, Row
from phonodsl.exchange.projections import (
    DEFAULT_TIER,
    read_projections,
    spell_tier,
)
from phonodsl.files import Source
from phonodsl.language.diagnostics import GrammarError, listed
from phonodsl.language.editing import declarations_only, extended
from phonodsl.language.features import Features, feature_key
from phonodsl.language.parser import parse_fragment
from phonodsl.language.portability import self_contained
from phonodsl.language.reader import parse, parse_constraint
from phonodsl.language.spelling import quote, spell_feature, spell_name, spell_number, spell_prior
from phonodsl.phonology.inventory import BOUNDARY_FEATURES, SegmentSet
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf, Pattern
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.reporter import option, warn

_MAX_FAULTS = 10
_STRING = r'"(?:[^"\\]|\\.)*"'
_MATRIX = re.compile(rf"{_STRING}|\[([^\[\]]*)\]")
_NOT_A_BAN = re.compile(r"\*|require\b|constraint\b|.*(?:->|→)")
_USUAL_CLASSES = {"C": "-", "V": "+"}


def file_beside(source: Source, name: str) -> Path | None:
    """The file of this name, in any letter case, that lies beside another.

    The UCLA learner writes its grammar into a folder `output`, below its input files.
    """
    path = Path(source)
    if not path.is_file():
        return None
    folders = [path.parent]
    if path.resolve().parent.name.casefold().startswith("output"):
        folders.append(path.resolve().parent.parent)
    found = (file for folder in folders for file in sorted(folder.glob("*.[tT][xX][tT]")))
    return next((file for file in found if file.name.casefold() == name), None)


def undeclared_tiers(table: ConstraintTable, spec: Specification) -> list[str]:
    names = dict.fromkeys(row.tier for row in table.rows)
    return [name for name in names if _tier_name(name, spec) is None]


def imported(
    table: ConstraintTable, declared: Specification, projections: Source | None = None
) -> Specification:
    """A self-contained grammar of the declarations in `declared` and the table's constraints."""
    spec = parse(self_contained(declarations_only(declared)))
    lines = list(_usual_classes(table, spec))
    if projections is not None:
        tiers = read_projections(projections, spec)
        if twice := [tier.name for tier in spec.tiers if tier.name in tiers]:
            raise PhonodslError(
                f"{listed(twice)}: declared both by {option('features')} and by "
                f"{option('projections')}. Keep one."
            )
        lines += tiers.values()
    if lines:
        spec = extended(spec, "\n" + "\n".join(lines))
    if missing := undeclared_tiers(table, spec):
        raise _no_tiers(table, missing, spec)
    constraints = _constraint_lines(table, spec)
    opening = f"// Imported from {quote(PurePath(table.source).name)}.\n"
    if any("{#, []}" in line for line in constraints):
        opening += "// maxent2's [] also matches a boundary, so is written {#, []} at an edge.\n"
    text = opening + spec.text + "\n" + "\n".join(constraints) + "\n"
    return parse(text)


def _usual_classes(table: ConstraintTable, spec: Specification) -> Iterator[str]:
    """Papers write C and V without defining them."""
    syllabic = Features(spec.inventory.features, spec.feature_aliases, True).candidates("syllabic")
    outside = "".join(_MATRIX.sub("", row.constraint) for row in table.rows)
    taken = {*spec.inventory.codes, *spec.classes, *spec.patterns}
    used = "".join(re.findall(r"(?<!\w)[CV₀]+(?!\w)", outside))
    for name, value in _USUAL_CLASSES.items():
        if len(syllabic) == 1 and name in used and name not in taken:
            yield f"class {name} = [{value}{spell_feature(syllabic[0])}]"


def _tier_name(written: str, spec: Specification) -> str | None:
    """The declared tier that a cell means; empty for the whole word, None if there is none."""
    names = [tier.name for tier in spec.tiers]
    if written in names:
        return written
    if written.casefold() in ("", DEFAULT_TIER):
        return ""
    return next((name for name in names if name.casefold() == written.casefold()), None)


def _no_tiers(table: ConstraintTable, missing: list[str], spec: Specification) -> PhonodslError:
    row = next(row for row in table.rows if row.tier == missing[0])
    known = f" Those declared are {listed(tier.name for tier in spec.tiers)}." if spec.tiers else ""
    return table.fault(
        row,
        f"nothing says which segments are on the projection{'s' if len(missing) > 1 else ''} "
        f"{listed(missing)}.{known} Give {option('projections')} a file with a line for each, in "
        "the form `Vowel +syllabic`.",
    )


def _constraint_lines(table: ConstraintTable, spec: Specification) -> list[str]:
    lines, faults = [], []
    first_line: dict[object, int] = {}
    names: set[str] = set()
    for row in table.rows:
        try:
            constraint = _constraint(table, row, spec)
        except PhonodslError as error:
            faults.append(str(error))
            if len(faults) == _MAX_FAULTS:
                break
            continue
        meaning = (constraint.pattern, constraint.tier, constraint.required)
        if first_line.setdefault(meaning, row.line) != row.line:
            warn(
                f"{table.source}, line {row.line}: the same constraint as on line "
                f"{first_line[meaning]}. Both are kept, so their weights add up."
            )
        name = row.name or constraint.name
        if name != constraint.source and name in names:
            faults.append(str(table.fault(row, f"the name `{name}` is used twice.")))
        names.add(name)
        label = f"constraint {spell_name(name)}: " if name != constraint.source else ""
        stated = f"{constraint.source} {spell_prior(constraint.prior)}".rstrip()
        lines.append(label + stated + _weighting(constraint))
    if faults:
        raise PhonodslError("\n".join(faults))
    return lines


def _weighting(constraint: Constraint) -> str:
    if constraint.weight is None:
        return ""
    return " hard" if constraint.hard else f" weight {spell_number(constraint.weight)}"


def _constraint(table: ConstraintTable, row: Row, spec: Specification) -> Constraint:
    text = _with_boundaries(row.constraint, table.maxent2)
    text = text if _NOT_A_BAN.match(text) else f"*{text}"
    try:
        line = parse_fragment(text, "statement")
        text = line.text
        if tier := _tier_name(row.tier, spec):
            after = line.find("where", "prior", "negative", "weight", "hard")
            place = after.start - line.start if after else len(text)
            text = f"{text[:place]} on {spell_tier(tier)} {text[place:]}"
        if row.weight is not None:
            text += _weighting(Constraint("", Boundary(), weight=row.weight))
        constraint = parse_constraint(spec, text)
    except GrammarError as error:
        reasons = (
            each.message + (f" ({each.hint})" if each.hint else "")
            for each in error.diagnostics[:3]
        )
        raise table.fault(row, f"in {row.constraint[:200]}: {'; '.join(reasons)}") from None
    if row.regexp and _spelled_out(row.regexp) != _classes(constraint, spec):
        raise table.fault(
            row,
            f"with these features and projections, {row.constraint} does not match the segments "
            "in its `regexp` column. Use the files that maxent2 was run with.",
        )
    return constraint


def _with_boundaries(text: str, open_brackets: bool) -> str:
    """The learners' `[+word_boundary]` as `#`, and their `[-word_boundary]` as any segment.

    With `open_brackets`, `[]` may be a boundary too, which it can be only at a pattern's edge.
    """

    def translate(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        inside = found[1].strip()
        if not inside:
            at_edge = not text[: found.start()].strip("* ") or found.end() == len(text)
            return "{#, []}" if open_brackets and at_edge else found[0]
        complement = inside.startswith("^")
        values = [value.strip() for value in inside.removeprefix("^").split(",")]
        others = [value for value in values if feature_key(value[1:]) not in BOUNDARY_FEATURES]
        is_boundary = any(value.startswith("+") for value in values if value not in others)
        if others == values or (is_boundary and others):
            return found[0]
        if others:
            return f"[{'^' if complement else ''}{','.join(others)}]"
        return "#" if is_boundary != complement else "[]"

    return _MATRIX.sub(translate, text)


def _spelled_out(regexp: str) -> list[SegmentSet]:
    """The groups of maxent2's `(<#|#>)(p|t)*(a|i)`, with a boundary that can match as `#`."""
    groups = re.split(r"\)\*?\(", regexp.replace("\\", "")[1:-1])
    symbols = [
        frozenset("#" if name in ("<#", "#>") else name for name in group.split("|") if name)
        for group in groups
    ]
    symbols[1:-1] = [group - {"#"} or group for group in symbols[1:-1]]
    return symbols


def _classes(constraint: Constraint, spec: Specification) -> list[SegmentSet]:
    """The groups that maxent2 would write: each position's symbols, and those skipped between."""
    everything = spec.inventory.everything
    tier = constraint.tier.members if constraint.tier else everything

    def symbols(pattern: Pattern) -> SegmentSet:
        if isinstance(pattern, Choice):
            return frozenset().union(*map(symbols, pattern.options))
        return pattern.members & tier if isinstance(pattern, OneOf) else frozenset("#")

    pattern = constraint.pattern
    parts = pattern.parts if isinstance(pattern, Chain) else [pattern]
    groups: list[SegmentSet] = []
    for part in parts:
        if groups and tier != everything:
            groups.append(everything - tier)
        groups.append(symbols(part))
    return [frozenset(name.replace("\\", "") for name in group) for group in groups]
