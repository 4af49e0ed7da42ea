"""Which files a call of a tool edits, and naming those files as the project does."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

# Every client's tools that write, in lower case and without underscores.
_EDITING_TOOLS = {
    *("edit", "multiedit", "write", "notebookedit", "patch", "applypatch", "delete", "create"),
    *("replace", "strreplace", "searchreplace", "writefile", "editfile", "deletefile"),
    *("createfile", "editnotebook", "editnotebookfile", "inserteditintofile"),
    *("replacestringinfile", "multireplacestringinfile"),
}
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file", "target_notebook")
_PATCH_KEYS = ("input", "patch", "patchText")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)
_DRIVE = re.compile(r"/?([A-Za-z]):[\\/]")
_LONGEST_PATH = 4096


def edited_by(tool: object, arguments: object) -> Iterator[object]:
    """Yield the paths that one call of a tool writes to. Most tools write to none."""
    if str(tool).removeprefix("copilot_").lower().replace("_", "") not in _EDITING_TOOLS:
        return
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        arguments = {"patch": arguments}
    several = arguments.get("replacements")
    for each in [arguments, *(several if isinstance(several, list) else ())]:
        if isinstance(each, dict):
            yield from filter(None, map(each.get, _PATH_KEYS))
    for patch in map(arguments.get, _PATCH_KEYS):
        if isinstance(patch, str):
            yield from _PATCHED.findall(patch)


def edited_in_blocks(content: object) -> list[object]:
    """Return the paths that the `tool_use` blocks of a message write to."""
    paths: list[object] = []
    for block in content if isinstance(content, list) else ():
        if isinstance(block, dict) and block.get("type") in ("tool_use", "tool_call"):
            paths += edited_by(block.get("name"), block.get("input"))
    return paths


class PathNamer:
    """Names a path relative to the checkout that it is in, or else to the client's folder."""

    def __init__(self, checkouts: Sequence[Path]) -> None:
        # The longest comes first, since a worktree may be inside the main checkout.
        self._roots = sorted((_normal(str(root)) for root in checkouts), key=len, reverse=True)

    def names(self, paths: Sequence[object], folder: str | None) -> list[str]:
        """Return the distinct names of those of `paths` that are paths at all."""
        valid = (path for path in paths if isinstance(path, str) and 0 < len(path) < _LONGEST_PATH)
        base = _normal(folder) if folder else ""
        return list(dict.fromkeys(self._name(_normal(path), base) for path in valid))

    def _name(self, path: str, base: str) -> str:
        if base and not (path.startswith(("/", f"{base}/")) or _DRIVE.match(path)):
            path = _normal(f"{base}/{path}")
        for root in filter(None, (*self._roots, base)):
            if path.startswith(f"{root}/"):
                return path[len(root) + 1 :]
        return path


@lru_cache(maxsize=1024)
def _normal(path: str) -> str:
    """Return a path with forward slashes and no `..`, whichever system it comes from."""
    if drive := _DRIVE.match(path):
        path = f"{drive[1].upper()}:/{path[drive.end() :]}"
    return posixpath.normpath(path.replace("\\", "/").encode(errors="replace").decode())
