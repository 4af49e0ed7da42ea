"""The jobs that have a model draw lessons from a conversation, and that settle a proposal."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NotRequired, TypedDict

from glia_workers.core.errors import InputError
from glia_workers.core.model.conversation import Conversation, digest
from glia_workers.core.store.conversations import proposals
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.llm import lessons
from glia_workers.tasks.llm.endpoint import Endpoint, configured_endpoint
from glia_workers.tasks.queue.job import Job, Priority

_LATEST = 10  # conversations that are read for lessons; a year's import must not hog the model
_RESTING_SECONDS = 1800  # without a turn, after which a live conversation is taken to be over
_ALONE = 2**30  # a weight so large that the job shares its batch with no other


class _Studying(TypedDict):
    conversation: str
    cloud: str | None  # the address of a cloud model that the user asked to have it sent to


class _Deciding(TypedDict):
    gist: str
    reopen: NotRequired[bool]


def decide_job(text: str, *, reopen: bool = False) -> Job:
    """Make the job that keeps a text from being proposed again, in these words or in others.

    With `reopen`, the job takes that back.
    """
    from glia_workers.core.cognition.instructions import gist

    key = gist.of_instruction(text).key
    return DECIDE_PROPOSAL.job("proposals", _Deciding(gist=key, reopen=reopen), Priority.LEARN)


def lesson_jobs(stores: Stores, endpoint: Endpoint, *, to_cloud: bool, rested: bool) -> list[Job]:
    """Make a job for each of the latest conversations that has turns which no model has read.

    With `rested`, one that may still be going on is left for later. There are none for a model that
    is not on this machine, unless `to_cloud` is set.
    """
    if not stores.conversations.exists():
        return []
    with stores.conversations.read() as snapshot:
        due = [
            each
            for each in snapshot.conversations(limit=_LATEST)
            if proposals.studied_to(snapshot, each) < each.turns
            and not (rested and time.time() - each.ended < _RESTING_SECONDS)
        ]
    if not due or not (to_cloud or endpoint.is_on_device):
        return []
    return [_lesson_job(each, endpoint, endpoint.url if to_cloud else None) for each in due]


def unasked_lesson_jobs(stores: Stores, *, rested: bool) -> list[Job]:
    """Make the jobs of `lesson_jobs` if an on-device model is configured."""
    with suppress(InputError):
        if stores.conversations.exists() and (endpoint := configured_endpoint(stores.project)):
            return lesson_jobs(stores, endpoint, to_cloud=False, rested=rested)
    return []


def _lesson_job(conversation: Conversation, endpoint: Endpoint, cloud: str | None) -> Job:
    """Make a job whose id follows from its work, so that asking again adds none."""
    payload = _Studying(conversation=conversation.id, cloud=cloud)
    job = DRAW_LESSONS.job(conversation.id, payload, Priority.ENRICH, _ALONE)
    return replace(job, uuid=digest(str(payload), str(conversation.turns), endpoint.model).hex())


def _draw(context: JobContext, jobs: Sequence[Job]) -> None:
    endpoint = configured_endpoint(context.stores.project)
    for job in jobs:
        given: _Studying = job.payload
        # The settings may have changed since the job was queued.
        if endpoint and (given["cloud"] == endpoint.url or endpoint.is_on_device):
            _study(context.stores, given["conversation"], endpoint)


def _study(stores: Stores, id: str, endpoint: Endpoint) -> None:
    """Store the lessons of each piece as they come, so that a retry goes on from there."""
    store = stores.conversations
    if not store.exists():
        return
    with store.read() as snapshot:
        turns = [
            turn
            for each in snapshot.named(id)
            for turn in snapshot.turns(each.row, proposals.studied_to(snapshot, each) + 1)
        ]
    pieces = list(lessons.pieces(turns))
    for piece in pieces:
        with store.read() as snapshot:
            if not snapshot.turns_by_row([piece[0].row]):
                return  # it was forgotten meanwhile, so no more of it is sent
        drawn = lessons.draw(endpoint, piece)
        with store.writing() as snapshot:
            proposals.add_lessons(snapshot, drawn, endpoint.name, piece[-1])
    if turns:
        with store.writing() as snapshot:
            proposals.add_lessons(snapshot, [], endpoint.name, turns[-1])


def _decide(context: JobContext, jobs: Sequence[Job]) -> None:
    context.stores.conversation_backups.bring_back()
    with context.stores.conversations.writing() as snapshot:
        for job in jobs:
            if job.payload.get("reopen"):
                proposals.reopen(snapshot, job.payload["gist"])
            else:
                proposals.decide(snapshot, [job.payload["gist"]])


DRAW_LESSONS: JobKind[_Studying] = JobKind("draw-lessons", _draw, ordered=True, needs_model=True)
DECIDE_PROPOSAL: JobKind[_Deciding] = JobKind("decide-proposal", _decide, ordered=True)
