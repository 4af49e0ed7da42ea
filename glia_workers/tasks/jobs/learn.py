"""The `learn` job: create, update or confirm one fact."""

from typing import Any, NotRequired, TypedDict

from glia_workers.core.model.fact import ADDED_FIELDS, Draft, ForeignDraft
from glia_workers.core.mutations import bulk
from glia_workers.core.mutations.learn import Learn, target
from glia_workers.tasks.jobs.kind import JobKind, fact_kind
from glia_workers.tasks.queue.job import Job, Priority

_LEARNS_AT_ONCE = 1024  # new facts are written in bulk, so this many hold the lock for only 0.1 s


class _Payload(TypedDict):
    fact: dict[str, Any]  # the fields of a `Draft` that were given
    scope: str
    imported: bool
    if_revision: int | None
    foreign: NotRequired[bool]  # the draft is a `ForeignDraft`
    added: NotRequired[dict[str, Any]]  # apart, since a worker of release 0.1.0 would fail on them


def learn_job(
    draft: Draft,
    scope: str,
    *,
    imported: bool = False,
    if_revision: int | None = None,
    uuid: str = "",
) -> Job:
    """Make the job that learns a draft. An imported one waits behind single learns."""
    fact = draft.given()
    payload = _Payload(fact=fact, scope=scope, imported=imported, if_revision=if_revision)
    if added := {name: fact.pop(name) for name in ADDED_FIELDS if name in fact}:
        payload["added"] = added
    if isinstance(draft, ForeignDraft):
        payload["foreign"] = True
    priority = Priority.IMPORT if imported else Priority.LEARN
    return LEARN.job(f"{scope}:{target(draft)}", payload, priority, len(draft.content), uuid)


def mutation(job: Job) -> Learn:
    """Return the mutation that a job asks for."""
    given: _Payload = job.payload
    fields = given["fact"] | given.get("added", {})
    draft = (ForeignDraft if given.get("foreign") else Draft)(**fields)
    return Learn(job.uuid, job.stamp, draft, given["imported"], given["if_revision"])


LEARN: JobKind[_Payload] = fact_kind("learn", mutation, bulk.apply, _LEARNS_AT_ONCE)
