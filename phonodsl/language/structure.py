"""The `syllable` and `boundary` lines, and the `within` clause that they allow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from phonodsl.errors import LimitError
from phonodsl.language.diagnostics import GrammarError, Report, fault, near_miss, past_limit
from phonodsl.language.expansion import expand
from phonodsl.language.resolver import Resolver
from phonodsl.language.scope import DOMAINS, Scope
from phonodsl.language.spelling import quote
from phonodsl.language.syntax import Node
from phonodsl.language.terms import chain, choice
from phonodsl.phonology.feature_names import table_features
from phonodsl.phonology.inventory import Inventory, Syllables
from phonodsl.phonology.patterns import (
    Choice,
    Domain,
    InRoles,
    OneOf,
    Pattern,
    in_role,
    leaves,
    matches_empty,
)
from phonodsl.phonology.words import EMPTY_WORD
lazy from phonodsl.phonology.structure import SYLLABLE_EDGE, UNKNOWN_SYLLABLES
lazy from phonodsl.phonology.syllabifier import syllabifier

ROOT_MARK = "√"

PARTS = {"syllable": ("nucleus", "onset", "heavy"), "boundary": ("morpheme", "root")}

_ROOT_EXAMPLE = f'write `boundary root = first`, `= last`, or `= "{ROOT_MARK}" else first`'


def with_structure(inventory: Inventory, declarations: Sequence[Node], report: Report) -> Inventory:
    """The inventory with its boundaries, and with empty `Syllables` if it is to have any.

    A boundary, or a dot, that a table or an `inventory` line lists is no segment.
    """
    lines = _by_part(declarations, "boundary", report)
    syllabic = any(line.kind == "syllable" for line in declarations)
    if not lines and not syllabic:
        return inventory
    marks = {SYLLABLE_EDGE} if syllabic else set()
    symbols: list[str] = []
    root_marks: list[str] = []
    root = None
    with report.recording():
        if "morpheme" in lines:
            symbols = [_boundary(each, marks) for each in lines["morpheme"][0].children[1:]]
        if "root" in lines:
            root, root_marks = _root(lines["root"][0], bool(symbols), marks)
    boundaries = (*symbols[:1], *root_marks)
    inventory = inventory.without(marks)
    blank_rows = ["0" * len(inventory.features)] * len(boundaries) if inventory.values else []
    return replace(
        inventory,
        segments=(*inventory.segments, *boundaries),
        values=(*inventory.values, *blank_rows),
        aliases={**inventory.aliases, **dict(product(symbols[1:], symbols[:1]))},
        syllables=UNKNOWN_SYLLABLES if syllabic else None,
        boundaries=boundaries,
        root=root,
    )


def with_syllables(resolver: Resolver, declarations: Sequence[Node]) -> Inventory:
    """The resolver's inventory with what its `syllable` lines say."""
    inventory, report = resolver.inventory, resolver.scope.report
    lines = _by_part(declarations, "syllable", report)
    if not lines:
        return inventory
    first = next(iter(lines.values()))[0]
    for name in ("onset", "nucleus", "coda"):
        own = resolver.scope.declaration("class", name) or resolver.scope.declaration(
            "pattern", name
        )
        if own and own.source is first.source:
            message = f"`{name}` is built in where a grammar has `syllable` lines"
            report.errors += fault(own.children[0], message, "choose another name").diagnostics
    patterns = {"onset": OneOf(inventory.everything), "heavy": _long_or_branching(inventory)}
    found: dict[str, Pattern] = {"nucleus": Choice(()), **patterns}
    for part, its_lines in lines.items():
        with report.recording():
            found[part] = choice([_part(resolver, line) for line in its_lines])
    inventory = replace(inventory, syllables=Syllables(**found))
    with report.recording():
        if "nucleus" not in lines and not report.errors:
            hint = "add a line such as `syllable nucleus = [+syllabic]`"
            raise fault(first.tokens[0], "syllables need a nucleus", hint)
        try:
            syllabifier(inventory)
        except LimitError as error:
            raise past_limit(first.tokens[0], str(error).removesuffix("."), "") from None
    return inventory


def boundary_lines(inventory: Inventory) -> Iterator[str]:
    """The lines that `with_structure` reads, each with its line break."""
    if inventory.boundaries:
        real = len(inventory.everything)
        symbols = (quote(symbol) for symbol, code in inventory.codes.items() if code == real)
        yield f"boundary morpheme = {' '.join(symbols)}\n"
    if inventory.root:
        marked = f"{quote(inventory.root_mark or '')} else"
        yield f"boundary root = {inventory.root.replace('marked or', marked)}\n"


