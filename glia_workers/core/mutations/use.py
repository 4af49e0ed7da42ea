"""Recording that memories were used, or what someone thought of them."""

from dataclasses import dataclass, replace

from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import FactChange
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Reinforce(Mutation):
    use: Use

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        """No revision of a fact, so that a reader's `if_revision` still holds."""
        first = self.use.ids[0]
        change = self.leave(snapshot, first, snapshot.version(first), self.use.signal)

        def still_there(ids: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(id for id in ids if not (found := snapshot.version(id)) or found.live)

        use = replace(self.use, ids=still_there(self.use.ids), beside=still_there(self.use.beside))
        return replace(change, use=use, is_activity=use.signal != RESET)
