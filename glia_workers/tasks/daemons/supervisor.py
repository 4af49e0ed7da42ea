"""`glia up`: one watcher and some workers, restarted when they die or hang."""

import logging
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import psutil

from glia_workers.core.errors import BusyError, GliaError, UnavailableError
from glia_workers.core.project import registry
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process import children, presence
from glia_workers.tasks.process.presence import Process
from glia_workers.tasks.process.service import serving

_TICK_SECONDS = 0.5
_LONGEST_BACKOFF = 30.0
_STARTUP_SECONDS = 60.0
_log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Slot:
    role: str
    child: children.Child | None = None
    heartbeat: int = 0  # its file's mtime
    heard: float = 0.0  # when that last changed, by a clock that is never set
    started: float = 0.0
    backoff: float = 0.0
    not_before: float = 0.0


def supervise(pipeline: Pipeline, workers: int, *, attached: bool = False) -> None:
    """An `attached` supervisor is an agent's, and gives way to one that the user starts."""
    project = pipeline.project
    pipeline.initialise()
    with ExitStack() as stack:
        found = None if attached else _supervisor(project)
        patience = 0.0
        if found and found.attached:
            with suppress(psutil.Error):
                psutil.Process(found.pid).terminate()
            patience = 3 * children.GRACE_SECONDS
        try:
            stack.enter_context(files.exclusive(project.run / "supervisor.lock", patience))
        except BusyError:
            raise _already_running(project) from None
        service = stack.enter_context(serving(project, "supervisor", attached=attached))
        slots = [_Slot("watch"), *(_Slot("worker") for _ in range(workers))]
        stack.callback(lambda: children.stop([slot.child for slot in slots if slot.child]))
        while not service.stopping:
            service.beat()
            for slot in slots:
                _tend(pipeline, slot)
            service.rest(_TICK_SECONDS)


def detach(pipeline: Pipeline, workers: int) -> list[Process]:
    """Start the supervisor in the background, and return once all its processes are up."""
    project = pipeline.project
    pipeline.initialise()
    if (found := _supervisor(project)) and not found.attached:
        raise _already_running(project)
    with suppress(UnavailableError):
        registry.note(project)
    child = children.spawn_detached(project, ["up", "--workers", str(workers)])
    deadline = time.monotonic() + _STARTUP_SECONDS
    while child.poll() is None and time.monotonic() < deadline:
        family = {child.pid, *(process.pid for process in _descendants(child.pid))}
        up = [process for process in presence.running(project) if process.pid in family]
        if len(up) == workers + 2:
            return up
        time.sleep(0.05)
    children.stop([child])
    if _supervisor(project):
        raise _already_running(project)
    raise GliaError(f"the background processes did not start; see {project.log}")


def shut_down(project: Project) -> bool:
    """Stop the supervisor and its children. Returns whether it was running."""
    found = _supervisor(project)
    if found is None:
        return False
    try:
        supervisor = psutil.Process(found.pid)
        family = [supervisor, *_descendants(found.pid)]
        supervisor.terminate()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        raise GliaError(f"not allowed to stop process {found.pid}; run this as its owner") from None
    deadline = time.monotonic() + children.GRACE_SECONDS + 2
    while family := [process for process in family if _is_alive(process)]:
        if time.monotonic() > deadline:
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        time.sleep(0.02)
    return True


def _tend(pipeline: Pipeline, slot: _Slot) -> None:
    now, child = time.monotonic(), slot.child
    if child is None:
        if now >= slot.not_before:
            slot.child = children.spawn(pipeline.project, slot.role, quiet=False)
            slot.started = slot.heard = now
        return
    role = "watcher" if slot.role == "watch" else slot.role
    file = presence.path_of(pipeline.project, role, child.pid)
    with suppress(OSError):
        if (heartbeat := file.stat().st_mtime_ns) != slot.heartbeat:
            slot.heartbeat, slot.heard = heartbeat, now
    patience = pipeline.settings.hang_seconds
    if now - slot.heard > (
        patience if slot.heard > slot.started else max(patience, _STARTUP_SECONDS)
    ):
        _log.warning("%s[%d] has not responded for %.0f s", role, child.pid, now - slot.heard)
        child.kill()
        child.wait()
    if child.poll() is None:
        return
    children.stop([child])
    with suppress(OSError):
        file.unlink()
    with suppress(GliaError):
        pipeline.ledger.expire(child.pid)
    # A child that gives up by itself will do so again, so wait longer each time.
    gave_up = child.returncode > 0 and now - slot.started < _LONGEST_BACKOFF
    slot.backoff = min(2 * slot.backoff + 0.5, _LONGEST_BACKOFF) if gave_up else 0
    slot.child, slot.not_before = None, now + slot.backoff
    _log.warning("%s[%d] exited with %d; restarting it", role, child.pid, child.returncode)


def _supervisor(project: Project) -> Process | None:
    return next((p for p in presence.running(project) if p.role == "supervisor"), None)


def _already_running(project: Project) -> GliaError:
    found = _supervisor(project)
    which = f" (process {found.pid})" if found else ""
    return GliaError(f"glia is already running for {project.root}{which}; `glia down` stops it")


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
