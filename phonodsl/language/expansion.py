"""Spelling out variables, indices and conditions as a choice of plain patterns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from phonodsl.language.diagnostics import each, fault, past_limit
from phonodsl.language.resolver import RELATIONS, Resolver
from phonodsl.language.syntax import Node
from phonodsl.language.terms import Binding, Term, Value, chain, choice
from phonodsl.language.variables import index_key
from phonodsl.phonology.patterns import Chain, OneOf, Pattern, Single

MAX_BINDINGS = 25_000
"""Ways to give one constraint's variables and indices their values."""


@dataclass(frozen=True)
class _Condition:
    """A test on two indexed segments, which looks only at their `scales` if there are any."""

    left: str
    right: str
    holds: Callable[[str, str], bool]
    scales: tuple[Mapping[str, int], ...] = ()

    def met(self, binding: Binding) -> bool:
        return self.holds(next(iter(binding[self.left])), next(iter(binding[self.right])))


def expand(resolver: Resolver, term: Term, where: Node | None, place: Node) -> Pattern:
    """The pattern that matches wherever the term does, under some binding that meets `where`."""
    counts = Counter(use.key for use in term.uses)
    conditions = each(lambda c: _condition(resolver, c, counts), where.children if where else ())
    domains = _domains(term, counts, conditions)
    # An index that is used once can stand for all its fitting segments together.
    once = [key for key in domains if key.startswith("$") and counts[key] == 1]
    free = max(once, key=lambda key: len(domains[key]), default=None)
    ways = prod(len(values) for key, values in domains.items() if key != free)
    if ways > MAX_BINDINGS:
        message = f"this constraint's variables and indices have over {MAX_BINDINGS:,} combinations"
        raise past_limit(place, message, "index narrower classes, or split it into constraints")
    tests = ways * len(domains[free] if free else "1") * max(len(conditions), 1)
    cost = 10 + len(resolver.inventory.segments) // 4
    resolver.scope.spend(place, 10 * tests + ways * term.size * cost)
    if not domains:
        return term.build({})
    built = (term.build(binding) for binding in _bindings(domains, conditions, free))
    options = [option.parts if isinstance(option, Chain) else (option,) for option in built]
    possible = [parts for parts in options if OneOf(frozenset()) not in parts]
    resolver.scope.spend(place, len(possible) * term.size**2)
    return choice([chain(parts) for parts in _merged(possible)])


def _domains(
    term: Term, counts: Mapping[str, int], conditions: Sequence[_Condition]
) -> dict[str, list[Value]]:
    domains: dict[str, list[Value]] = {}
    for use in term.uses:
        # An index in the B of `A -> B` matches what is *not* that segment, so it rules none out.
        if use.key not in domains and (use.certain or not use.is_index):
            domains[use.key] = list(use.values)
        elif use.is_index and use.certain:
            allowed = set(use.values)
            domains[use.key] = [value for value in domains[use.key] if value in allowed]
    for key, values in domains.items():
        tests = [test for test in conditions if key in (test.left, test.right)]
        if key.startswith("$") and counts[key] == 1 and all(test.scales for test in tests):
            alike: dict[tuple[int | None, ...], set[str]] = {}
            for segment in (segment for value in values for segment in value):
                ranks = tuple(scale.get(segment) for test in tests for scale in test.scales)
                alike.setdefault(ranks, set()).add(segment)
            domains[key] = [frozenset(segments) for segments in alike.values()]
    return domains


def _bindings(
    domains: Mapping[str, list[Value]], conditions: Sequence[_Condition], free: str | None
) -> Iterator[Binding]:
    keys = [key for key in domains if key != free]
    for values in product(*(domains[key] for key in keys)):
        binding = dict(zip(keys, values, strict=True))
        if free is None:
            if all(condition.met(binding) for condition in conditions):
                yield binding
            continue
        fitting: set[str] = set()
        for segments in domains[free]:
            binding[free] = segments
            if all(condition.met(binding) for condition in conditions):
                fitting.update(segments)
        if fitting:
            yield binding | {free: frozenset(fitting)}


def _merged(options: list[tuple[Pattern, ...]]) -> list[tuple[Pattern, ...]]:
    """Join options that differ only in the set at one position."""
    for position in reversed(range(max(map(len, options), default=0))):
        groups: dict[tuple[Pattern | None, ...], list[tuple[Pattern, ...]]] = {}
        for parts in options:
            key: list[Pattern | None] = list(parts)
            if position < len(parts) and isinstance(parts[position], Single):
                key[position] = None
            groups.setdefault(tuple(key), []).append(parts)
        options = [
            tuple(
                choice([parts[position] for parts in group]) if part is None else part
                for part in key
            )
            for key, group in groups.items()
        ]
    return options


def _condition(resolver: Resolver, condition: Node, used: Mapping[str, int]) -> _Condition:
    indices = [node for node in condition.walk() if node.kind == "INDEX"]
    for index in indices:
        if index_key(index) not in used:
            hint = f"mark a segment with it, as in `C{index.text}`"
            raise fault(index, f"`{index.text}` is not in the pattern", hint)
    left, right = map(index_key, indices)
    if left == right:
        raise fault(condition, f"this compares `{left}` with itself")
    relation = next(child for child in condition.children if child.kind == "RELATION")
    compare = RELATIONS[relation.text]
    if condition.kind == "identity":
        if compare not in (RELATIONS["="], RELATIONS["!="]):
            hint = f"compare ranks, as in `sonority({left}) {relation.text} sonority({right})`"
            raise fault(relation, "segments can be compared only with `=` or `!=`", hint)
        return _Condition(left, right, compare)
    first, second = (resolver.ranks(c.children[0]) for c in condition.children if c.kind == "rank")
    amount = condition.find("AMOUNT")
    if amount and not re.fullmatch(r"[-+−–]?[0-9]+(\.[0-9]+)?", amount.text):
        raise fault(amount, f"expected a number, but found `{amount.text}`")
    bound = float(re.sub("[−–]", "-", amount.text)) if amount else 0

    def holds(one: str, other: str) -> bool:
        return one in first and other in second and compare(first[one] - second[other], bound)

    return _Condition(left, right, holds, (first, second))
