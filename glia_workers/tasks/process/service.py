"""What every long-running process needs: a log, a heartbeat, and a way to be told to stop."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from glia_workers.core.errors import FormatError, GliaError, UnavailableError
from glia_workers.core.project.paths import Project
from glia_workers.core.system import deletions, stdin
from glia_workers.tasks.process.children import GRACE_SECONDS
from glia_workers.tasks.process.presence import Presence

_LOG_BYTES = 2**20  # a larger log is renamed to glia.log.1
# Control characters other than the newline are escaped, so that a log cannot drive a terminal.
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}
_log = logging.getLogger("glia_workers")


class Service:
    """The controls of a long-running process's loop: its heartbeat, its rests and its stop."""

    def __init__(self, presence: Presence) -> None:
        self.beat = presence.beat
        self.ready = presence.ready
        self.stopping = False
        self._wake_ups: SimpleQueue[None] = SimpleQueue()  # a signal handler cannot use an Event
        self._last_fault = ""

    def stop(self) -> None:
        """Ask the loop to stop. This is safe in a signal handler."""
        self.stopping = True
        self.wake()

    def wake(self) -> None:
        """End the current rest, or else the next one."""
        if self._wake_ups.empty():
            self._wake_ups.put(None)

    def rest(self, seconds: float) -> None:
        """Sleep, unless woken since the last rest."""
        with suppress(Empty):
            self._wake_ups.get(timeout=seconds)

    @contextmanager
    def waiting_out_faults(self) -> Iterator[None]:
        """Log a passing fault in the block, such as a lock or a full disk, and pause.

        A database of a newer format ends the process, since waiting cannot help.
        """
        try:
            yield
        except FormatError:
            raise
        except UnavailableError as error:
            if str(error) != self._last_fault:
                _log.warning("%s", error)
            self._last_fault = str(error)
            time.sleep(0.5)
        else:
            self._last_fault = ""


@contextmanager
def serving(
    project: Project, role: str, *, attached: bool = False, sends: Sequence[str] = ()
) -> Iterator[Service]:
    """Run as one of the project's processes. Call it from the main thread."""
    presence = Presence(project, role, attached, sends)
    service = Service(presence)
    signals = [signal.SIGTERM, signal.SIGINT]
    # Windows has no hang-up signal, and under nohup it is meant to be ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signals.append(signal.SIGHUP)
    previous = {number: signal.signal(number, lambda *_: service.stop()) for number in signals}
    if attached:
        threading.Thread(target=_stop_with_parent, args=(service,), daemon=True).start()
    handler = _Log(project.log)
    handler.setFormatter(logging.Formatter(f"%(asctime)s {role}[%(process)d] %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    with deletions.heeding(presence.deletions):
        try:
            presence.beat()
            _log.info("started")
            yield service
            _log.info("stopped")
        except Exception as error:
            handler.echo = False  # the command reports it on stderr itself
            _log.error("stopped: %s", error, exc_info=not isinstance(error, GliaError))
            raise
        finally:
            presence.leave()
            _log.removeHandler(handler)
            for number, action in previous.items():
                signal.signal(number, action)


def _stop_with_parent(service: Service) -> None:
    """Stop this process when stdin closes, as it does however the parent exits."""
    with suppress(OSError):
        from_parent = stdin.take()
        while os.read(from_parent, 64):
            pass
    service.stop()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


class _Log(logging.Handler):
    """A log handler that appends whole lines to a shared file, and repeats them on stderr."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.echo = True

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record).translate(_CONTROLS) + "\n"
        with suppress(OSError, UnavailableError):
            if not self._path.exists():
                deletions.before_creating(self._path)
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with os.fdopen(descriptor, "ab") as file:
                file.write(line.encode(errors="replace"))
            if self._path.stat().st_size > _LOG_BYTES:
                self._path.replace(f"{self._path}.1")
                self._path.touch(mode=0o600)  # a missing log would look like a deletion
        if self.echo:
            with suppress(OSError):
                sys.stderr.write(line)
