"""Reducing watchdog's events to a set of dirty paths. The watcher looks at the disk afterwards."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from glia_workers.core.extract.selection import IGNORE_FILES, Selection

EVERYTHING = ""  # the path of the project's root
_QUIET_SECONDS = 0.04  # a path is due once it has been left alone this long
_OVERDUE_SECONDS = 1.0  # a path is also due once it has been written to for this long
_MOST_DIRTY = 2000  # past this many paths, one look at the whole tree is cheaper
_MOST_WATCHES = 64  # each costs a thread; past this many folders, the root is watched whole
_RULE_FILES = (*IGNORE_FILES, "glia.toml", ".env")  # they decide which files are indexed
# Opens and closes are left out, or our own reads would come back as events.
_WATCHED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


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
        self._observer: BaseObserver | None = None
        self._folders: list[str] | None = None
        self.losses = 0  # how often the system has dropped events

    def listen(self, selection: Selection) -> None:
        """Watch the folders that matter now. Raise OSError if the system has no watches left.

        A recursive watch cannot leave anything out, so each wanted top-level folder gets its own.
        That keeps `.git`, `.glia` and `node_modules` from costing watches and events.
        """
        self._selection = selection
        root = selection.root
        # With its inode, a folder that was deleted and made again counts as another.
        folders = [f"{name}/{(root / name).stat().st_ino}" for name in selection.top_folders()]
        if folders == self._folders and self.is_listening():
            return
        self.close()
        self._observer, self._folders = Observer(), folders
        watches = {root: len(folders) > _MOST_WATCHES}  # whether each is recursive
        if len(folders) <= _MOST_WATCHES:
            watches |= {(root / folder).parent: True for folder in folders}
        if (info := root / ".git" / "info").is_dir():
            watches[info] = False
        self._observer.start()
        for path, recursive in watches.items():
            with suppress(FileNotFoundError, PermissionError):
                self._observer.schedule(self, str(path), recursive=recursive, event_filter=_WATCHED)

    def is_listening(self) -> bool:
        """Return whether the observer and all its emitters are alive.

        An emitter dies with its folder, while the observer goes on looking alive.
        """
        observer = self._observer
        return bool(observer and all(t.is_alive() for t in (observer, *observer.emitters)))

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Take one event from watchdog, on its thread."""
        if isinstance(event, events.EventsLostEvent):
            self.losses += 1
            self.mark(EVERYTHING, is_folder=True)
            return
        for raw in filter(None, (event.src_path, event.dest_path)):
            with suppress(ValueError):  # outside the root; an exception here would end the observer
                parts = Path(os.fsdecode(raw)).relative_to(self._selection.root).parts
                self._mark_affected("/".join(parts), event.is_directory)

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
        if path in (".git", ".git/info/exclude") or (is_folder and not folder):
            self.mark(EVERYTHING, is_folder=True)  # the rules or the watches have changed
        elif self._selection.is_never_indexed(path):
            return
        elif name in _RULE_FILES:
            self.mark(folder, is_folder=True)
            self.mark(path, is_folder=False)
        else:
            self.mark(path, is_folder=is_folder)
