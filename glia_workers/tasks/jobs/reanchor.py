"""The `reanchor` job: give a fact this release's fingerprint of its unchanged code.

It is no `amend` job, because a worker of release 0.1.0 would fail it instead of leaving it.
"""

from typing import NotRequired, TypedDict

from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Amend, Reanchor
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority


class _Payload(TypedDict):
    id: str
    scope: str
    anchors: list[str]
    if_revision: int
    about: NotRequired[str]  # if the code has another name


def reanchor_job(fact: Fact, anchors: list[str], about: str | None = None) -> Job:
    payload = _Payload(id=fact.id, scope=fact.scope, anchors=anchors, if_revision=fact.revision)
    if about:
        payload["about"] = about
    return REANCHOR.job(f"{fact.scope}:{fact.id}", payload, Priority.IMPORT)


def _mutation(job: Job) -> Amend:
    given: _Payload = job.payload
    action = Reanchor(given["anchors"], given.get("about"), if_revision=given["if_revision"])
    return Amend(job.uuid, job.stamp, given["id"], action)


REANCHOR: JobKind[_Payload] = fact_kind("reanchor", _mutation)
