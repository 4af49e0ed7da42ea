"""The `replace` job: learn one fact, and mark others as superseded by it."""

from collections.abc import Sequence
from typing import Any

from glia_workers.core.mutations.replace import Replace
from glia_workers.tasks.jobs import learn
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority


def replace_job(learning: Job, replaces: Sequence[str]) -> Job:
    """Make a job that does what a `learn` job does, and supersedes the facts with these ids."""
    payload = {**learning.payload, "replaces": list(replaces)}
    return REPLACE.job(learning.key, payload, Priority.LEARN, learning.weight)


def _mutation(job: Job) -> Replace:
    return Replace(job.uuid, job.stamp, learn.mutation(job), tuple(job.payload["replaces"]))


REPLACE: JobKind[dict[str, Any]] = fact_kind("replace", _mutation)
