"""Seeing to it that a watcher and workers run for as long as any agent is connected.

Every agent's server has a keeper. The one that holds a lock runs a supervisor as its child, so the
processes end with it however it ends, and the next keeper to get the lock starts them again.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files
from glia_workers.tasks.process import children, presence

_TICK_SECONDS = 0.5
_LONGEST_BACKOFF = 60.0
_HUNG_SECONDS = 60.0


@contextmanager
def keeping(project: Project) -> Iterator[None]:
    leaving = threading.Event()
    thread = threading.Thread(target=_keep, args=(project, leaving), name="glia-keep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


def _keep(project: Project, leaving: threading.Event) -> None:
    backoff = 0.0
    while not leaving.is_set():
        # Another keeper has the lock, or a sandbox forbids writing. Recall works either way.
        with suppress(GliaError, OSError):
            project.make_folders()
            with files.exclusive(project.run / "keeper.lock", patience=0):
                if not _is_looked_after(project):
                    started = time.monotonic()
                    gave_up = _run(project, leaving) > 0
                    is_hopeless = gave_up and time.monotonic() - started < _LONGEST_BACKOFF
                    backoff = min(2 * backoff + 0.5, _LONGEST_BACKOFF) if is_hopeless else 0
        leaving.wait(_TICK_SECONDS + backoff)


def _is_looked_after(project: Project) -> bool:
    roles = {process.role for process in presence.running(project)}
    return "supervisor" in roles or {"watcher", "worker"} <= roles


def _run(project: Project, leaving: threading.Event) -> int:
    child = children.spawn(project, "up", quiet=True)
    heartbeat = presence.path_of(project, "supervisor", child.pid)
    last, heard = 0, time.monotonic()
    try:
        while child.poll() is None and not leaving.wait(_TICK_SECONDS):
            with suppress(OSError):
                if (beat := heartbeat.stat().st_mtime_ns) != last:
                    last, heard = beat, time.monotonic()
            if time.monotonic() - heard > _HUNG_SECONDS:
                child.kill()
    finally:
        children.stop([child])
    return child.returncode
