"""Where a job's warnings, notes and progress go, whether it should stop, and how remedies read.

Whoever starts a job passes these in with `report_to`. They hold for that thread or task alone, so
jobs that run side by side never hear of each other.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any
lazy import logging
lazy from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from phonodsl.errors import Cancelled, PhonodslWarning

type Advance = Callable[[float, str], None]
"""Report the steps done so far and a short status."""


def _python_warning(message: str) -> None:
    ours = str(Path(__file__).parent)
    warnings.warn(message, PhonodslWarning, skip_file_prefixes=(ours,))


def _log(message: str) -> None:
    logging.getLogger("phonodsl").info(message)


@contextmanager
def no_progress(title: str, total: float | None) -> Iterator[Advance]:
    yield lambda done, status: None


@contextmanager
def _terminal_bar(title: str, total: float | None) -> Iterator[Advance]:
    """A bar on standard error, only where someone is watching. With no `total`, it pulses."""
    if not sys.stderr.isatty():
        yield lambda done, status: None
        return
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total, status="")
        yield lambda done, status: bar.update(task, completed=done, status=status)


def _keyword(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


@dataclass(frozen=True, kw_only=True)
class Reporter:
    """A front's side of a job. The defaults suit a Python program."""

    warn: Callable[[str], None] = _python_warning
    note: Callable[[str], None] = _log
    progress: Callable[[str, float | None], AbstractContextManager[Advance]] = _terminal_bar
    cancelled: Callable[[], bool] = lambda: False
    option: Callable[[str, object], str] = _keyword
    command: Callable[[str], str] = "`{}()`".format


_current = ContextVar("reporter", default=Reporter())  # noqa: B039 - It is immutable.


@contextmanager
def report_to(**parts: Any) -> Iterator[None]:
    """Within the block, use these in place of the `Reporter` fields of the same names.

    >>> heard = []
    >>> with report_to(warn=heard.append):
    ...     warn("Two words were left out.")
    >>> heard
    ['Two words were left out.']
    """
    with _current.set(replace(_current.get(), **parts)):
        yield


def quietly() -> AbstractContextManager[None]:
    """For work that would only repeat the warnings and notes already given."""
    return report_to(warn=lambda message: None, note=lambda message: None)


def warn(message: str) -> None:
    """Tell the user of something that may make a result wrong, such as words left out."""
    _current.get().warn(message)


def note(message: str) -> None:
    """Tell the user what was chosen or done for them."""
    _current.get().note(message)


def stop_if_cancelled() -> None:
    if _current.get().cancelled():
        raise Cancelled


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Advance]:
    """Show progress while the block runs. Each step is also a chance to stop."""
    with _current.get().progress(title, total) as show:

        def advance(done: float, status: str) -> None:
            stop_if_cancelled()
            show(done, status)

        yield advance


def option(name: str, value: object = None) -> str:
    """A setting as the user would give it: `unknown='skip'` here, and a flag in a terminal.

    `name` is the Python keyword. A switch has the value True.
    """
    return _current.get().option(name, value)


def command(name: str) -> str:
    """A job as the user would start it: `fit()` here, and `phonodsl fit` in a terminal."""
    return _current.get().command(name)
