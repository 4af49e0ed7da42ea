"""Learning as a caller does it: queue the fact, then apply it with the workers' own code."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from glia_workers.core.errors import BusyError, GliaError, UnavailableError
from glia_workers.core.fact import Draft
from glia_workers.core.mutations.learn import target
from glia_workers.core.store.facts import Learned
from glia_workers.tasks.job import LEARN, Job, learn_job
from glia_workers.tasks.pipeline import Pipeline, Progress

_HELPING_SECONDS = 1.0  # how long a learn may spend on facts that others left in the queue
_IMPORT_BATCH = 2000  # jobs queued in one transaction, so that other writers get their turn


@dataclass(frozen=True, slots=True)
class Imported:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    superseded: int = 0
    queued: int = 0
    failed: int = 0


def learn(pipeline: Pipeline, draft: Draft, scope: str, *, wait: bool) -> Learned:
    job, started = learn_job(draft, scope), monotonic()
    try:
        pipeline.initialise()
        pipeline.submit([job], hold=wait)
    except GliaError as error:
        raise type(error)(f"the fact was not accepted: {error}") from error
    queued = Learned(target(draft), "queued")
    if not wait:
        return queued

    # Earlier jobs for this fact go first, leased or not: their UUIDs make a second run harmless.
    line = pipeline.ledger.line(job)
    failure = pipeline.queue.run(line) if line else None
    if isinstance(failure, BusyError):
        return queued
    if failure:
        raise GliaError(
            f"the fact is safe in the queue but was not applied: {failure}"
        ) from failure
    outcome = _outcomes(pipeline, scope, [job])[0]
    if outcome is None:
        raise UnavailableError(
            "the fact was not accepted: the queue or the store was replaced; try again"
        )
    with suppress(GliaError):
        while monotonic() - started < _HELPING_SECONDS and pipeline.queue.step([LEARN]):
            pass
    pipeline.safekeeper.tend()
    return outcome


def learn_all(
    pipeline: Pipeline,
    drafts: Sequence[Draft],
    scope: str,
    *,
    wait: bool,
    progress: Progress | None = None,
) -> Imported:
    pipeline.initialise()
    # Of several lines with one id only the last counts, or importing again would replay them all.
    last = {draft.id or number: draft for number, draft in enumerate(drafts)}
    jobs = [learn_job(draft, scope, imported=True) for draft in last.values()]
    counts = Counter(superseded=len(drafts) - len(jobs))
    for start in range(0, len(jobs), _IMPORT_BATCH):
        try:
            pipeline.submit(jobs[start : start + _IMPORT_BATCH])
        except GliaError as error:
            accepted = f"{start:,} of {len(jobs):,} facts were accepted"
            raise type(error)(f"{error}. {accepted}; importing again is safe") from error
    if not wait or not jobs:
        return Imported(queued=len(jobs), **counts)
    pipeline.drain([LEARN], progress)
    outcomes = _outcomes(pipeline, scope, jobs)
    counts.update(outcome.status if outcome else "failed" for outcome in outcomes)
    return Imported(**counts)


def _outcomes(pipeline: Pipeline, scope: str, jobs: Sequence[Job]) -> list[Learned | None]:
    with pipeline.stores.facts[scope].read() as snapshot:
        return [snapshot.outcome(job.uuid) for job in jobs]
