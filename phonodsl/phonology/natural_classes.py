"""The sets of segments that a bundle of feature values can pick out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from phonodsl.errors import LimitError
from phonodsl.phonology.inventory import Inventory, SegmentSet

MAX_NATURAL_CLASSES = 50_000

Bundle = tuple[tuple[str, str], ...]
"""Feature values as (value, feature) pairs, such as `(("+", "voice"),)`."""


@dataclass(frozen=True)
class NaturalClass:
    """A set of segments and the shortest bundle that picks it out."""

    members: SegmentSet
    bundle: Bundle


def natural_classes(
    inventory: Inventory, features: Sequence[str] | None = None, within: SegmentSet | None = None
) -> list[NaturalClass]:
    """Every class once, shortest bundle first, starting with the class of all segments.

    Bundles use `+` and `-`, as in Hayes & Wilson (2008). `features` limits the features used,
    and `within` the segments that there are, as on a tier.

    >>> inventory = Inventory(("p", "b", "a"), ("syllabic", "voice"), ("--", "-+", "++"))
    >>> for each in natural_classes(inventory)[-2:]:
    ...     print(inventory.ordered(each.members), each.bundle)
    ['p'] (('-', 'voice'),)
    ['b'] (('-', 'syllabic'), ('+', 'voice'))
    """
    features = inventory.features if features is None else features
    values = [(value, feature) for feature in features for value in "+-"]
    found = list(_search(inventory, values, inventory.everything if within is None else within))
    return [NaturalClass(_members(inventory, mask), bundle) for mask, bundle in found]


def shortest_bundle(
    inventory: Inventory, members: SegmentSet, within: SegmentSet | None = None
) -> Bundle | None:
    """The fewest feature values that pick out just these segments, if any bundle does."""
    within = inventory.everything if within is None else within
    shared = [
        (value, feature)
        for feature in inventory.features
        for value in "+-"
        if members <= inventory.having(feature, value)
    ]
    narrowest = within.intersection(*(inventory.having(name, value) for value, name in shared))
    if not members or narrowest != members:
        return None
    wanted = _mask(inventory, members)
    return next(bundle for mask, bundle in _search(inventory, shared, within) if mask == wanted)


def _search(
    inventory: Inventory, values: list[tuple[str, str]], within: SegmentSet
) -> Iterator[tuple[int, Bundle]]:
    """Breadth first, so that each class is met first by its shortest bundle."""
    masks = [_mask(inventory, inventory.having(feature, value)) for value, feature in values]
    queue: list[tuple[int, tuple[int, ...]]] = [(_mask(inventory, within), ())]
    seen = {0, queue[0][0]}
    for mask, chosen in queue:
        yield mask, tuple(values[number] for number in sorted(chosen))
        for number, having in enumerate(masks):
            if (narrower := mask & having) not in seen:
                seen.add(narrower)
                queue.append((narrower, (*chosen, number)))
        if len(queue) > MAX_NATURAL_CLASSES:
            raise LimitError(
                f"These features make more than {MAX_NATURAL_CLASSES:,} natural classes. Remove "
                "features that the language doesn't use, or set redundant values to 0."
            )


def _mask(inventory: Inventory, members: SegmentSet) -> int:
    return sum(1 << inventory.codes[segment] for segment in members)


def _members(inventory: Inventory, mask: int) -> SegmentSet:
    return frozenset(each for code, each in enumerate(inventory.segments) if mask >> code & 1)
