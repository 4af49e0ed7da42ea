"""What a kind of job must say about itself, and what its handler is given to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from glia_workers.core.mutations import facts
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.stores import Stores
from glia_workers.tasks.queue.job import Job, Priority, new_uuid
from glia_workers.tasks.queue.ledger import Ledger

Payload = TypeVar("Payload")
Mutation = TypeVar("Mutation", bound=facts.Mutation)

_BATCH_JOBS = 200  # few enough that their commit keeps no other writer waiting for long


@dataclass(slots=True)
class JobContext:
    """What a handler may use while it runs."""

    stores: Stores
    ledger: Ledger
    enqueue: Callable[[Sequence[Job]], None]  # for work that follows from a job
    embedding_threads: int = 1  # more only while someone waits


@dataclass(frozen=True)
class JobKind(Generic[Payload]):
    """One kind of job. Its name and its payload's keys are stored, so they never change meaning."""

    name: str
    handler: Callable[[JobContext, Sequence[Job]], None]  # runs a batch; running it twice is safe
    # Ordered jobs are synced to disk, and those of one key run one after another. Others may
    # overlap, and a new one merges into an identical one that was never leased.
    ordered: bool = False
    changes_a_fact: bool = False  # a caller who waits for a fact runs all such jobs
    needs_server: bool = False  # in team mode, the project's jobs wait until it is in reach
    needs_model: bool = False  # it may be slow, so a scan does not wait for it
    least_priority: Priority = Priority.ENRICH  # no job of this kind has a lower one
    batch: int = _BATCH_JOBS  # the most jobs that the handler is given at once

    def job(
        self, key: str, payload: Payload, priority: Priority, weight: int = 0, uuid: str = ""
    ) -> Job:
        """Make a job of this kind. `weight` is its cost, such as a file's size in bytes."""
        return Job(self.name, key, payload, priority, self.ordered, weight, uuid or new_uuid())


def fact_kind(
    name: str,
    mutation: Callable[[Job], Mutation],
    apply: Callable[[FactStore, Sequence[Mutation]], None] = facts.apply,
    batch: int = _BATCH_JOBS,
) -> JobKind[Payload]:
    """Define a kind whose every job is one mutation of a fact. Its payload needs a `scope`."""

    def run(context: JobContext, jobs: Sequence[Job]) -> None:
        for scope, alike in groupby(jobs, lambda job: job.payload["scope"]):
            apply(context.stores.writable_facts(scope), [mutation(job) for job in alike])

    return JobKind(
        name,
        run,
        ordered=True,
        changes_a_fact=True,
        needs_server=True,
        least_priority=Priority.IMPORT,
        batch=batch,
    )
