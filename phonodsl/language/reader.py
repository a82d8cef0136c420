"""Reading a grammar: every pass in order, from text to `Specification`."""

import re
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from phonodsl.errors import PhonodslError
from phonodsl.files import plain_text
from phonodsl.language.constraints import read_constraint, uniquely_named
from phonodsl.language.diagnostics import GrammarError, Report, each, fault, listed, together
from phonodsl.language.features import Features
from phonodsl.language.fitted import with_fit_lines
from phonodsl.language.includes import Includes, check_version
from phonodsl.language.inventories import InventoryBuilder, lookalike_hint
from phonodsl.language.parser import document_from, parse_fragment
from phonodsl.language.resolver import Resolver
from phonodsl.language.scope import Reference, Scope
from phonodsl.language.spelling import spell_tokens
from phonodsl.language.structure import with_structure, with_syllables
from phonodsl.language.syntax import Document, Node, Source
from phonodsl.language.terms import fixed
from phonodsl.phonology.encoding import split_form
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import InRoles, OneOf
from phonodsl.phonology.specification import Constraint, Diagnostic, Example, Specification, Tier
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import report_to
lazy from phonodsl.phonology.markings import as_written

_NAMING = ("class", "pattern", "node", "scale", "tier")


@dataclass
class Reading:
    """All that could be made of a text, for an editor, which must cope with errors.

    `specification` has whatever resolved, so it is the whole grammar only if there are no `errors`.
    `definitions` maps a kind (`segment`, `feature`, `class`, `pattern`, `node`, `scale`, `tier`)
    and a name to where it is declared, perhaps in another file. `references` lists uses of names.
    """

    document: Document
    specification: Specification
    errors: list[Diagnostic] = field(default_factory=list)
    definitions: dict[tuple[str, str], Node] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)


def parse(text: str, path: str | PathLike[str] | None = None) -> Specification:
    """Read a grammar, or raise `GrammarError` with all its independent errors.

    `path` is where the text came from: messages name it, and other files are found from it.

    >>> grammar = parse("inventory p t a\\nclass C = {p, t}\\n*C C weight 2")
    >>> [(constraint.name, constraint.weight) for constraint in grammar.constraints]
    [('*C C', 2.0)]
    """
    reading = read(text, path)
    if reading.errors:
        raise together(reading.errors)
    return reading.specification


def read(text: str, path: str | PathLike[str] | None = None) -> Reading:
    """As `parse`, but errors are listed rather than raised.

    >>> reading = read("inventory p a\\nclass C = {p, x}\\nclass V = {a}")
    >>> len(reading.errors), reading.definitions["class", "C"].span, reading.specification.classes
    (1, Span(start=20, end=21), {'V': frozenset({'a'})})
    """
    document = document_from(plain_text(text), None if path is None else Path(path))
    source = document.source
    reading = Reading(document, Specification(Inventory(()), text=source.text, path=source.path))
    report = Report()
    try:
        check_version(document)
        report.errors += document.errors
        _resolve(reading, report)
    except GrammarError as error:
        report.errors += error.diagnostics
    reading.errors = _in_order(report.errors, source)
    warnings = tuple(_in_order(report.warnings, source))
    reading.specification = replace(reading.specification, warnings=warnings)
    return reading


def parse_set(specification: Specification, text: str) -> SegmentSet:
    """The segments that a description such as `[+son]` or `{m, n}` picks out.

    >>> sorted(parse_set(parse("inventory p t a"), "[] except a"))
    ['p', 't']
    """
    return resolver_of(specification).members(parse_fragment(plain_text(text), "sequence"))


def parse_constraint(specification: Specification, text: str) -> Constraint:
    """One constraint, read with the grammar's declarations but not added to it.

    >>> parse_constraint(parse("inventory p t a"), "*p #").name
    '*p #'
    """
    line = parse_fragment(plain_text(text), "statement")
    if line.kind != "constraint":
        raise fault(line, "expected a constraint, such as `*C C`")
    tiers = {tier.name: tier for tier in specification.tiers}
    named = {each.name: each for each in specification.constraints}
    return read_constraint(resolver_of(specification), line, tiers, named)


