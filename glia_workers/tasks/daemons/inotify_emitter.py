"""A source of events for watchdog that watches only the folders that it is given. Linux only.

There every watched folder costs a watch and its events. Watchdog's recursive watch cannot leave a
folder out, and its plain watch costs a thread for each.
"""

import threading
from contextlib import suppress
from typing import Any

from inotify_simple import INotify, flags
from watchdog import events
from watchdog.observers.api import EventEmitter

# Opens and closes are left out, or our own reads would come back as events.
_MASK = flags.CREATE | flags.MODIFY | flags.ATTRIB | flags.DELETE | flags.DELETE_SELF
_MASK |= flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.EXCL_UNLINK
_GATHER_MILLISECONDS = 2  # after an event, so that a burst is read in a few large batches


class InotifyEmitter(EventEmitter):
    """One inotify instance and one thread for any number of folders."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._inotify = INotify()
        self._lock = threading.Lock()
        self._descriptors: dict[str, int] = {}
        self._folders: dict[int, set[str]] = {}  # links and moves can give a folder several names

    def add(self, folder: str) -> None:
        """Watch the folder that is at a path now. Raise OSError if no watches are left."""
        with self._lock, suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            descriptor = self._inotify.add_watch(folder, _MASK)
            if descriptor != self._descriptors.get(folder):
                self._drop(folder)
                self._descriptors[folder] = descriptor
                self._folders.setdefault(descriptor, set()).add(folder)

    def remove(self, folder: str) -> None:
        with self._lock:
            self._drop(folder)

    def run(self) -> None:
        with self._inotify:
            super().run()

    def on_thread_stop(self) -> None:
        """End the wait for events, by dropping the root's watch, which raises one."""
        with suppress(ValueError):  # the thread has ended, and closed the instance
            self.remove(self.watch.path)

    def queue_events(self, timeout: float) -> None:
        """Wait for events and pass them on. All that they say is which path is dirty."""
        for event in self._inotify.read(int(timeout * 1000), _GATHER_MILLISECONDS):
            is_folder = event.mask & (flags.ISDIR | flags.DELETE_SELF)
            if event.mask & flags.Q_OVERFLOW:
                self.queue_event(events.EventsLostEvent(self.watch.path))
            elif not event.mask & flags.IGNORED and not (is_folder and event.mask & flags.ATTRIB):
                kind = events.DirCreatedEvent if is_folder else events.FileModifiedEvent
                with self._lock:
                    folders = list(self._folders.get(event.wd, ()))
                for folder in folders:
                    self.queue_event(kind(f"{folder}/{event.name}" if event.name else folder))

    def _drop(self, folder: str) -> None:
        """Forget one name of a folder, and its watch if that was the last."""
        if (descriptor := self._descriptors.pop(folder, None)) is not None:
            self._folders[descriptor].remove(folder)
            if not self._folders[descriptor]:
                del self._folders[descriptor]
                with suppress(OSError):  # the watch went with its folder
                    self._inotify.rm_watch(descriptor)
