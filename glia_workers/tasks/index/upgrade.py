"""Taking over from an earlier release: its index, its failed jobs and its running processes."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from glia_workers.core.errors import GliaError
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import children, presence

if TYPE_CHECKING:
    from glia_workers.tasks.queue.ledger import Ledger

# How a job fails in a worker of release 0.1.0 whose files were replaced before it had loaded them.
_REPLACED_CODE = ("ImportError: ", "ModuleNotFoundError: ")


def start_in_background(project: Project) -> bool:
    """Start a scan, unless this release has a watcher running or has already started one.

    The scan migrates the index. That ends an earlier release's workers, and their supervisor starts
    whatever is installed now. Return True if a watcher is running or this call started a scan.
    """
    with suppress(OSError, GliaError):  # in a read-only project the index answers as it is
        if "watcher" not in presence.current_roles(project):
            project.make_folders()
            os.close(os.open(project.run / f"upgrade-{RECIPE}", os.O_CREAT | os.O_EXCL, 0o600))
            children.spawn_detached(project, ["scan", "--workers", "1"])
        return True
    return False


def retry_interrupted(ledger: "Ledger") -> bool:
    """Queue again the jobs that failed only because their worker was being upgraded.

    Return whether there were any.
    """
    failed = ledger.reports("failed")
    if ids := [job.id for job in failed if str(job.error).startswith(_REPLACED_CODE)]:
        ledger.revive(ids)
    return bool(ids)


def advice(project: Project) -> str | None:
    """Say what to do about the processes of an earlier release, if any are running."""
    old = [process for process in presence.running(project) if process.outdated]
    if not old:
        return None
    supervisor = next((process for process in old if process.role == "supervisor"), None)
    agents = "any agent that was open during the upgrade"
    if supervisor is None:
        what = f"restart those processes, and {agents}"
    elif supervisor.attached:
        what = f"restart {agents}"
    else:
        what = f"run `glia up --detach` to replace it, and restart {agents}"
    which = ", ".join(f"{process.role} {process.pid}" for process in old)
    return f"an earlier release of glia is still running ({which}); {what}"
