"""Where each client keeps its servers and its hooks, and in what shape.

All are the user's own files, and name no project: the client starts the server in the folder that
it has open, so one set-up serves every project and every worktree.
"""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glia_workers.client.hooks.answering import OWN_HOOKS
from glia_workers.client.setup import commands, hook_entries
from glia_workers.client.setup.commands import folder_in
from glia_workers.client.setup.edits import (
    NAME,
    Hook,
    JsonServer,
    Part,
    Plugin,
    TomlServer,
    mentions_us,
)
from glia_workers.core.project import settings

CLIENTS = ("claude-code", "codex", "cursor", "vscode", "gemini", "opencode", "windsurf", "zed")
_SERVER_START_SECONDS = 60  # how long a client waits for the server, which is slow when cold


@dataclass(frozen=True, slots=True)
class Client:
    """A coding agent, with the parts that `setup` adds to its configuration."""

    title: str
    servers: list[Part]
    hooks: Sequence[Hook | Plugin] = ()
    rules: str = "AGENTS.md"  # the file that it prefers to AGENTS.md, if a project has it
    advice: str | None = None  # shown to the user after set-up


def entry(*options: str) -> dict[str, Any]:
    """Return the entry in a client's list of servers that starts `glia mcp` with these options."""
    program, *arguments = commands.glia("mcp", *options)
    server = {"command": program, "args": arguments}
    return {**server, "env": _environment()} if _environment() else server


def described(name: str, without: Collection[str] = ()) -> Client:
    """Return the client with this name from `CLIENTS`, with its paths on this machine.

    Its hooks are those that are needed while the kinds of delivery in `without` are off.
    """
    home, typed = Path.home(), {"type": "stdio"}

    def hooks(path: Path) -> list[Hook]:
        return hook_entries.hooks(name, path, without)

    match name:
        case "claude-code":
            moved = folder_in("CLAUDE_CONFIG_DIR")
            # Without alwaysLoad, the model sees the tools only after it has searched for them.
            path, defaults = (moved or home) / ".claude.json", {"alwaysLoad": True}
            server = JsonServer(path, "mcpServers", typed | entry(), defaults)
            settings = (moved or home / ".claude") / "settings.json"
            return Client("Claude Code", [server], hooks(settings), "CLAUDE.md")
        case "codex":
            folder = folder_in("CODEX_HOME") or home / ".codex"
            # Codex gives a server only the most basic variables, and those that are listed.
            wanted = {"env_vars": _variables(), "startup_timeout_sec": _SERVER_START_SECONDS}
            wanted["omit_tools_from"] = ["deferred"]  # or the model must first search for them
            return Client(
                "Codex",
                [TomlServer(folder / "config.toml", "mcp_servers", entry(), wanted)],
                hooks(folder / "hooks.json"),
                advice="Codex runs new or changed hooks only once you have trusted them in /hooks.",
            )
        case "cursor":  # it starts a user's servers in the home folder
            named = typed | entry("--around", "${workspaceFolder}")
            server = JsonServer(home / ".cursor" / "mcp.json", "mcpServers", named)
            return Client("Cursor", [server], hooks(home / OWN_HOOKS[name]))
        case "vscode":
            path = _application_folder("Code") / "User" / "mcp.json"
            server = JsonServer(path, "servers", typed | entry())
            return Client("VS Code", [server], hooks(home / OWN_HOOKS[name]))
        case "gemini":
            path = (folder_in("GEMINI_CLI_HOME") or home) / ".gemini" / "settings.json"
            advice = "Gemini CLI starts servers only in folders that you have trusted."
            server = JsonServer(path, "mcpServers", entry())
            return Client("Gemini CLI", [server], hooks(path), "GEMINI.md", advice)
        case "opencode":
            return _opencode(without)
        case "windsurf":
            paths = [home / ".codeium" / "windsurf", _dot_config() / "devin"]
            paths = [path for path in paths if path.is_dir()] or paths[:1]
            files = [path / "mcp_config.json" for path in paths]
            return Client("Windsurf", [JsonServer(file, "mcpServers", entry()) for file in files])
    folder = _application_folder("Zed") if os.name == "nt" else _dot_config() / "zed"
    return Client("Zed", [JsonServer(folder / "settings.json", "context_servers", entry())])


def _opencode(without: Collection[str]) -> Client:
    """Return OpenCode, which reads either of two files and has a plugin in place of hooks."""
    folder = _dot_config() / "opencode"
    paths = [folder / "opencode.json", folder / "opencode.jsonc"]
    paths.sort(key=lambda path: (not mentions_us(path), not path.exists()))
    local: dict[str, Any] = {"type": "local", "command": commands.glia("mcp")}
    local |= {"environment": _environment()} if _environment() else {}
    # In its code mode, OpenCode 2 lets the model reach the tools only from a script.
    defaults = {"timeout": 1000 * _SERVER_START_SECONDS, "codemode": False}
    server = JsonServer(paths[0], "mcp", local, defaults)
    plugin = hook_entries.opencode_plugin(folder / "plugins" / f"{NAME}.js", without)
    is_needed = hook_entries.event_names("opencode", without)
    return Client("OpenCode", [server], [plugin] if is_needed else [])


def _environment() -> dict[str, str]:
    """Return the variables that a client must pass on for glia to use the same home folder."""
    home = folder_in("GLIA_HOME")
    return {"GLIA_HOME": str(home)} if home else {}


def _variables() -> list[str]:
    """Return the names of the environment variables that decide what a server does."""
    ours = [f"GLIA_{name.upper()}" for name in ("home", "workspace", "project", *settings.NAMES)]
    return [*ours, "XDG_DATA_HOME", "GEMINI_API_KEY", "OPENAI_API_KEY"]


def _dot_config() -> Path:
    return folder_in("XDG_CONFIG_HOME") or Path.home() / ".config"


def _application_folder(name: str) -> Path:
    """Return the folder in which this operating system keeps an application's settings."""
    from platformdirs import user_config_path

    return user_config_path(name, appauthor=False, roaming=True)
