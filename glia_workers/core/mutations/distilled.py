"""Learning a fact that a language model drew from a text."""

from dataclasses import dataclass

from glia_workers.core.mutations.learn import Learn
from glia_workers.core.store.facts.records import FactChange
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Distilled(Learn):
    """The mutation that learns a fact from a model.

    A model only adds: it changes no fact, and brings back none that was forgotten.
    """

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        if alike := snapshot.with_likeness(self.draft.likeness):
            return self.leave(snapshot, alike[0].fact.id, alike[0], "unchanged")
        return Learn.prepare(self, snapshot)
