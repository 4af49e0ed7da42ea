"""Starting and stopping our own processes, so that none outlives its parent."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from glia_workers.core.errors import ProjectError
from glia_workers.core.project.paths import Project

Child = subprocess.Popen[bytes]

GRACE_SECONDS = 4.0  # how long a process has to stop before it is killed
_PARENTS_FOLDER = "_GLIA_PARENTS_RUN_FOLDER"  # the variable that tells a child where it belongs
_ONLY_KINDS = "_GLIA_ONLY_KINDS"  # the variable that tells a helper which kinds of job to run


def spawn(project: Project, role: str, *, quiet: bool) -> Child:
    """Start a worker, watcher or supervisor that exits when its stdin, which we hold, closes."""
    return _start(project, [role, "--attached"], quiet=quiet, detach=False)


def spawn_helper(project: Project, kinds: Sequence[str]) -> Child:
    """Start a worker that runs only these kinds of job, so that nothing else delays its stop."""
    settings = {_ONLY_KINDS: " ".join(kinds)}
    if not project.team:  # whatever the environment has been changed to since
        settings["GLIA_DATABASE_URL"] = ""
    return _start(project, ["worker", "--attached"], quiet=True, detach=False, settings=settings)


def assigned_kinds() -> list[str]:
    """Return the kinds of job that this process was started to help with, if it is a helper."""
    return os.environ.get(_ONLY_KINDS, "").split()


def spawn_detached(project: Project, arguments: Sequence[str]) -> Child:
    """Start a command in the background, so that it outlives this process."""
    return _start(project, arguments, quiet=True, detach=True)


def require_parents_folder() -> None:
    """Raise ProjectError if we were started for a state folder that has since been deleted.

    A child that made the folder again would do so under whoever is deleting the project.
    """
    if (folder := os.environ.get(_PARENTS_FOLDER)) and not Path(folder).is_dir():
        raise ProjectError(f"{folder} was removed, so there is nothing to serve")


def stop(children: Sequence[Child]) -> None:
    """Ask children to stop after their batch, and kill any that is too slow.

    The jobs of a killed child are delivered again.
    """
    for child in children:
        if child.stdin:
            with suppress(OSError):
                child.stdin.close()
        if os.name == "posix" or not child.stdin:  # on Windows, terminating gives no grace
            child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def _start(
    project: Project,
    arguments: Sequence[str],
    *,
    quiet: bool,
    detach: bool,
    settings: Mapping[str, str] | None = None,
) -> Child:
    """Run `glia` with these arguments, in this project and with this interpreter."""
    program, environment, flags = sys.executable, {**os.environ, "GLIA_HOME": str(project.home)}, 0
    environment |= {_PARENTS_FOLDER: str(project.run), **(settings or {})}
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts the real one, which has another process id.
        program = getattr(sys, "_base_executable", program)
        environment["__PYVENV_LAUNCHER__"] = sys.executable
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | (subprocess.CREATE_NO_WINDOW if detach else 0)
    return subprocess.Popen(
        [program, "-m", "glia_workers", "-C", str(project.root), *arguments],
        # `-m` imports from the current folder, which must not be an untrusted repository.
        cwd=Path(__file__).parents[3],
        env=environment,
        stdin=subprocess.DEVNULL if detach else subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if quiet else None,
        start_new_session=detach,
        # In a group of its own, a child misses the terminal's Ctrl-C. If it is frozen when we die,
        # the system wakes it with SIGHUP.
        process_group=None if detach or os.name != "posix" else 0,
        creationflags=flags,
    )
