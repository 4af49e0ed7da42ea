"""The watcher: turn changed files into file jobs, and the inbox into learn jobs."""

# `os.path` answers False for a path that cannot be examined, where `Path` would raise.
# ruff: noqa: PTH113

import logging
import os
import time
from collections.abc import Mapping
from contextlib import closing, suppress

from glia_workers.core.errors import (
    DamagedError,
    GliaError,
    RefusedError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.exchange import brain
from glia_workers.core.system import git_log
from glia_workers.tasks.daemons.file_events import EVERYTHING, Events, folders_above
from glia_workers.tasks.daemons.outside_changes import OutsideChanges
from glia_workers.tasks.facts import amend, brain_sync, ties
from glia_workers.tasks.facts.carry_over import carry_over_anchors
from glia_workers.tasks.facts.inbox import Inbox
from glia_workers.tasks.index import history, upgrade
from glia_workers.tasks.index.survey import Survey, reconcile, seed, states
from glia_workers.tasks.jobs.file import FILE, file_job, selection_of
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process import children
from glia_workers.tasks.process.service import Service, serving
from glia_workers.tasks.queue.job import Priority

_TICK_SECONDS = 0.5  # the longest wait for events in one turn of the loop
# A sweep compares every file with the index, since some losses raise no event: a folder becomes
# readable, or git's global configuration changes.
_SWEEP_SECONDS = 300  # the shortest time between routine sweeps
_SWEEP_SHARE = 0.002  # the largest share of time that they may take
_POLL_SECONDS = 1  # the shortest time between sweeps when polling, or for changes outside
_POLL_SHARE = 0.1  # the largest share of time that those may take
_MOST_FOLDERS = 20  # each dirty folder asks git once; past this, one look at all is cheaper
_MOST_SAVES = 100  # more files at once are a checkout or a build, which must not delay a save
_log = logging.getLogger(__name__)


def watch(pipeline: Pipeline, *, attached: bool = False) -> None:
    """Be the project's watcher until told to stop."""
    children.require_parents_folder()
    pipeline.initialise()
    with serving(pipeline.project, "watcher", attached=attached) as service:
        pipeline.stores.set_heartbeat(service.beat)
        with closing(pipeline):  # its last backup takes a lock, which must heed a deletion too
            _Watcher(pipeline, service).run()


class _Watcher:
    """The watcher's loop, with what it remembers from one turn to the next."""

    def __init__(self, pipeline: Pipeline, service: Service) -> None:
        self._pipeline = pipeline
        self._service = service
        self._events = Events(selection_of(pipeline.project))
        self._inbox = Inbox(pipeline.project.inbox)
        self._polling = pipeline.settings.poll
        self._next_sweep = 0.0
        self._epochs = ("", "")
        self._losses = 0
        self._next_poll = 0.0
        self._outside = OutsideChanges(pipeline.project)
        self._brain_stat = ""  # the brain file's stat at the last turn
        self._merged = ("", "")  # the brain file's stat and the store's epoch at the last merge
        self._history: object = None  # how git's branches stood when their commits were queued
        self._next_history = 0.0
        self._may_lack_ties = False  # whether facts may have come that need tying to code

    def run(self) -> None:
        dirty: dict[str, bool] = {}
        try:
            while not self._service.stopping:
                self._service.beat()
                with self._service.waiting_out_faults():
                    self._inbox.collect(self._pipeline.submit)
                    self._merge_brain_file()
                    if dirty.get(EVERYTHING) or self._needs_sweep():
                        self._sweep()
                    self._enqueue(dirty)
                    self._follow_history()
                    self._tie_facts()
                    # Reached only without a fault. After one, the same paths are tried again.
                    dirty = self._events.due(_TICK_SECONDS)
        finally:
            self._events.close()

    def _merge_brain_file(self) -> None:
        """Merge the brain file once it has stayed the same for a turn.

        The wait lets git finish writing it.
        """
        pipeline = self._pipeline
        before, self._brain_stat = self._brain_stat, brain.stat_of(pipeline.project)
        if not before or before != self._brain_stat:
            return
        state = (before, pipeline.stores.facts["project"].epoch())
        if state == self._merged or pipeline.stores.is_offline():
            return
        try:
            merged = brain_sync.merge(pipeline, lambda *_: self._service.beat())
            for id in merged.disagreed if merged else ():
                _log.warning("the fact %s was changed on both sides of a merge", id)
        except UnreachableError:
            return
        except GliaError as error:
            if isinstance(error, UnavailableError) and not isinstance(error, RefusedError):
                raise
            _log.warning("%s", error)
        self._merged, self._may_lack_ties = state, True

    def _tie_facts(self) -> None:
        """Have facts tied to code after a sweep or a merge, once the index has caught up."""
        if self._may_lack_ties and not self._pipeline.ledger.unfinished([FILE.name]):
            with suppress(DamagedError):
                ties.queue_if_due(self._pipeline)
            self._may_lack_ties = False

    def _follow_history(self) -> None:
        """Have the commits indexed if a branch has moved, or after a sweep. Git raises no event."""
        if time.monotonic() < self._next_history:
            return
        self._next_history = time.monotonic() + _POLL_SECONDS
        index = self._pipeline.stores.commits
        if self._history != (
            now := (git_log.movement(self._pipeline.project.root), index.exists())
        ):
            history.queue_if_due(self._pipeline)
            self._history = now

    def _needs_sweep(self) -> bool:
        """Return whether a sweep is due, or changes may have gone unnoticed."""
        has_no_watch = not self._polling and not self._events.is_listening()
        is_time = time.monotonic() >= self._next_sweep
        if has_no_watch or is_time or self._epochs != self._pipeline.epochs():
            return True
        return time.monotonic() >= self._next_poll and self._outside.have_happened()

    def _sweep(self) -> None:
        """Queue a job for every file that differs from the index, and plan the next sweep.

        It listens first and looks second, so that no change falls between the two.
        """
        started, self._next_sweep = time.monotonic(), 0.0
        if self._losses != (losses := self._events.losses):
            _log.warning("the system dropped file events; checking every file")
            self._losses = losses
        self._pipeline.stores.index.create()
        seed(self._pipeline.stores)
        upgrade.retry_interrupted(self._pipeline.ledger)
        carry_over_anchors(self._pipeline)
        with suppress(DamagedError):
            amend.clear_expired(self._pipeline)
        self._epochs, self._outside = (
            self._pipeline.epochs(),
            OutsideChanges(self._pipeline.project),
        )
        self._listen([EVERYTHING])
        if found := self._reconcile([EVERYTHING]).dirty:
            _log.info("queued %d files that differ from the index", len(found))
        self._service.ready()
        self._history = None  # the limit may have changed
        self._may_lack_ties = True
        now = time.monotonic()
        self._next_poll = now + max(_POLL_SECONDS, (now - started) / _POLL_SHARE)
        later = now + max(_SWEEP_SECONDS, (now - started) / _SWEEP_SHARE)
        self._next_sweep = self._next_poll if self._polling else later

    def _reconcile(self, under: list[str]) -> Survey:
        stores, queue = self._pipeline.stores, self._pipeline.queue
        return reconcile(stores, queue, under, force=False, beat=self._service.beat)

    def _listen(self, under: list[str]) -> set[str]:
        """Bring the watches under these folders up to date, and return the folders now watched.

        If the system refuses, switch to polling.
        """
        if self._polling:
            return set()
        try:
            return self._events.listen(selection_of(self._pipeline.project), under, self._enter)
        except FileNotFoundError:
            pass  # a folder went while we looked; the next turn listens again
        except OSError as error:
            _log.warning("cannot watch for file events (%s); polling instead", error)
            self._polling, self._next_sweep = True, 0.0
        self._events.close()
        return set()

    def _enter(self, folder: str) -> None:
        self._service.beat()
        self._outside.include(folder)

    def _enqueue_folders(self, dirty: set[str]) -> None:
        """Follow folders that came, went or changed their rules, and queue jobs for their files."""
        tops = sorted(folder for folder in dirty if dirty.isdisjoint(folders_above(folder)))
        watched, index = self._listen(tops), self._pipeline.stores.index
        root = self._pipeline.project.root
        # An ignored folder ends here, without being listed. A file may have taken a folder's name.
        tops = [
            top
            for top in tops
            if top in watched or states(index, [top]) or os.path.isfile(root / top)
        ]
        if tops:
            self._reconcile(tops if len(tops) <= _MOST_FOLDERS else [EVERYTHING])

    def _enqueue(self, dirty: Mapping[str, bool]) -> None:
        """Queue jobs for dirty paths, each given with whether it is a folder."""
        folders = {path for path, is_folder in dirty.items() if is_folder}
        if folders and EVERYTHING not in folders:  # that one has had a sweep
            self._enqueue_folders(folders)
        files = [path for path, is_folder in dirty.items() if not is_folder]
        if not files:
            return
        selection = selection_of(self._pipeline.project)
        wanted = selection.among(files)
        with self._pipeline.stores.index.read() as snapshot:
            paths = [path for path in files if path in wanted or snapshot.file(path)]
        priority = Priority.SAVE if len(paths) <= _MOST_SAVES else Priority.SCAN
        self._pipeline.queue.put([file_job(p, selection.size(p), priority) for p in paths])
