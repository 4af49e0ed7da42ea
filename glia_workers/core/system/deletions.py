"""Keeping a background process from creating files in a folder that is being deleted.

`rm -rf` fails if a file appears in a folder that it has just emptied. Its first deletion looks the
same as that of one database, which should be made again, so only waiting tells the two apart.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH = ".glia-scratch-"  # starts the names of our own drafts, which come and go
QUIET_SECONDS = 2.0  # a deletion is over once nothing more has gone for this long
_STEPS = 20  # looks at the folders in that time


class Deletions:
    """The files that have been seen in some folders, to tell when any have gone.

    `pause` sleeps for some seconds, and raises if there is no point in waiting any longer.
    """

    def __init__(self, folders: Iterable[Path], pause: Callable[[float], object]) -> None:
        self.folders = set(folders)
        self._pause = pause
        self._lock = threading.Lock()  # every thread waits, not only the one that saw a file go
        self._seen = self._present()

    def wait_until_over(self) -> None:
        """If a file has gone, wait until no more are going."""
        with self._lock:
            self._pause(0)
            steps_left = _STEPS if self._has_lost_a_file() else 0
            while steps_left:
                self._pause(QUIET_SECONDS / _STEPS)
                steps_left = _STEPS if self._has_lost_a_file() else steps_left - 1

    def look(self) -> None:
        """Note the files that have appeared, so that their deletion is noticed too."""
        if self._lock.acquire(blocking=False):
            try:
                self._seen |= self._present()
            finally:
                self._lock.release()

    def _has_lost_a_file(self) -> bool:
        before, self._seen = self._seen, self._present()
        return not before <= self._seen

    def _present(self) -> set[Path]:
        present: set[Path] = set()
        for folder in self.folders:
            with suppress(OSError):
                present.update(p for p in folder.iterdir() if not p.name.startswith(SCRATCH))
        return present


_heeded: list[Deletions] = []


@contextmanager
def heeding(deletions: Deletions) -> Iterator[None]:
    """Make `before_creating` wait for these deletions, in every thread, while the block runs."""
    _heeded.append(deletions)
    try:
        yield
    finally:
        _heeded.remove(deletions)


def before_creating(path: Path) -> None:
    """Wait until it is safe to create a path. A command that the user runs never waits."""
    for deletions in _heeded:
        if path.parent in deletions.folders:
            deletions.wait_until_over()
