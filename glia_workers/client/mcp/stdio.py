"""Serving MCP to one agent, on stdin and stdout."""

import io
import os
import secrets
import signal
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import anyio.to_thread
from mcp import MCPError
from mcp.server.stdio import stdio_server
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from glia_workers.client.mcp import arguments, server
from glia_workers.client.mcp.workspace import Agent, Sideline, Workspace, folder_named
from glia_workers.core.errors import GliaError, InputError, ProjectError
from glia_workers.core.project.paths import Project, enclosing_project
from glia_workers.core.system import stdin

_ROOTS_SECONDS = 5  # how long to wait for a client to list its open folders
_MOST_NAMED = 8  # projects that calls may name; each has a watcher and workers


def serve(folder: Path | None, around: str | None, sideline: Sideline) -> None:
    """Serve until the client leaves or a signal comes.

    The project is `folder` if that is given, and is otherwise looked for from `around`. `sideline`
    runs for each project that is served.
    """
    connection = _Connection(folder, around, sideline)

    def leave(*_: object) -> None:
        # Exit at once, because the SDK's reader cannot be cancelled while it waits for a line.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        connection.close()
        os._exit(0)

    async def run() -> None:
        built = server.build(connection.identify)
        messages = os.fdopen(stdin.take(), "rb", closefd=False)
        lines = anyio.wrap_file(_MendedLines(messages, "utf-8", "replace"))
        async with stdio_server(lines) as (reader, writer):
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


class _MendedLines(io.TextIOWrapper):
    """The client's messages, in which a broken character has become U+FFFD."""

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return arguments.with_whole_characters(super().readline(size))


class _Connection:
    """The session of the one agent, the workspace that is chosen for it, and those it names."""

    def __init__(self, folder: Path | None, around: str | None, sideline: Sideline) -> None:
        self._session = f"mcp-{secrets.token_hex(4)}"
        self._folder = _if_expanded(str(folder or os.environ.get("GLIA_WORKSPACE") or ""))
        # Claude Code does not promise to start a server in the project.
        self._around = _if_expanded(around) or os.getenv("CLAUDE_PROJECT_DIR")
        self._serve = partial(Workspace, sideline=sideline)
        self._workspace: Workspace | None = None
        self._named: dict[Path, Workspace] = {}  # by root
        self._has_asked = False
        self._choosing = anyio.Lock()
        # With no project the handshake still succeeds, so that the agent can be told why.
        with suppress(GliaError):
            self._workspace = self._open()

    async def identify(self, request: server.Request, project: str | None) -> Agent:
        """Return the agent behind a request, opening its workspace if need be."""
        async with self._choosing:
            if project:
                workspace = await anyio.to_thread.run_sync(self._open_named, project)
            else:
                workspace = await self._default(request)
        return Agent(workspace, self._session, server.client_name(request))

    def close(self) -> None:
        self._close_default()
        while self._named:
            self._named.popitem()[1].close()

    async def _default(self, request: server.Request) -> Workspace:
        """Return the workspace of the calls that name no project.

        If the project is uncertain, first ask the client, once, which folder it has open.
        """
        if not self._has_asked and not (self._workspace and self._workspace.is_known_project):
            self._has_asked = True
            if not self._folder and (root := await _first_root(request)):
                self._close_default()
                self._around = root
        self._workspace = self._workspace or await anyio.to_thread.run_sync(self._open)
        return self._workspace

    def _close_default(self) -> None:
        workspace, self._workspace = self._workspace, None
        if workspace:
            workspace.close()

    def _open(self) -> Workspace:
        """Open the project that the server was started for."""
        try:
            project = Project.find(self._folder, around=self._around)
        except ProjectError as error:
            advice = "Pass its folder as `project`, or the user can set it in this server's entry"
            raise ProjectError(f"{error}. {advice}") from None
        return self._named.pop(project.root, None) or self._serve(project, named=bool(self._folder))

    def _open_named(self, name: str) -> Workspace:
        """Return the workspace of the project around a folder that a call names.

        Unlike the user, an agent cannot make a project of a folder by naming it.
        """
        default = self._workspace
        folder = folder_named(name, default.project.root if default else Path())
        if default and default.has_folder(folder):
            return default
        if not folder.is_dir():
            raise InputError(f"the project {name!r} is not a folder; give its absolute path")
        if (root := enclosing_project(folder)) is None:
            problem = f"{folder} is in no git repository and has no memory"
            raise InputError(f"{problem}; the user can run `glia init` there")
        if root not in self._named:
            if len(self._named) >= _MOST_NAMED:
                raise InputError(f"a server opens {_MOST_NAMED} projects at most; restart it")
            self._named[root] = self._serve(Project.find(root, exact=True), named=False)
        return self._named[root]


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
