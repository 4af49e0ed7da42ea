"""Telling without reading a file whether it may have changed."""

import os


def of(status: os.stat_result) -> str:
    # ctime and inode catch an edit or a move that keeps the size and the mtime.
    return f"{status.st_size:x} {status.st_mtime_ns:x} {status.st_ctime_ns:x} {status.st_ino:x}"


def has_moved_on(path: str, stat: str) -> bool:
    """From a stored stat, which starts with the above, or is empty if it cannot tell."""
    try:
        now = of(os.lstat(path))
    except OSError:
        return True
    return bool(stat) and not stat.startswith(f"{now} ")
