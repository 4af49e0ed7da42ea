"""Reducing file events to a set of dirty paths. The watcher looks at the disk afterwards."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from watchdog import events

from glia_workers.core.extract.selection import IGNORE_FILES, Selection
from glia_workers.core.project.links import STATE_FOLDERS
from glia_workers.tasks.daemons.watches import Watches

EVERYTHING = ""  # the path of the project's root
_QUIET_SECONDS = 0.04  # a path is due once it has been left alone this long
_OVERDUE_SECONDS = 1.0  # a path is also due once it has been written to for this long
_MOST_DIRTY = 2000  # past this many paths, one look at the whole tree is cheaper
_RULE_FILES = (*IGNORE_FILES, "glia.toml", ".env", "pyvenv.cfg")  # they decide what is indexed


class _Dirty(NamedTuple):
    """The times of a dirty path's first and last events, and whether it is a folder."""

    first: float
    last: float
    is_folder: bool


class Events(events.FileSystemEventHandler):
    """The paths that have changed on disk, collected from watchdog until they are due."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._dirty: dict[str, _Dirty] = {}
        self._changed = threading.Condition()
        self._watches: Watches | None = None
        self.losses = 0  # how often the system has dropped events

    def listen(
        self, selection: Selection, under: Sequence[str], on_folder: Callable[[str], object]
    ) -> set[str]:
        """Hear the wanted folders at or below these paths, and no others there. Return them.

        `on_folder` is called with each before it is listed. Raise OSError if the system has no
        watches left.
        """
        self._selection = selection
        if self._watches is None or not self.is_listening():
            self.close()
            self._watches, under = Watches(selection.root, self), [EVERYTHING]
            self._watches.start()
        found = set()
        for folder in selection.folders(under):
            on_folder(folder)
            self._watches.add(folder)
            found.add(folder)
        tops = set(under)
        for folder in self._watches.folders - found:
            if not tops.isdisjoint([folder, *folders_above(folder)]):
                self._watches.remove(folder)
        return found

    def is_listening(self) -> bool:
        return self._watches is not None and self._watches.is_alive()

    def close(self) -> None:
        if self._watches:
            self._watches.stop()
            self._watches = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Take one event from watchdog, on its thread."""
        if isinstance(event, events.EventsLostEvent):
            self.losses += 1
            self.mark(EVERYTHING, is_folder=True)
        elif watches := self._watches:
            for raw in filter(None, (event.src_path, event.dest_path)):
                for path in watches.paths_of(os.fsdecode(raw)):
                    # A deleted link, or on Windows a deleted folder, is reported as a file.
                    self._mark_affected(path, event.is_directory or path in watches.folders)

    def mark(self, path: str, *, is_folder: bool) -> None:
        """Record that a path is dirty. If too many are, the whole project is marked instead."""
        now = time.monotonic()
        with self._changed:
            if len(self._dirty) >= _MOST_DIRTY:
                self._dirty, path, is_folder = {}, EVERYTHING, True
            old = self._dirty.get(path, _Dirty(now, now, is_folder))
            self._dirty[path] = _Dirty(old.first, now, old.is_folder or is_folder)
            if len(self._dirty) == 1:
                self._changed.notify()

    def due(self, timeout: float) -> dict[str, bool]:
        """Wait up to `timeout` for changes, then take the paths that have settled.

        Each path is mapped to whether it is a folder.
        """
        with self._changed:
            if not self._dirty and not self._changed.wait(timeout):
                return {}
            soonest = min(dirty.last for dirty in self._dirty.values()) + _QUIET_SECONDS
        # Sleep a little longer than that, since one save makes several events.
        time.sleep(max(soonest - time.monotonic(), 0) + _QUIET_SECONDS / 4)
        now = time.monotonic()
        with self._changed:
            settled = [
                path
                for path, dirty in self._dirty.items()
                if now - dirty.last >= _QUIET_SECONDS or now - dirty.first >= _OVERDUE_SECONDS
            ]
            return {path: self._dirty.pop(path).is_folder for path in settled}

    def _mark_affected(self, path: str, is_folder: bool) -> None:
        """Mark a changed path, and all that it affects if it holds ignore rules."""
        folder, _, name = path.rpartition("/")
        if name == ".git":  # the folder has become a repository, or has stopped being one
            self.mark(folder, is_folder=True)
        elif name in _RULE_FILES:
            self.mark(folder, is_folder=True)
            self.mark(path, is_folder=is_folder)
        elif name not in STATE_FOLDERS:
            self.mark(path, is_folder=is_folder or self._selection.links.follows(path))


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders above a path, from its own up to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path
