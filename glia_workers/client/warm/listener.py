"""A warm process's end of the channel: it accepts callers, and gives each a thread."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any, TypeAlias

import psutil

from glia_workers.client.warm import channel

Caller: TypeAlias = "Connection[Any, Any]"
_Answer = Callable[[Caller], None]

_BACKLOG = 64  # callers that may wait to be accepted, as when an agent reads many files at once
_STOP_SECONDS = 2.0  # how long a process that is stopping waits for the answers in hand
_RETRY_SECONDS = 0.1  # after a failure to accept, such as for want of file descriptors
_SECRET_SECONDS = 10.0  # for a caller to say its secret; another user can connect, but not write
_log = logging.getLogger(__name__)


@contextmanager
def listening(service: "channel.Service", root: Path, answer: _Answer) -> Iterator[None]:
    """Pass each caller of a project's service to `answer`, while the block runs.

    If there can be no private channel, as in a sandbox, callers go on answering by themselves.
    """
    try:
        listener = _Listener(channel.prefix(service, str(root)), answer)
    except OSError as error:
        _log.info("%s will not be answered by this process: %s", service, error)
        yield
        return
    with closing(listener):
        yield


class _Listener:
    """A listening socket or pipe, and the threads that serve it."""

    def __init__(self, prefix: str, answer: _Answer) -> None:
        self._answer = answer
        self._stopping = threading.Event()
        self._serving: list[threading.Thread] = []
        folder = Path(channel.folder())
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not channel.is_private(str(folder)):
            raise PermissionError(f"{folder} is not this user's alone")
        _remove_abandoned(folder)
        name = f"{prefix}{os.getpid()}-{os.urandom(8).hex()}"
        self._entry, self._address = folder / name, channel.address(name)
        self._listener = Listener(self._address, backlog=_BACKLOG)
        self._secrets = os.urandom(channel.SECRET_BYTES), os.urandom(channel.SECRET_BYTES)
        if sys.platform == "win32":
            self._entry.write_bytes(b"".join(self._secrets))
        self._entry.chmod(0o600)
        self._acceptor = threading.Thread(target=self._accept, name="glia-channel", daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        """Stop listening, and wait a moment for the answers in hand."""
        self._stopping.set()
        with suppress(OSError):
            channel.connect(self._address, _STOP_SECONDS).close()  # wakes the acceptor
            self._acceptor.join(_STOP_SECONDS)
        with suppress(OSError):
            self._listener.close()
        with suppress(OSError):  # on Windows, a caller may be reading it
            self._entry.unlink()
        for thread in self._serving:
            thread.join(_STOP_SECONDS)

    def _accept(self) -> None:
        while not self._stopping.is_set():
            try:
                connection = self._listener.accept()
            except OSError:
                self._stopping.wait(_RETRY_SECONDS)
                continue
            thread = threading.Thread(target=self._serve, args=(connection,), daemon=True)
            thread.start()
            self._serving = [*filter(threading.Thread.is_alive, self._serving), thread]

    def _serve(self, caller: Caller) -> None:
        """Have one caller answered, unless it has left or makes no sense."""
        with caller, suppress(OSError, EOFError, ValueError, TypeError):
            if not self._stopping.is_set() and self._admits(caller):
                self._answer(caller)

    def _admits(self, caller: Caller) -> bool:
        """Exchange a pipe's secrets with a caller. A socket needs none, as its folder guards it."""
        if sys.platform == "win32":
            theirs, ours = self._secrets
            if not caller.poll(_SECRET_SECONDS) or caller.recv_bytes(len(theirs)) != theirs:
                return False
            caller.send_bytes(ours)
        return True


def _remove_abandoned(folder: Path) -> None:
    """Remove the entries of processes that were killed."""
    for entry in folder.iterdir():
        with suppress(OSError, ValueError, IndexError):
            if not psutil.pid_exists(int(entry.name.split("-")[1])):
                try:  # a live process in another PID namespace looks dead too
                    channel.connect(channel.address(entry.name), _RETRY_SECONDS).close()
                except (ConnectionRefusedError, FileNotFoundError):
                    entry.unlink()
