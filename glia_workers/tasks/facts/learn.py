"""Learning facts: queue their jobs, then apply them with the same code that workers run."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from time import monotonic

from glia_workers.core.errors import (
    BusyError,
    ConflictError,
    GliaError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations.amend import Supersede
from glia_workers.core.mutations.learn import target
from glia_workers.core.mutations.replace import part_of
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.views.similar import similar
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.stores import Stores
from glia_workers.core.text.redaction import MARK
from glia_workers.tasks.facts import overwriting
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.jobs.replace import replace_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.queue.job import Job

_HELPING_SECONDS = 1.0  # how long a learn may spend on facts that others left in the queue
_JOBS_AT_ONCE = 2000  # queued in one transaction, so that other writers get their turn


@dataclass(frozen=True, slots=True)
class Imported:
    """The number of imported facts that met each outcome."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    superseded: int = 0
    queued: int = 0
    failed: int = 0


def learn(
    pipeline: Pipeline,
    draft: Draft,
    scope: str,
    *,
    wait: bool,
    if_revision: int | None = None,
    replaces: Sequence[str] = (),
) -> Learned:
    """Learn one fact, in place of any that it `replaces`, and say how it stands to the others."""
    job = learn_job(draft, scope, if_revision=if_revision)
    job = replace_job(job, replaces) if replaces else job
    if if_revision is not None:
        pipeline.stores.require_reachable([scope])
    done = apply_one(pipeline, job, target(draft), wait=wait)
    require_no_conflict(done, if_revision)
    if done.status == "queued":
        caveat = [] if if_revision is None else ["It is dropped if the fact changes first"]
        return replace(done, notes=[*done.notes, *caveat])
    with pipeline.stores.facts[scope].read_offline() as snapshot:
        if if_revision is None:  # with one, the writer has read what it overwrites
            done = replace(done, notes=[*done.notes, *overwriting.notes(snapshot, draft, done)])
        return with_neighbours(snapshot, _with_replaced(snapshot, done, job, replaces))


def _with_replaced(snapshot: FactSnapshot, done: Learned, job: Job, ids: Sequence[str]) -> Learned:
    """Add to an outcome which of the facts that its job was to replace are superseded."""
    replaced, notes = [], list(done.notes)
    for id in ids:
        outcome = snapshot.outcome(part_of(job.uuid, id))
        if outcome and outcome.status == Supersede.name:
            replaced.append(id)
        elif outcome:
            cause = "is gone" if outcome.status == "missing" else "was changed meanwhile"
            notes.append(f"{id!r} {cause}, so it was not replaced")
        elif id == done.id and done.status == "confirmed":
            notes.append(f"{id!r} says this already, so nothing was replaced")
    return replace(done, replaced=replaced, notes=notes)


def with_neighbours(snapshot: FactSnapshot, done: Learned) -> Learned:
    """Add to an outcome the facts that its fact conflicts with, and those that are like it."""
    conflicts = Conflicts(snapshot)
    rivals = [id for group in conflicts.of(done.id) for id in group.ids if id != done.id]
    version = conflicts.standing(done.id)
    alike = similar(version.fact, Updates(snapshot, conflicts)) if version else []
    return replace(done, conflicts=list(dict.fromkeys(rivals)), similar=alike)


def redaction_notes(given: Mapping[str, object], checked: Draft) -> list[str]:
    """Return a note for the writer if checking what they gave has redacted any of it."""
    count = str(checked).count(MARK) - str(given).count(MARK)
    if count <= 0:
        return []
    places = "one place" if count == 1 else f"{count} places"
    return [f"what looked like a credential was redacted in {places}, and reads {MARK}"]


def require_no_conflict(done: Learned, expected: int | None) -> None:
    """Raise ConflictError if a write found its fact at another revision than expected."""
    if done.status == "conflict":
        now = f"is at revision {done.revision}" if done.revision else "does not exist"
        raise ConflictError(
            f"conflict: the fact {done.id!r} {now}, and revision {expected} was expected; "
            "nothing was written, so read it again with `glia show`"
        )


def apply_one(pipeline: Pipeline, job: Job, id: str, *, wait: bool) -> Learned:
    """Queue one fact job and, with `wait`, run it in this process and return its outcome.

    If the store is locked or the server is out of reach, the outcome is "queued".
    """
    started = monotonic()
    try:
        pipeline.initialise()
        pipeline.submit([job], hold=wait)
    except GliaError as error:
        raise type(error)(f"the fact was not accepted: {error}") from error
    if not wait:
        return Learned(id, "queued")

    # Earlier jobs for this fact go first, leased or not: their UUIDs make a second run harmless.
    failure = None
    for kind, alike in groupby(
        pipeline.ledger.with_predecessors(job), lambda earlier: earlier.kind
    ):
        failure = pipeline.queue.run(list(alike)) if kind in FACT_KINDS else None
        if isinstance(failure, BusyError | UnreachableError):
            said = "The fact is safe in the queue, and a later learn, scan or worker applies it"
            cause = failure if isinstance(failure, UnreachableError) else "The store is locked"
            return Learned(id, "queued", notes=[f"{cause}. {said}"])
    if failure:
        raise GliaError(
            f"the fact is safe in the queue but was not applied: {failure}"
        ) from failure
    (outcome,) = _outcomes(pipeline.stores, [job])
    if outcome is None:
        raise UnavailableError(
            "the fact was not accepted: the queue or the store was replaced; try again"
        )
    with suppress(GliaError):
        while monotonic() - started < _HELPING_SECONDS and pipeline.queue.step(FACT_KINDS):
            pass
    pipeline.auto_backup.take_if_due()
    return outcome


def apply_all(
    pipeline: Pipeline, jobs: Sequence[Job], progress: Progress | None = None
) -> list[Learned | None]:
    """Queue fact jobs and work through them. Return each outcome, or None for a failed job."""
    pipeline.initialise()
    submit_all(pipeline, jobs, len(jobs))
    try:
        if jobs:
            pipeline.drain(FACT_KINDS, progress)
    except UnreachableError:
        if None in _outcomes(pipeline.stores, jobs):  # global facts need no server
            raise
    return _outcomes(pipeline.stores, jobs)


def submit_all(pipeline: Pipeline, jobs: Iterable[Job], total: int) -> None:
    """Queue `total` jobs in batches. An error says how many had been accepted."""
    waiting = iter(jobs)
    for start in range(0, total, _JOBS_AT_ONCE):
        try:
            pipeline.submit(list(islice(waiting, _JOBS_AT_ONCE)))
        except GliaError as error:
            accepted = f"{start:,} of {total:,} facts were accepted"
            raise type(error)(f"{error}. {accepted}; running this again is safe") from error


def _outcomes(stores: Stores, jobs: Sequence[Job]) -> list[Learned | None]:
    """Return the outcome that the store has for each job, or None if it has not applied it."""
    outcomes = []
    for scope, alike in groupby(jobs, lambda job: job.payload["scope"]):
        with stores.facts[scope].read_offline() as snapshot:
            outcomes += [snapshot.outcome(job.uuid) for job in alike]
    return outcomes
