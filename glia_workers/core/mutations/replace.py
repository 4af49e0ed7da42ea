"""Learning a fact in place of others, which are superseded in the same commit."""

from dataclasses import dataclass, replace

from glia_workers.core.mutations.amend import Amend, Supersede
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.mutations.learn import Learn
from glia_workers.core.store.facts.records import LATE, FactChange
from glia_workers.core.store.facts.snapshot import FactSnapshot


def part_of(job: str, id: str) -> str:
    """Return the job id under which the store records what a job did to a fact that it replaces."""
    return f"{job} replaces {id.encode().hex()}"  # an id may have a slash, which marks a batch


@dataclass(frozen=True, slots=True)
class Replace(Mutation):
    """The mutation that learns a fact and marks others as superseded by it: all of it, or nothing.

    A fact that is gone by then, or was changed after the job was queued, is left as it is.
    """

    learn: Learn
    replaces: tuple[str, ...]

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        change = self.learn.prepare(snapshot)
        if change.outcome.status in ("conflict", LATE):
            return change
        action = Supersede(by=change.outcome.id)
        others = (id for id in self.replaces if id != change.outcome.id)
        marks = (Amend(part_of(self.job, id), self.stamp, id, action) for id in others)
        return replace(change, along=[mark.prepare(snapshot) for mark in marks])
