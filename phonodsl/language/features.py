"""Finding a feature by its name, its usual abbreviation, or a prefix."""

import re
from collections.abc import Iterable, Mapping

from phonodsl.language.diagnostics import GrammarError, fault, listed, near_miss
from phonodsl.language.spelling import spell_feature
from phonodsl.language.syntax import LANGUAGE_VERSION, Node, unquoted
from phonodsl.phonology.feature_names import SYNONYMS, standard_name
from phonodsl.phonology.inventory import BOUNDARY_FEATURES

VARIABLES = "αβγδ@"

_LIKE_A_LABEL = re.compile(r"[A-Z].?|[hl]{1,2}")
_SYNONYMS_OF = {name: group for group in SYNONYMS for name in group}


def feature_key(name: str) -> str:
    """What two spellings of one feature name have in common."""
    return name.casefold().replace(" ", "_")


def plain_sign(sign: str) -> str:
    return "-" if sign in ("−", "–") else sign


def split_value(value: Node) -> tuple[str, str, str]:
    """The sign, the variable and the feature's name in `+voice`, `-αback` or `0"a,b"`."""
    text = value.text
    sign = plain_sign(text[0]) if text[0] in "+-−–0" else ""
    text = text[len(sign) :]
    # In `[+α]` there is nothing left for a name, so α is the name.
    variable = text[0] if text[0] in VARIABLES and sign != "0" and text[1:].strip() else ""
    name = text[len(variable) :].strip()
    return sign, variable, unquoted(name) if name.startswith('"') else name


def _abbreviates(written: str, name: str) -> bool:
    """`H` may be a tone, `cons` is not `constricted`, and `low` is not `low_tone`."""
    prefix = feature_key(written)
    meant, found = standard_name(prefix), standard_name(name)
    if prefix == meant or (found and prefix in _SYNONYMS_OF):
        return meant == found
    return not _LIKE_A_LABEL.fullmatch(written)


class Features:
    """An inventory's feature names and their aliases.

    If they are not `complete`, because a declaration failed, an unknown name is not reported.
    `version` is that of the grammar, for names given apart from its text. `doubts` collects
    warnings about names that only version 1 accepts.
    """

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str], complete: bool) -> None:
        self.names = tuple(names)
        self.aliases = dict(aliases)
        self.complete = complete
        self.version = LANGUAGE_VERSION
        self.doubts: list[tuple[Node, str, str]] = []
        self._exact = {feature_key(name): name for name in self.names}
        self._exact |= {feature_key(alias): name for alias, name in aliases.items()}

    def __contains__(self, name: str) -> bool:
        return feature_key(name) in self._exact

    def candidates(self, name: str, version: int = LANGUAGE_VERSION) -> list[str]:
        key = feature_key(name)
        if key in self._exact:
            return [self._exact[key]]
        keys = [other for other in _SYNONYMS_OF.get(key, ()) if other in self._exact]
        keys = keys or [
            other
            for other in self._exact
            if key and other.startswith(key) and (version == 1 or _abbreviates(name, other))
        ]
        return list(dict.fromkeys(self._exact[other] for other in keys))

    def find(self, name: str, place: Node) -> str:
        """The feature's declared name."""
        found = self.candidates(name, min(self.version, place.source.version))
        if len(found) == 1:
            if not self.candidates(name):
                full = spell_feature(found[0])
                hint = f"write `{full}` if that is meant, or else declare a feature `{name}`"
                self.doubts.append((place, f"`{name}` is read as `{full}`", hint))
            return found[0]
        if found:
            options = listed(map(spell_feature, found), "or")
            raise fault(place, f"`{name}` could be {options}", "write more of the name")
        if not self.complete:
            raise GrammarError
        raise fault(place, f"unknown feature `{name}`", self._hint(name))

    def add_alias(self, new: Node, old: Node) -> None:
        if new.value in self and not self.candidates(old.value):
            hint = f"the new name comes first: `alias feature {old.text} = {new.text}`"
            raise fault(new, f"`{new.value}` is already a feature", hint)
        feature = self.find(old.value, old)
        if self._exact.setdefault(feature_key(new.value), feature) != feature:
            raise fault(new, f"`{new.value}` is already a feature")
        self.aliases[new.value] = feature

    def _hint(self, name: str) -> str:
        names = [spell_feature(name) for name in self.names]
        if feature_key(name) in BOUNDARY_FEATURES:
            return "the boundary is `#`, and any segment is `[]`"
        if not names:
            return "this grammar has no features; declare them with `features` or `feature`"
        if any(sign in name for sign in "+-−–"):
            return "separate values with a comma or a space, as in `[+son, -cont]`"
        if longer := self.candidates(name, version=1):
            options = listed(map(spell_feature, longer), "or")
            return f"for {options}, write more of the name; or else declare a feature `{name}`"
        # A slip in an abbreviation is nearer to the start of a name than to the whole of it.
        hint = near_miss(name, [*names, *self.aliases]) or near_miss(name, names, max(len(name), 3))
        return hint or f"the features are {listed(names)}"
