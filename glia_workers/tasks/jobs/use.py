"""The `use` job: record that facts or chunks were used, or what someone thought of them."""

from dataclasses import asdict
from typing import Any

from glia_workers.core.cognition.usage import Use
from glia_workers.core.mutations.use import Reinforce
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority


def use_job(scope: str, use: Use) -> Job:
    """Make the job that records one use of facts or chunks."""
    return USE.job(f"{scope}:{use.ids[0]}", {"scope": scope, **asdict(use)}, Priority.IMPORT)


def _mutation(job: Job) -> Reinforce:
    ids, cues, beside = (tuple(job.payload[name]) for name in ("ids", "cues", "beside"))
    return Reinforce(job.uuid, job.stamp, Use(job.payload["signal"], ids, cues, beside))


USE: JobKind[dict[str, Any]] = fact_kind("use", _mutation)  # a `scope` and the fields of `Use`
