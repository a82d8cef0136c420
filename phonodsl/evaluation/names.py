"""What each of several models is called in a table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from phonodsl.errors import PhonodslError
from phonodsl.models.trainer import ModelSource, Trainer

Models = Mapping[str, ModelSource] | Iterable[ModelSource] | ModelSource


def named(models: Models) -> dict[str, Trainer]:
    """A file goes by its stem, unless another has the same; a model with no file, by its kind."""
    if isinstance(models, Mapping):
        found = {str(name): Trainer.of(model) for name, model in models.items()}
    else:
        single = isinstance(models, str) or not isinstance(models, Iterable)
        given: list[Any] = [models] if single else list(models)  # type: ignore[arg-type]
        trainers = [Trainer.of(each) for each in given]
        names = [_names(*each) for each in zip(given, trainers, strict=True)]
        stems = Counter(short for short, _ in names)
        found = {}
        for (short, full), trainer in zip(names, trainers, strict=True):
            name = base = short if stems[short] == 1 else full
            for copy in range(2, len(names) + 1):
                if name in found:
                    name = f"{base} ({copy})"
            found[name] = trainer
    if not found:
        raise PhonodslError("There is no model to evaluate.")
    return found


def _names(given: Any, trainer: Trainer) -> tuple[str, str]:
    """A short name, and a full one."""
    if isinstance(given, str | os.PathLike):
        full, path = os.fspath(given), trainer.source
        return (PurePath(path).stem + full.removeprefix(path) if path else full), full
    file = trainer.grammar.spec.path if trainer.grammar else None
    return (file.stem if file else trainer.kind), trainer.kind
