"""The system's watches on a chosen set of a project's folders.

On Linux each folder has a watch. Elsewhere one recursive watch covers a whole tree at no cost for
each folder, and the events of the folders that were not chosen are dropped.
"""

# `os.path` answers False for a path that cannot be examined, where `Path` would raise.
# ruff: noqa: PTH112, PTH114

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, cast

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch

from glia_workers.tasks.queue.observer import new_observer

if TYPE_CHECKING:
    from glia_workers.tasks.daemons.inotify_emitter import InotifyEmitter

WATCHES_EACH_FOLDER = sys.platform == "linux"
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


class Watches:
    """Sends a handler the events in some folders, which are given as paths from the root."""

    def __init__(self, root: Path, handler: events.FileSystemEventHandler) -> None:
        self.folders: set[str] = set()
        self._root, self._handler = root, handler
        # The real folder behind the root, and behind each link that needs a watch of its own.
        self._trees = {"": str(root)}
        self._link_watches: dict[str, ObservedWatch] = {}
        self._inotify: InotifyEmitter | None = None
        self._observer: BaseObserver
        if WATCHES_EACH_FOLDER:
            from glia_workers.tasks.daemons import inotify_emitter

            self._observer = BaseObserver(inotify_emitter.InotifyEmitter)
        else:
            self._observer = new_observer()

    def start(self) -> None:
        """Start the threads. Raise OSError if the system refuses."""
        self._observer.start()
        self._schedule(str(self._root))
        if WATCHES_EACH_FOLDER:
            self._inotify = cast("InotifyEmitter", next(iter(self._observer.emitters)))

    def stop(self) -> None:
        self._observer.stop()

    def is_alive(self) -> bool:
        """Return whether the observer and all its emitters are alive.

        An emitter can die with its folder, while the observer goes on looking alive.
        """
        return all(thread.is_alive() for thread in (self._observer, *self._observer.emitters))

    def add(self, folder: str) -> None:
        """Hear a folder, which may be a link. Raise OSError if no watches are left."""
        self.folders.add(folder)
        full = f"{self._root}/{folder}" if folder else str(self._root)
        if self._inotify:
            self._inotify.add(full)
        elif folder:
            is_linked = os.path.islink(full) and os.path.isdir(full)
            self._follow(folder, os.path.realpath(full) if is_linked else None)

    def remove(self, folder: str) -> None:
        self.folders.discard(folder)
        if self._inotify:
            self._inotify.remove(f"{self._root}/{folder}")
        else:
            self._follow(folder, None)

    def paths_of(self, reported: str) -> list[str]:
        """Return the project's names for an event's path. There is none in a folder not heard."""
        paths = []
        for top, real in list(self._trees.items()):
            if reported == real or reported.startswith(real + os.sep):
                path = (top + reported[len(real) :].replace(os.sep, "/")).strip("/")
                if path.rpartition("/")[0] in self.folders:
                    paths.append(path)
        return paths

    def _follow(self, link: str, target: str | None) -> None:
        """Give a link's target a recursive watch, in place of any that the link had."""
        if self._trees.get(link) == target:
            return
        if (old := self._trees.pop(link, None)) and old not in self._trees.values():
            self._observer.unschedule(self._link_watches.pop(old))
        if target:
            self._trees[link] = target
            self._link_watches[target] = self._schedule(target)

    def _schedule(self, folder: str) -> ObservedWatch:
        return self._observer.schedule(self._handler, folder, recursive=True, event_filter=_WATCHED)
