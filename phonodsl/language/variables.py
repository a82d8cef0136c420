"""The terms that depend on a binding: `[αback]`, `[αplace]` and `C$1`."""

from collections.abc import Sequence

from phonodsl.language.diagnostics import fault
from phonodsl.language.syntax import Node
from phonodsl.language.terms import Term, Use, Value, combined_set
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import OneOf


def feature_variable(
    inventory: Inventory, feature: str, key: str, opposite: bool, place: Node
) -> Term:
    sets: dict[Value, OneOf] = {
        bound: OneOf(inventory.having(feature, meant))
        for bound, meant in zip("+-", "-+" if opposite else "+-", strict=True)
    }
    return Term(lambda binding: sets[binding[key]], True, (Use(key, place, ("+", "-")),))


def node_variable(
    inventory: Inventory, features: Sequence[str], key: str, differing: bool, place: Node
) -> Term:
    """Each value is a group of segments that agree on all the node's features."""
    columns = [inventory.features.index(feature) for feature in features]
    alike: dict[str, list[str]] = {}
    for segment, row in zip(inventory.segments, inventory.values, strict=True):
        alike.setdefault("".join(row[column] for column in columns), []).append(segment)
    specified = inventory.everything.difference(alike.pop("0" * len(columns), ()))
    use = Use(key, place, tuple(map(frozenset, alike.values())), not differing, differing)
    if differing:
        return Term(lambda binding: OneOf(specified.difference(binding[key])), True, (use,))
    return Term(lambda binding: OneOf(frozenset(binding[key])), True, (use,))


def indexed(inventory: Inventory, term: Term, index: Node) -> Term:
    possible = inventory.everything if term.uses else term.members({})
    values = tuple(frozenset({segment}) for segment in inventory.ordered(possible))
    use = Use(index_key(index), index, values)
    bound = Term(lambda binding: OneOf(frozenset(binding[use.key])), True, (use,))
    return combined_set([bound, term], frozenset.intersection)


def index_key(index: Node) -> str:
    return "$" + (index.text[1:].lstrip("0") or "0")


def unindexed(term: Term, under: str) -> Term:
    """The term as a part that a match may skip, where an index would name nothing."""
    for use in term.uses:
        if use.is_index:
            raise fault(use.place, f"an index names one segment, so it cannot be under {under}")
    return term.uncertain()
