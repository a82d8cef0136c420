"""A grammar's natural classes, and the members and shortest description of any set."""

from collections.abc import Sequence

from phonodsl.errors import PhonodslError
from phonodsl.language.describing import describe_set, spell_bundle
from phonodsl.language.diagnostics import listed
from phonodsl.language.reader import parse_set
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.natural_classes import natural_classes, shortest_bundle
from phonodsl.phonology.specification import Specification, Tier
from phonodsl.phonology.table import Table


def classes(spec: Specification, sets: Sequence[str] = (), tier: str | None = None) -> Table:
    """A row for each of `sets` or, with none, for each natural class, among the tier's segments."""
    inventory = spec.inventory
    within = inventory.everything if tier is None else tier_named(spec, tier).members
    if not sets:
        found = natural_classes(inventory, within=within)
        descriptions = [spell_bundle(each.bundle) for each in found]
        return {"description": descriptions} | _membership(spec, [each.members for each in found])
    members = [parse_set(spec, text) & within for text in sets]
    return {
        "set": list(sets),
        "description": [describe_set(spec, each, within) if each else None for each in members],
        "natural": [shortest_bundle(inventory, each, within) is not None for each in members],
        **_membership(spec, members),
    }


def _membership(spec: Specification, sets: list[SegmentSet]) -> Table:
    names: dict[SegmentSet, list[str]] = {}
    for name, members in spec.classes.items():
        names.setdefault(members, []).append(name)
    return {
        "name": [", ".join(names.get(members, ())) for members in sets],
        "size": list(map(len, sets)),
        "members": [" ".join(spec.inventory.ordered(members)) for members in sets],
    }


def tier_named(spec: Specification, name: str) -> Tier:
    tiers = {tier.name: tier for tier in spec.tiers}
    if name not in tiers:
        raise PhonodslError(
            f"There is no tier `{name}`. The grammar has {listed(tiers) or 'none'}."
        )
    return tiers[name]
