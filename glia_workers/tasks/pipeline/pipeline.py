"""The write path of one project, as every producer and worker sees it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from time import monotonic, sleep

import psutil

from glia_workers.core.errors import (
    BusyError,
    GliaError,
    InputError,
    RefusedError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.extract.selection import Selection
from glia_workers.core.mutations import facts, think
from glia_workers.core.project import settings
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs import distill, embed
from glia_workers.tasks.pipeline.auto_backup import AutoBackup
from glia_workers.tasks.queue import bell
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.queue.job import (
    DISTILL,
    EMBED,
    FACT_KINDS,
    FILE,
    THINK,
    Job,
    embed_job,
    mutation,
)
from glia_workers.tasks.queue.ledger import Ledger

Progress = Callable[[int, int], None]  # jobs done, jobs in all

_POLL = 0.02
_COUNTING_SHARE = 0.01  # of the time: counting a long backlog after each batch would be quadratic
_STALL_SECONDS = 45  # with nothing but passing faults for this long, a waiting caller gives up


class Pipeline:
    def __init__(self, stores: Stores) -> None:
        self.stores = stores
        self.project = stores.project
        self.settings = settings.load_trusted(self.project)
        self.ledger = Ledger(self.project.queue)
        handlers = {**dict.fromkeys(FACT_KINDS, self._mutate), FILE: self._refresh}
        handlers |= {THINK: self._think, EMBED: self._embed, DISTILL: self._distill}
        self.embedding_threads = 1  # more only while someone waits
        ring = partial(bell.ring, self.project)
        self.queue = Queue(self.ledger, self.settings, handlers, ring, self.is_offline)
        self.auto_backup = AutoBackup(stores, self.settings.backup_seconds)
        self._has_written = False

    def selection(self) -> Selection:
        """Read afresh, so that an edit to the project's settings needs no restart."""
        try:
            now = settings.load(self.project)
        except InputError as error:
            raise UnavailableError(f"indexing waits: {error}") from error
        return Selection(self.project.root, self.project.home, now.exclude, now.max_file_bytes)

    def initialise(self, *, migrate: bool = False) -> None:
        """Create whatever is missing. Takes no lock on what is there, and loses nothing."""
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

    def require_in_reach(self, scopes: Iterable[str]) -> None:
        """For a change that depends on what a fact is now, and so must not wait in the queue."""
        for scope in set(scopes):
            try:
                self.stores.facts[scope].require_current()
            except GliaError as error:
                raise type(error)(f"nothing was changed: {error}") from error

    def is_offline(self) -> bool:
        """Return whether the team's server is out of reach, so that its jobs must wait."""
        return not self.stores.facts["project"].is_reachable()

    def drain(self, kinds: Collection[str], progress: Progress | None = None) -> None:
        """Work beside any other workers until the jobs queued so far are done or have failed."""
        up_to = self.ledger.clock()[1]
        total = left = self.ledger.unfinished(kinds, up_to)
        if left:
            self.stores.facts["project"].is_reachable(ask_now=True)
        moved, next_count = monotonic(), 0.0
        while left:
            if progress:
                progress(total - left, total)
            with suppress(UnavailableError):
                if not self.queue.step(kinds):
                    self._expire_dead_holders()
                    sleep(_POLL)
                elif monotonic() < next_count:
                    continue
            started = monotonic()
            before, left = left, self.ledger.unfinished(kinds, up_to)
            next_count = monotonic() + (monotonic() - started) / _COUNTING_SHARE
            if left and (fault := self._holding_up(kinds, up_to)):
                raise UnreachableError(
                    f"{fault}; the changes in the queue "
                    f"({left:,}) will still take effect, at a later learn or scan, or by a worker"
                )
            if left != before:
                moved = monotonic()
            elif monotonic() - moved > _STALL_SECONDS + self.settings.lease_seconds:
                stuck = self.ledger.reports("retrying", 1)
                cause = stuck[0].error if stuck else "their worker is not finishing them"
                raise GliaError(f"{left:,} jobs are still queued: {cause}; see `glia jobs`")
        if progress and total:
            progress(total, total)
        self.auto_backup.take_if_due()

    def epochs(self) -> tuple[str, str]:
        """Changes when the index or the queue is deleted, and work is lost with it."""
        self.stores.index.create()
        with self.stores.index.read() as snapshot:
            return snapshot.epoch, self.ledger.clock()[0]

    def close(self) -> None:
        if self._has_written:
            self._has_written = False
            self.auto_backup.take_on_exit()
        self.ledger.database.close()

    def _holding_up(self, kinds: Collection[str], up_to: int) -> GliaError | None:
        """The server's fault, if all the jobs that are left wait for it to pass."""
        fault = self.stores.facts["project"].fault
        is_lasting = fault and not isinstance(fault, BusyError)  # a lock is worth waiting for
        if is_lasting and not self.ledger.unfinished(kinds, up_to, local=True):
            return fault
        return None

    def _expire_dead_holders(self) -> None:
        for holder in self.ledger.holders():
            if not psutil.pid_exists(holder):
                self.ledger.expire(holder)

    def _mutate(self, jobs: Sequence[Job]) -> None:
        for scope, alike in groupby(jobs, lambda job: job.payload["scope"]):
            facts.apply(self.stores.writable_facts(scope), [mutation(job) for job in alike])
            self._has_written = True

    def _think(self, jobs: Sequence[Job]) -> None:
        for scope in {job.payload["scope"] for job in jobs}:
            with suppress(RefusedError):  # a teammate who may write will do it
                if self.stores.facts[scope].exists():
                    think.apply(self.stores.facts[scope])

    def _embed(self, jobs: Sequence[Job]) -> None:
        if embed.embed_some(self.stores, self.embedding_threads):
            self.queue.put([embed_job()])

    def _distill(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            distill.run(self.stores, self.ledger, job)
            self._has_written = True

    def _refresh(self, jobs: Sequence[Job]) -> None:
        from glia_workers.core.mutations import files  # tree-sitter, which a learn does not need

        mutations = [files.Refresh(j.payload["path"], j.stamp, j.payload["force"]) for j in jobs]
        files.apply(self.stores.index, self.selection(), mutations)
