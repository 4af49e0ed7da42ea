"""Waking idle workers when a job is queued, so that they need not keep looking.

The bell is a file that producers write to and workers watch. It only saves time: a worker that
misses it finds the job at its next look.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glia_workers.core.project.paths import Project


def ring(project: Project) -> None:
    """Tell idle workers that a job was queued. A bell that cannot be written is ignored."""
    with suppress(OSError), (_folder(project) / "rung").open("r+b") as file:
        file.write(b"!")


@contextmanager
def listening(project: Project, wake: Callable[[], None]) -> Iterator[bool]:
    """Call `wake` when a job is queued. Yield False if files cannot be watched."""
    from watchdog.events import FileModifiedEvent, FileSystemEvent, FileSystemEventHandler

    from glia_workers.tasks.queue.observer import new_observer

    class Listener(FileSystemEventHandler):
        """Wakes the worker at any event."""

        def dispatch(self, event: FileSystemEvent) -> None:
            wake()

    folder, observer = _folder(project), new_observer()
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / "rung").touch(mode=0o600)
        # Unless the watch is recursive, macOS's drops the events of a path with decomposed accents.
        observer.schedule(Listener(), str(folder), recursive=True, event_filter=[FileModifiedEvent])
        observer.start()
    try:
        yield observer.is_alive()
    finally:
        observer.stop()


def _folder(project: Project) -> Path:
    """Return the bell's folder. It has one to itself, or heartbeat files would ring it."""
    return project.run / "bell"
