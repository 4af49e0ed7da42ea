"""The hooks that `setup` installs: each client's events, and the shape of its entries."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glia_workers.client.hooks import events
from glia_workers.client.setup import commands
from glia_workers.client.setup.edits import Hook, Plugin

_TIMEOUT_SECONDS = 10  # a hook gives up by itself long before, unless the machine has stalled
_ANY_FACT = ("prompt", "read", "edit")


@dataclass(frozen=True, slots=True)
class _Events:
    """A client's names for its events and tools. An empty name is an event that is not needed."""

    start: str = "SessionStart"
    prompt: str = "UserPromptSubmit"
    after_tool: str = "PostToolUse"
    compacting: str = "PreCompact"
    stop: str = "Stop"
    read_tools: tuple[str, ...] = ()
    edit_tools: tuple[str, ...] = ()  # with none, the hook runs after every tool
    shell_tools: tuple[str, ...] = ()  # which may read or edit


_EVENTS = {
    "claude-code": _Events(
        compacting="",  # its start hook runs again afterwards
        read_tools=("Read",),
        edit_tools=("Edit", "MultiEdit", "Write", "NotebookEdit"),
        shell_tools=("Bash",),
    ),
    "codex": _Events(edit_tools=("apply_patch",), shell_tools=("Bash",)),
    "cursor": _Events(
        *("sessionStart", events.CURSOR_PROMPT, "postToolUse", "preCompact", "stop"),
        read_tools=("Read",),
        edit_tools=("Write", "StrReplace", "Edit", "Delete"),
        shell_tools=("Shell",),
    ),
    "vscode": _Events(),  # it ignores matchers
    "gemini": _Events(
        *("SessionStart", "BeforeAgent", "AfterTool", "PreCompress", "AfterAgent"),
        read_tools=("read_file", "read_many_files"),
        edit_tools=("replace", "write_file"),
        shell_tools=("run_shell_command",),
    ),
    "opencode": _Events(
        *("", "chat.message", "tool.execute.after", "session.compacted", "session.idle"),
        read_tools=("read",),
        edit_tools=("edit", "multiedit", "write", "patch", "apply_patch"),
        shell_tools=("bash", "shell"),
    ),
}


def event_names(client: str, without: Collection[str] = ()) -> list[str]:
    """Return the events that need a hook while these kinds of delivery are off."""
    names = _EVENTS[client]
    needed_for = {
        names.start: ("start", *_ANY_FACT),  # it also tells of a compaction, or of `/clear`
        # Cursor does not wait for its start hook, and OpenCode has none.
        names.prompt: ("prompt", "start") if client in events.STARTING_LATE else ("prompt",),
        names.after_tool: ("read", "edit"),
        names.compacting: ("start", *_ANY_FACT),
        names.stop: ("stop",),
    }
    return [name for name, kinds in needed_for.items() if name and set(kinds) - set(without)]


def hooks(client: str, path: Path, without: Collection[str]) -> list[Hook]:
    """Return a client's hooks, for its file at `path`."""
    run: dict[str, Any] = {
        "type": "command",
        "command": commands.quoted(commands.hook(client, without)),
        "timeout": _TIMEOUT_SECONDS * (1000 if client == "gemini" else 1),
    }
    if client == "cursor":
        del run["type"]
    is_flat = client in ("cursor", "vscode")  # the others list groups of hooks
    names, found = _EVENTS[client], []
    for name in event_names(client, without):
        entry = run if is_flat else {"hooks": [run]}
        if name == names.after_tool and names.edit_tools:
            entry = {"matcher": "|".join(_tools(client, without)), **entry}
        elif name == "PreCompress":
            entry = {"matcher": "manual", **entry}  # "auto" comes before every request
        found.append(Hook(path, name, entry, is_versioned=is_flat))
    return found


def opencode_plugin(path: Path, without: Collection[str]) -> Plugin:
    """Return the plugin that stands in for hooks in OpenCode."""
    text = Path(__file__).with_name("opencode_plugin.js").read_text("utf-8")
    values = {
        "__TIMEOUT_MS__": 1000 * _TIMEOUT_SECONDS,
        "__TOOLS__": _tools("opencode", without),
        "__COMMAND__": commands.hook("opencode", without),
    }
    for name, value in values.items():
        text = text.replace(name, json.dumps(value), 1)
    return Plugin(path, text)


def plugin_command(text: str) -> list[str]:
    """Return the command line that the text of OpenCode's plugin runs, or [] if it is not ours."""
    found = re.search(r"(?m)^const \[PROGRAM, \.\.\.ARGUMENTS\] = (.*);$", text)
    return list(json.loads(found[1])) if found else []


def _tools(client: str, without: Collection[str]) -> list[str]:
    """Return the tools after which a client must run the hook."""
    names = _EVENTS[client]
    tools = [] if "read" in without else [*names.read_tools]
    tools += [] if "edit" in without else names.edit_tools
    return [*tools, *names.shell_tools] if {"read", "edit"} - set(without) else []
