"""The `merge` job: take in one line of the brain file."""

from dataclasses import replace
from typing import TypedDict

from glia_workers.core.model.lineage import Line, Record
from glia_workers.core.mutations.merge import Merge
from glia_workers.core.store.facts.records import MERGE_JOB
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority


class _Payload(TypedDict):
    id: str
    scope: str
    fact: Record | None  # None for a deletion
    ancestors: list[str]


def merge_job(line: Line) -> Job:
    """Make the job that merges one line of the brain file into the project's facts."""
    payload = _Payload(id=line.id, scope="project", fact=line.record, ancestors=[*line.ancestors])
    job = MERGE.job(f"project:{line.id}", payload, Priority.IMPORT, len(str(line.record)))
    return replace(job, uuid=MERGE_JOB + job.uuid)  # so the history tells that its date is unknown


def _mutation(job: Job) -> Merge:
    given: _Payload = job.payload
    return Merge(job.uuid, job.stamp, Line(given["id"], given["fact"], tuple(given["ancestors"])))


MERGE: JobKind[_Payload] = fact_kind("merge", _mutation)
