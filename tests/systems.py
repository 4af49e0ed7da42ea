"""What differs between Linux, macOS and Windows, for the tests that meet it."""

import ctypes
import os
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
# For `os.kill`, and the exit code that follows. On Windows it ends a process at once.
KILL = signal.SIGTERM if IS_WINDOWS else signal.SIGKILL
KILLED = KILL if IS_WINDOWS else -KILL
# `Popen`'s options for a process that will be frozen. In pytest's own group it would be woken, and
# pytest sent SIGHUP, if the shell that started pytest exited meanwhile.
OWN_GROUP = {} if IS_WINDOWS else {"process_group": 0}


def _can_make_links():
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        Path(folder, "link").symlink_to("target")
        return os.path.lexists(Path(folder, "link"))  # Wine reports success, and makes nothing
    return False


def is_private(path):
    """Whether only its owner may use a path. Windows has access lists, which no test reads."""
    return IS_WINDOWS or not path.stat().st_mode & 0o077


def file_size_limit(size):
    """Return a `preexec_fn` under which no file grows past `size`. On Windows, skip the test."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit a process's files")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


needs_links = pytest.mark.skipif(not _can_make_links(), reason="symbolic links cannot be made")
needs_modes = not_on_windows("Windows has access lists in place of file modes")
needs_signals = not_on_windows("Windows cannot send another process a signal to handle")
needs_terminal = not_on_windows("Windows has no pseudo-terminal that Python can open")
deletes_open_files = not_on_windows("Windows refuses to delete or rename an open file")
runs_scripts = pytest.mark.skipif(IS_WINE, reason="under Wine, git's shell hangs when it forks")
needs_odd_names = not_on_windows("Windows forbids such characters in a file's name")
