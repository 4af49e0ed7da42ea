"""Learning what a model read in a text."""

from dataclasses import dataclass

from glia_workers.core.mutations.learn import Learn
from glia_workers.core.store.facts.records import FactChange
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Distilled(Learn):
    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        """A model only adds: it changes no fact, and brings back none that was forgotten."""
        for known in snapshot.alike(self.draft.likeness):
            return self.leave(snapshot, known.fact.id, known, "unchanged")
        return Learn.prepare(self, snapshot)
