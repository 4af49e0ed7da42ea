"""Keeping a watcher and workers running for as long as any agent is connected.

Every agent's server runs a thread that tries to take one lock. The server that holds it runs a
supervisor as its child, so the processes end with that server however it ends. The next server to
get the lock starts them again.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from glia_workers.core.errors import GliaError, UnavailableError
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files
from glia_workers.core.system.deletions import Deletions
from glia_workers.tasks.index import upgrade
from glia_workers.tasks.process import presence
from glia_workers.tasks.process.tending import TendedChild

_TICK_SECONDS = 0.5  # between tries for the lock, and between looks at the supervisor
_LONGEST_BACKOFF = 60.0  # seconds before restarting a supervisor that keeps failing
_HUNG_SECONDS = 60.0  # a supervisor with no heartbeat for this long is killed


@contextmanager
def kept_running(project: Project) -> Iterator[None]:
    """Keep a watcher and workers running while the block runs."""
    leaving = threading.Event()
    thread = threading.Thread(
        target=_run_supervisor, args=(project, leaving), name="glia-keep", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join()


def _run_supervisor(project: Project, leaving: threading.Event) -> None:
    """Run a supervisor whenever nobody else does, until `leaving` is set."""
    supervisor = TendedChild(project, "supervisor", _HUNG_SECONDS, _LONGEST_BACKOFF)

    def pause(seconds: float) -> None:
        if leaving.wait(seconds):
            raise UnavailableError("the server is stopping")

    deletions = Deletions({*project.state_folders, project.run}, pause)
    has_made_folders = False
    if any(process.outdated for process in presence.running(project)):
        upgrade.start_in_background(project)  # an older server may hold the lock for hours yet
    while not leaving.is_set():
        # Another server has the lock, or a sandbox forbids writing. Recall works either way.
        with suppress(GliaError, OSError):
            deletions.wait_until_over()
            # A state folder that was deleted stays so until someone uses the memory again, since
            # the rest of the project may be on its way out. Taking the lock fails until then.
            if not has_made_folders or project.state.is_dir():
                project.make_folders()
                has_made_folders = True
            with files.exclusive(project.run / "keeper.lock", patience=0):
                deletions.look()
                if not _has_daemons(project):
                    supervisor.start(quiet=True)
                    try:
                        while not leaving.wait(_TICK_SECONDS) and not supervisor.reap():
                            deletions.look()
                    finally:
                        supervisor.stop()
        leaving.wait(_TICK_SECONDS + max(supervisor.next_start - time.monotonic(), 0))


def _has_daemons(project: Project) -> bool:
    """Return whether this release has a supervisor running, or else a watcher and a worker."""
    roles = presence.current_roles(project)
    return "supervisor" in roles or {"watcher", "worker"} <= roles
