"""How a back end declares its settings, and how given values are checked against them.

`train`, the command line, the estimators and the model file all read these declarations.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self

from phonodsl.errors import PhonodslError


@dataclass(frozen=True)
class Setting:
    """One setting. `needs` lists another setting's values under which alone this one applies."""

    type: type
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    needs: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain Python one, since a parameter grid may hand over NumPy's."""
        if self.choices:
            fits, wanted = value in self.choices, "one of " + ", ".join(self.choices)
        elif self.type in (int, float):
            numeric = isinstance(value, Integral if self.type is int else Real)
            fits = numeric and self.low <= value <= self.high and abs(value) < 1e300
            fits = fits and not isinstance(value, bool)
            wanted = "a whole number" if self.type is int else "a number"
            if self.high < math.inf:
                wanted += f" from {self.low:g} to {self.high:,}"
            elif self.low > -math.inf:
                wanted += f" of {self.low:g} or more"
        elif self.type is bool:
            fits, wanted = value in (True, False), "true or false"
        else:
            fits, wanted = isinstance(value, str), "text"
        if not fits:
            raise PhonodslError(f"The setting {name} must be {wanted}, not {value!r}.")
        return self.type(value)


def setting(type_: type, default: Any, help_: str, **conditions: Any) -> Any:
    """Declare a field of a `Settings` class."""
    return field(default=default, metadata={Setting: Setting(type_, default, help_, **conditions)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A kind of model: its name, the class that implements it, and its settings as fields."""

    kind: ClassVar[str]
    implementation: ClassVar[str]
    default_frequency: ClassVar[str] = "counts"
    recipes: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    extra_segments: str | None = setting(
        str, None, "Segments to know besides the corpus's, separated by spaces."
    )

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata[Setting] for each in fields(cls)}

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values, each of its declared type and range. None counts as not given."""
        declared = cls.declared()
        for name in given:
            if name not in declared:
                raise PhonodslError(
                    f"A model of kind {cls.kind} has no setting {name!r}. "
                    f"Its settings are: {', '.join(declared)}."
                )
        return {
            name: declared[name].checked(name, value)
            for name, value in given.items()
            if value is not None
        }

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Self:
        """The defaults, overridden by the recipe if one is named, overridden by what is given."""
        given = cls.checked(given)
        settings = cls(**{**cls.recipes.get(given.get("recipe", ""), {}), **given})
        for name, declared in cls.declared().items():
            if declared.needs and given.get(name, declared.default) != declared.default:
                other, *values = declared.needs
                if getattr(settings, other) not in values:
                    raise PhonodslError(
                        f"The setting {name} applies only when {other} is {' or '.join(values)}, "
                        f"and here {other} is {getattr(settings, other)}."
                    )
        return settings
