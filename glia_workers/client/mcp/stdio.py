"""Serving MCP to one agent, on stdin and stdout."""

import os
import secrets
import signal
import warnings
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import anyio.to_thread
from mcp import MCPError
from mcp.server.stdio import stdio_server
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from glia_workers.client.mcp import server
from glia_workers.client.mcp.workspace import Agent, Workspace
from glia_workers.core.errors import GliaError, ProjectError
from glia_workers.core.project.paths import Project

_ROOTS_SECONDS = 5  # how long to wait for a client to list its open folders


def serve(folder: Path | None, around: str | None) -> None:
    """Serve until the client leaves or a signal comes.

    The project is `folder` if that is given, and is otherwise looked for from `around`.
    """
    connection = _Connection(folder, around)

    def leave(*_: object) -> None:
        # Exit at once, because the SDK's reader cannot be cancelled while it waits for a line.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        connection.close()
        os._exit(0)

    async def run() -> None:
        built = server.build(connection.identify)
        async with stdio_server() as (reader, writer):
            await built.run(reader, writer, built.create_initialization_options())

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, leave)
    try:
        anyio.run(run)
    except* OSError:
        pass  # the client went away in the middle of a reply
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        connection.close()


class _Connection:
    """The session of the one agent, and the workspace that is chosen for it."""

    def __init__(self, folder: Path | None, around: str | None) -> None:
        self._session = f"mcp-{secrets.token_hex(4)}"
        self._folder = _if_expanded(str(folder or os.environ.get("GLIA_WORKSPACE") or ""))
        # Claude Code does not promise to start a server in the project.
        self._around = _if_expanded(around) or os.getenv("CLAUDE_PROJECT_DIR")
        self._workspace: Workspace | None = None
        self._has_asked = False
        self._choosing = anyio.Lock()
        # With no project the handshake still succeeds, so that the agent can be told why.
        with suppress(GliaError):
            self._workspace = self._open()

    async def identify(self, request: server.Request) -> Agent:
        """Return the agent behind a request, opening its workspace if need be.

        If the project is uncertain, first ask the client, once, which folder it has open.
        """
        async with self._choosing:
            if not self._has_asked and not (self._workspace and self._workspace.is_known_project):
                self._has_asked = True
                if not self._folder and (root := await _first_root(request)):
                    self.close()
                    self._around = root
            self._workspace = self._workspace or await anyio.to_thread.run_sync(self._open)
        return Agent(self._workspace, self._session, server.client_name(request))

    def close(self) -> None:
        workspace, self._workspace = self._workspace, None
        if workspace:
            workspace.close()

    def _open(self) -> Workspace:
        try:
            project = Project.find(self._folder, around=self._around)
            return Workspace(project, named=bool(self._folder))
        except ProjectError as error:
            raise ProjectError(f"{error}. The user can set it in this server's entry") from None


def _if_expanded(path: str | None) -> str | None:
    """Return a path, or None if it is empty or holds an unexpanded `${variable}`.

    An editor with no folder open passes one or the other.
    """
    return path if path and "${" not in path else None


async def _first_root(request: server.Request) -> str | None:
    """Return the first folder that the client has open, or None if it cannot say.

    The home folder and the root of a file system do not count.
    """
    capabilities = request.session.client_capabilities
    has_roots = capabilities and capabilities.roots
    if not has_roots or request.protocol_version not in HANDSHAKE_PROTOCOL_VERSIONS:
        return None
    with anyio.move_on_after(_ROOTS_SECONDS), suppress(MCPError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # roots are deprecated, and some editors have no other way
        for root in (await request.session.list_roots()).roots:
            path = Path(url2pathname(urlsplit(str(root.uri)).path))
            if path.is_dir() and path not in (path.parent, Path.home()):
                return str(path)
    return None
