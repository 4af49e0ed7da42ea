"""The write path of one project, as every producer and worker sees it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic, sleep
from typing import Any

import psutil

from glia_workers.core.errors import BusyError, GliaError, UnavailableError, UnreachableError
from glia_workers.core.project import settings
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.jobs.kinds import KINDS
from glia_workers.tasks.pipeline.auto_backup import AutoBackup
from glia_workers.tasks.queue import bell
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.queue.job import Job
from glia_workers.tasks.queue.ledger import Ledger

Progress = Callable[[int, int], None]  # jobs done, jobs in all

_POLL_SECONDS = 0.02  # between looks at jobs that other processes hold
# The share of time spent counting what is left. Counting after each batch would be quadratic.
_COUNTING_SHARE = 0.01
_STALL_SECONDS = 45  # with nothing but passing faults for this long, a waiting caller gives up


class Pipeline:
    """A project's stores and queue together, with the ways to submit jobs and wait for them."""

    def __init__(self, stores: Stores) -> None:
        self.stores = stores
        self.project = stores.project
        self.settings = settings.load_trusted(self.project)
        self.ledger = Ledger(self.project.queue, KINDS)
        handlers = {kind.name: partial(self._run, kind) for kind in KINDS}
        ring = partial(bell.ring, self.project)
        self.queue = Queue(self.ledger, self.settings, handlers, ring, stores.is_offline)
        self.context = JobContext(stores, self.ledger, self.queue.put)
        self.auto_backup = AutoBackup(stores, self.settings.backup_seconds)
        self._has_written = False

    def initialise(self, *, migrate: bool = False) -> None:
        """Create whatever is missing, and with `migrate` update the formats as well.

        It loses nothing, and otherwise takes no lock on what is there.
        """
        self.project.make_folders()
        if migrate or not self.stores.facts["project"].exists():
            self.stores.writable_facts("project")
        if migrate or not self.stores.index.exists():
            self.stores.index.create()

    def submit(self, jobs: Sequence[Job], *, hold: bool = False) -> None:
        """Queue fact jobs, stamped later than anything that their stores have seen."""
        scopes = {job.payload["scope"] for job in jobs}
        after = max((self.stores.facts[scope].latest_stamp() for scope in scopes), default=0)
        for scope in scopes:
            self.stores.facts[scope].require_writable()
        self.queue.put(jobs, after=after, hold=hold)

    def drain(self, kinds: Collection[str], progress: Progress | None = None) -> None:
        """Work beside any other workers until the jobs queued so far are done or have failed."""
        up_to = self.ledger.clock()[1]
        total = left = self.ledger.unfinished(kinds, up_to)
        if left:
            self.stores.facts["project"].is_reachable(ask_now=True)
        last_progress, next_count = monotonic(), 0.0
        while left:
            if progress:
                progress(total - left, total)
            with suppress(UnavailableError):
                if not self.queue.step(kinds):
                    self._expire_dead_holders()
                    sleep(_POLL_SECONDS)
                elif monotonic() < next_count:
                    continue
            started = monotonic()
            before, left = left, self.ledger.unfinished(kinds, up_to)
            next_count = monotonic() + (monotonic() - started) / _COUNTING_SHARE
            if left and (fault := self._blocking_fault(kinds, up_to)):
                raise UnreachableError(
                    f"{fault}; the changes in the queue "
                    f"({left:,}) will still take effect, at a later learn or scan, or by a worker"
                )
            if left != before:
                last_progress = monotonic()
            elif monotonic() - last_progress > _STALL_SECONDS + self.settings.lease_seconds:
                stuck = self.ledger.reports("retrying", 1)
                cause = stuck[0].error if stuck else "their worker is not finishing them"
                raise GliaError(f"{left:,} jobs are still queued: {cause}; see `glia jobs`")
        if progress and total:
            progress(total, total)
        self.auto_backup.take_if_due()

    def epochs(self) -> tuple[str, str]:
        """Return the epochs of the index and the queue.

        They change when either is deleted, which loses the work that was done or queued.
        """
        self.stores.index.create()
        with self.stores.index.read() as snapshot:
            return snapshot.epoch, self.ledger.clock()[0]

    def close(self) -> None:
        """Close the queue, after backing up small stores if this process wrote facts."""
        if self._has_written:
            self._has_written = False
            self.auto_backup.take_on_exit()
        self.ledger.database.close()

    def _blocking_fault(self, kinds: Collection[str], up_to: int) -> GliaError | None:
        """Return the server's fault, if all the jobs that are left wait for it to pass."""
        fault = self.stores.facts["project"].fault
        is_lasting = fault and not isinstance(fault, BusyError)  # a lock is worth waiting for
        if is_lasting and not self.ledger.unfinished(kinds, up_to, offline=True):
            return fault
        return None

    def _expire_dead_holders(self) -> None:
        for holder in self.ledger.holders():
            if not psutil.pid_exists(holder):
                self.ledger.expire(holder)

    def _run(self, kind: JobKind[Any], jobs: Sequence[Job]) -> None:
        if kind.ordered:  # the other kinds write only what can be derived again
            self._has_written = True
        kind.handler(self.context, jobs)
