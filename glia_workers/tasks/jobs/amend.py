"""The `amend` job: apply one action, such as forgetting or pinning, to a fact that exists."""

from typing import Any, TypedDict

from glia_workers.core.mutations.amend import Action, Amend
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority


class _Payload(TypedDict):
    id: str
    scope: str
    action: str
    details: dict[str, Any]  # the action's fields


def amend_job(scope: str, id: str, action: Action) -> Job:
    """Make the job that applies an action to a fact."""
    payload = _Payload(id=id, scope=scope, action=action.name, details=action.details())
    return AMEND.job(f"{scope}:{id}", payload, Priority.LEARN)


def _mutation(job: Job) -> Amend:
    given: _Payload = job.payload
    return Amend(job.uuid, job.stamp, given["id"], Action.named(given["action"], given["details"]))


AMEND: JobKind[_Payload] = fact_kind("amend", _mutation)
