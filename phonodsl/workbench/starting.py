"""Starting the workbench. The link is ready before the server's libraries have loaded."""

import os
import secrets
import socket
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

lazy import uvicorn

from phonodsl.errors import PhonodslError
lazy from phonodsl.workbench.server import make_app

ADDRESS = "127.0.0.1"

_USUAL_PORTS = range(20_000, 30_000)


def serve(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve the folder until Ctrl-C. `announce` is given the link as soon as it works."""
    try:
        folder.mkdir(exist_ok=True)
        os.chdir(folder)  # Messages and commands then name files as the user would.
    except OSError as error:
        raise PhonodslError(f"Cannot work in the folder {folder}: {error.strerror}.") from None
    folder = Path.cwd().resolve()
    with listen(folder, port) as listener, suppress(KeyboardInterrupt):
        port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
        announce(f"http://{ADDRESS}:{port}/{token}/")
        config = uvicorn.Config(
            make_app(folder, [ADDRESS, "localhost"], port, token),
            log_level="warning",
            lifespan="off",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([listener])


def listen(folder: Path, port: int | None) -> socket.socket:
    if port is None:
        # A browser keeps unsaved typing by port, so a folder gets the same one each time.
        with suppress(OSError):
            usual = _USUAL_PORTS[zlib.crc32(os.fsencode(folder)) % len(_USUAL_PORTS)]
            return socket.create_server((ADDRESS, usual))
    try:
        return socket.create_server((ADDRESS, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise PhonodslError(f"Cannot use port {port}: {reason}. Choose another.") from None
