"""Making watchdog's observer for this system, which the bell and the watcher both use."""

import sys

from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

# On Windows, watchdog holds each event back for its timeout, which is a second unless we set it.
_WINDOWS_SECONDS = 0.1


def new_observer() -> BaseObserver:
    """Return an observer that reports events promptly."""
    return Observer(timeout=_WINDOWS_SECONDS) if sys.platform == "win32" else Observer()
