"""A queue in the home folder, for changes to global facts from a project that is read-only.

A job normally goes in its project's queue, whatever its scope, because workers watch that one.
"""

import os

from glia_workers.core.project.paths import Project
from glia_workers.core.stores import Stores
from glia_workers.core.system import files
from glia_workers.tasks.pipeline.pipeline import Pipeline

FOLDER = "global-queue"  # in the home folder


def is_read_only(project: Project) -> bool:
    """Return whether this process may not write the project's state folder, or create it."""
    return not os.access(project.state if project.state.exists() else project.root, os.W_OK)


def open_pipeline(project: Project) -> Pipeline:
    """Open a pipeline whose project is an empty stand-in. The caller closes its stores too."""
    root = project.home / FOLDER
    with files.reporting(f"create {root}"):
        files.make_private_folder(root)
    return Pipeline(Stores(Project(root, project.home, root)))
