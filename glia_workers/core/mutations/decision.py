"""Changing several facts at once, and only if they are still as someone saw them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Action, Amend, Forget
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.mutations.replace import part_of
from glia_workers.core.store.facts.records import LATE, Event, FactChange, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot

_REFUSALS = ("missing", "conflict", LATE)


@dataclass(frozen=True, slots=True)
class Decide(Mutation):
    """The mutation that makes all of its parts in one commit, or none of them.

    It makes none unless each fact in `revisions` is at that revision, and the `condition` holds.
    """

    id: str  # of the fact that its outcome is about
    parts: Sequence[Mutation]  # each for another fact; the first has this mutation's job id
    revisions: Mapping[str, int]
    condition: Callable[[], bool]

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        seen = {id: snapshot.version(id) for id in self.revisions}
        now = {id: version.fact.revision for id, version in seen.items() if version}
        if now != self.revisions or not self.condition():
            return self._refused(snapshot, "conflict")
        prepared = [part.prepare(snapshot) for part in self.parts]
        changes = [each for change in prepared for each in (change, *change.along)]
        if refusals := [c.outcome.status for c in changes if c.outcome.status in _REFUSALS]:
            return self._refused(snapshot, refusals[0])
        # A fact that was only seen gets a change that leaves it, so that the commit checks it too.
        changes += [
            replace(self.leave(snapshot, id, seen[id], "unchanged"), job=part_of(self.job, id))
            for id in sorted(seen.keys() - {change.outcome.id for change in changes})
        ]
        return replace(changes[0], along=changes[1:], condition=self.condition)

    def _refused(self, snapshot: FactSnapshot, status: str) -> FactChange:
        return self.leave(snapshot, self.id, snapshot.version(self.id), status)


@dataclass(frozen=True)
class Revert(Action, name="reverted"):
    """Give a fact exactly the state that it had at an earlier revision, live or not."""

    needs_live_fact = False
    to: int
    confirmations: int  # at that revision, since the history does not record them
    event: str  # what the history calls this, unless it leaves the fact forgotten

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        fact, is_live = state_at(snapshot.history(amend.id), self.to)
        if fact is None or not is_live:
            return Forget().change(amend, snapshot, old)
        fact = replace(fact, confirmations=self.confirmations)
        return amend.advance(snapshot, old, fact, self.event)


def state_at(events: Sequence[Event], revision: int) -> tuple[Fact | None, bool]:
    """Return a fact as it was at a revision, if it existed, and whether it was then live."""
    applied = [event for event in events if event.revision <= revision and event.event != LATE]
    fact = next((event.fact for event in reversed(applied) if event.fact), None)
    return fact, bool(applied) and not applied[-1].ends_it
