"""Telling quickly that no file has changed, so that a first answer need not wait for a watcher."""

import os

from glia_workers.core.errors import GliaError
from glia_workers.core.exchange import brain
from glia_workers.core.stores import Stores
from glia_workers.core.system import file_stat, git


def finds_no_change(stores: Stores) -> bool:
    """Return whether the indexed files are as they were, and none is new.

    It takes a fraction of a survey's time, because it applies the ignore rules only to the files
    that git lists and the index lacks. So it misses a new file that git ignores and `.gliaignore`
    asks for, which the watcher finds a moment later.
    """
    project = stores.project
    try:
        if not stores.index.exists():
            return False
        if brain.exists(project) and not brain.is_merged(project, stores.facts["project"].epoch()):
            return False
        with stores.index.read() as snapshot:
            stats = {file.path: file.state.stat for file in snapshot.files("")}
        root = project.root
        if any(not stat or file_stat.has_changed(f"{root}/{p}", stat) for p, stat in stats.items()):
            return False
        return not _has_new_file(stores, set(stats))
    except GliaError:
        return False  # the watcher will meet the same fault, and report it


def _has_new_file(stores: Stores, known: set[str]) -> bool:
    """Return whether a file belongs in the index and is not among the `known`."""
    root = stores.project.root
    listed = git.run(root, "ls-files", "-zco", "--exclude-standard")
    others = [path for path in (listed or "").split("\0") if path and path not in known]
    others = [path for path in others if os.path.isfile(root / path)]  # noqa: PTH113
    if listed and not others:
        return False
    from glia_workers.tasks.jobs.file import selection_of  # slow to import

    selection = selection_of(stores.project)
    if listed:
        return bool(selection.among(others))
    return any(not excluded and path not in known for path, excluded in selection.walk())
