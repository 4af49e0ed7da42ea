"""What a client's turn-end hook does: queue one job, and see that some process will run it."""

import threading
from contextlib import closing
from pathlib import Path

from glia_workers.core.model.occasion import Occasion
from glia_workers.core.project.paths import Project
from glia_workers.core.system import git
from glia_workers.tasks.process import children
from glia_workers.tasks.queue import bell, capture_jobs
from glia_workers.tasks.queue.ledger import Ledger

# A client may run its hook just before it writes the turn's last row, so the job waits this long.
_SETTLE_SECONDS = 0.5


def queue_reading(project: Project, occasion: Occasion) -> None:
    """Queue the reading of the conversation whose turn has ended. No transcript is opened here.

    If the client names no transcript, the job looks for it.
    """
    branch = git.head(project.root).get("branch")
    if occasion.transcript and Path(occasion.transcript).is_absolute():
        folder = str(project.root)
        job = capture_jobs.read_job(occasion.transcript, folder=folder, branch=branch, is_live=True)
    else:
        job = capture_jobs.search_job(occasion.client, occasion.conversation, branch)
    project.make_folders()
    ledger = Ledger(project.queue, ())
    with closing(ledger.database):
        ledger.add([job], lease=_SETTLE_SECONDS)
    bell.ring(project)
    # A running worker is not enough: an agent's workers end with it, which may be right now.
    child = children.spawn_detached(project, ["jobs", "run"])
    threading.Thread(target=child.wait, daemon=True).start()  # or a server would keep a zombie
