"""Reading the files again, in the background, when an earlier release made the index."""

import os
from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import children, presence


def start_in_background(project: Project) -> bool:
    """Start a scan, once for each recipe, unless a watcher is at work. Return if one of them is."""
    with suppress(OSError, GliaError):  # in a read-only project the index answers as it is
        if not any(process.role == "watcher" for process in presence.running(project)):
            project.make_folders()
            os.close(os.open(project.run / f"upgrade-{RECIPE}", os.O_CREAT | os.O_EXCL, 0o600))
            children.spawn_detached(project, ["scan", "--workers", "1"])
        return True
    return False
