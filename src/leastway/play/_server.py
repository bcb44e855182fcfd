"""Serves the page, to this machine's own browser alone."""

from __future__ import annotations

import gc
import json
import re
import socket
from contextlib import suppress
from typing import TYPE_CHECKING

from leastway.errors import FileError, LeastwayError, TooLargeError, missing_extra

try:
    import uvicorn
    from starlette.applications import Starlette
    from starlette.datastructures import Headers, MutableHeaders
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import HTMLResponse, PlainTextResponse, Response
    from starlette.routing import Route
except ImportError:
    raise missing_extra("the page needs Starlette and uvicorn", "play") from None

from leastway.play._desk import Desk, OtherMapError, UnknownDrawingError
from leastway.play._pages import STATIC, page
from leastway.play._parcel import pack

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST, USUAL_PORT = "127.0.0.1", 8642
MOST_BYTES = 16 << 20
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # a tunnel may change the port
# Not left to the system, which on Windows may call a module text/plain.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def listen(port: int | None) -> socket.socket:
    """By default on the usual port, so that an open page finds a new server; or else on any."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise FileError(f"cannot listen on port {port}: {cause}; try another --port") from None


def serve(desk: Desk, listener: socket.socket) -> None:
    """Answer requests until Ctrl-C."""
    # Without this, each answer's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    gc.set_threshold(100_000)  # a long trace makes a million tuples, and no cycles
    server_for(desk).run([listener])


def server_for(desk: Desk) -> uvicorn.Server:
    config = uvicorn.Config(
        _guarded(_app(desk)),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_keep_alive=600,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def _app(desk: Desk) -> Starlette:
    # Every file is read here, so no request can name another file to be opened.
    files: dict[str, Response] = {
        file.relative_to(STATIC).as_posix(): Response(file.read_bytes(), media_type=kind)
        for file in STATIC.rglob("*")
        if (kind := _TYPES.get(file.suffix))
    }
    files[""] = HTMLResponse(page("play.html"))

    async def file(request: Request) -> Response:
        return files.get(request.path_params["name"]) or PlainTextResponse("no such page", 404)

    async def ask(request: Request) -> Response:
        # The work is done on the loop itself, so questions take turns.
        try:
            asked = json.loads(await request.body())
        except (ValueError, RecursionError, ClientDisconnect):
            return PlainTextResponse("the request is not JSON", 400)
        try:
            answer = desk.answer(request.path_params["question"], asked)
            return Response(pack(answer), media_type="application/octet-stream")
        except LeastwayError as error:
            statuses = {UnknownDrawingError: 409, OtherMapError: 410, TooLargeError: 413}
            said = str(error).encode(errors="backslashreplace")
            return PlainTextResponse(said, statuses.get(type(error), 400))
        except MemoryError:
            return PlainTextResponse("there is not enough memory for this", 413)

    routes = [Route("/_private/{question}", ask, methods=["POST"]), Route("/{name:path}", file)]
    return Starlette(routes=routes)


def _guarded(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_refusal(Headers(scope=scope)) or app)(scope, receive, send_with_headers)

    return guarded


def _refusal(headers: Headers) -> Response | None:
    """Any site can have a browser call this port, or point a name of its own at this machine."""
    host = headers.get("host", "").lower()
    if not _OWN_HOST.fullmatch(host):
        return PlainTextResponse(f"this server answers only to {HOST} and localhost", 403)
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("this server answers only its own page", 403)
    if "transfer-encoding" in headers:
        return PlainTextResponse("a request must give its length", 411)
    if int(headers.get("content-length", 0)) > MOST_BYTES:
        return PlainTextResponse(f"the request is over the limit of {MOST_BYTES >> 20} MiB", 413)
    return None
