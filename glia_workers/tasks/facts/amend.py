"""Changing facts that exist: queue one job for each, and apply them before returning."""

import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from glia_workers.core.errors import (
    DamagedError,
    GliaError,
    InputError,
    RefusedError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.exchange import brain
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Action, Clear, Purge, Undo
from glia_workers.core.store.facts.records import LATE, Learned, Version
from glia_workers.core.store.sqlite.database import Database
from glia_workers.core.text import times
from glia_workers.tasks.facts import learn
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.jobs.amend import amend_job
from glia_workers.tasks.jobs.distill import distill_key
from glia_workers.tasks.jobs.kinds import FACT_KINDS, KINDS
from glia_workers.tasks.pipeline.global_queue import is_read_only
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.ledger import Ledger

Target = tuple[str, str]  # a scope and an id


@dataclass(frozen=True, slots=True)
class Forgotten:
    """The result of `forget`: the ids that it took, and what a purge could not erase."""

    ids: list[str]
    # After a purge: the files that glia does not rewrite, and that may still hold the text.
    may_remain_in: list[str]
    distilled: list[str] = field(default_factory=list)  # the ids of facts distilled from them


def find(pipeline: Pipeline, id: str, scope: str | None, *, live: bool = True) -> Fact:
    """Return a fact that is about to be changed. If no id is just so, apply queued jobs first."""
    with suppress(InputError):
        return pipeline.stores.locate(id, scope, live=live, whole_id=True).fact
    if pipeline.project.queue.exists() and not is_read_only(pipeline.project):
        pipeline.drain(FACT_KINDS)
    return pipeline.stores.locate(id, scope, live=live).fact


def locate(pipeline: Pipeline, id: str, scope: str | None, *, live: bool = True) -> Target:
    """Return the scope and id of a fact that is about to be changed."""
    fact = find(pipeline, id, scope, live=live)
    return fact.scope, fact.id


def amend(pipeline: Pipeline, target: Target, action: Action) -> Learned:
    """Apply an action to one fact. Raise an error if the fact is gone or at another revision."""
    done = learn.apply_one(pipeline, amend_job(*target, action), target[1], wait=True)
    if done.status == "missing":
        raise InputError(f"the fact {target[1]!r} is gone, so it cannot be {action.name}")
    learn.require_no_conflict(done, action.if_revision)
    return done


def amend_all(pipeline: Pipeline, targets: Sequence[Target], action: Action) -> list[str]:
    """Apply an action to several facts, and return the ids of those that it changed."""
    batch = new_batch(pipeline)
    jobs = [
        replace(amend_job(*target, action), uuid=f"{batch}/{number}")
        for number, target in enumerate(dict.fromkeys(targets))
    ]
    outcomes = learn.apply_all(pipeline, jobs)
    if None in outcomes:
        raise GliaError(f"some facts could not be {action.name}; see `glia jobs`")
    return [done.id for done in outcomes if done and done.status not in ("missing", LATE)]


def new_batch(pipeline: Pipeline) -> str:
    """Return a prefix for the UUIDs of some jobs, by which undo finds the last `forget`."""
    pipeline.initialise()
    return f"{pipeline.ledger.clock()[0]}-{uuid.uuid4().hex}"


def last_forgotten(pipeline: Pipeline) -> list[Target]:
    """Return the facts that the latest `forget` took, in any scope.

    A teammate's `forget` does not count.
    """
    if pipeline.project.queue.exists():  # the latest may still be in it
        pipeline.stores.require_reachable(["project"])
        pipeline.drain(FACT_KINDS)
    found = []
    for store in pipeline.stores.existing_facts():
        pipeline.initialise()
        # A batch starts with its queue's epoch, which tells ours from a teammate's.
        ours = pipeline.ledger.clock()[0] if store.is_shared else ""
        with store.read() as snapshot:
            found += [
                (stamp, batch, store.scope, id)
                for stamp, batch, id in snapshot.forgotten()
                if batch.startswith(ours)
            ]
    if not found:
        raise InputError("nothing has been forgotten; name a fact to undo its last change")
    latest = max(found)[1]
    return [(scope, id) for _, batch, scope, id in sorted(found) if batch == latest]


def undo(
    pipeline: Pipeline, ids: Sequence[str], scope: str | None, if_revision: int | None
) -> list[str]:
    """Take back these facts' last change, or else the last `forget`. Return what changed."""
    targets = [locate(pipeline, id, scope, live=False) for id in ids]
    targets = targets or last_forgotten(pipeline)
    pipeline.stores.require_reachable(scope for scope, _ in targets)
    if if_revision is not None:
        if len(ids) != 1:
            raise InputError("a revision needs exactly one id")
        done = amend(pipeline, targets[0], Undo(if_revision=if_revision))
        if done.status == "queued":
            raise UnavailableError("the undo waits in the queue, as the store is out of reach")
        return [done.id]
    undone = amend_all(pipeline, targets, Undo())
    if ids and not undone:
        raise InputError(f"the text of {ids[0]!r} is gone, so nothing can be undone")
    return undone


def end_session(pipeline: Pipeline, session: str) -> list[str]:
    """Clear a session's working facts, and return their ids."""
    if pipeline.project.queue.exists():
        pipeline.drain(FACT_KINDS)
    return _clear_working(pipeline, lambda version: version.fact.session == session)


def clear_expired(pipeline: Pipeline) -> None:
    """Clear the working facts that have expired, if the stores can be written.

    Expired facts are hidden anyway. Working ones are cleared as well because they are many.
    """
    now = time.time_ns() // 1000
    if not pipeline.stores.is_offline():
        with suppress(UnreachableError, RefusedError):
            _clear_working(pipeline, lambda version: not version.is_live_at(now))


def _clear_working(pipeline: Pipeline, is_over: Callable[[Version], bool]) -> list[str]:
    """Clear the working facts for which `is_over` is true, and return their ids."""
    targets = []
    for store in pipeline.stores.existing_facts():
        with store.read() as snapshot:
            targets += [(store.scope, v.fact.id) for v in snapshot.working() if is_over(v)]
    return amend_all(pipeline, targets, Clear()) if targets else []


def purge(pipeline: Pipeline, targets: Sequence[Target]) -> Forgotten:
    """Erase facts with their history, jobs and vectors, and list where the text may remain."""
    stores, project = pipeline.stores, pipeline.project
    scopes = {scope for scope, _ in targets}
    first_stamp = min(stores.locate(id, scope, live=False).first_stamp for scope, id in targets)
    since = times.from_stamp(first_stamp, exact=True)
    stores.require_reachable(scopes)
    ids = amend_all(pipeline, targets, Purge())
    remains, distilled = [], []
    for checkout in (project, *project.siblings()):
        if checkout.queue.exists():
            ledger = Ledger(checkout.queue, KINDS)
            with closing(ledger.database):
                ledger.erase([(f"{scope}:{id}", distill_key(scope, id)) for scope, id in targets])
                remains += _compact(ledger.database)
    if project.vectors.exists():  # much of a text can be read back from its embedding
        try:
            embed.tidy(stores)
            remains += _compact(stores.vectors.writer)
        except DamagedError:
            remains.append(str(project.vectors))
    if stores.deliveries.erase(ids):  # the reason for a delivery quotes the fact's words
        remains += _compact(stores.deliveries.database)
    for scope in scopes:
        store, shelf = stores.facts[scope], stores.shelves[scope]
        remains += _compact(store.writer)
        with store.read() as snapshot:
            distilled += [fact.id for fact in snapshot.distilled_from(ids)]
        remains += [backup.path for backup in shelf.listed() if backup.created_at >= since]
        remains += map(str, shelf.folder.glob("*-damaged.db"))
        remains += map(str, store.path.parent.glob("*.damaged-*"))
    if "project" in scopes:
        remains += stores.facts["project"].copies_elsewhere()
        remains += brain.files_with_text(
            project, {id for scope, id in targets if scope == "project"}
        )
    return Forgotten(ids, remains, distilled)


def _compact(database: Database) -> list[str]:
    """Compact a database. Return the path of its WAL if a reader kept that from being emptied."""
    return [] if database.compact() else [f"{database.path}-wal"]
