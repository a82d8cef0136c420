"""Setting the process up, and ending it cleanly whatever stops it."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

import click

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def prepare() -> None:
    # IPA must survive a pipe or a console whose code page cannot spell it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Our matrices are small: more threads gain nothing, and crawl when the machine is busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage among freshly loaded modules, and again at exit, is a sixth of a short run.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    for each in STOP_SIGNALS:
        if signal.getsignal(each) is signal.SIG_DFL:  # `nohup` has its own plan.
            signal.signal(each, _unwind)


def exit_after(error: OSError) -> NoReturn:
    """End on a fault of the system's, such as a full disk."""
    # Where Unix raises EPIPE, because the reader of a pipe has had enough, Windows raises EINVAL.
    closed_pipe = error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None
    with suppress(OSError):
        if not closed_pipe:
            place = f" ({error.filename})" if error.filename else ""
            click.echo(f"error: {error.strerror or error}{place}.", err=True)
    # Python would try to write what is left as it exits, and complain again.
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(1)


def _unwind(number: int, _: object) -> NoReturn:
    """By default the process would die on the spot, and leave its workers and drafts behind."""
    sys.exit(128 + number)


def _skip_last_collection() -> None:
    # PyTorch's libraries report each object that was not collected as a leak.
    if "torch" not in sys.modules:
        gc.freeze()