def resolver_of(specification: Specification) -> Resolver:
    """The resolver as it was after reading the grammar, without going back to its files."""
    features = Features(specification.inventory.features, specification.feature_aliases, True)
    features.version = Source(specification.text).version
    resolver = Resolver(Scope(specification.inventory, features, Report()))
    meanings = {
        "class": {name: fixed(OneOf(members)) for name, members in specification.classes.items()},
        "node": specification.nodes,
        "scale": specification.scales,
        "tier": {tier.name: tier for tier in specification.tiers},
    }
    for kind, named in meanings.items():
        for name, meaning in named.items():
            label = Node("LABEL", Source(name), 0, len(name))
            statement = replace(label, kind=kind, children=(label,))
            resolver.scope.declare(statement)
            resolver.meanings[statement] = meaning
    for name, source in specification.patterns.items():
        resolver.scope.declare(parse_fragment(f"pattern {name} = {source}", "statement"))
    return resolver


def _in_order(diagnostics: list[Diagnostic], source: Source) -> list[Diagnostic]:
    """Each once: those in included files first, then this file's from the top."""
    unique = {(d.path, d.span, d.message): d for d in diagnostics}.values()
    return sorted(unique, key=lambda d: (d.text is source.text, str(d.path), d.span.start))


def _resolve(reading: Reading, report: Report) -> None:
    document = reading.document
    includes = Includes(document, report)
    complete = all(statement.kind in _NAMING for statement in includes.unfinished)
    builder = InventoryBuilder(includes.declarations, report, complete)
    inventory = builder.build(document.source.version)
    inventory = with_structure(inventory, includes.declarations, report)
    if not inventory.everything:
        builder.features.complete = False
        if not report.errors:
            hint = "start with `inventory p t k a i u` or a `features` table"
            place = Node("line", document.source, 0, 0)
            report.errors += fault(place, "this grammar declares no segments", hint).diagnostics
    scope = Scope(inventory, builder.features, report)
    for statement in [*includes.declarations, *includes.unfinished]:
        if statement.kind in _NAMING:
            with report.recording():
                scope.declare(statement)
    reading.references = scope.references
    reading.definitions |= {("segment", name): place for name, place in builder.places.items()}
    reading.definitions |= {("feature", name): at for name, at in builder.feature_places.items()}
    for line in scope.declared.values():
        reading.definitions[line.kind, line.children[0].value] = line.children[0]
    if not report.errors:
        _check_distinct(inventory, builder.places, report)
    resolver = Resolver(scope)
    inventory = with_syllables(resolver, includes.declarations)
    reading.specification = replace(reading.specification, inventory=inventory)
    reading.specification = _with_names(reading.specification, resolver)
    reading.specification = _with_constraints(reading.specification, document, resolver)
    reading.specification = _with_records(reading.specification, document, scope)
    for place, message, hint in builder.features.doubts:
        report.warn(place, message, hint)


def _check_distinct(inventory: Inventory, places: dict[str, Node], report: Report) -> None:
    alike: dict[str, list[str]] = {}
    for segment, row in zip(inventory.segments, inventory.values, strict=False):
        if segment in inventory.everything:
            alike.setdefault(row, []).append(segment)
    for segments in alike.values():
        if len(segments) > 1:
            hint = "add a feature for the contrast, or an `alias` line if they are one segment"
            report.warn(places[segments[1]], f"no feature tells {listed(segments)} apart", hint)


