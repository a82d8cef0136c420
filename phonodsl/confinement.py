"""Keeping a job to one folder, for a front that must not reach the rest of the disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from phonodsl.errors import PhonodslError

_folders: ContextVar[tuple[Path, ...]] = ContextVar("confinement", default=())
"""The job's own folder, then those that it may only read. With none, it is not confined."""


@contextmanager
def confined_to(folder: Path, readable: Iterable[Path] = ()) -> Iterator[None]:
    """Within the block, files are written only in `folder`, and read only there or in `readable`.

    >>> with confined_to(Path("project")):
    ...     check_allowed("project/../words.csv")
    Traceback (most recent call last):
    phonodsl.errors.PhonodslError: project/../words.csv is outside the project's folder. ...
    """
    with _folders.set(tuple(each.resolve() for each in (folder, *readable))):
        yield


def check_allowed(path: str | os.PathLike[str], *, writing: bool = False) -> None:
    """Refuse a path that leads outside, by `..` or by a link, whether or not a file is there."""
    folders = _folders.get()
    if not folders:
        return
    try:
        real = Path(os.path.realpath(path))
    except OSError, ValueError:
        raise PhonodslError(f"No file can have the name {os.fspath(path)!r}.") from None
    if not any(map(real.is_relative_to, folders[:1] if writing else folders)):
        raise PhonodslError(
            f"{os.fspath(path)} is outside the project's folder. Put a copy of it there."
        )
