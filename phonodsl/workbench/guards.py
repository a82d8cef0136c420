"""Who may talk to the server, and what its page may do.

Any web page that the user visits can send requests to this computer. So a request must name us as
its Host, which a rebound domain name can't; come from no other Origin; and carry the token. The
token starts every path, since a cookie would also go to any other server on this computer.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# The editor writes its own style sheet, which the nonce admits.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = (
    "This link is not the workbench's, or is from an earlier time that it ran.\n"
    "Open the link that `phonodsl workbench` printed when it last started.\n"
)


@dataclass(frozen=True)
class Guard:
    """Stands before the whole app, and gives each request that it lets through a `nonce`."""

    app: ASGIApp
    hosts: Sequence[str]
    port: int
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        nonce = secrets.token_urlsafe(16)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = {"Content-Security-Policy": _POLICY.format(nonce=nonce)}
                MutableHeaders(scope=message).update(_HEADERS | policy)
            await send(message)

        if self._admits(scope):
            await self.app({**scope, "nonce": nonce}, receive, send_guarded)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send_guarded)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host")
        port = "" if self.port == 80 else f":{self.port}"
        if host not in [name + port for name in self.hosts]:
            return False
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            return False
        given = scope["path"].removeprefix("/").partition("/")[0]
        return secrets.compare_digest(given.encode(errors="replace"), self.token.encode())