def _with_names(specification: Specification, resolver: Resolver) -> Specification:
    report = resolver.scope.report
    classes, patterns, nodes, scales, tiers = {}, {}, {}, {}, []
    for line in resolver.scope.declared.values():
        label = line.children[0]
        members = None
        with report.recording():
            if line.kind == "class":
                meaning = resolver.definition(line).one({})
                members = meaning.members
                if isinstance(meaning, InRoles):  # It is more than a set of segments.
                    patterns[label.value] = spell_tokens(line.tokens[3:])
                else:
                    classes[label.value] = members
            elif line.kind == "pattern":
                resolver.definition(line)
                patterns[label.value] = spell_tokens(line.tokens[3:])
            elif line.kind == "node":
                nodes[label.value] = resolver.node(line)
            elif line.kind == "scale":
                scales[label.value] = resolver.scale(line)
            elif len(line.children) > 1:
                tiers.append(_tier(resolver, line))
                members = tiers[-1].members
        if members == frozenset() and resolver.scope.features.complete:
            report.warn(line.children[1], f"the {line.kind} `{label.value}` matches nothing")
    return replace(
        specification,
        classes=classes,
        patterns=patterns,
        nodes=nodes,
        scales=scales,
        tiers=tuple(tiers),
        feature_aliases=resolver.scope.features.aliases,
    )


def _tier(resolver: Resolver, line: Node) -> Tier:
    resolver.scope.statement = line
    using, grams = line.find("features"), line.find("grams")
    seen = resolver.constant(line.children[1])
    if grams and not re.fullmatch("[1-9][0-9]?", grams.children[0].text):
        raise fault(grams.children[0], "expected a number of positions, such as `grams 3`")
    return Tier(
        line.children[0].value,
        seen.members,
        resolver.feature_list(using) if using else None,
        int(grams.children[0].text) if grams else None,
        seen if isinstance(seen, InRoles) else None,
    )


def _with_constraints(
    specification: Specification, document: Document, resolver: Resolver
) -> Specification:
    report = resolver.scope.report
    tiers = {tier.name: tier for tier in specification.tiers}
    found = []
    named: dict[str, Constraint] = {}
    for line in document.of("constraint"):
        with report.recording():
            constraint = read_constraint(resolver, line, tiers, named)
            found.append((line, constraint))
            named.setdefault(constraint.name, constraint)
    return replace(specification, constraints=tuple(uniquely_named(found, report)))


def _with_records(specification: Specification, document: Document, scope: Scope) -> Specification:
    """Metadata, examples, and what `fit` wrote."""
    report = scope.report
    metadata = [(line.children[0].text, line.children[1].value) for line in document.of("metadata")]
    examples = []
    for line in document.of("example") if scope.features.complete else ():
        keyword, *words = line.children
        with report.recording():
            forms = each(lambda word: _form(word, specification.inventory), words)
            examples.append(Example(keyword.text, tuple(forms), line.span))  # type: ignore[arg-type]
    specification = replace(specification, metadata=tuple(metadata), examples=tuple(examples))
    return with_fit_lines(specification, document, report)


def _form(word: Node, inventory: Inventory) -> str:
    try:
        with report_to(note=lambda message: None):
            return " ".join(split_form(word.value, inventory)) or EMPTY_WORD
    except PhonodslError as error:
        problem = str(error)
    inventory = as_written(inventory)
    symbols = word.value.split()
    if len(symbols) == 1:
        symbols = [letter for letter in symbols[0] if letter not in "".join(inventory.codes)]
    for symbol in symbols:
        if symbol not in inventory.codes:
            start = word.start + word.text.find(f" {symbol} ") + 1
            if start == word.start:
                last = word.text.endswith(f' {symbol}"')
                start += max(word.text.rfind(symbol) if last else word.text.find(symbol), 0)
            place = replace(word, start=start, end=start + len(symbol))
            # In a word without spaces, a stray mark may belong with the letter before it.
            marked = word.source.text[start - 1 : place.end]
            hint = lookalike_hint(symbol, inventory.segments) or lookalike_hint(
                marked, inventory.segments
            )
            if symbol == "#":
                hint = "write the word without its boundaries"
            raise fault(place, f"unknown segment `{symbol}`", hint)
    raise fault(word, problem)
