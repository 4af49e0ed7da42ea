"""Which of a project's processes are running: each keeps a file in `.glia/run/` and touches it."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from glia_workers.core.errors import ProjectError, UnavailableError
from glia_workers.core.project.paths import Project
from glia_workers.core.store import schema
from glia_workers.core.system.deletions import Deletions
from glia_workers.core.text import times

_BEAT_SECONDS = 0.5  # the shortest time between heartbeats
# A dead process's file is removed only after this long without a heartbeat, since a live process
# in another PID namespace looks dead too.
_FORGOTTEN_SECONDS = 600
_FORMAT = len(schema.FACTS.migrations)  # by which a later release knows this one's processes


@dataclass(frozen=True, slots=True)
class Process:
    """A running supervisor, watcher or worker of a project."""

    role: str  # supervisor, watcher or worker
    pid: int
    started_at: str
    silent_seconds: float  # since its last heartbeat
    attached: bool = False  # it stops with the process that started it
    ready: bool = True  # a watcher is not, until it has queued what changed while it was away
    sends: list[str] = field(default_factory=list)  # what it can send off the machine
    outdated: bool = False  # it belongs to a release with an earlier format


class Presence:
    """This process's file in `.glia/run/`, whose modification time is its heartbeat."""

    def __init__(self, project: Project, role: str, attached: bool, sends: Sequence[str]) -> None:
        self._removed = f"{project.state} was removed, so there is nothing to serve"
        self._path = path_of(project, role, os.getpid())
        self._record = [_birth_time(os.getpid()), time.time(), attached, sends]
        self._is_ready = role != "watcher"
        self._next_beat = 0.0
        self._is_written = False
        self._is_outdated = True  # the file does not have the record as it is
        self.deletions = Deletions(project.state_folders, self._pause)

    def ready(self) -> None:
        """Record that the watcher has queued what changed while it was away."""
        if not self._is_ready:
            self._is_ready, self._is_outdated, self._next_beat = True, True, 0.0
            self.beat()

    def beat(self) -> None:
        """Say that the main loop is still turning. Cheap enough to call at every step."""
        if time.monotonic() < self._next_beat:
            return
        self._next_beat = time.monotonic() + _BEAT_SECONDS
        self.deletions.look()
        try:
            if self._is_written:
                os.utime(self._path)
            if self._is_outdated:
                draft = self._path.with_suffix(".tmp")
                draft.touch(mode=0o600)
                draft.write_text(json.dumps([*self._record, self._is_ready, _FORMAT]))
                draft.replace(self._path)
                self._is_written, self._is_outdated = True, False
        except FileNotFoundError:
            # Carrying on would bring the folder back under whoever is deleting it.
            raise ProjectError(self._removed) from None
        except OSError:
            pass  # a full disk must not stop a process that can wait it out

    def _pause(self, seconds: float) -> None:
        """Sleep without looking hung. Raise UnavailableError if the state folder is going."""
        time.sleep(seconds)
        try:
            os.utime(self._path if self._is_written else self._path.parent)
        except FileNotFoundError:
            raise UnavailableError(self._removed) from None
        except OSError:
            pass

    def leave(self) -> None:
        """Remove the file, as the process stops."""
        with suppress(OSError):
            self._path.unlink()


def path_of(project: Project, role: str, pid: int) -> Path:
    """Return the path of a process's presence file."""
    return project.run / f"{role}-{pid}.json"


def running(project: Project) -> list[Process]:
    """List the project's live processes, and remove the files of those long dead."""
    return running_in(project.run)


def current_roles(project: Project) -> set[str]:
    """Return the roles of the live processes. An earlier release's cannot do this one's work."""
    return {process.role for process in running(project) if not process.outdated}


def running_in(folder: Path) -> list[Process]:
    """List the live processes that have a file in this `run` folder, as `running` does."""
    processes = []
    for path in sorted(folder.glob("*-*.json")):
        role, _, pid = path.stem.partition("-")
        with suppress(OSError, ValueError):
            silence = max(time.time() - path.stat().st_mtime, 0)
            birth, started, attached, sends, ready, *rest = json.loads(path.read_text())
            # The birth time tells our process from a later one with the same id.
            if (found := _birth_time(int(pid))) is not None and abs(found - birth) < 1.5:
                started_at = times.from_stamp(int(started * 1e6))
                outdated = not rest or rest[0] < _FORMAT  # release 0.1.0 wrote no format
                state = (round(silence, 1), attached, ready, sends, outdated)
                processes.append(Process(role, int(pid), started_at, *state))
            elif silence > _FORGOTTEN_SECONDS and not psutil.pid_exists(int(pid)):
                path.unlink()
    return processes


def _birth_time(pid: int) -> float | None:
    """Return when a process started, or None if no live process has this id."""
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        # Linux derives it from the boot time, which moves whenever the clock is set.
        return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)
    except psutil.Error:
        return None
