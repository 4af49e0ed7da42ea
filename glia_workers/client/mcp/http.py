"""Serving MCP to many agents, over streamable HTTP."""

import hashlib
import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import anyio.to_thread
import mcp_types as types
import psutil
from mcp.server import Server
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import RequestBodyLimitMiddleware, TransportSecuritySettings
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glia_workers.client.http import LOOPBACK, configured, listen, run
from glia_workers.client.mcp import arguments, server, tokens
from glia_workers.client.mcp.workspace import Agent, Sideline, Workspace, folder_named
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.project.paths import Project

_REQUEST_BYTES = 4 * 2**20  # the largest request body
_SESSION_HEADER = "mcp-session-id"


def serve(
    project: Project,
    host: str,
    port: int,
    names: Sequence[str],
    tls: tuple[Path, Path] | None,
    announce: Callable[[str], None],
    sideline: Sideline,
) -> None:
    """Serve a project until stopped, and pass the server's URL to `announce`.

    `names` are further host names that clients may use, and `tls` is a certificate and its key.
    """
    with (
        listen(host, port) as listener,
        closing(Workspace(project, named=True, sideline=sideline)) as workspace,
    ):
        config = configured(
            _application(workspace, _own_names(host, names)),
            ssl_certfile=tls[0] if tls else None,
            ssl_keyfile=tls[1] if tls else None,
        )
        try:
            config.load()
        except OSError as error:
            raise GliaError(f"cannot use the certificate and its key: {error}") from None
        scheme = "https" if tls else "http"
        announce(f"{scheme}://{_bracketed(host)}:{listener.getsockname()[1]}/mcp")
        run(config, listener)


def _application(workspace: Workspace, names: Sequence[str]) -> ASGIApp:
    """Build the ASGI application, which answers only to these host names and to a valid token."""

    async def identify(request: server.Request, project: str | None) -> Agent:
        root = workspace.project.root
        if project and not workspace.has_folder(folder_named(project, root)):
            raise InputError(f"this token is only for the project {root}; leave `project` out")
        name, client = _token(request).client_id, server.client_name(request)
        assert request.request
        # The stateless protocol has no connection, so a token and a client's name stand for one.
        is_stateful = request.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        connection = request.request.headers[_SESSION_HEADER] if is_stateful else f"{name} {client}"
        author = client
        if not tokens.is_from_environment(name):
            author = "/".join(filter(None, [name, client]))
        return Agent(workspace, _session(connection), author, _may_write(request), is_remote=True)

    built = server.build(identify, _may_write)
    _prefer_sessions(built)
    hosts = [name + port for name in map(_bracketed, names) for port in ("", ":*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    inner = built.streamable_http_app(
        json_response=True,
        max_request_body_size=_REQUEST_BYTES,
        session_idle_timeout=24 * 3600,  # as long as a working fact lasts
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
    )
    mended = RequestBodyLimitMiddleware(_mend_bodies(inner), _REQUEST_BYTES)
    return _require_token(mended, workspace)


def _mend_bodies(inner: ASGIApp) -> ASGIApp:
    """Wrap an application so that a broken character in a request becomes U+FFFD.

    Each body must arrive in one piece, as `RequestBodyLimitMiddleware` passes it on.
    """

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        async def receiving() -> Message:
            message = await receive()
            if body := message.get("body"):
                text = arguments.with_whole_characters(body.decode(errors="replace"))
                return {**message, "body": text.encode()}
            return message

        await inner(scope, receiving, send)

    return application


def _require_token(inner: ASGIApp, workspace: Workspace) -> ASGIApp:
    """Wrap an application so that every request needs a token.

    The wrapper also clears a session's working facts when the client closes the session.
    """

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await inner(scope, receive, send)
            return
        headers = Headers(scope=scope)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        token = tokens.find(workspace.project, secret.strip())
        if token is None or scheme.lower() != "bearer":
            message = "A bearer token is needed; see `glia token`."
            refusal = PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)
            return
        scopes = [] if token.read_only else ["write"]
        access = AccessToken(token="", client_id=token.name, scopes=scopes)
        # The SDK lets only this user go on with a session that it opened.
        scope["user"] = AuthenticatedUser(access)

        async def sending(message: Message) -> None:
            if scope["method"] == "DELETE" and message.get("status") == 200:
                await anyio.to_thread.run_sync(
                    workspace.end_session, _session(headers[_SESSION_HEADER])
                )
            await send(message)

        await inner(scope, receive, sending)

    return application


def _prefer_sessions(built: Server[Any]) -> None:
    """Offer only the protocol versions with a handshake, whose sessions tell agents apart."""

    async def discover(*_: object) -> types.DiscoverResult:
        return types.DiscoverResult(
            supported_versions=list(HANDSHAKE_PROTOCOL_VERSIONS),
            capabilities=built.get_capabilities(),
            instructions=built.instructions,
        )

    built.add_request_handler("server/discover", types.RequestParams, discover)


def _own_names(host: str, given: Sequence[str]) -> list[str]:
    """Return the host names that clients may use.

    A server that listens on every address also answers to the machine's name and addresses.
    """
    names = [*LOOPBACK, *given]
    if host not in ("0.0.0.0", "::"):
        return [*names, host]
    addresses = (address for card in psutil.net_if_addrs().values() for address in card)
    internet = (socket.AF_INET, socket.AF_INET6)
    return [*names, socket.gethostname(), *(a.address for a in addresses if a.family in internet)]


def _token(request: server.Request) -> AccessToken:
    """Return the token that `_require_token` attached to a request."""
    assert request.request
    token: AccessToken = request.request.user.access_token
    return token


def _may_write(request: server.Request) -> bool:
    return "write" in _token(request).scopes


def _session(connection: str) -> str:
    """Return the id of the session that stands for a connection."""
    return f"mcp-{hashlib.sha256(connection.encode(errors='replace')).hexdigest()[:10]}"


def _bracketed(host: str) -> str:
    """Put an IPv6 address in brackets, as a URL needs. Return any other host as it is."""
    return f"[{host}]" if host.count(":") > 1 else host
