"""Changing facts that exist, as a caller does it: one job for each, applied before returning."""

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
    UnreachableError,
)
from glia_workers.core.exchange import brain
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Action, Clear, Purge
from glia_workers.core.store.facts.records import LATE, Learned, Version
from glia_workers.core.text import times
from glia_workers.tasks.facts import learn
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.jobs.amend import amend_job
from glia_workers.tasks.jobs.distill import distill_key
from glia_workers.tasks.jobs.kinds import FACT_KINDS, KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.ledger import Ledger

Target = tuple[str, str]  # a scope and an id


@dataclass(frozen=True, slots=True)
class Forgotten:
    ids: list[str]
    # After a purge: the files that glia does not rewrite, and that may still hold the text.
    may_remain_in: list[str]
    distilled: list[str] = field(default_factory=list)  # and the facts that were made from it


def find(pipeline: Pipeline, id: str, scope: str | None, *, live: bool = True) -> Fact:
    """A fact that is about to be changed. A learn that is still queued is applied first."""
    with suppress(InputError):
        return pipeline.stores.locate(id, scope, live=live).fact
    if pipeline.project.queue.exists():
        pipeline.drain(FACT_KINDS)
    return pipeline.stores.locate(id, scope, live=live).fact


def locate(pipeline: Pipeline, id: str, scope: str | None, *, live: bool = True) -> Target:
    return find(pipeline, id, scope, live=live).scope, id


def amend(pipeline: Pipeline, target: Target, action: Action) -> Learned:
    done = learn.apply_one(pipeline, amend_job(*target, action), target[1], wait=True)
    if done.status == "missing":
        raise InputError(f"the fact {target[1]!r} is gone, so it cannot be {action.name}")
    learn.require_no_conflict(done, action.if_revision)
    return done


def amend_all(pipeline: Pipeline, targets: Sequence[Target], action: Action) -> list[str]:
    """Returns the ids that it changed. Their jobs share a prefix, by which undo finds them."""
    pipeline.initialise()
    batch = f"{pipeline.ledger.clock()[0]}-{uuid.uuid4().hex}"
    jobs = [
        replace(amend_job(*target, action), uuid=f"{batch}/{number}")
        for number, target in enumerate(dict.fromkeys(targets))
    ]
    outcomes = learn.apply_all(pipeline, jobs)
    if None in outcomes:
        raise GliaError(f"some facts could not be {action.name}; see `glia jobs`")
    return [done.id for done in outcomes if done and done.status not in ("missing", LATE)]


def last_forgotten(pipeline: Pipeline) -> list[Target]:
    """What the latest `forget` took, in whichever scopes. A teammate's does not count."""
    if pipeline.project.queue.exists():  # the latest may still be in it
        pipeline.stores.require_in_reach(["project"])
        pipeline.drain(FACT_KINDS)
    found = []
    for store in pipeline.stores.existing_facts():
        pipeline.initialise()
        ours = pipeline.ledger.clock()[0] if store.is_shared else ""
        with store.read() as snapshot:
            found += [
                (stamp, batch, store.scope, id)
                for stamp, batch, id in snapshot.forgotten()
                if batch.startswith(ours)
            ]
    if not found:
        raise InputError("nothing has been forgotten; name a fact to undo its last change")
    return [(scope, id) for _, batch, scope, id in sorted(found) if batch == max(found)[1]]


def end_session(pipeline: Pipeline, session: str) -> list[str]:
    if pipeline.project.queue.exists():
        pipeline.drain(FACT_KINDS)
    return _clear(pipeline, lambda version: version.fact.session == session)


def clear_expired(pipeline: Pipeline) -> None:
    """Expired facts are hidden anyway. Working ones are many, so they are cleared as well."""
    now = time.time_ns() // 1000
    if not pipeline.stores.is_offline():
        with suppress(UnreachableError, RefusedError):
            _clear(pipeline, lambda version: not version.is_live_at(now))


def _clear(pipeline: Pipeline, is_over: Callable[[Version], bool]) -> list[str]:
    targets = []
    for store in pipeline.stores.existing_facts():
        with store.read() as snapshot:
            targets += [(store.scope, v.fact.id) for v in snapshot.working() if is_over(v)]
    return amend_all(pipeline, targets, Clear()) if targets else []


def purge(pipeline: Pipeline, targets: Sequence[Target]) -> Forgotten:
    stores, project = pipeline.stores, pipeline.project
    born = min(stores.locate(id, scope, live=False).first_stamp for scope, id in targets)
    pipeline.stores.require_in_reach(scope for scope, _ in targets)
    ids = amend_all(pipeline, targets, Purge())
    remains, distilled = [], []
    for queue in (checkout.queue for checkout in (project, *project.siblings())):
        if queue.exists():
            ledger = Ledger(queue, KINDS)
            with closing(ledger.database):
                ledger.erase([(f"{scope}:{id}", distill_key(scope, id)) for scope, id in targets])
                remains += [] if ledger.database.compact() else [f"{queue}-wal"]
    if project.vectors.exists():  # much of a text can be read back from its embedding
        try:
            embed.tidy(stores)
            remains += [] if stores.vectors.writer.compact() else [f"{project.vectors}-wal"]
        except DamagedError:
            remains.append(str(project.vectors))
    for scope in {scope for scope, _ in targets}:
        store, shelf = stores.facts[scope], stores.shelves[scope]
        remains += [] if store.writer.compact() else [f"{store.path}-wal"]
        with store.read() as snapshot:
            distilled += [fact.id for fact in snapshot.distilled_from(ids)]
        since = times.from_stamp(born, exact=True)
        remains += [backup.path for backup in shelf.listed() if backup.created_at >= since]
        remains += map(
            str, [*shelf.folder.glob("*-damaged.db"), *store.path.parent.glob("*.damaged-*")]
        )
    if any(scope == "project" for scope, _ in targets):
        remains += stores.facts["project"].copies_elsewhere()
    with suppress(InputError):
        lines = brain.parse(brain.read(project) or b"", project.brain_file.name)
        if not any(line.record and ("project", line.id) in targets for line in lines):
            return Forgotten(ids, remains, distilled)
    return Forgotten(ids, [*remains, str(project.brain_file)], distilled)
