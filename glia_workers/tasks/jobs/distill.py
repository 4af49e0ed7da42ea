"""Distilling: a job for each piece of a fact's text asks a model, and learns what it says.

The job holds no text, only which piece of which fact. The reply is saved in the job before anything
is done with it, and its facts have job ids that follow from the job's, so that a retry neither asks
again nor learns twice.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NotRequired, TypedDict

from glia_workers.core.errors import InputError, ModelError, UnavailableError
from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.mutations import facts
from glia_workers.core.mutations.amend import Amend, MarkDistilled, Supersede
from glia_workers.core.mutations.distilled import Distilled
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.llm import prompts
from glia_workers.tasks.llm.endpoint import Endpoint, complete, configured_endpoint
from glia_workers.tasks.queue.job import Job, Priority
from glia_workers.tasks.queue.ledger import Ledger

_ALONE = 2**30  # a weight that shares its batch with no other job


class _Payload(TypedDict):
    scope: str
    id: str
    piece: str  # a hash of the part of the text
    local: bool  # whether it was meant for an on-device model
    facts: NotRequired[list[dict[str, Any]]]  # the model's reply, once there is one


def distill_jobs(endpoint: Endpoint, scope: str, id: str, text: str, ended: int) -> list[Job]:
    """Make a job for each piece of a text.

    Asking twice gives the same jobs and costs nothing, unless the fact was forgotten in between.
    `ended` is the stamp at which it last was, or 0.
    """
    found = []
    for number, piece in enumerate(prompts.pieces(text)):
        payload = _Payload(scope=scope, id=id, piece=_hash(piece), local=endpoint.is_on_device)
        job = DISTILL.job(distill_key(scope, id, number), payload, Priority.ENRICH, _ALONE)
        found.append(replace(job, uuid=_hash(f"{payload} {endpoint.model} {ended}")))
    return found


def distill_key(scope: str, id: str, piece: int | str = "") -> str:
    """Return a job's key. With the fact's own, a slow model would hold up changes to the fact."""
    return f"{scope}:{id} \N{SECTION SIGN}{piece}"


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    for job in jobs:
        _distill(context.stores, context.ledger, job)


DISTILL: JobKind[_Payload] = JobKind(
    "distill", _run, ordered=True, needs_server=True, needs_model=True
)


def _distill(stores: Stores, ledger: Ledger, job: Job) -> None:
    payload = ledger.payload(job.uuid)  # afresh: an earlier attempt may have saved a reply
    if payload is None:
        return
    store, id = stores.writable_facts(payload["scope"]), payload["id"]
    with store.read() as snapshot:
        raw, is_done = snapshot.version(id), snapshot.outcome(job.uuid)
    text = raw.fact.content if raw and raw.live else ""
    piece = next((p for p in prompts.pieces(text) if _hash(p) == payload["piece"]), None)
    if raw is None or piece is None or is_done:
        if not is_done and ledger.has(f"{payload['scope']}:{id}"):
            raise UnavailableError("its text is still queued")
        return  # it was reworded or forgotten in the meantime
    if "facts" not in payload:
        endpoint = configured_endpoint(stores.project)
        if endpoint is None:
            raise ModelError("no llm is configured any more", is_final=True)
        if payload["local"] and not endpoint.is_on_device:
            raise ModelError(
                f"it was meant for a local model, and {endpoint.name} is not one", is_final=True
            )
        reply = complete(endpoint, prompts.INSTRUCTIONS, piece, prompts.SCHEMA)
        try:
            payload["facts"] = [asdict(each) for each in prompts.drafts(reply, piece, raw.fact)]
        except InputError as error:
            raise ModelError(f"the reply of {endpoint.name} is unusable: {error}") from None
        if not ledger.save(job.uuid, payload):
            return  # the text was purged while the model read it
    learns = enumerate(Draft(**fields) for fields in payload["facts"])
    facts.apply(
        store,
        [Distilled(f"{job.uuid}.{n}", job.stamp + n, each, imported=True) for n, each in learns],
    )
    with store.read() as snapshot:
        outdated = [
            Amend(f"{job.uuid} {old}", job.stamp, old, Supersede(by=id))
            for old in _outdated(snapshot, raw.fact)
        ]
    facts.apply(store, outdated)
    facts.apply(store, [Amend(job.uuid, job.stamp, id, MarkDistilled())])


def _outdated(snapshot: FactSnapshot, raw: Fact) -> list[str]:
    """The facts from an earlier wording that rest on words which the text has lost."""
    earlier = {event.fact.content for event in snapshot.history(raw.id) if event.fact}
    lost = set(tokens.terms(" ".join(earlier))) - set(tokens.terms(raw.content)) - tokens.STOP_TERMS
    derived = snapshot.distilled_from([raw.id]) if lost else []
    return [
        f.id for f in derived if not f.superseded_by and lost.intersection(tokens.terms(f.content))
    ]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