def split_domain(scope: Scope, body: Node) -> tuple[Node, Domain | None]:
    """A constraint's body less the `within` clause at its end, and the clause's domain.

    The parser reads the clause as two more names, since elsewhere `within` can name a class.
    """
    last = body.children[-1]
    words = [node.text for node in last.children[-2:]]
    if not scope.inventory.structured or len(last.children) < 3 or words[0] != "within":
        return body, None
    label = last.children[-1]
    if label.text not in DOMAINS:
        hint = near_miss(label.text, DOMAINS) or "write `syllable`, `morpheme` or `root`"
        raise fault(label, f"a pattern cannot be matched within `{label.text}`", hint)
    inventory, domain = scope.inventory, DOMAINS[label.text]
    declared, example = {
        "syllable": (inventory.syllables, "add a line such as `syllable nucleus = [+syllabic]`"),
        "morpheme": (inventory.boundaries, 'add a line such as `boundary morpheme = "+"`'),
        "root": (inventory.root, _ROOT_EXAMPLE),
    }[domain]
    if not declared:
        if not scope.features.complete:
            raise GrammarError
        raise fault(label, f"the grammar does not say what a {domain} is", example)
    shorter = replace(last, children=last.children[:-2], end=last.children[-3].end)
    return replace(body, children=(*body.children[:-1], shorter), end=shorter.end), domain


def _by_part(declarations: Sequence[Node], kind: str, report: Report) -> dict[str, list[Node]]:
    """The lines for each part. A condition needs a line of its own, so those can be several."""
    parts = PARTS[kind]
    found: dict[str, list[Node]] = {}
    for line in declarations:
        if line.kind != kind or not line.children:
            continue
        label = line.children[0]
        with report.recording():
            if label.text not in parts:
                hint = near_miss(label.text, parts) or "write " + " or ".join(
                    f"`{kind} {part}`" for part in parts
                )
                if label.text == "coda":
                    hint = (
                        "a coda is what the next onset leaves; limit it with constraints on `coda`"
                    )
                raise fault(label, f"there is no `{kind} {label.text}` statement", hint)
            own = found.setdefault(label.text, [])
            if not line.find("where") and not all(other.find("where") for other in own):
                hint = "put the alternatives in braces, on one line" if kind == "syllable" else ""
                raise fault(label, f"there is already a `{kind} {label.text}` line", hint)
            own.append(line)
    return found


def _boundary(symbol: Node, marks: set[str]) -> str:
    """The symbol, which is added to the `marks` that are no segments."""
    text = symbol.value
    if text in marks:
        raise fault(symbol, f"`{text}` already marks something else", "choose another symbol")
    if text.split() != [text] or text in ("#", EMPTY_WORD):
        hint = 'choose a symbol with no spaces, such as `"+"`'
        raise fault(symbol, f"{symbol.text} cannot mark a boundary", hint)
    marks.add(text)
    return text


def _root(line: Node, has_morphemes: bool, marks: set[str]) -> tuple[str, list[str]]:
    """Which morpheme is the root, and the mark if one is needed."""
    label, mark, *_ = line.children
    if not has_morphemes:
        hint = 'add a line such as `boundary morpheme = "+"`'
        raise fault(label, "a root needs morphemes", hint)
    match [symbol.text for symbol in line.children[1:]]:
        case ["first"]:
            return "first", []
        case ["last"]:  # An automaton cannot see which is last, so `encode` marks it.
            marks.add(ROOT_MARK)
            return "last", [ROOT_MARK]
        case [_, "else", "first" | "last" as otherwise]:
            return f"marked or {otherwise}", [_boundary(mark, marks)]
        case [text] if not (text.isascii() and text.isalpha()):
            return "marked or first", [_boundary(mark, marks)]
    raise fault(mark, "expected `first`, `last` or the symbol that marks a root", _ROOT_EXAMPLE)


def _part(resolver: Resolver, line: Node) -> Pattern:
    resolver.scope.statement = line
    label, body = line.children[:2]
    pattern = expand(resolver, resolver.term(body), line.find("where"), body)
    allowed = (OneOf, InRoles) if label.text == "heavy" else OneOf
    if not all(isinstance(leaf, allowed) for leaf in leaves(pattern)):
        what = "`#` or an edge" if label.text == "heavy" else "a role, `#` or an edge"
        hint = "this line is part of what finds the syllables, so it can speak only of segments"
        raise fault(body, f"`syllable {label.text}` cannot use {what}", hint)
    if label.text != "onset" and matches_empty(pattern):
        hint = "make at least one part neither optional nor starred"
        raise fault(body, "this pattern can match the empty string", hint)
    if pattern == OneOf(frozenset()) and resolver.scope.features.complete:
        resolver.scope.report.warn(body, f"`syllable {label.text}` matches nothing")
    return pattern


def _long_or_branching(inventory: Inventory) -> Pattern:
    """The default for `syllable heavy`: a rime of two segments, or a long nucleus."""
    anything = OneOf(inventory.everything)
    length = table_features(inventory).get("long")
    long = inventory.having(length, "+") if length else frozenset()
    return choice([chain([anything, anything]), in_role("nucleus", long)])
