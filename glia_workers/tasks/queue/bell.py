"""Waking idle workers when a job is queued, so that they need not keep looking.

The bell is a file that producers write to and workers watch. It only saves time: a worker that
misses it finds the job at its next look.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glia_workers.core.project.paths import Project


def ring(project: Project) -> None:
    with suppress(OSError), (_folder(project) / "rung").open("r+b") as file:
        file.write(b"!")


@contextmanager
def listening(project: Project, wake: Callable[[], None]) -> Iterator[bool]:
    """Yields whether the system lets us listen."""
    from watchdog.events import FileModifiedEvent, FileSystemEvent, FileSystemEventHandler
    from watchdog.observers import Observer

    class Ear(FileSystemEventHandler):
        def dispatch(self, event: FileSystemEvent) -> None:
            wake()

    folder, observer = _folder(project), Observer()
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / "rung").touch(mode=0o600)
        observer.schedule(Ear(), str(folder), event_filter=[FileModifiedEvent])
        observer.start()
    try:
        yield observer.is_alive()
    finally:
        observer.stop()


def _folder(project: Project) -> Path:
    return project.run / "bell"  # its own, or heartbeats would ring it
