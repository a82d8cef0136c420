"""The models other than grammars. Each module here is one kind, and is found by its name."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from phonodsl.errors import PhonodslError
lazy from phonodsl.models.backends.backend import Backend

KINDS = tuple(module.name.replace("_", "-") for module in iter_modules(__path__))


def backend_of(kind: str) -> type[Backend[Any]]:
    """The class of this kind: the one `Backend` that its module defines.

    >>> backend_of("ngram").settings_class().order
    3
    """
    if kind not in KINDS:
        raise PhonodslError(f"There is no kind of model {kind!r}. Choose from {', '.join(KINDS)}.")
    module = import_module(f"{__name__}.{kind.replace('-', '_')}")
    classes = [each for each in vars(module).values() if isinstance(each, type)]
    (backend,) = (
        each for each in classes if issubclass(each, Backend) and each.__module__ == module.__name__
    )
    return backend
