"""watchdog's events, reduced to "this path is dirty". The disk is looked at afterwards."""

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

EVERYTHING = ""
_QUIET_SECONDS = 0.04  # a path is due once it has been left alone this long,
_OVERDUE_SECONDS = 1.0  # or has been written to without a pause for this long
_MOST_DIRTY = 2000  # past this, one look at the whole tree is cheaper
_MOST_WATCHES = 64  # each costs a thread
_RULES = (*IGNORE_FILES, "glia.toml", ".env")
# Opens and closes are left out, or our own reads would come back as events.
_HEARD: list[type[events.FileSystemEvent]] = [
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
    first: float
    last: float
    is_folder: bool


class Events(events.FileSystemEventHandler):
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._dirty: dict[str, _Dirty] = {}
        self._changed = threading.Condition()
        self._observer: BaseObserver | None = None
        self._folders: list[str] | None = None
        self.losses = 0

    def listen(self, selection: Selection) -> None:
        """Watch the folders that matter now. Raises OSError when the system has no watches left.

        A recursive watch cannot leave anything out, so each wanted top-level folder gets its own.
        That keeps `.git`, `.glia` and `node_modules` from costing watches and events.
        """
        self._selection = selection
        folders = [
            f"{name}/{(selection.root / name).stat().st_ino}" for name in selection.top_folders()
        ]
        if folders == self._folders and self.is_listening():
            return
        self.close()
        self._observer, self._folders = Observer(), folders
        watches = {selection.root: len(folders) > _MOST_WATCHES}
        if len(folders) <= _MOST_WATCHES:
            watches |= {(selection.root / folder).parent: True for folder in folders}
        if (info := selection.root / ".git" / "info").is_dir():
            watches[info] = False
        self._observer.start()
        for path, recursive in watches.items():
            with suppress(FileNotFoundError, PermissionError):
                self._observer.schedule(self, str(path), recursive=recursive, event_filter=_HEARD)

    def is_listening(self) -> bool:
        """An emitter dies with its folder, while the observer goes on looking alive."""
        observer = self._observer
        return bool(observer and all(t.is_alive() for t in (observer, *observer.emitters)))

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self.losses += 1
            self.mark(EVERYTHING, is_folder=True)
            return
        for raw in filter(None, (event.src_path, event.dest_path)):
            with suppress(ValueError):  # outside the root; an exception here would end the observer
                parts = Path(os.fsdecode(raw)).relative_to(self._selection.root).parts
                self._hear("/".join(parts), event.is_directory)

    def mark(self, path: str, *, is_folder: bool) -> None:
        now = time.monotonic()
        with self._changed:
            if len(self._dirty) >= _MOST_DIRTY:
                self._dirty, path, is_folder = {}, EVERYTHING, True
            old = self._dirty.get(path, _Dirty(now, now, is_folder))
            self._dirty[path] = _Dirty(old.first, now, old.is_folder or is_folder)
            if len(self._dirty) == 1:
                self._changed.notify()

    def due(self, timeout: float) -> dict[str, bool]:
        """Wait a while, then take the paths that have settled, each with whether it is a folder."""
        with self._changed:
            if not self._dirty and not self._changed.wait(timeout):
                return {}
            soonest = min(dirty.last for dirty in self._dirty.values()) + _QUIET_SECONDS
        # A little longer, since a save is several events.
        time.sleep(max(soonest - time.monotonic(), 0) + _QUIET_SECONDS / 4)
        now = time.monotonic()
        with self._changed:
            settled = [
                path
                for path, dirty in self._dirty.items()
                if now - dirty.last >= _QUIET_SECONDS or now - dirty.first >= _OVERDUE_SECONDS
            ]
            return {path: self._dirty.pop(path).is_folder for path in settled}

    def _hear(self, path: str, is_folder: bool) -> None:
        folder, _, name = path.rpartition("/")
        if path in (".git", ".git/info/exclude") or (is_folder and not folder):
            self.mark(EVERYTHING, is_folder=True)  # the rules or the watches have changed
        elif self._selection.is_hopeless(path):
            return
        elif name in _RULES:
            self.mark(folder, is_folder=True)
            self.mark(path, is_folder=False)
        else:
            self.mark(path, is_folder=is_folder)
