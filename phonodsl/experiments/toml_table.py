"""A table of an experiment file, whose values are checked as they are taken."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from phonodsl.errors import PhonodslError

_WANTED = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table",
}


@dataclass(frozen=True)
class TomlTable:
    """`place` says where the table stands, for messages."""

    values: Mapping[str, Any]
    place: str

    def fault(self, message: str) -> PhonodslError:
        return PhonodslError(f"{self.place}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this place before the message of any fault."""
        try:
            yield
        except PhonodslError as error:
            raise PhonodslError(f"{self.place}: {error}") from None

    def within(self, name: str, values: Mapping[str, Any]) -> TomlTable:
        return TomlTable(values, f"{self.place}, {name}")

    def only(self, known: Collection[str]) -> None:
        for name in self.values:
            if name not in known:
                near = get_close_matches(name, known, 1)
                advice = f"Did you mean {near[0]}?" if near else f"Use {', '.join(known)}."
                raise self.fault(f"there is no key {name!r} here. {advice}")

    def one(self, name: str, *kinds: type, default: Any = None) -> Any:
        if name not in self.values:
            return default
        return self._checked(name, self.values[name], kinds)

    def needed(self, name: str, *kinds: type) -> Any:
        if name not in self.values:
            raise self.fault(f"the key {name} is missing.")
        return self.one(name, *kinds)

    def several(self, name: str, *kinds: type) -> list[Any]:
        """A list. One value stands for a list of one, and a missing key for an empty list.

        >>> TomlTable({"corpora": "cmu"}, "x.toml").several("corpora", str)
        ['cmu']
        """
        given = self.values.get(name, [])
        listed = list(given) if isinstance(given, list | tuple) else [given]
        for at, value in enumerate(listed):
            if self._checked(name, value, kinds) in listed[:at]:
                raise self.fault(f"{name} lists {value!r} twice.")
        return listed

    def _checked(self, name: str, value: Any, kinds: tuple[type, ...]) -> Any:
        if type(value) in kinds or (type(value) is int and float in kinds):
            return value
        wanted = " or ".join(_WANTED[kind] for kind in kinds)
        raise self.fault(f"{name} must be {wanted}, not {value!r:.60}.")
