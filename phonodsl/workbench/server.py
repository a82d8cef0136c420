"""What each request is answered by: the project's files, a query, a job or the editor's socket."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from phonodsl.datasets.registry import SHIPPED
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import MAX_FILE_BYTES
from phonodsl.workbench.guards import Guard
from phonodsl.workbench.processes import Jobs, relay_editor
from phonodsl.workbench.project import ChangedOutside, Project
from phonodsl.workbench.tasks import QUERIES, perform

MAX_REQUEST_BYTES = 20_000_000

_STATIC = Path(__file__).parent / "static"
# Windows takes these from its registry, where other programs often set them wrongly.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".txt": "text/plain",
}

type Endpoint = Callable[[Request], Awaitable[Any]]


def make_app(folder: Path, hosts: Sequence[str], port: int, token: str) -> ASGIApp:
    project = Project(folder)
    jobs = Jobs(project)

    async def listing(request: Request) -> Any:
        shipped = [{"name": name, **each._asdict()} for name, each in SHIPPED.items()]
        files = await run_in_threadpool(project.files)
        limits = {"fileBytes": MAX_FILE_BYTES}
        place = {"folder": str(folder), "uri": folder.as_uri()}
        return {**place, "files": files, "shipped": shipped, "limits": limits}

    async def read(request: Request) -> Any:
        return await run_in_threadpool(project.read, request.query_params.get("name", ""))

    async def save(request: Request) -> Any:
        name, version = (request.query_params.get(key, "") for key in ("name", "version"))
        text = (await _body(request, MAX_REQUEST_BYTES)).decode(errors="replace")
        return {"version": await run_in_threadpool(project.save, name, text, version)}

    async def add(request: Request) -> Any:
        name, data = request.query_params.get("name", ""), await _body(request, MAX_FILE_BYTES)
        return {"name": await run_in_threadpool(project.add, name, data)}

    async def query(request: Request) -> Any:
        task, arguments = request.path_params["task"], await _body(request, MAX_REQUEST_BYTES)
        return await run_in_threadpool(perform, project, QUERIES, task, arguments)

    async def start(request: Request) -> Any:
        arguments = await _body(request, MAX_REQUEST_BYTES)
        return {"id": jobs.start(request.path_params["key"], arguments)}

    async def follow(request: Request) -> Any:
        return jobs.state(request.path_params["key"])

    async def stop(request: Request) -> Any:
        return await jobs.stop(request.path_params["key"])

    async def editor(socket: WebSocket) -> None:
        with project.confined():
            await relay_editor(socket)

    def api(method: str, path: str, endpoint: Endpoint) -> Route:
        return Route(f"/api/{path}", _answering(project, endpoint), methods=[method])

    routes = [
        Route("/", _page),
        Route("/{name}", _asset),
        api("GET", "project", listing),
        api("GET", "file", read),
        api("PUT", "file", save),
        api("POST", "file", add),
        api("POST", "query/{task}", query),
        api("POST", "job/{key}", start),
        api("GET", "job/{key}", follow),
        api("DELETE", "job/{key}", stop),
        WebSocketRoute("/api/editor", editor),
    ]
    return Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), hosts, port, token)


def _answering(project: Project, endpoint: Endpoint) -> Callable[[Request], Awaitable[Response]]:
    """The endpoint, confined to the project, with its result or the user's fault as JSON."""

    async def answer(request: Request) -> Response:
        try:
            with project.confined():
                return JSONResponse(await endpoint(request))
        except ChangedOutside as error:
            return JSONResponse({"error": str(error)}, 409)
        except PhonodslError as error:
            status = 413 if isinstance(error, LimitError) else 400
            return JSONResponse({"error": str(error)}, status)

    return answer


async def _body(request: Request, limit: int) -> bytes:
    too_large = LimitError(f"This is larger than the limit of {limit // 10**6:,} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _page(request: Request) -> Response:
    page = (_STATIC / "index.html").read_text(encoding="utf-8")
    return HTMLResponse(page.replace("{nonce}", request.scope["nonce"]))


def _asset(request: Request) -> Response:
    for file in _STATIC.iterdir():
        if file.name == request.path_params["name"] and file.suffix in _MEDIA_TYPES:
            return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])
    return Response("Not found.", 404, media_type="text/plain")
