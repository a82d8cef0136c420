"""The server's side of its other processes: one for each job, and one for each open editor.

Each ends when its standard input closes, so none outlives the server, even after a crash.
"""

import asyncio
import json
import secrets
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from pygls.uris import to_fs_path
from starlette.websockets import WebSocket, WebSocketDisconnect

from phonodsl.confinement import check_allowed
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.workbench.project import Project

MAX_JOBS = 4

_JOBS_REMEMBERED = 30
_LONGEST_MESSAGE = 2**30


class Jobs:
    """A job only computes. Its files are written here once it has finished, or else never.

    A job's state has a `status`, which is running, done, failed or stopped, and with it `progress`,
    a `result` or an `error`. It outlasts the page, so a reload loses no work.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._states: dict[str, dict[str, Any]] = {}
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, task: str, arguments: bytes) -> str:
        if len(self._running) >= MAX_JOBS:
            raise LimitError(f"{MAX_JOBS} jobs are running already. Wait for one, or stop it.")
        for old in [key for key in self._states if key not in self._running][:-_JOBS_REMEMBERED]:
            del self._states[old]
        key = secrets.token_hex(8)
        self._states[key] = {"status": "running", "started": time.time()}
        self._running[key] = asyncio.create_task(self._run(key, task, arguments))
        self._running[key].add_done_callback(lambda _: self._running.pop(key))
        return key

    def state(self, key: str) -> dict[str, Any]:
        return self._states.get(key, {"status": "stopped"})

    async def stop(self, key: str) -> dict[str, Any]:
        if running := self._running.get(key):
            self._states[key] = {"status": "stopped"}
            running.cancel()
            await asyncio.wait([running])
        return self.state(key)

    async def _run(self, key: str, task: str, arguments: bytes) -> None:
        outcome = {"error": "The job ended early. The computer may have run out of memory."}
        async with _process("job_process", task) as process:
            with suppress(ConnectionError):
                await _write(process, arguments)
            async for message in _messages(process):
                event = json.loads(message)
                if "progress" in event:
                    self._states[key] |= event
                else:
                    outcome = event
                    break
        # With no `await` from here on, a job is either stopped or saved whole.
        try:
            if "error" in outcome:
                raise PhonodslError(outcome["error"])
            self._states[key] = {"status": "done", "result": self._saved(outcome["result"])}
        except PhonodslError as error:
            self._states[key] = {"status": "failed", "error": str(error)}

    def _saved(self, result: Any) -> Any:
        """Write the result's files. Where a name is taken, the command gets the new one too."""
        renamed = {
            name: self._project.add(name, text.encode())
            for name, text in result.pop("files", {}).items()
        }
        if renamed:
            result["command"] = [renamed.get(word, word) for word in result["command"]]
            result["saved"] = list(renamed.values())[-1]
            result["command"] += ["-o", result["saved"]]
        return result


async def relay_editor(socket: WebSocket) -> None:
    """Pass messages between the page's editor and a language server of its own."""
    await socket.accept()
    async with _process("editor_process") as process:

        async def answers() -> None:
            with suppress(WebSocketDisconnect):
                async for message in _messages(process):
                    await socket.send_text(message.decode())
                await socket.close()

        answering = asyncio.create_task(answers())
        try:
            async for message in socket.iter_text():
                _check_document(message)
                await _write(process, message.encode())
        except PhonodslError, ConnectionError:
            await socket.close(1008)
        finally:
            answering.cancel()


def _check_document(message: str) -> None:
    """Asked about a document that is not open, the language server would read it from disk."""
    try:
        document = (json.loads(message).get("params") or {}).get("textDocument")
        if document is not None:
            check_allowed(to_fs_path(document["uri"]) or "/", writing=True)
    except ValueError, AttributeError, LookupError, TypeError:
        raise PhonodslError("This is not a message for a language server.") from None


@asynccontextmanager
async def _process(module: str, *arguments: str) -> AsyncIterator[Process]:
    # Without -P, a file such as numpy.py in the project's folder would be run.
    command = [sys.executable, "-P", "-m", f"phonodsl.workbench.{module}", *arguments]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_MESSAGE
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def _write(process: Process, message: bytes) -> None:
    """Both kinds of process frame their messages as the Language Server Protocol does."""
    assert process.stdin is not None
    process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(message), message))
    await process.stdin.drain()


async def _messages(process: Process) -> AsyncIterator[bytes]:
    assert process.stdout is not None
    with suppress(asyncio.IncompleteReadError):
        while True:
            header = await process.stdout.readuntil(b"\r\n\r\n")
            yield await process.stdout.readexactly(int(header.split()[1]))
