"""File stats, which tell whether a file may have changed without reading it."""

import os
from pathlib import Path


def of(status: os.stat_result) -> str:
    """Return the file stat: a text made of the file's size, times and inode."""
    # ctime and inode catch an edit or a move that keeps the size and the mtime.
    return f"{status.st_size:x} {status.st_mtime_ns:x} {status.st_ctime_ns:x} {status.st_ino:x}"


def at(path: Path) -> str:
    """Return the stat of the file that a path leads to, or "" if there is none."""
    try:
        return of(path.stat())
    except OSError:
        return ""


def has_changed(path: str, stat: str) -> bool:
    """Return whether a file is gone or differs from its stored stat.

    A stored stat starts with the result of `of`. An empty one cannot tell, and counts as unchanged.
    """
    try:
        current = of(os.lstat(path))
    except OSError:
        return True
    return bool(stat) and not stat.startswith(f"{current} ")
