"""Comparing the disk with the index, to find the files that need a job."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from glia_workers.core.errors import GliaError
from glia_workers.core.extract.selection import Selection
from glia_workers.core.store.code_index.store import FileState, Index
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.file import file_job, selection_of
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.job import Priority

_JOBS_AT_ONCE = 2000
_ONLY_HASHED = 8  # how much less work a file is if a sibling's index probably has it right
_NEARLY_EMPTY = 10  # files: `learn --about` indexes one at a time


@dataclass(slots=True)
class Survey:
    known: dict[str, FileState] = field(default_factory=dict)  # as the index had them
    wanted: set[str] = field(default_factory=set)
    excluded: dict[str, str] = field(default_factory=dict)
    dirty: dict[str, int] = field(default_factory=dict)  # with the work to do, in bytes


def survey(
    index: Index,
    selection: Selection,
    under: Sequence[str],
    *,
    force: bool = False,
    alive: Callable[[], object] = lambda: None,
) -> Survey:
    """Look at the stat of every file at or below these paths. No file is read."""
    found = Survey(known=states(index, under))
    for top in under:
        for path, excluded in selection.walk(top):
            alive()
            if excluded:
                found.excluded[os.fsencode(path).decode(errors="replace")] = excluded
                continue
            found.wanted.add(path)
            state = found.known.get(path)
            if force or state is None or state.stat != selection.stat(path):
                is_copied = state and state.hash and not state.stat and not force
                found.dirty[path] = selection.size(path) // (_ONLY_HASHED if is_copied else 1)
    found.dirty.update(dict.fromkeys(sorted(found.known.keys() - found.wanted), 0))
    return found


def states(index: Index, under: Sequence[str]) -> dict[str, FileState]:
    if not index.exists():
        return {}
    with index.read() as snapshot:
        return {file.path: file.state for top in under for file in snapshot.files(top)}


def seed(stores: Stores) -> None:
    """Start an empty index from the largest of the other worktrees'."""
    with stores.index.read() as snapshot:
        if snapshot.count("files") > _NEARLY_EMPTY:
            return
    paths = [other.index for other in stores.project.siblings() if other.index.exists()]
    if paths:
        # It only saves time, so a sibling that cannot be read is no error.
        with suppress(GliaError), closing(Index(max(paths, key=size_of))) as sibling:
            with sibling.read() as snapshot:
                if snapshot.count("files") <= _NEARLY_EMPTY:
                    return
            stores.index.start_from(sibling)


def reconcile(
    pipeline: Pipeline,
    under: Sequence[str],
    *,
    force: bool = False,
    alive: Callable[[], object] = lambda: None,
) -> Survey:
    """Queue a job for everything that differs."""
    # A running job may be about to add a file that has just become ignored.
    running = [path for paths in pipeline.ledger.holders().values() for path in paths]
    found = survey(
        pipeline.stores.index, selection_of(pipeline.project), under, force=force, alive=alive
    )
    for path in running:
        if path not in found.wanted:
            found.dirty.setdefault(path, 0)
    jobs = [file_job(path, size, Priority.SCAN, force=force) for path, size in found.dirty.items()]
    for start in range(0, len(jobs), _JOBS_AT_ONCE):
        pipeline.queue.put(jobs[start : start + _JOBS_AT_ONCE])
    return found
