"""Names that the UCLA learner can read, and the key that leads back from them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from phonodsl.exchange.projections import DEFAULT_TIER
from phonodsl.files import Source, name_of, read_bytes
from phonodsl.language.features import feature_key
from phonodsl.phonology.inventory import BOUNDARY_FEATURES, Inventory
from phonodsl.phonology.specification import Specification
from phonodsl.tables.grid import parse_grid
from phonodsl.tables.writing import render_table, unguard_formula

_HEADER = ["kind", "original", "respelled"]
_SEGMENT = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Key:
    """The learner's spelling of every segment, feature and tier."""

    segments: dict[str, str]
    features: dict[str, str]
    tiers: dict[str, str]

    @classmethod
    def of(cls, spec: Specification) -> Key:
        """
        >>> from phonodsl.language.reader import parse
        >>> list(Key.of(parse('inventory t "t:" pʰ ʃ "3"')).segments.values())
        ['t', 't2', 'ph', 'esh', 'x3']
        """
        segments = spec.inventory.segments
        kept = {each for each in segments if _SEGMENT.fullmatch(each)}
        spelled = {}
        for segment in segments:
            if segment in kept:
                spelled[segment] = segment
            else:
                taken = {*kept, *spelled.values()}
                options = _numbered(_letters(segment).replace("_", ""))
                spelled[segment] = next(each for each in options if each not in taken)
        return cls(
            spelled,
            _names(spec.inventory.features, BOUNDARY_FEATURES),
            _names([tier.name for tier in spec.tiers], [DEFAULT_TIER]),
        )

    def changes(self) -> list[tuple[str, str, str]]:
        kinds = {"segment": self.segments, "feature": self.features, "tier": self.tiers}
        return [
            (kind, old, new)
            for kind, names in kinds.items()
            for old, new in names.items()
            if new != old.replace(" ", "_")
        ]

    def text(self) -> str:
        table = {name: [row[at] for row in self.changes()] for at, name in enumerate(_HEADER)}
        return render_table({**table}, "tsv", spreadsheet=True)


def originally_spelled(inventory: Inventory, key: Source) -> Inventory:
    """The learner's segments as they were before the export that wrote this key."""
    data = read_bytes(key)
    if not data.startswith("\t".join(_HEADER).encode()):  # It is some other file of that name.
        return inventory
    rows = (cells[:3] for _, cells in parse_grid(data, name_of(key)).rows())
    originals = {new: unguard_formula(old) for kind, old, new in rows if kind == "segment"}
    segments = tuple(originals.get(each, each) for each in inventory.segments)
    return replace(inventory, segments=segments)


def _names(names: Sequence[str], reserved: Iterable[str]) -> dict[str, str]:
    """Those that need no change choose first. No two may differ only in case or `_`."""
    taken = set(map(feature_key, reserved))
    spelled = {}
    for name in sorted(names, key=lambda name: not _NAME.fullmatch(name)):
        options = _numbered(_letters(name))
        spelled[name] = next(each for each in options if feature_key(each) not in taken)
        taken.add(feature_key(spelled[name]))
    return {name: spelled[name] for name in names}


def _numbered(stem: str) -> Iterable[str]:
    return chain([stem], (f"{stem}{number}" for number in count(2)))


def _letters(name: str) -> str:
    """ASCII that starts with a letter. Other letters go by their Unicode names, as `ŋ` by `eng`."""
    pieces = []
    for character in unicodedata.normalize("NFKD", name):
        if character.isascii():
            pieces.append(re.sub(r"\W", "", re.sub(r"[- ]", "_", character)))
        elif unicodedata.category(character) in ("Ll", "Lu", "Lo"):
            full = unicodedata.name(character, "x").partition(" WITH ")[0]
            pieces.append(re.findall(r"[A-Za-z0-9]+", full)[-1].lower())
    letters = "".join(pieces)
    return letters if letters[:1].isalpha() else f"x{letters}"
