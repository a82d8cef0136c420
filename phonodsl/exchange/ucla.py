"""A grammar as the UCLA Phonotactic Learner's constraint, feature and projection files."""

from dataclasses import replace
from itertools import product

from phonodsl.errors import PhonodslError
from phonodsl.exchange.projections import DEFAULT_TIER
from phonodsl.exchange.records import baseline_constraints
from phonodsl.exchange.ucla_key import Key
from phonodsl.language.diagnostics import listed
from phonodsl.language.spelling import spell_number
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.natural_classes import Bundle, shortest_bundle
from phonodsl.phonology.patterns import Boundary, Chain, Choice, Conjunction, OneOf, Pattern
from phonodsl.phonology.specification import Constraint, Specification, Tier
from phonodsl.phonology.words import Words
from phonodsl.reporter import note, option, warn

_BOUNDARY = "word_boundary"
_DEFAULT_GRAMS = 3
_MOST_GRAMS = 4


class _Inexpressible(Exception):
    """The reason why the format has no way to write a constraint."""


def ucla_files(spec: Specification) -> dict[str, str]:
    """The `grammar`, `features`, `projections` and `key`, or an error that names what won't go."""
    _check_features(spec)
    key = Key.of(spec)
    inventory = replace(spec.inventory, features=tuple(key.features.values()))
    lines, faults = [], []
    used: dict[Tier | None, list[list[str]]] = {tier: [] for tier in (None, *spec.tiers)}
    for constraint in spec.constraints:
        try:
            grams = _grams(constraint, inventory)
        except _Inexpressible as reason:
            faults.append(f"  {constraint.name}: {reason}")
            continue
        used[constraint.tier] += grams
        projection = key.tiers[constraint.tier.name] if constraint.tier else DEFAULT_TIER
        weight = "" if constraint.weight is None else f"\t{spell_number(constraint.weight)}"
        lines += [f"*{''.join(gram)}\t(tier={projection}){weight}\n" for gram in grams]
    lines += _baseline_lines(spec, inventory)
    projections = []
    for tier in spec.tiers:
        if not tier.roles and (bundle := shortest_bundle(inventory, tier.members)):
            projections.append(_projection(tier, bundle, used[tier], key))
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
    rows = zip(key.segments.values(), inventory.values, strict=True)
    table = [["", *inventory.features], *([name, *row] for name, row in rows)]
    return {
        "grammar": "".join(lines),
        "features": "".join("\t".join(row) + "\n" for row in table),
        "projections": "".join(projections),
        "key": key.text(),
    }


def _baseline_lines(spec: Specification, inventory: Inventory) -> list[str]:
    lines = []
    for constraint in baseline_constraints(spec):
        if not constraint.weight:
            continue
        try:
            ((matrix,),) = _grams(constraint, inventory)
        except _Inexpressible as reason:
            warn(
                f"The UCLA learner's format cannot hold the baseline, since {reason}. The weights "
                "were fitted with it: for ones that stand alone, fit with "
                f"{option('baseline', 'uniform')}."
            )
            return []
        lines.append(f"*{matrix}\t(tier={DEFAULT_TIER})\t{spell_number(constraint.weight)}\n")
    if lines:
        note(
            f"The last {len(lines)} constraints are the baseline, so scores there are penalty + "
            "baseline."
        )
    return lines


def ucla_words(spec: Specification, words: Words) -> str:
    """The learner's training file: each word in its spelling, with its count."""
    spellings = list(Key.of(spec).segments.values())
    segments = [spellings[code] for code in words.codes.tolist()]
    rows = zip(words.starts.tolist(), words.lengths.tolist(), words.counts.tolist(), strict=True)
    return "".join(
        f"{' '.join(segments[start : start + length])}\t{spell_number(count)}\n"
        for start, length, count in rows
    )


def _check_features(spec: Specification) -> None:
    inventory = spec.inventory
    if inventory.boundaries:
        raise PhonodslError(
            f"The UCLA learner would take {listed(inventory.boundaries)} for a segment, since it "
            f"has no morpheme boundaries. {option('to', 'att')} and {option('to', 'otsoft')} can "
            "express this grammar."
        )
    if not inventory.features:
        needy = listed(constraint.name for constraint in spec.constraints) or "its segments"
        raise PhonodslError(
            f"The UCLA learner's format needs features to express {needy}, and this grammar has "
            "none. Declare them with a `features` table."
        )


def _grams(constraint: Constraint, inventory: Inventory) -> list[list[str]]:
    """One sequence of matrices or, where an edge may be a boundary or a segment, one for each."""
    if isinstance(constraint.pattern, Conjunction):
        raise _Inexpressible("it is a conjunction")
    if not constraint.segmental:
        raise _Inexpressible("it speaks of syllables or morphemes")
    if constraint.required:
        raise _Inexpressible("it is a `require` constraint")
    if constraint.hard:
        raise _Inexpressible("it is hard; give it a large weight instead")
    if (constraint.weight or 0) < 0:
        raise _Inexpressible("its weight is negative")
    pattern = constraint.pattern
    parts = pattern.parts if isinstance(pattern, Chain) else (pattern,)
    if len(parts) > _MOST_GRAMS:
        raise _Inexpressible(f"it has {len(parts)} positions, and {_MOST_GRAMS} is the most")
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
    return ",".join(value + feature for value, feature in bundle)


def _projection(tier: Tier, bundle: Bundle, grams: list[list[str]], key: Key) -> str:
    """A projection shows only the features it lists, so those of its constraints are added."""
    needed = {
        value[1:] for gram in grams for each in gram for value in each.strip("[^]").split(",")
    }
    features = [
        spelled
        for name, spelled in key.features.items()
        if tier.using is None or name in tier.using or spelled in needed
    ]
    longest = max([min(tier.grams or _DEFAULT_GRAMS, _MOST_GRAMS), *map(len, grams)])
    shown = ", ".join([*features, _BOUNDARY])
    return f"{key.tiers[tier.name]} {_values(bundle)} : {shown}  Grams: {longest}\n"
