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
from glia_workers.tasks.process import presence
from glia_workers.tasks.process.tending import TendedChild

_TICK_SECONDS = 0.5
_LONGEST_BACKOFF = 60.0
_HUNG_SECONDS = 60.0


@contextmanager
def kept_running(project: Project) -> Iterator[None]:
    leaving = threading.Event()
    thread = threading.Thread(target=_keep, args=(project, leaving), name="glia-keep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


def _keep(project: Project, leaving: threading.Event) -> None:
    """Whenever nobody else does, run a supervisor, until `leaving` is set."""
    supervisor = TendedChild(project, "supervisor", _HUNG_SECONDS, _LONGEST_BACKOFF)
    while not leaving.is_set():
        # Another server has the lock, or a sandbox forbids writing. Recall works either way.
        with suppress(GliaError, OSError):
            project.make_folders()
            with files.exclusive(project.run / "keeper.lock", patience=0):
                if not _is_looked_after(project):
                    supervisor.start(quiet=True)
                    try:
                        while not leaving.wait(_TICK_SECONDS) and not supervisor.reap():
                            pass
                    finally:
                        supervisor.stop()
        leaving.wait(_TICK_SECONDS + max(supervisor.next_start - time.monotonic(), 0))


def _is_looked_after(project: Project) -> bool:
    roles = {process.role for process in presence.running(project)}
    return "supervisor" in roles or {"watcher", "worker"} <= roles
