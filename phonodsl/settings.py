"""How a setting is declared: once, with its type, default, range and help.

The command's option, the Python keyword, the `name:key=value` form, the experiment's key, the
estimator's parameter and the model's file all follow from the declaration.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, ClassVar, Self

from phonodsl.errors import PhonodslError

FREQUENCIES = ("counts", "scaled", "equal", "types", "log")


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
    metavar: str | None = None

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain Python one, since a parameter grid may hand over NumPy's."""
        if not self._allows(value):
            raise PhonodslError(f"The setting {name} must be {self._wanted()}, not {value!r}.")
        return self.type(value)

    def _allows(self, value: Any) -> bool:
        if self.choices:
            return value in self.choices
        if self.type is bool:
            return value in (True, False)
        if self.type is str:
            return isinstance(value, str)
        number: Any = value
        if not isinstance(value, Real) or isinstance(value, bool) or not abs(number) < 1e300:
            return False
        return self.low <= number <= self.high and (self.type is float or number % 1 == 0)

    def _wanted(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.type not in (int, float):
            return "true or false" if self.type is bool else "text"
        number = "a whole number" if self.type is int else "a number"
        if self.high < math.inf:
            return f"{number} from {self.low:g} to {self.high:,}"
        return f"{number} of {self.low:g} or more" if self.low > -math.inf else number


def setting(type_: type, default: Any, help_: str, **conditions: Any) -> Any:
    """Declare a field of a `Settings` class."""
    return field(default=default, metadata={Setting: Setting(type_, default, help_, **conditions)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of one job, as fields. `job` names it, and a recipe is a set of other defaults.

    >>> CorpusSettings.resolve({"unknown": "skip"}).unknown
    'skip'
    """

    job: ClassVar[str] = "This"
    recipes: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {each.name: each.metadata[Setting] for each in fields(cls) if each.metadata}

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values, each of its declared type and range. None counts as not given."""
        declared, known = cls.declared(), [each.name for each in fields(cls)]
        for name in given:
            if name not in known:
                raise PhonodslError(
                    f"{cls.job} has no setting {name!r}. Its settings are: {', '.join(known)}."
                )
        return {
            name: declared[name].checked(name, value) if name in declared else value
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


@dataclass(frozen=True, kw_only=True)
class WordSettings(Settings):
    """What every job that reads words has."""

    unknown: str = setting(
        str,
        "error",
        "What to do about words with a segment that the model doesn't know.",
        choices=("error", "skip"),
    )


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(WordSettings):
    """What every job that trains on a corpus has."""

    frequency: str | None = setting(
        str,
        None,
        "Count each form as the corpus does, so that the rarest is 1, all alike, once, or as "
        "1 + log(count). Default: each whole word once, and onsets or other parts of words as "
        "the corpus does.",
        choices=FREQUENCIES,
    )


@dataclass(frozen=True, kw_only=True)
class SeedSettings(Settings):
    """What every job that draws random numbers has."""

    seed: int = setting(int, 0, "The same seed gives the same result.", high=2**63 - 1)
