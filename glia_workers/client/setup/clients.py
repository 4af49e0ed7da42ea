"""Where each client keeps its servers and its start-up hooks, and in what shape.

All are the user's own files, and name no project: the client starts the server in the folder that
it has open, so one set-up serves every project and every worktree.
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glia_workers.client.setup.edits import NAME, Hook, JsonServer, Part, TomlServer

CLIENTS = ("claude-code", "codex", "cursor", "vscode", "gemini", "windsurf", "zed")
_HOOK_SECONDS = 15  # how long a client lets the start-up hook run
_SERVER_START_SECONDS = 60  # how long Codex waits for the server, whose imports are slow when cold
CURSOR_PROMPT = "beforeSubmitPrompt"  # the event at which Cursor is about to send a prompt


@dataclass(frozen=True, slots=True)
class Client:
    """A coding agent, with the parts that `setup` adds to its configuration."""

    title: str
    servers: list[Part]
    hooks: list[Hook] = field(default_factory=list)
    rules: str = "AGENTS.md"  # the file that it prefers to AGENTS.md, if a project has it
    advice: str | None = None  # shown to the user after set-up


def command(*arguments: str) -> list[str]:
    """Return the command line that runs glia with this interpreter.

    An editor does not have the shell's PATH. `-P` keeps the project's own modules from standing in
    for ours.
    """
    return [sys.executable, "-P", "-m", "glia_workers", *arguments]


def shell_line(*arguments: str) -> str:
    """Return `command` quoted for a shell, with `--home` if GLIA_HOME is set."""
    home = _folder("GLIA_HOME")
    words = command(*(["--home", str(home)] if home else []), *arguments)
    return windows_line(words) if os.name == "nt" else shlex.join(words)


def windows_line(words: list[str]) -> str:
    """Join words and absolute paths into a line for any of Git Bash, PowerShell and cmd.

    Git Bash would drop backslashes. PowerShell takes a line that opens with a quote for a text and
    not a command, so the quote opens after a path's first slash.
    """
    words = [word.replace("\\", "/") for word in words]
    return " ".join(
        word if re.fullmatch(r"[\w./:-]+", word) else word.replace("/", '/"', 1) + '"'
        for word in words
    )


def entry(*options: str) -> dict[str, Any]:
    """Return the entry in a client's list of servers that starts `glia mcp` with these options."""
    program, *arguments = command("mcp", *options)
    server = {"command": program, "args": arguments}
    return {**server, "env": _environment()} if _environment() else server


def described(name: str) -> Client:
    """Return the client with this name from `CLIENTS`, with its paths on this machine."""
    home, typed = Path.home(), {"type": "stdio"}
    line = shell_line("session-start", name)
    run: dict[str, Any] = {"type": "command", "command": line, "timeout": _HOOK_SECONDS}
    match name:
        case "claude-code":
            moved = _folder("CLAUDE_CONFIG_DIR")
            # Without alwaysLoad, the model sees the tools only after it has searched for them.
            path, defaults = (moved or home) / ".claude.json", {"alwaysLoad": True}
            server = JsonServer(path, "mcpServers", typed | entry(), defaults)
            settings = (moved or home / ".claude") / "settings.json"
            hook = Hook(settings, "SessionStart", {"hooks": [run]})
            return Client("Claude Code", [server], [hook], "CLAUDE.md")
        case "codex":
            folder = _folder("CODEX_HOME") or home / ".codex"
            # Codex gives a server only the most basic variables, and those that are listed.
            wanted = {"env_vars": _variables(), "startup_timeout_sec": _SERVER_START_SECONDS}
            return Client(
                "Codex",
                [TomlServer(folder / "config.toml", "mcp_servers", entry(), wanted)],
                [Hook(folder / "hooks.json", "SessionStart", {"hooks": [run]})],
                advice="Codex runs a new hook only once you have trusted it in /hooks.",
            )
        case "cursor":  # it starts a user's servers in the home folder
            folder, named = home / ".cursor", typed | entry("--around", "${workspaceFolder}")
            del run["type"]
            events = ("sessionStart", CURSOR_PROMPT)  # it does not wait for the first of these
            both = [Hook(folder / "hooks.json", event, run, is_versioned=True) for event in events]
            return Client("Cursor", [JsonServer(folder / "mcp.json", "mcpServers", named)], both)
        case "vscode":
            path = _application_folder("Code") / "User" / "mcp.json"
            hooks = home / ".copilot" / "hooks" / f"{NAME}.json"
            hook = Hook(hooks, "SessionStart", run, is_versioned=True)
            return Client("VS Code", [JsonServer(path, "servers", typed | entry())], [hook])
        case "gemini":
            path = (_folder("GEMINI_CLI_HOME") or home) / ".gemini" / "settings.json"
            hook = Hook(path, "SessionStart", {"hooks": [run | {"timeout": 1000 * _HOOK_SECONDS}]})
            advice = "Gemini CLI starts servers only in folders that you have trusted."
            server = JsonServer(path, "mcpServers", entry())
            return Client("Gemini CLI", [server], [hook], "GEMINI.md", advice)
        case "windsurf":
            paths = [home / ".codeium" / "windsurf", _dot_config() / "devin"]
            paths = [path for path in paths if path.is_dir()] or paths[:1]
            files = [path / "mcp_config.json" for path in paths]
            return Client("Windsurf", [JsonServer(file, "mcpServers", entry()) for file in files])
    folder = _application_folder("Zed") if os.name == "nt" else _dot_config() / "zed"
    return Client("Zed", [JsonServer(folder / "settings.json", "context_servers", entry())])


def hook_output(name: str, text: str) -> dict[str, object]:
    """Return the JSON that a client's start-up hook must print to put text before the model."""
    if name == "cursor":
        return {"additional_context": text}
    said = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}
    return {**said, "additionalContext": text} if name == "vscode" else {**said}


def _environment() -> dict[str, str]:
    """Return the variables that a client must pass on for glia to use the same home folder."""
    home = _folder("GLIA_HOME")
    return {"GLIA_HOME": str(home)} if home else {}


def _variables() -> list[str]:
    """Return the names of the environment variables that decide what a server does."""
    from glia_workers.core.project.settings import Settings  # too slow an import for a hook

    ours = [
        f"GLIA_{name.upper()}" for name in ("home", "workspace", "project", *Settings.model_fields)
    ]
    return [*ours, "XDG_DATA_HOME", "GEMINI_API_KEY", "OPENAI_API_KEY"]


def _folder(variable: str) -> Path | None:
    """Return the absolute folder that an environment variable names, or None if it is not set."""
    named = os.environ.get(variable)
    return Path(named).expanduser().absolute() if named else None


def _dot_config() -> Path:
    return _folder("XDG_CONFIG_HOME") or Path.home() / ".config"


def _application_folder(name: str) -> Path:
    """Return the folder in which this operating system keeps an application's settings."""
    from platformdirs import user_config_path

    return user_config_path(name, appauthor=False, roaming=True)
