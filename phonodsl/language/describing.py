"""The shortest way to write a set of segments."""

from phonodsl.language.spelling import spell_feature, spell_segment
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.natural_classes import Bundle, shortest_bundle
from phonodsl.phonology.specification import Specification


def spell_bundle(bundle: Bundle, complement: bool = False) -> str:
    """A feature matrix.

    >>> spell_bundle((("+", "approximant"), ("-", "back")), complement=True)
    '[^+approximant, -back]'
    """
    values = ", ".join(value + spell_feature(feature) for value, feature in bundle)
    return f"[{'^' if complement else ''}{values}]"


def describe_set(spec: Specification, members: SegmentSet, within: SegmentSet | None = None) -> str:
    """A natural class if the set is one, else a complement, a difference of two or a list.

    On a tier, `within` is the tier's segments, and the description may cover others besides.
    """
    inventory = spec.inventory
    within = inventory.everything if within is None else within
    if (bundle := shortest_bundle(inventory, members, within)) is not None:
        return spell_bundle(bundle)
    if members and (bundle := shortest_bundle(inventory, within - members, within)):
        return spell_bundle(bundle, complement=True)

    def listed(segments: SegmentSet) -> str:
        names = [spell_segment(segment, spec) for segment in inventory.ordered(segments)]
        return names[0] if len(names) == 1 else "{" + ", ".join(names) + "}"

    sets = (inventory.having(feature, value) for feature in inventory.features for value in "+-")
    around = within.intersection(*(each for each in sets if members <= each))
    outer = shortest_bundle(inventory, around, within) or ()
    left_out = around - members
    if members and len(outer) + len(left_out) < len(members):
        return f"{spell_bundle(outer)} except {listed(left_out)}"
    return listed(members)
