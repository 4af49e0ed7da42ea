"""The write path of one project, as every producer and worker sees it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import groupby
from time import monotonic, sleep

import psutil

from glia_workers.core import settings
from glia_workers.core.errors import DamagedError, GliaError, UnavailableError
from glia_workers.core.extract.selection import Selection
from glia_workers.core.fact import Draft
from glia_workers.core.mutations import learn
from glia_workers.core.store.stores import Stores
from glia_workers.tasks.job import FILE, LEARN, Job
from glia_workers.tasks.ledger import Ledger
from glia_workers.tasks.queue import Queue

Progress = Callable[[int, int], None]  # jobs done, jobs in all

_POLL = 0.02
_STALL_SECONDS = 45  # with nothing but passing faults for this long, a waiting caller gives up


class Pipeline:
    def __init__(self, stores: Stores) -> None:
        self.stores = stores
        self.project = stores.project
        self.settings = settings.load(self.project)
        self.ledger = Ledger(self.project.queue)
        self.queue = Queue(self.ledger, self.settings, {LEARN: self._learn, FILE: self._refresh})

    def selection(self) -> Selection:
        """Read afresh, so that an edit to the project's settings needs no restart."""
        now = settings.load(self.project)
        return Selection(self.project.root, self.project.home, now.exclude, now.max_file_bytes)

    def initialise(self, *, migrate: bool = False) -> None:
        """Create whatever is missing. Takes no lock on what is there, and loses nothing."""
        self.project.make_folders()
        for store in (self.stores.facts["project"], self.stores.index):
            if migrate or not store.exists():
                store.create()

    def submit(self, jobs: Sequence[Job], *, hold: bool = False) -> None:
        """Queue fact jobs, stamped later than anything that their stores have seen."""
        after = 0
        for scope in {job.payload["scope"] for job in jobs}:
            store = self.stores.facts[scope]
            # A store that cannot be read is no reason to turn a fact away.
            with suppress(DamagedError, UnavailableError), store.read() as snapshot:
                after = max(after, snapshot.stamp)
        self.queue.put(jobs, after=after, hold=hold)

    def drain(self, kinds: Collection[str], progress: Progress | None = None) -> None:
        """Work beside any other workers until the jobs queued so far are done or have failed."""
        up_to = self.ledger.clock()[1]
        total = left = self.ledger.unfinished(kinds, up_to)
        moved = monotonic()
        while left:
            if progress:
                progress(total - left, total)
            with suppress(UnavailableError):
                if not self.queue.step(kinds):
                    self._expire_dead_holders()
                    sleep(_POLL)
            before, left = left, self.ledger.unfinished(kinds, up_to)
            if left != before:
                moved = monotonic()
            elif monotonic() - moved > _STALL_SECONDS + self.settings.lease_seconds:
                stuck = self.ledger.reports("retrying", 1)
                cause = stuck[0].error if stuck else "their worker is not finishing them"
                raise GliaError(f"{left:,} jobs are still queued: {cause}; see `glia jobs`")
        if progress and total:
            progress(total, total)

    def epochs(self) -> tuple[str, str]:
        """Changes when the index or the queue is deleted, and work is lost with it."""
        self.stores.index.create()
        with self.stores.index.read() as snapshot:
            return snapshot.epoch, self.ledger.clock()[0]

    def close(self) -> None:
        self.ledger.database.close()

    def _expire_dead_holders(self) -> None:
        for holder in self.ledger.holders():
            if not psutil.pid_exists(holder):
                self.ledger.expire(holder)

    def _learn(self, jobs: Sequence[Job]) -> None:
        for scope, alike in groupby(jobs, lambda job: job.payload["scope"]):
            mutations = [
                learn.Learn(
                    job.uuid, job.stamp, Draft(**job.payload["fact"]), job.payload["imported"]
                )
                for job in alike
            ]
            learn.apply(self.stores.writable_facts(scope), mutations)

    def _refresh(self, jobs: Sequence[Job]) -> None:
        from glia_workers.core.mutations import files  # tree-sitter, which a learn does not need

        mutations = [files.Refresh(j.payload["path"], j.stamp, j.payload["force"]) for j in jobs]
        files.apply(self.stores.index, self.selection(), mutations)
