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
from glia_workers.tasks.process.children import GRACE_SECONDS
from glia_workers.tasks.process.presence import Presence

_LOG_BYTES = 2**20  # then it becomes glia.log.1
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}
_log = logging.getLogger("glia_workers")


class Service:
    def __init__(self, presence: Presence) -> None:
        self.beat = presence.beat
        self.ready = presence.ready
        self.stopping = False
        self._calls: SimpleQueue[None] = SimpleQueue()  # a signal handler cannot use an Event
        self._last_fault = ""

    def stop(self) -> None:
        self.stopping = True
        self.wake()

    def wake(self) -> None:
        if self._calls.empty():
            self._calls.put(None)

    def rest(self, seconds: float) -> None:
        """Sleep, unless woken since the last rest."""
        with suppress(Empty):
            self._calls.get(timeout=seconds)

    @contextmanager
    def riding_out_faults(self) -> Iterator[None]:
        """Wait out a lock or a full disk. A newer format ends the process, which cannot help."""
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
    presence = Presence(project, role, attached=attached, sends=sends)
    service = Service(presence)
    names = ("SIGTERM", "SIGINT", "SIGHUP")
    previous = {
        number: signal.signal(number, lambda *_: service.stop())
        for name in names
        # Under nohup, a hang-up is meant to be ignored.
        if (number := getattr(signal, name, None))
        and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN)
    }
    if attached:
        threading.Thread(target=_follow_parent, args=(service,), daemon=True).start()
    handler = _Log(project.log)
    handler.setFormatter(logging.Formatter(f"%(asctime)s {role}[%(process)d] %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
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


def _follow_parent(service: Service) -> None:
    """Our stdin closes when the parent exits, however it exits."""
    with suppress(OSError):
        while os.read(0, 64):
            pass
    service.stop()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


class _Log(logging.Handler):
    """Appends whole lines to a file that several processes share, and repeats them on stderr."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.echo = True

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record).translate(_CONTROLS) + "\n"
        with suppress(OSError):
            with os.fdopen(
                os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab"
            ) as file:
                file.write(line.encode(errors="replace"))
            if self._path.stat().st_size > _LOG_BYTES:
                self._path.replace(f"{self._path}.1")
        if self.echo:
            with suppress(OSError):
                sys.stderr.write(line)
