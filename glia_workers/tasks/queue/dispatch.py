"""Dispatching jobs through Huey, with leases and JSON. Only this module imports Huey.

Huey names and dispatches tasks. Its own SQLite storage deletes a job as it hands it
out and pickles payloads, so ours stands in. One Huey message carries a batch of jobs of one kind:
the storage keeps a row for each, and joins ready ones into a message again so they share a commit.
"""

import logging
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, NamedTuple

from huey import Huey
from huey.constants import EmptyData
from huey.registry import Message
from huey.serializer import Serializer
from huey.storage import BaseStorage

from glia_workers.core.errors import GliaError, ModelError, ReplacedError, UnavailableError
from glia_workers.core.project.settings import Settings
from glia_workers.core.text.redaction import redact
from glia_workers.tasks.queue.job import Job
from glia_workers.tasks.queue.ledger import Ledger

Handler = Callable[[Sequence[Job]], None]

_POSTPONE_SECONDS = 1.0  # before a job that met a passing fault is offered again
_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # a caller who waits gets the error, and needs no log


class Queue:
    """A project's job queue, which takes jobs in and runs each with the handler of its kind."""

    def __init__(
        self,
        ledger: Ledger,
        settings: Settings,
        handlers: Mapping[str, Handler],
        announce: Callable[[], None],
        is_offline: Callable[[], bool],
    ) -> None:
        self.ledger = ledger
        self._settings = settings
        self._announce = announce
        self._is_offline = is_offline
        self._storage = _Storage(ledger, settings)
        self._huey = Huey(
            "glia", results=False, serializer=_AsBatch(), storage_class=lambda _: self._storage
        )
        self._tasks = {
            kind: self._huey.task(name=kind)(_as_task(handler))
            for kind, handler in handlers.items()
        }
        self._dequeuing = threading.Lock()  # threads share the storage's `kinds` and `offline`

    def put(self, jobs: Sequence[Job], *, after: int = 0, hold: bool = False) -> None:
        """Queue jobs with stamps later than `after`, and wake idle workers.

        With `hold`, the jobs start out leased to this process, and nobody is woken.
        """
        lease = self._settings.lease_seconds if hold else 0
        for kind, alike in groupby(jobs, lambda job: job.kind):
            self._huey.enqueue(self._tasks[kind].s(list(alike), after=after, lease=lease))
        if jobs and not hold:
            self._announce()

    def step(self, kinds: Collection[str]) -> int:
        """Lease one batch and run it. Return how many jobs it had."""
        is_offline = self._is_offline()
        with self._dequeuing:
            self._storage.kinds, self._storage.offline = kinds, is_offline
            task = self._huey.dequeue()
        if task is None:
            return 0
        jobs: list[Job] = task.args[0]
        with self._renewing(jobs):
            if isinstance(error := self._execute(task, jobs), ReplacedError):
                raise error  # which ends a worker, so that one with the new code is started
        return len(jobs)

    def run(self, jobs: Sequence[Job]) -> Exception | None:
        """Run jobs of one kind even if leased, and return what stopped the last one."""
        task = self._tasks[jobs[0].kind].s(list(jobs))
        task.receipt = [job.uuid for job in jobs]
        return self._execute(task, jobs)

    def _execute(self, task: Any, jobs: Sequence[Job]) -> Exception | None:
        """Run a batch, record and log its outcome, and return its error.

        No other place records an outcome. An interrupt gives the jobs back and is raised again.
        """
        error: BaseException | None = self._huey.execute(task)
        is_own_fault = isinstance(error, Exception) and not isinstance(error, UnavailableError)
        if is_own_fault and len(jobs) > 1:
            return [self.run([job]) for job in jobs][-1]  # so that only the bad one is blamed
        about = f"{jobs[0].kind} {jobs[0].key}"
        if len(jobs) > 1:
            about += f" and {len(jobs) - 1} more"
        # If the outcome cannot be recorded the lease runs out, and redelivery is harmless.
        with suppress(UnavailableError):
            if error is None:
                _log.debug("done: %s", about)
                self._huey.ack(task)
            elif is_own_fault:
                _log.error("failed: %s: %s", about, _describe(error))
                attempts, wait = self._settings.max_attempts, 0.0
                if isinstance(error, ModelError):
                    attempts = 0 if error.is_final else attempts
                    wait = error.wait
                self.ledger.fail(task.receipt, _describe(error), attempts, wait)
            elif isinstance(error, UnavailableError):
                _log.warning("postponed: %s: %s", about, error)
                self.ledger.postpone(task.receipt, _POSTPONE_SECONDS, str(error))
            else:  # interrupted
                self.ledger.postpone(task.receipt, 0, None)
        if error is not None and not isinstance(error, Exception):
            raise error
        return error

    @contextmanager
    def _renewing(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Keep renewing the leases of these jobs while the block runs."""
        lease, done = self._settings.lease_seconds, threading.Event()

        def renew() -> None:
            while not done.wait(lease / 3):
                with suppress(GliaError):
                    self.ledger.renew([job.uuid for job in jobs], lease)

        thread = threading.Thread(target=renew, name="glia-lease", daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


def _as_task(handler: Handler) -> Callable[[list[Job]], BaseException | None]:
    """Wrap a handler as a Huey task that returns its error."""

    def task(jobs: list[Job]) -> BaseException | None:
        # Returned, not raised: Huey would log it, swallow it and let the job be acknowledged.
        try:
            handler(jobs)
        except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001 - the job boundary
            return ReplacedError.instead_of(error)
        return None

    return task


def _describe(error: BaseException | None) -> str:
    """Return an error's text, redacted and shortened for the log and the ledger."""
    text = str(error) if isinstance(error, GliaError) else f"{type(error).__name__}: {error}"
    return redact(text.encode(errors="replace").decode())[:1000]


class _Batch(NamedTuple):
    """A message as it passes between Huey and the storage, with the options of `Ledger.add`."""

    kind: str
    jobs: list[Job]
    options: dict[str, Any]


class _AsBatch(Serializer):  # type: ignore[misc]
    """Huey's serialiser, replaced by one that leaves it to the ledger to store each job as JSON.

    Huey's task names include their module. Only the kind is stored, so that code can move.
    """

    def _serialize(self, message: Any) -> _Batch:
        return _Batch(message.name.rpartition(".")[2], message.args[0], message.kwargs)

    def _deserialize(self, data: _Batch) -> Any:
        return Message(name=f"{__name__}.{data.kind}", args=(data.jobs,), kwargs=data.options)


class _Storage(BaseStorage):  # type: ignore[misc]
    """Huey's storage, backed by the ledger. A receipt is the list of a batch's UUIDs."""

    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        super().__init__("glia")
        self._ledger = ledger
        self._settings = settings
        self.kinds: Collection[str] = ()  # the kinds that the next `reserve` may take
        self.offline = False

    def enqueue(self, data: _Batch, priority: int | None = None) -> None:
        self._ledger.add(data.jobs, **data.options)

    def reserve(self) -> tuple[_Batch | None, list[str] | None]:
        settings = self._settings
        jobs = self._ledger.reserve(
            self.kinds, settings.lease_seconds, settings.max_attempts, offline=self.offline
        )
        if not jobs:
            return None, None
        return _Batch(jobs[0].kind, jobs, {}), [job.uuid for job in jobs]

    def ack(self, receipt: list[str]) -> None:
        self._ledger.ack(receipt)

    def peek_data(self, key: str) -> object:
        """Report that no data is kept.

        Huey asks whether each task was revoked. Ours never are, and they keep no results.
        """
        return EmptyData

    pop_data = peek_data
