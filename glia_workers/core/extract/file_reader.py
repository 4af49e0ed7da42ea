"""Reading one file for the index, or giving the reason to skip it."""

import hashlib
import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.extract.selection import Selection
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import is_secret_file

# The file may have turned into a link or a pipe since it was examined.
_FLAGS = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_FORBIDDEN_NAME = 123  # Windows's ERROR_INVALID_NAME, for a path such as `*.ts`
_DATABASES = (".db", ".db-wal", ".db-shm", ".sqlite", ".sqlite3", ".sqlite-shm", ".sqlite3-shm")
_MINIFIED_LINE = 5000  # code whose mean line is longer than this counts as minified
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".map", ".svg")


class Content(NamedTuple):
    """The result of reading a file: its text and hash, or the reason that it was skipped."""

    stat: str  # the file stat, or empty if the next scan must read the file again
    hash: str = ""
    text: str | None = None
    skipped: str | None = None  # why the file is not indexed


def read(selection: Selection, path: str) -> Content | None:
    """Read a file, or return None if there is none at the path. Disk errors are raised."""
    full = selection.root / path
    try:
        status = full.lstat()
        if stat.S_ISDIR(status.st_mode) or selection.links.follows(path):
            return None
        file_stat = "" if _was_just_written(status) else selection.stat_of(status)
        if reason := _reason_to_skip(selection, full, status):
            return Content(file_stat, skipped=reason)
        with os.fdopen(os.open(full, _FLAGS), "rb") as file:
            data = file.read(selection.max_bytes + 1) or b""
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:
        return Content("", skipped="cannot be read: permission denied")
    except OSError as error:
        if getattr(error, "winerror", None) == _FORBIDDEN_NAME:
            return None
        raise
    if len(data) > selection.max_bytes:
        return Content("", skipped=_too_large(selection))
    text = decode(data)
    if text is None:
        return Content(file_stat, skipped="binary")
    if path.endswith(_MINIFIABLE) and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        return Content(file_stat, skipped="minified")
    return Content(file_stat, f"{RECIPE}-{hashlib.sha256(data).hexdigest()[:32]}", text)


def _reason_to_skip(selection: Selection, full: Path, status: os.stat_result) -> str | None:
    """Return why a file must not be opened, or None if it may be."""
    if stat.S_ISLNK(status.st_mode):
        if Path(os.path.realpath(full)).is_relative_to(selection.root):
            return "a symbolic link; its target is indexed under its own name"
        advice = selection.links.advice(full.relative_to(selection.root).as_posix())
        return f"a symbolic link that leaves the project{advice}"
    if not stat.S_ISREG(status.st_mode):
        return "a pipe, socket or device"
    if is_secret_file(full.name):
        return "holds keys or credentials"
    if full.name.endswith(_DATABASES):
        return "a database"  # closing it would drop any lock that this process holds on it
    return _too_large(selection) if status.st_size > selection.max_bytes else None


def _too_large(selection: Selection) -> str:
    return f"larger than max_file_bytes ({selection.max_bytes:,})"


def _was_just_written(status: os.stat_result) -> bool:
    """Return whether another write could still come in the same tick of the file system's clock.

    Such a write could leave the file stat unchanged, so the stat cannot be trusted yet.
    """
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    # A round time suggests a coarse clock, like FAT's of 2 s. Otherwise 20 ms is enough.
    tick = 2 * 10**9 if changed % 10**7 == 0 else 2 * 10**7
    return abs(time.time_ns() - changed) < tick
