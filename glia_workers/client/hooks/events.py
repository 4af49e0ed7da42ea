"""Reading a client's hook event, and writing the answer that the client expects.

The clients' names do not clash, so one table serves them all. That also covers Cursor and VS Code
when they run the hooks that were installed for Claude Code.
"""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from glia_workers.core.model.occasion import Kind

CLIENTS = ("claude-code", "codex", "cursor", "vscode", "gemini", "opencode")
# What `--without` can turn off.
KINDS = ("start", "prompt", "read", "edit", "stop")
# The tools that read files, edit them, or run a command that may do either.
READ_TOOLS = {"Read", "read_file", "read_many_files", "read", "view"}
EDIT_TOOLS = {
    *("Edit", "MultiEdit", "Write", "NotebookEdit", "StrReplace", "Delete", "apply_patch"),
    *("replace", "write_file", "edit", "multiedit", "write", "patch", "create"),
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file"),
    *("insert_edit_into_file", "edit_notebook_file", "editFiles"),
}
SHELL_TOOLS = {"Bash", "Shell", "run_shell_command", "run_in_terminal", "bash", "shell"}
CURSOR_PROMPT = "beforeSubmitPrompt"
# The clients whose first prompt may have to bring the start-up context. Cursor does not wait for
# its start hook, and OpenCode's takes no text.
STARTING_LATE = ("cursor", "opencode")

_BEFORE_TOOL = "PreToolUse"  # `setup` does not install it, but a user may
_AFTER_TOOL = ("PostToolUse", "postToolUse", "AfterTool", "tool.execute.after")
_NAMES: dict[Kind, tuple[str, ...]] = {
    "start": ("SessionStart", "sessionStart", "session.created"),
    "prompt": ("UserPromptSubmit", CURSOR_PROMPT, "BeforeAgent", "chat.message"),
    "compacting": ("PreCompact", "preCompact", "PreCompress", "session.compacted"),
    "stop": ("Stop", "stop", "AfterAgent", "session.idle"),
}
_BYTE_ORDER_MARK = "\ufeff"


class Event:
    """One event of a client. A field that is missing, or has the wrong type, reads as empty."""

    def __init__(self, client: str, fields: dict[str, Any]) -> None:
        self.installed_for = client  # the client in whose settings the hook stands
        self.fields = fields
        self.name = self.text("hook_event_name", "hookEventName")
        self.tool = self.text("tool_name", "tool")
        self.transcript = self.text("transcript_path")
        self.conversation = self.text("conversation_id", "session_id", "sessionId", "sessionID")
        self.client = client  # the one that sent the event
        if "cursor_version" in fields:
            self.client = "cursor"
        elif client == "claude-code" and "github.copilot-chat" in self.transcript.lower():
            self.client = "vscode"

    @classmethod
    def parse(cls, client: str, data: bytes) -> Event:
        """Return the event in a hook's input, or an empty one if that is no JSON object."""
        try:
            # Cursor on Windows writes two byte order marks.
            text = data.decode(json.detect_encoding(data), "replace").lstrip(_BYTE_ORDER_MARK)
            fields = json.loads(text)
        except (ValueError, RecursionError):
            fields = None
        return cls(client, fields if isinstance(fields, dict) else {})

    def text(self, *keys: str) -> str:
        """Return the first of these fields that holds a text."""
        return first_text(self.fields, *keys)

    @property
    def tool_input(self) -> dict[str, Any]:
        """The arguments of the tool that the event is about."""
        given = self.fields.get("tool_input", self.fields.get("args"))
        if isinstance(given, str):  # JSON within JSON, or a patch by itself
            given = Event.parse("", given.encode(errors="replace")).fields or {"input": given}
        return given if isinstance(given, dict) else {}

    @property
    def kind(self) -> Kind | None:
        """The kind of occasion, or None for an event that is nothing to us.

        A shell command counts as a read, until `touches` has looked at it.
        """
        if self.name in (_BEFORE_TOOL, *_AFTER_TOOL):
            if self.tool in EDIT_TOOLS:
                return "read" if self.is_before_tool else "edit"
            return "read" if self.tool in READ_TOOLS | SHELL_TOOLS else None
        # Gemini CLI sends this before every request, when it only checks whether to compress.
        if self.name == "PreCompress" and self.text("trigger") == "auto":
            return None
        kind = next((kind for kind, names in _NAMES.items() if self.name in names), None)
        is_again = kind == "start" and self.text("source") in ("compact", "clear")
        return "compacted" if is_again else kind

    @property
    def is_before_tool(self) -> bool:
        return self.name == _BEFORE_TOOL

    @property
    def folder(self) -> str:
        """The folder that the agent works in. Of several that are open, the one with the file."""
        listed = self.fields.get("workspace_roots")
        listed = listed if isinstance(listed, list) else []
        roots = [native_path(root) for root in listed if root and isinstance(root, str)]
        file = native_path(first_text(self.tool_input, "file_path", "path"))
        roots.sort(key=lambda root: not file.startswith(root + os.sep))
        named = self.text("cwd", "directory") or os.environ.get("CURSOR_PROJECT_DIR", ".")
        return os.path.realpath(roots[0] if roots else native_path(named))

    def answer(self, text: str) -> dict[str, object]:
        """Return the JSON that puts a text before the model, or that says nothing."""
        if self.client == "cursor":
            said: dict[str, object] = {"additional_context": text} if text else {}
            return {"continue": True, **said} if self.name == CURSOR_PROMPT else said
        if not text:
            return {}
        said = {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}
        # Copilot's command line runs VS Code's hooks, and looks for the text at the top.
        is_copilot = self.client == "vscode" and self.name == "SessionStart"
        return {**said, "additionalContext": text} if is_copilot else said


def first_text(fields: dict[str, Any], *keys: str) -> str:
    """Return the first value at these keys that is a text and not empty, or else ""."""
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")


def native_path(path: str) -> str:
    """Return a path as the system writes it. Cursor on Windows sends c:/shop as /c:/shop."""
    has_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:3] == ":"
    return os.path.normpath(path[1:] if has_drive else path)
