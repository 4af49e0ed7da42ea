"""Reading one file, or saying why not."""

import hashlib
import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.extract.selection import RECIPE, Selection
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import is_secret_file

# The file may have turned into a link or a pipe since it was examined.
_FLAGS = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_DATABASES = (".db", ".db-wal", ".db-shm", ".sqlite", ".sqlite3", ".sqlite-shm", ".sqlite3-shm")
_MINIFIED_LINE = 5000  # the mean line length of code that no person reads
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".map", ".svg")


class Content(NamedTuple):
    stat: str
    hash: str = ""
    text: str | None = None
    skipped: str | None = None


def read(selection: Selection, path: str) -> Content | None:
    """None if there is no file there. An error of the disk itself is raised."""
    full = selection.root / path
    try:
        status = full.lstat()
        if stat.S_ISDIR(status.st_mode):
            return None
        file_stat = "" if _is_racy(status) else selection.stat_of(status)
        if reason := _refusal(selection, full, status):
            return Content(file_stat, skipped=reason)
        with os.fdopen(os.open(full, _FLAGS), "rb") as file:
            data = file.read(selection.max_bytes + 1) or b""
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:
        return Content("", skipped="cannot be read: permission denied")
    if len(data) > selection.max_bytes:
        return Content("", skipped=_too_large(selection))
    text = decode(data)
    if text is None:
        return Content(file_stat, skipped="binary")
    if path.endswith(_MINIFIABLE) and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        return Content(file_stat, skipped="minified")
    return Content(file_stat, f"{RECIPE}-{hashlib.sha256(data).hexdigest()[:32]}", text)


def _refusal(selection: Selection, full: Path, status: os.stat_result) -> str | None:
    if stat.S_ISLNK(status.st_mode):
        if Path(os.path.realpath(full)).is_relative_to(selection.root):
            return "a symbolic link; its target is indexed under its own name"
        return "a symbolic link that leaves the project"
    if not stat.S_ISREG(status.st_mode):
        return "a pipe, socket or device"
    if is_secret_file(full.name):
        return "holds keys or credentials"
    if full.name.endswith(_DATABASES):
        return "a database"  # closing it would drop any lock that this process holds on it
    return _too_large(selection) if status.st_size > selection.max_bytes else None


def _too_large(selection: Selection) -> str:
    return f"larger than max_file_bytes ({selection.max_bytes:,})"


def _is_racy(status: os.stat_result) -> bool:
    """Whether another write could still come within the same tick of the file system's clock."""
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    tick = 2 * 10**9 if changed % 10**7 == 0 else 2 * 10**7
    return abs(time.time_ns() - changed) < tick
