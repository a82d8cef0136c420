"""Taking one grammar's constraint into another, with the declarations that it needs."""

from collections.abc import Container
from itertools import count

from phonodsl.errors import PhonodslError
from phonodsl.language.diagnostics import GrammarError
from phonodsl.language.editing import extended
from phonodsl.language.portability import self_contained
from phonodsl.language.reader import read
from phonodsl.language.syntax import Node
from phonodsl.phonology.specification import Constraint, Specification

_KINDS = ("class", "pattern", "node", "scale", "tier")


def borrowed(
    target: Specification, source: Specification, name: str, *, weighted: bool, comment: str = ""
) -> Specification:
    """`target` with the constraint of that name added. It keeps its weight if `weighted`.

    A name that `target` uses for something else is numbered, so that the meaning stays.

    >>> from phonodsl.language.reader import parse
    >>> mine = parse("inventory p t a\\nclass C = {p}")
    >>> other = parse("inventory p t a\\nclass C = {p, t}\\nconstraint NoCoda: *C # weight 2")
    >>> print(borrowed(mine, other, "NoCoda", weighted=False).text)
    inventory p t a
    class C = {p}
    <BLANKLINE>
    class C2 = {p, t}
    constraint NoCoda: *C2 #
    <BLANKLINE>
    """
    wanted = next((each for each in source.constraints if each.name == name), None)
    if wanted is None:
        raise PhonodslError(f"There is no constraint `{name}` to take.")
    for own in target.constraints:
        if _meaning(own) == _meaning(wanted):
            raise PhonodslError(f"Your grammar has this already, as `{own.name}`.")
    copying = _Copying(target, source)
    line = copying.constraint(wanted, weighted)
    lines = [*copying.declarations, *(f"// {each}" for each in comment.splitlines()), line]
    try:
        grown = extended(target, "\n" + "\n".join(lines))
    except GrammarError as error:
        reason = error.diagnostics[0].message
    else:
        if _meaning(wanted) in map(_meaning, grown.constraints):
            return grown
        reason = "the two grammars differ in their segments or features"
    raise PhonodslError(f"`{name}` would not mean the same in your grammar: {reason}.")


class _Copying:
    """Statements of `source` respelled for `target`. `declarations` gathers what they need."""

    def __init__(self, target: Specification, source: Specification) -> None:
        self.declarations: list[str] = []
        self._target, self._source = target, source
        self._reading = read(self_contained(source))  # Included declarations may be needed too.
        self._names: dict[tuple[str, str], str] = {}
        self._taken = set(target.inventory.codes)
        self._taken |= {name for kind in _KINDS for name in _declared(target, kind)}

    def constraint(self, wanted: Constraint, weighted: bool) -> str:
        line = self._reading.document.of("constraint")[self._source.constraints.index(wanted)]
        edits = {}
        if not weighted and (weight := line.find("weight")):
            edits[weight.start, weight.end] = ""
        names = {each.name for each in self._target.constraints}
        if (title := line.find("TITLE_TEXT")) and title.value in names:
            edits[title.start, title.end] = _numbered(title.value, names)
        return self._respelled(line, edits)

    def _respelled(self, statement: Node, edits: dict[tuple[int, int], str]) -> str:
        for use in self._reading.references:
            place = use.place
            if use.kind in _KINDS and statement.start <= place.start < statement.end:
                new = self._name_for(use.kind, use.name)
                if new != use.name:
                    edits[place.start, place.end] = place.text.replace(use.name, new)
        text = statement.text
        for (start, end), new in sorted(edits.items(), reverse=True):
            text = text[: start - statement.start] + new + text[end - statement.start :]
        return text.rstrip()

    def _name_for(self, kind: str, name: str) -> str:
        """What `target` calls it, after declaring it there if need be."""
        if (kind, name) not in self._names:
            self._names[kind, name] = name
            if _declared(self._target, kind).get(name) != _declared(self._source, kind)[name]:
                new = _numbered(name, self._taken) if name in self._taken else name
                self._names[kind, name] = new
                self._taken.add(new)
                label = self._reading.definitions[kind, name]
                statement = next(s for s in self._reading.document.of(kind) if label in s.children)
                renaming = {(label.start, label.end): label.text.replace(name, new)}
                self.declarations.append(self._respelled(statement, renaming))
        return self._names[kind, name]


def _declared(spec: Specification, kind: str) -> dict[str, object]:
    tiers = {tier.name: tier.members for tier in spec.tiers}
    named = (spec.classes, spec.patterns, spec.nodes, spec.scales, tiers)
    return {**named[_KINDS.index(kind)]}


def _meaning(constraint: Constraint) -> object:
    return constraint.pattern, constraint.required, constraint.tier and constraint.tier.members


def _numbered(name: str, taken: Container[str]) -> str:
    return next(f"{name}{number}" for number in count(2) if f"{name}{number}" not in taken)
