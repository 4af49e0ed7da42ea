"""The dashboard's HTTP server: it checks who is asking, and routes to `Views` and `Edits`."""

import asyncio
import dataclasses
import inspect
import json
import secrets
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import pydantic
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from glia_workers.client.dashboard.browser import Browser
from glia_workers.client.dashboard.edits import Edits
from glia_workers.client.dashboard.seen import ChangedError
from glia_workers.client.dashboard.views import Views
from glia_workers.client.http import LOOPBACK, configured, listen, run
from glia_workers.core.errors import ConflictError, GliaError, InputError, UnavailableError
from glia_workers.core.project.paths import Project

PORT = 8765
_REQUEST_BYTES = 8 * 2**20  # the largest request body: room for the longest fact, escaped
_JSON = "application/json"
_TYPES = {"css": "text/css", "html": "text/html", "js": "text/javascript", "svg": "image/svg+xml"}
_STATUSES = ((InputError, 400), (ConflictError, 409), (UnavailableError, 503), (Exception, 500))
_HEADERS = {
    # With Trusted Types and no policy, the page cannot turn a string into markup even by mistake.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # This keeps the token out of Referer. With no referrer at all, Origin could be `null`.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(project: Project, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve the dashboard on this machine until stopped, and pass its address to `announce`.

    With no `port`, use the default one, or any free port if that is taken.
    """
    try:
        listener = listen(LOOPBACK[0], PORT if port is None else port)
    except GliaError:
        if port is not None:
            raise
        listener = listen(LOOPBACK[0], 0)  # another project's dashboard may have it
    token = secrets.token_urlsafe(24)
    with listener, Browser(project) as memory, Browser(project) as background:
        application = _Dashboard(Views(memory, background), Edits(memory), token)
        announce(f"http://{LOOPBACK[0]}:{listener.getsockname()[1]}/?token={token}")
        run(configured(application, lifespan="off", ws="none", server_header=False), listener)


class _Dashboard:
    """The ASGI application of the dashboard.

    `GET /api/NAME` calls a method of `Views`, and `POST /api/NAME` one of `Edits`.
    """

    def __init__(self, views: Views, edits: Edits, token: str) -> None:
        self._token = token
        self._calls = {"GET": _routes(views), "POST": _routes(edits)}
        self._assets = {
            f"/assets/{file.name}": (file.read_bytes(), _TYPES[suffix])
            for file in files(__package__).joinpath("assets").iterdir()
            if (suffix := file.name.rpartition(".")[2]) in _TYPES
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except ClientDisconnect:
            return
        except asyncio.CancelledError:  # the server is stopping, and would print a traceback
            response = _refusal(503, "The dashboard was stopped before it could answer.")
        response.headers.update(_HEADERS)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        """Check a request's host, origin and token, and answer it."""
        # Another site can point its own name at this machine, or post to it. Any port will do,
        # since a tunnel may have changed it.
        host, path = request.headers.get("host", ""), request.scope["path"]
        if (host.rpartition(":")[0] or host).strip("[]") not in LOOPBACK:
            return _refusal(403, "Open the dashboard as 127.0.0.1 or localhost.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "Only the dashboard's own page may ask.")
        if path in self._assets and request.method == "GET":  # assets are public: no token
            return self._asset(path)
        # The token is not in a cookie, which would be sent to every other port of this machine too.
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        given = request.query_params.get("token", "") if path == "/" else bearer
        if not secrets.compare_digest(given.encode(errors="replace"), self._token.encode()):
            return _refusal(401, "Open the address that `glia dashboard` printed, with its token.")
        if path == "/" and request.method == "GET":
            return self._asset("/assets/index.html")
        if call := self._calls.get(request.method, {}).get(path):
            return await _answer(call, request)
        return _refusal(404, "There is nothing here.")

    def _asset(self, path: str) -> Response:
        data, kind = self._assets[path]
        return Response(data, media_type=kind)


def _routes(of: object) -> dict[str, Callable[..., object]]:
    """Map `/api/NAME` to each public method of an object, wrapped to validate its arguments."""
    found = inspect.getmembers(of, inspect.ismethod)
    return {f"/api/{name}": pydantic.validate_call(m) for name, m in found if name[0] != "_"}


async def _answer(call: Callable[..., object], request: Request) -> Response:
    """Call a route with the request's arguments, and return its result as JSON or its error."""
    try:
        given = await _body(request) if request.method == "POST" else dict(request.query_params)
        result = await run_in_threadpool(lambda: call(**given))
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        return _refusal(400, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")
    except (GliaError, OSError) as error:
        if isinstance(error, ChangedError) and request.headers.get("accept") == _JSON:
            return Response(_json(error.details), 409, media_type=_JSON)
        return _refusal(next(n for kind, n in _STATUSES if isinstance(error, kind)), str(error))
    return Response(_json(result), media_type=_JSON)


async def _body(request: Request) -> dict[str, Any]:
    """Return the JSON object in a request's body.

    Raise InputError if it is too large or not one.
    """
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > _REQUEST_BYTES:
            raise InputError(f"the request is larger than {_REQUEST_BYTES:,} bytes")
    try:
        given = json.loads(data)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError("the request must be a JSON object")
    return given


def _json(value: object) -> str:
    return json.dumps(value, default=dataclasses.asdict)


def _refusal(status: int, message: str) -> Response:
    return Response(message.encode(errors="replace"), status, media_type="text/plain")
