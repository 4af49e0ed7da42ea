"""The watcher: turn changed files into file jobs, and the inbox into learn jobs."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress

from glia_workers.core.errors import (
    DamagedError,
    GliaError,
    RefusedError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.exchange import brain
from glia_workers.tasks.daemons.file_events import EVERYTHING, Events
from glia_workers.tasks.facts import amend, brain_sync
from glia_workers.tasks.facts.inbox import Inbox
from glia_workers.tasks.index.survey import Survey, reconcile, seed
from glia_workers.tasks.jobs.file import file_job, selection_of
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process.service import Service, serving
from glia_workers.tasks.queue.job import Priority

_TICK_SECONDS = 0.5  # the longest wait for events in one turn of the loop
# A sweep compares every file with the index, since some losses raise no event: watches run out in
# a new folder, or a global ignore rule changes.
_SWEEP_SECONDS = 300  # the shortest time between routine sweeps
_SWEEP_SHARE = 0.002  # the largest share of time that they may take
_POLL_SECONDS = 1  # the shortest time between sweeps when polling, or after git's index changes
_POLL_SHARE = 0.1  # the largest share of time that those may take
_MOST_FOLDERS = 20  # each dirty folder asks git once; past this, one look at all is cheaper
_MOST_SAVES = 100  # more files at once are a checkout or a build, which must not delay a save
_log = logging.getLogger(__name__)


def watch(pipeline: Pipeline, *, attached: bool = False) -> None:
    """Be the project's watcher until told to stop."""
    pipeline.initialise()
    with serving(pipeline.project, "watcher", attached=attached) as service:
        pipeline.stores.set_heartbeat(service.beat)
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
        self._git_index_bytes = 0  # the size of git's index at the last sweep
        self._brain_stat = ""  # the brain file's stat at the last turn
        self._merged = ("", "")  # the brain file's stat and the store's epoch at the last merge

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
        self._merged = state

    def _needs_sweep(self) -> bool:
        """Return whether a sweep is due, or changes may have gone unnoticed."""
        has_no_watch = not self._polling and not self._events.is_listening()
        is_time = time.monotonic() >= self._next_sweep
        # `git add -f` changes what is wanted without touching the file.
        is_staged = (
            self._git_index_bytes != self._git_index_size() and time.monotonic() >= self._next_poll
        )
        return has_no_watch or is_staged or is_time or self._epochs != self._pipeline.epochs()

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
        with suppress(DamagedError):
            amend.clear_expired(self._pipeline)
        self._epochs, self._git_index_bytes = self._pipeline.epochs(), self._git_index_size()
        if not self._polling:
            self._listen()
        if found := self._reconcile([EVERYTHING]).dirty:
            _log.info("queued %d files that differ from the index", len(found))
        self._service.ready()
        now = time.monotonic()
        self._next_poll = now + max(_POLL_SECONDS, (now - started) / _POLL_SHARE)
        later = now + max(_SWEEP_SECONDS, (now - started) / _SWEEP_SHARE)
        self._next_sweep = self._next_poll if self._polling else later

    def _reconcile(self, under: list[str]) -> Survey:
        stores, queue = self._pipeline.stores, self._pipeline.queue
        return reconcile(stores, queue, under, force=False, beat=self._service.beat)

    def _git_index_size(self) -> int:
        """Return the size of git's index, or 0 if it cannot be read.

        The size changes when files are added or removed, but not on `git status`.
        """
        try:
            return (self._pipeline.project.root / ".git" / "index").stat().st_size
        except OSError:
            return 0

    def _listen(self) -> None:
        """Watch for file events, or switch to polling if the system refuses."""
        try:
            self._events.listen(selection_of(self._pipeline.project))
        except FileNotFoundError:
            self._events.close()  # a folder went while we looked; the next turn listens again
        except OSError as error:
            _log.warning("cannot watch for file events (%s); polling instead", error)
            self._events.close()
            self._polling = True

    def _enqueue(self, dirty: Mapping[str, bool]) -> None:
        """Queue jobs for dirty paths, each given with whether it is a folder."""
        folders = [path for path, is_folder in dirty.items() if is_folder and path != EVERYTHING]
        if folders:
            self._reconcile(folders if len(folders) <= _MOST_FOLDERS else [EVERYTHING])
        files = [path for path, is_folder in dirty.items() if not is_folder]
        if not files:
            return
        selection = selection_of(self._pipeline.project)
        wanted = selection.among(files)
        with self._pipeline.stores.index.read() as snapshot:
            paths = [path for path in files if path in wanted or snapshot.file(path)]
        priority = Priority.SAVE if len(paths) <= _MOST_SAVES else Priority.SCAN
        self._pipeline.queue.put([file_job(p, selection.size(p), priority) for p in paths])
