"""A few copies of one project's memory, so that a slow read holds up no other."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from glia_workers.client.memory import Memory

_MOST = 4  # each has its own connections, and its own copy of the search index in memory
_IDLE_SECONDS = 60.0  # a spare reader that has been unused for this long is closed


class Readers:
    """A pool of memories, each lent to one call at a time.

    Another is opened only while all are in use, so calls that never overlap share one.
    """

    def __init__(self, open_memory: Callable[[], Memory]) -> None:
        self._open_memory = open_memory
        self._places = threading.Semaphore(_MOST)
        self._lock = threading.Lock()
        self._idle: list[tuple[float, Memory]] = []  # with when each came back, the latest last

    @contextmanager
    def lent(self) -> Iterator[Memory]:
        """Yield a memory that no other call is using, and wait if there is none to be had."""
        with self._places:
            with self._lock:
                memory = self._idle.pop()[1] if self._idle else self._open_memory()
            try:
                yield memory
            finally:
                self._close_idle(since=time.monotonic() - _IDLE_SECONDS)
                with self._lock:
                    self._idle.append((time.monotonic(), memory))

    def close(self) -> None:
        """Close the memories that are not lent."""
        self._close_idle(since=time.monotonic())

    def _close_idle(self, since: float) -> None:
        with self._lock:
            while self._idle and self._idle[0][0] <= since:
                self._idle.pop(0)[1].close()
