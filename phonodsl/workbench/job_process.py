"""One long job, in a process that the server can end at any moment."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from phonodsl.errors import PhonodslError
from phonodsl.reporter import Advance, report_to
from phonodsl.workbench.project import Project
from phonodsl.workbench.tasks import JOBS, perform

_SECONDS_BETWEEN_REPORTS = 0.1


def main(task: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this.
    size = int(sys.stdin.buffer.readline().split()[1])
    sys.stdin.buffer.readline()
    arguments = sys.stdin.buffer.read(size)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    project = Project(Path.cwd().resolve())
    try:
        with project.confined(), report_to(progress=_progress):
            _send({"result": perform(project, JOBS, task, arguments)})
    except PhonodslError as error:
        _send({"error": str(error)})


def _end_with_the_server() -> None:
    # On Windows, a thread that waits in `read` keeps libraries from loading in the others.
    os.set_blocking(sys.stdin.fileno(), False)
    while True:
        with suppress(BlockingIOError):
            if not os.read(sys.stdin.fileno(), 1):
                os._exit(1)
        time.sleep(0.2)


@contextmanager
def _progress(title: str, total: float | None) -> Iterator[Advance]:
    last = 0.0

    def advance(done: float, status: str) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            share = float(done / total) if total else None
            _send({"progress": {"title": title, "share": share, "status": status}})

    advance(0, "")
    yield advance


def _send(event: dict[str, Any]) -> None:
    message = json.dumps(event, allow_nan=False).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%b" % (len(message), message))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1])
