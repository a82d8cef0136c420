"""A progress bar on standard error, shown only where someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

Advance = Callable[[float, str], None]
"""Report the steps done so far and a short status."""


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar while the block runs. With no `total`, the bar pulses."""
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
