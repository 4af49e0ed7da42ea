"""Carrying out a decision on what someone saw, and taking back exactly what it did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from glia_workers.core.errors import ConflictError, InputError, UnavailableError
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Confirm, Forget, Undo
from glia_workers.core.mutations.decision import Revert, state_at
from glia_workers.core.mutations.replace import part_of
from glia_workers.core.store.facts.records import LATE, Event, Learned
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.tasks.facts import amend, learn
from glia_workers.tasks.jobs.decision import Decision, Grounds, decision_job
from glia_workers.tasks.pipeline.pipeline import Pipeline

_REDONE = "redone"  # the event that takes back a plain `undo`


@dataclass(frozen=True, slots=True)
class Effect:
    """What a decision did to one fact: enough to take it back, and none of its text."""

    id: str
    revision: int  # that it made
    stamp: int  # of that event, since restoring a backup reuses revision numbers
    confirmations: tuple[int, int]  # before and after
    reversal: str  # what the history is to call taking it back


def carry_out(
    pipeline: Pipeline, scope: str, decision: Decision, grounds: Grounds
) -> tuple[Learned, list[Effect]]:
    """Apply a decision. Raise ConflictError if its grounds no longer hold at the commit.

    It has no effects to take back if it is only queued, or if a fact has changed again already.
    """
    store = pipeline.stores.facts[scope]
    if grounds.revisions:
        pipeline.stores.require_reachable([scope])
    job = decision_job(scope, decision, grounds)
    if any(isinstance(action, Forget) for _, action in decision.steps):
        job = replace(job, uuid=f"{amend.new_batch(pipeline)}/0")
    ids = list(dict.fromkeys([decision.first_id, *dict(decision.steps), *decision.replaces]))
    before = {id: store.peek(id) for id in ids}
    done = learn.apply_one(pipeline, job, ids[0], wait=True)
    if done.status == "conflict":
        raise ConflictError(f"the fact {done.id!r}, or what it was seen with, has changed")
    if done.status == "missing":
        raise InputError(f"the fact {done.id!r} is gone")
    if done.status in ("queued", LATE):
        return done, []
    with store.read_offline() as snapshot:
        parts = filter(None, (snapshot.outcome(part_of(job.uuid, id)) for id in ids))
        effects = [_effect(snapshot, each, before.get(each.id)) for each in (done, *parts)]
        done = learn.with_neighbours(snapshot, done) if decision.draft else done
    return done, [] if None in effects else list(filter(None, effects))


def take_back(pipeline: Pipeline, scope: str, effects: Sequence[Effect]) -> list[Effect]:
    """Undo some effects together, and return those of the undo. Taking them back is a redo.

    Raise ConflictError unless each fact is as its effect left it, though at a later revision.
    """
    steps, revisions, events = [], {}, {}
    with pipeline.stores.facts[scope].read() as snapshot:
        for effect in effects:
            id = effect.id
            revisions[id], events[id] = _standing(snapshot, effect)
            back = Revert(effect.revision - 1, effect.confirmations[0], effect.reversal)
            steps.append((id, back))
    done, undoing = carry_out(pipeline, scope, Decision(steps), Grounds(revisions))
    if done.status == "queued":
        raise UnavailableError("the store is locked or out of reach, so this waits in the queue")
    return [replace(each, reversal=events[each.id].event) for each in undoing]


def _effect(snapshot: FactSnapshot, done: Learned, old: Fact | None) -> Effect | None:
    """Describe a write that was just made, or return None if its fact has changed again."""
    version = snapshot.version(done.id)
    if not version or version.fact.revision != done.revision:
        return None
    event = next(e for e in reversed(snapshot.history(done.id)) if e.event != LATE)
    after = version.fact.confirmations
    # There is no `old` if the fact was forgotten, or if a draft turned out to repeat it.
    before = old.confirmations if old else max(after - (event.event == Confirm.name), 0)
    reversal = _REDONE if event.event == Undo.name else Undo.name
    return Effect(done.id, event.revision, event.stamp, (before, after), reversal)


def _standing(snapshot: FactSnapshot, effect: Effect) -> tuple[int, Event]:
    """Return a fact's revision and an effect's event, if the fact is as the effect left it."""
    events, now = snapshot.history(effect.id), snapshot.version(effect.id)
    event = next(
        (e for e in events if (e.revision, e.stamp) == (effect.revision, effect.stamp)), None
    )
    then, was_live = state_at(events, effect.revision)
    if now and event and then:
        left = then.record(), was_live, effect.confirmations[1]
        if left == (now.fact.record(), now.live, now.fact.confirmations):
            return now.fact.revision, event
    raise ConflictError(f"the fact {effect.id!r} has changed since")
