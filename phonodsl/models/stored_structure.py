"""An inventory's syllables and boundaries in a model's file, laid out as in a grammar's JSON."""

from dataclasses import replace
from typing import Any

from phonodsl.phonology.inventory import ROOTS, Inventory, SegmentSet, Syllables
from phonodsl.phonology.patterns import Chain, Choice, OneOf, Pattern, Repeat, Role, in_roles


def with_stored_structure(
    inventory: Inventory,
    syllable: dict[str, Any] | None = None,
    boundary: dict[str, Any] | None = None,
) -> Inventory:
    """The reverse of `records.structure_record`. Raises ValueError or KeyError if it is garbled."""
    if boundary:
        symbols = tuple(filter(None, (boundary["morpheme"], boundary["root_mark"])))
        last = inventory.segments[1:][-len(symbols) :]
        if symbols != last or boundary["root"] not in (None, *ROOTS):
            raise ValueError("its boundaries are malformed")
        inventory = replace(inventory, boundaries=symbols, root=boundary["root"])
    if syllable:
        parts = {name: _pattern(record, inventory) for name, record in syllable.items()}
        inventory = replace(inventory, syllables=Syllables(**parts))
    return inventory


def _pattern(record: dict[str, Any], inventory: Inventory) -> Pattern:
    def members(segments: list[str]) -> SegmentSet:
        if not inventory.everything.issuperset(segments):
            raise ValueError("its syllables have segments outside its inventory")
        return frozenset(segments)

    match record:
        case {"segments": segments}:
            return OneOf(members(segments))
        case {"roles": roles}:
            return in_roles([members(roles[role.name.lower()]) for role in Role])
        case {"sequence": parts}:
            return Chain(tuple(_pattern(part, inventory) for part in parts))
        case {"choice": options}:
            return Choice(tuple(_pattern(option, inventory) for option in options))
    return Repeat(_pattern(record["repeat"], inventory))
