"""A grammar as the UCLA Phonotactic Learner's constraint, feature and projection files."""

import re
from itertools import product

from phonodsl.errors import PhonodslError
from phonodsl.exchange.projections import DEFAULT_TIER
from phonodsl.language.diagnostics import listed
from phonodsl.language.spelling import spell_feature, spell_number
from phonodsl.phonology.inventory import BOUNDARY_FEATURES, Inventory, SegmentSet
from phonodsl.phonology.natural_classes import Bundle, shortest_bundle
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf, Pattern
from phonodsl.phonology.specification import Constraint, Specification, Tier
from phonodsl.reporter import option, warn
from phonodsl.tables.writing import guard_formula

_BOUNDARY = "word_boundary"
_DEFAULT_GRAMS = 3
_PLAIN_NAME = re.compile(r'[^\s,;:="\[\]()]+')


class _Inexpressible(Exception):
    """The reason why the format has no way to write a constraint."""


def ucla_files(spec: Specification) -> dict[str, str]:
    """The `grammar`, `features` and `projections` files, or an error that names what won't go."""
    inventory = spec.inventory
    _check_names(spec)
    lines, faults = [], []
    used: dict[Tier | None, list[list[str]]] = {tier: [] for tier in (None, *spec.tiers)}
    for constraint in spec.constraints:
        try:
            grams = _grams(constraint, inventory)
        except _Inexpressible as reason:
            faults.append(f"  {constraint.name}: {reason}")
            continue
        used[constraint.tier] += grams
        projection = constraint.tier.name if constraint.tier else DEFAULT_TIER
        weight = "" if constraint.weight is None else f"\t{spell_number(constraint.weight)}"
        lines += [f"*{''.join(gram)}\t(tier={projection}){weight}\n" for gram in grams]
    projections = []
    for tier in spec.tiers:
        if bundle := shortest_bundle(inventory, tier.members):
            projections.append(_projection(tier, bundle, used[tier], inventory))
        else:
            users = listed(each.name for each in spec.constraints if each.tier == tier)
            faults.append(
                f"  the tier {tier.name}{f' of {users}' if users else ''}: no feature values pick "
                "out just its segments"
            )
    if faults:
        raise PhonodslError(
            "The UCLA learner's format holds only bans on a fixed sequence of natural classes, "
            "their complements and boundaries. It cannot express:\n" + "\n".join(faults) + "\n"
            f"{option('to', 'att')} and {option('to', 'otsoft')} can express any constraint."
        )
    rows = zip(inventory.segments, inventory.values, strict=True)
    table = [["", *map(spell_feature, inventory.features)], *([name, *row] for name, row in rows)]
    return {
        "grammar": "".join(lines),
        "features": "".join("\t".join(row) + "\n" for row in table),
        "projections": "".join(projections),
    }


def _check_names(spec: Specification) -> None:
    inventory = spec.inventory
    if not inventory.features:
        needy = listed(constraint.name for constraint in spec.constraints) or "its segments"
        raise PhonodslError(
            f"The UCLA learner's format needs features to express {needy}, and this grammar has "
            "none. Declare them with a `features` table."
        )
    features, tiers = map(spell_feature, inventory.features), [tier.name for tier in spec.tiers]
    names = [*features, *tiers]
    odd = [name for name in names if not _PLAIN_NAME.fullmatch(name) or name.isdecimal()]
    odd += [name for name in inventory.features if name.casefold() in BOUNDARY_FEATURES]
    odd += [name for name in tiers if name.casefold() == DEFAULT_TIER]
    odd += [name for name in inventory.segments if name in ("#", "<#", "#>")]
    if odd:
        raise PhonodslError(
            f"In the UCLA learner's files, {listed(odd)} would mean something else. "
            "Choose other names."
        )
    runnable = [name for name in (*inventory.segments, *names) if guard_formula(name) != name]
    if any(len(name) > 1 for name in runnable):
        warn(
            f"The learner needs {listed(runnable)} exactly as written, but a spreadsheet would "
            "take that for a formula. Open these files only in a text editor."
        )


def _grams(constraint: Constraint, inventory: Inventory) -> list[list[str]]:
    """One sequence of matrices or, where an edge may be a boundary or a segment, one for each."""
    if constraint.required:
        raise _Inexpressible("it is a `require` constraint")
    if constraint.hard:
        raise _Inexpressible("it is hard; give it a large weight instead")
    pattern = constraint.pattern
    parts = pattern.parts if isinstance(pattern, Chain) else (pattern,)
    within = constraint.tier.members if constraint.tier else inventory.everything
    positions = [_matrices(part, inventory, within) for part in parts]
    # A boundary with something on each side never matches.
    positions[1:-1] = [matrices[-1:] for matrices in positions[1:-1]]
    return list(map(list, product(*positions)))


def _matrices(part: Pattern, inventory: Inventory, within: SegmentSet) -> list[str]:
    match part:
        case Boundary():
            return [f"[+{_BOUNDARY}]"]
        case OneOf(members):
            return [_matrix(members & within, inventory, within)]
        case Choice((OneOf(members), Boundary())):
            return [f"[+{_BOUNDARY}]", _matrix(members & within, inventory, within)]
        case Choice():
            raise _Inexpressible("it has a variable, an index, an option or alternatives")
    raise _Inexpressible("it has a star or `...`; restate it on a tier")


def _matrix(members: SegmentSet, inventory: Inventory, within: SegmentSet) -> str:
    if not members:
        raise _Inexpressible("one of its positions matches no segment")
    if members == within:
        return f"[-{_BOUNDARY}]"
    for mark, segments in (("", members), ("^", within - members)):
        if bundle := shortest_bundle(inventory, segments, within):
            return f"[{mark}{_values(bundle)}]"
    listing = ", ".join(inventory.ordered(members))
    raise _Inexpressible(f"{{{listing}}} is neither a natural class nor the complement of one")


def _values(bundle: Bundle) -> str:
    return ",".join(value + spell_feature(feature) for value, feature in bundle)


def _projection(tier: Tier, bundle: Bundle, grams: list[list[str]], inventory: Inventory) -> str:
    """A projection shows only the features it lists, so those of its constraints are added."""
    needed = {
        value[1:] for gram in grams for each in gram for value in each.strip("[^]").split(",")
    }
    features = [
        spell_feature(name)
        for name in inventory.features
        if tier.using is None or name in tier.using or spell_feature(name) in needed
    ]
    longest = max([tier.grams or _DEFAULT_GRAMS, *map(len, grams)])
    return (
        f"{tier.name} {_values(bundle)} : {', '.join([*features, _BOUNDARY])}  Grams: {longest}\n"
    )
