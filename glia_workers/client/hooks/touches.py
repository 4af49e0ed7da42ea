"""Which files a tool's call has read or edited, and which parts of them."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from glia_workers.client.hooks import shell_commands
from glia_workers.client.hooks.events import (
    EDIT_TOOLS,
    SHELL_TOOLS,
    Event,
    first_text,
    native_path,
)
from glia_workers.core.model.occasion import Touch

_MOST_PARTS = 200  # files, or edits of one, in a call; a delivery has room for far fewer facts
# Each client has its own names for a tool's arguments.
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path")
_PATH_LIST_KEYS = ("files", "paths", "include")
_EDIT_LIST_KEYS = ("edits", "replacements")
_WRITTEN_KEYS = ("new_string", "newString", "new_str", "new_source", "newCode", "code")
_WRITTEN_KEYS_OF_A_FILE = ("content", "contents", "file_text")
_REMOVED_KEYS = ("old_string", "oldString", "old_str")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_START = "*** Begin Patch"
_PATCH_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_END_OF_FILE = 2**31  # the last line of a read that has a start and no end


def of_tool(event: Event, folder: str) -> tuple[Literal["read", "edit"], tuple[Touch, ...]]:
    """Return whether a tool has read or edited, and what. Relative paths start at `folder`."""
    given, is_edit = event.tool_input, event.tool in EDIT_TOOLS
    text = first_text(given, *_PATCH_KEYS)
    if _PATCH_START in text:  # Codex also applies patches through its shell
        is_edit, found = True, _of_patch(text)
    elif event.tool in SHELL_TOOLS:
        start = Path(folder, first_text(given, "workdir", "dir_path", "cwd", "working_directory"))
        is_edit, found = shell_commands.touched(text, start)
    else:
        found = _of_arguments(given)
    by_path: dict[str, Touch] = {}
    for touch in found[:_MOST_PARTS]:
        path = os.path.normpath(Path(folder, native_path(touch.path)))
        if path in by_path:
            by_path[path] = _joined(by_path[path], touch)
        elif "\0" not in path:
            by_path[path] = replace(touch, path=path)
    touches = tuple(by_path.values())
    if is_edit and event.is_before_tool:  # the text that will go is still there
        return "read", tuple(replace(t, written=t.removed, removed=()) for t in touches)
    return "edit" if is_edit else "read", touches


def _joined(first: Touch, second: Touch) -> Touch:
    """Return one touch for two of the same file."""
    lines = None
    if first.lines and second.lines:
        lines = (min(first.lines[0], second.lines[0]), max(first.lines[1], second.lines[1]))
    return Touch(first.path, lines, first.written + second.written, first.removed + second.removed)


def _of_arguments(given: dict[str, Any]) -> list[Touch]:
    """Return what a tool touched that names its files in its arguments."""
    path = first_text(given, *_PATH_KEYS)
    edits = [edit for edit in _items(given, _EDIT_LIST_KEYS) if isinstance(edit, dict)]
    found = [
        Touch(
            file,
            _lines(edit),
            _if_any(first_text(edit, *_WRITTEN_KEYS, *_WRITTEN_KEYS_OF_A_FILE)),
            _if_any(first_text(edit, *_REMOVED_KEYS)),
        )
        for edit in edits or [given]
        if (file := first_text(edit, *_PATH_KEYS) or path)
    ]
    return found + [Touch(f) for f in _items(given, _PATH_LIST_KEYS) if f and isinstance(f, str)]


def _lines(given: dict[str, Any]) -> tuple[int, int] | None:
    """Return the first and last line that a read asked for, or None for the whole file."""
    numbers = {key: value for key, value in given.items() if type(value) is int and value > 0}
    first = numbers.get("offset") or numbers.get("start_line") or numbers.get("startLine")
    last = numbers.get("end_line") or numbers.get("endLine")
    if "limit" in numbers:
        last = (first or 1) + numbers["limit"] - 1
    return (first or 1, last or _END_OF_FILE) if first or last else None


def _of_patch(patch: str) -> list[Touch]:
    """Return what a patch in Codex's format changes. Other clients use that format too."""
    pieces = _PATCH_FILE.split(patch)
    return [
        Touch(path.strip(), None, _runs(body, "+"), _runs(body, "-"))
        for path, body in zip(pieces[1::2], pieces[2::2], strict=True)
    ]


def _runs(body: str, sign: str) -> tuple[str, ...]:
    """Return each run of a patch's lines that start with a sign, without the signs."""
    runs = re.findall(rf"(?m)(?:^[{sign}].*\n?)+", body)
    return tuple("\n".join(line[1:] for line in run.splitlines()) for run in runs)


def _items(given: dict[str, Any], keys: tuple[str, ...]) -> list[Any]:
    """Return the first list at these keys, or an empty one."""
    return next((given[key] for key in keys if isinstance(given.get(key), list)), [])


def _if_any(text: str) -> tuple[str, ...]:
    return (text,) if text else ()
