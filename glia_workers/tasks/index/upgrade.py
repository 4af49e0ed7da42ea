"""Reading the files again, in the background, when an earlier release made the index."""

import os
from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import children, presence


def start_in_background(project: Project) -> bool:
    """Start a scan, unless a watcher is running or this release has already started one.

    Return True if a watcher is running or a scan was started by this call.
    """
    with suppress(OSError, GliaError):  # in a read-only project the index answers as it is
        if not any(process.role == "watcher" for process in presence.running(project)):
            project.make_folders()
            os.close(os.open(project.run / f"upgrade-{RECIPE}", os.O_CREAT | os.O_EXCL, 0o600))
            children.spawn_detached(project, ["scan", "--workers", "1"])
        return True
    return False
