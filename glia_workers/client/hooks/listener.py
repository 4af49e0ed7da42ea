"""A warm process's end of the channel: it answers hooks from a memory that is already open."""

import json
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

import psutil

from glia_workers.client.hooks import answering, channel, last_runs
from glia_workers.client.hooks.call import Call
from glia_workers.client.hooks.events import Event
from glia_workers.client.hooks.thin_client import MOST_EVENT_BYTES
from glia_workers.client.memory import Memory
from glia_workers.core.project.paths import Project, enclosing_project

_Lend = Callable[[], AbstractContextManager[Memory]]

_BACKLOG = 64  # hooks that may wait to be accepted, as when an agent reads many files at once
_STOP_SECONDS = 2.0  # how long a process that is stopping waits for the answers in hand
_RETRY_SECONDS = 0.1  # after a failure to accept, such as for want of file descriptors
_log = logging.getLogger(__name__)


@contextmanager
def answering_hooks(project: Project, lend: _Lend) -> Iterator[None]:
    """Answer a project's hooks while the block runs, each with a memory from `lend`.

    If there can be no private channel, as in a sandbox, hooks go on answering by themselves.
    """
    try:
        service = _Service(project, lend)
    except OSError as error:
        _log.info("hooks will not be answered by this process: %s", error)
        yield
        return
    with closing(service):
        yield


class _Service:
    """A listening socket or pipe, and the threads that serve it."""

    def __init__(self, project: Project, lend: _Lend) -> None:
        self._project, self._lend = project, lend
        self._stopping = threading.Event()
        self._serving: list[threading.Thread] = []
        folder = Path(channel.folder())
        folder.mkdir(mode=0o700, exist_ok=True)
        if not channel.is_private(str(folder)):
            raise PermissionError(f"{folder} is not this user's alone")
        _remove_abandoned(folder)
        name = f"{channel.prefix(str(project.root))}{os.getpid()}-{os.urandom(8).hex()}"
        self._entry, self._address = folder / name, channel.address(name)
        self._listener = Listener(self._address, backlog=_BACKLOG)
        if sys.platform == "win32":
            self._entry.touch()
        self._entry.chmod(0o600)
        self._acceptor = threading.Thread(target=self._accept, name="glia-hooks", daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        """Stop listening, and wait a moment for the answers in hand."""
        self._stopping.set()
        with suppress(OSError):
            channel.connect(self._address, _STOP_SECONDS).close()  # wakes the acceptor
            self._acceptor.join(_STOP_SECONDS)
        with suppress(OSError):
            self._listener.close()
        self._entry.unlink(missing_ok=True)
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

    def _serve(self, connection: "Connection[Any, Any]") -> None:
        """Answer one hook. If the connection just closes, the hook asks elsewhere."""
        with connection, suppress(OSError, EOFError, ValueError, TypeError):
            call = Call.from_bytes(connection.recv_bytes(MOST_EVENT_BYTES))
            if self._stopping.is_set() or not self._is_ours(call):
                return
            connection.send_bytes(channel.ACCEPTED)
            event = Event.parse(call.client, connection.recv_bytes(MOST_EVENT_BYTES))
            try:
                text = answering.text_for(event, call, self._lend)
            except Exception as error:  # noqa: BLE001 - the command boundary
                last_runs.record(event, str(error) or type(error).__name__)
                text = ""
            connection.send_bytes(json.dumps(text).encode())

    def _is_ours(self, call: Call) -> bool:
        """Return whether a hook is for this project, and names no other home folder."""
        if call.home and Path(call.home) != self._project.home:
            return False
        folder = Path(call.named or call.folder)
        return self._project.root in (folder, enclosing_project(folder))


def _remove_abandoned(folder: Path) -> None:
    """Remove the entries of processes that were killed."""
    for entry in folder.iterdir():
        with suppress(OSError, ValueError, IndexError):
            if not psutil.pid_exists(int(entry.name.split("-")[1])):
                try:  # a live process in another PID namespace looks dead too
                    channel.connect(channel.address(entry.name), _RETRY_SECONDS).close()
                except (ConnectionRefusedError, FileNotFoundError):
                    entry.unlink()
