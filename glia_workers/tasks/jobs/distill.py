"""The `distill` job: ask a model for the facts in one piece of a text, and learn them.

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
from glia_workers.core.project.paths import Project
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.llm import prompts
from glia_workers.tasks.llm.endpoint import Endpoint, complete, configured_endpoint
from glia_workers.tasks.queue.job import Job, Priority
from glia_workers.tasks.queue.ledger import Ledger

_ALONE = 2**30  # a weight so large that the job shares its batch with no other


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
    """Return the key of the job for one piece, or without `piece` the prefix of them all.

    It differs from the fact's own key, or a slow model would hold up changes to the fact.
    """
    return f"{scope}:{id} \N{SECTION SIGN}{piece}"


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    for job in jobs:
        _distill(context.stores, context.ledger, job)


DISTILL: JobKind[_Payload] = JobKind(
    "distill", _run, ordered=True, needs_server=True, needs_model=True
)


def _distill(stores: Stores, ledger: Ledger, job: Job) -> None:
    """Learn the facts in one piece, supersede outdated ones, and mark the job as applied."""
    payload = ledger.payload(job.uuid)  # read again: an earlier attempt may have saved a reply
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
        drafts = _ask_model(stores.project, piece, raw.fact, on_device_only=payload["local"])
        payload["facts"] = [asdict(draft) for draft in drafts]
        if not ledger.save(job.uuid, payload):
            return  # the text was purged while the model read it
    learns = [
        Distilled(f"{job.uuid}.{number}", job.stamp + number, Draft(**fields), imported=True)
        for number, fields in enumerate(payload["facts"])
    ]
    facts.apply(store, learns)
    with store.read() as snapshot:
        outdated = [
            Amend(f"{job.uuid} {old}", job.stamp, old, Supersede(by=id))
            for old in _outdated(snapshot, raw.fact)
        ]
    facts.apply(store, outdated)
    facts.apply(store, [Amend(job.uuid, job.stamp, id, MarkDistilled())])


def _ask_model(project: Project, piece: str, raw: Fact, *, on_device_only: bool) -> list[Draft]:
    """Return the facts that the configured model finds in a piece of the fact `raw`."""
    endpoint = configured_endpoint(project)
    if endpoint is None:
        raise ModelError("no llm is configured any more", is_final=True)
    if on_device_only and not endpoint.is_on_device:
        problem = f"it was meant for a local model, and {endpoint.name} is not one"
        raise ModelError(problem, is_final=True)
    reply = complete(endpoint, prompts.INSTRUCTIONS, piece, prompts.SCHEMA)
    try:
        return prompts.drafts(reply, piece, raw)
    except InputError as error:
        raise ModelError(f"the reply of {endpoint.name} is unusable: {error}") from None


def _outdated(snapshot: FactSnapshot, raw: Fact) -> list[str]:
    """Return the ids of facts distilled from an earlier wording that use words it has lost."""
    earlier = {event.fact.content for event in snapshot.history(raw.id) if event.fact}
    lost = set(tokens.terms(" ".join(earlier))) - set(tokens.terms(raw.content)) - tokens.STOP_TERMS
    derived = snapshot.distilled_from([raw.id]) if lost else []
    current = [fact for fact in derived if not fact.superseded_by]
    return [fact.id for fact in current if lost.intersection(tokens.terms(fact.content))]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
