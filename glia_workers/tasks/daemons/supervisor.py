"""`glia up`: one watcher and some workers, restarted when they die or hang."""

import logging
import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from glia_workers.core.errors import BusyError, GliaError, UnavailableError
from glia_workers.core.project import registry
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process import children, presence
from glia_workers.tasks.process.presence import Process
from glia_workers.tasks.process.service import serving
from glia_workers.tasks.process.tending import STARTUP_SECONDS, TendedChild
from glia_workers.tasks.queue.ledger import Ledger

_TICK_SECONDS = 0.5  # between looks at the children
_LONGEST_BACKOFF = 30.0  # seconds before restarting a child that keeps failing
_log = logging.getLogger(__name__)


def supervise(pipeline: Pipeline, workers: int, *, attached: bool = False) -> None:
    """Run a watcher and workers, and restart them as needed, until told to stop.

    An `attached` supervisor belongs to an agent, and gives way to one that the user starts.
    """
    project = pipeline.project
    children.require_parents_folder()
    pipeline.initialise()
    with ExitStack() as stack:
        found = None if attached else _supervisor(project)
        patience = 0.0
        if found and found.attached:
            with suppress(psutil.Error):
                _ask_to_stop(project, psutil.Process(found.pid))
            patience = 3 * children.GRACE_SECONDS
        try:
            stack.enter_context(files.exclusive(project.run / "supervisor.lock", patience))
        except BusyError:
            raise _already_running(project) from None
        request = _stop_request(project, os.getpid())
        request.unlink(missing_ok=True)  # one for an earlier process with this id
        stack.callback(request.unlink, missing_ok=True)
        service = stack.enter_context(serving(project, "supervisor", attached=attached))
        roles, hang_seconds = ["watcher"] + ["worker"] * workers, pipeline.settings.hang_seconds
        tended = [TendedChild(project, role, hang_seconds, _LONGEST_BACKOFF) for role in roles]
        stack.callback(lambda: children.stop([each.process for each in tended if each.process]))
        while not service.stopping and not os.path.lexists(request):
            service.beat()
            for child in tended:
                _keep_running(child, pipeline.ledger)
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
    deadline = time.monotonic() + STARTUP_SECONDS
    while child.poll() is None and time.monotonic() < deadline:
        family = {child.pid, *(process.pid for process in _descendants(child.pid))}
        up = [process for process in presence.running(project) if process.pid in family]
        if len(up) == workers + 2:  # with the supervisor and the watcher
            return up
        time.sleep(0.05)
    children.stop([child])
    if _supervisor(project):
        raise _already_running(project)
    raise GliaError(f"the background processes did not start; see {project.log}")


def shut_down(project: Project) -> bool:
    """Stop the supervisor and its children. Return whether it was running."""
    found = _supervisor(project)
    if found is None:
        return False
    try:
        supervisor = psutil.Process(found.pid)
        family = [supervisor, *_descendants(found.pid)]
        _ask_to_stop(project, supervisor)
        for process in family:
            with suppress(psutil.Error):  # Windows denies access to a process that is ending
                process.resume()  # a suspended process cannot act on the signal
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


def _ask_to_stop(project: Project, supervisor: psutil.Process) -> None:
    """Tell a supervisor to stop. On Windows, terminating it would leave it no time to tidy up."""
    if sys.platform == "win32":
        with files.reporting(f"stop process {supervisor.pid}"):
            _stop_request(project, supervisor.pid).touch()
    else:
        supervisor.terminate()


def _stop_request(project: Project, pid: int) -> Path:
    """Return the path of the file that tells a supervisor to stop."""
    return project.run / f"stop-{pid}"


def _keep_running(child: TendedChild, ledger: Ledger) -> None:
    """Start a child when it is due. When it ends, hand its jobs to the others."""
    if child.process is None:
        if time.monotonic() >= child.next_start:
            child.start(quiet=False)
    elif ended := child.reap():
        with suppress(GliaError):
            ledger.expire(ended.pid)
        pid, code = ended.pid, ended.returncode
        _log.warning("%s[%d] exited with %d; restarting it", child.role, pid, code)


def _supervisor(project: Project) -> Process | None:
    """Return the project's running supervisor, if there is one."""
    return next((p for p in presence.running(project) if p.role == "supervisor"), None)


def _already_running(project: Project) -> GliaError:
    """Make the error that says that a supervisor is already running."""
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
