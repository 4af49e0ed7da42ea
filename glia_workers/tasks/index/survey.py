"""Comparing the disk with the index, to find the files that need a job."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from glia_workers.core.errors import GliaError
from glia_workers.core.store.code_index.store import FileState, Index
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.file import file_job, selection_of
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.queue.job import Priority

Beat = Callable[[], object]  # called at each file, so that a long walk does not look like a hang

_JOBS_AT_ONCE = 2000  # queued in one transaction, so that other writers get their turn
_COPIED_DISCOUNT = 8  # how much less work a file is if a sibling's index probably has it right
_NEARLY_EMPTY = 10  # an index of so few files counts as empty: `learn --about` adds single files


@dataclass(slots=True)
class Survey:
    """The files on disk, compared with those in the index."""

    known: dict[str, FileState] = field(default_factory=dict)  # as the index had them
    wanted: set[str] = field(default_factory=set)  # the files that belong in the index
    excluded: dict[str, str] = field(default_factory=dict)  # with the reason for each
    dirty: dict[str, int] = field(default_factory=dict)  # paths that need a job, with its weight


def survey(stores: Stores, under: Sequence[str], force: bool, beat: Beat = lambda: None) -> Survey:
    """Compare the file stat of everything at or below these paths with the index.

    No file is read. With `force`, every wanted file counts as dirty.
    """
    selection = selection_of(stores.project)
    found = Survey(known=states(stores.index, under))
    for top in under:
        for path, excluded in selection.walk(top):
            beat()
            if excluded:
                is_named = path.rstrip("/") == top
                advice = selection.advice(path, excluded) if is_named else ""
                found.excluded[os.fsencode(path).decode(errors="replace")] = excluded + advice
                continue
            found.wanted.add(path)
            state = found.known.get(path)
            if force or state is None or state.stat != selection.stat(path):
                is_copied = state and state.hash and not state.stat and not force
                found.dirty[path] = selection.size(path) // (_COPIED_DISCOUNT if is_copied else 1)
    found.dirty.update(dict.fromkeys(sorted(found.known.keys() - found.wanted), 0))
    return found


def states(index: Index, under: Sequence[str]) -> dict[str, FileState]:
    """Return what the index has for each file at or below these paths."""
    if not index.exists():
        return {}
    with index.read() as snapshot:
        return {file.path: file.state for top in under for file in snapshot.files(top)}


def seed(stores: Stores) -> None:
    """Fill a nearly empty index with a copy of the largest index among the other worktrees."""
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
    stores: Stores, queue: Queue, under: Sequence[str], *, force: bool, beat: Beat = lambda: None
) -> Survey:
    """Queue a job for each file that differs from the index, and return the survey."""
    # A running job may be about to add a file that has just become ignored.
    running = [path for paths in queue.ledger.holders().values() for path in paths]
    found = survey(stores, under, force, beat)
    for path in running:
        if path not in found.wanted:
            found.dirty.setdefault(path, 0)
    jobs = [file_job(path, size, Priority.SCAN, force=force) for path, size in found.dirty.items()]
    for start in range(0, len(jobs), _JOBS_AT_ONCE):
        queue.put(jobs[start : start + _JOBS_AT_ONCE])
    return found
