"""The `think` job: bring one fact store's tiers and claims up to date."""

from collections.abc import Sequence
from contextlib import suppress

from glia_workers.core.errors import RefusedError
from glia_workers.core.mutations import think
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority


def think_job(scope: str) -> Job:
    """Make the job that updates the tiers and claims of one scope."""
    return THINK.job(scope, {"scope": scope}, Priority.ENRICH)


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    for scope in {job.payload["scope"] for job in jobs}:
        with suppress(RefusedError):  # a teammate who may write will do it
            if context.stores.facts[scope].exists():
                think.apply(context.stores.facts[scope])


THINK: JobKind[dict[str, str]] = JobKind("think", _run, needs_server=True)
