"""Recording that memories were used, or what someone thought of them."""

from dataclasses import dataclass, replace

from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import FactChange
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Reinforce(Mutation):
    """The mutation that records one use of some memories.

    It is no new revision of any fact, so that a reader's `if_revision` still holds.
    """

    use: Use

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        first = self.use.ids[0]
        change = self.leave(snapshot, first, snapshot.version(first), self.use.signal)

        def not_forgotten(ids: tuple[str, ...]) -> tuple[str, ...]:
            """Drop the ids of facts that are not live. Unknown ids stay: they may be chunks."""
            return tuple(id for id in ids if not (found := snapshot.version(id)) or found.live)

        use = replace(
            self.use, ids=not_forgotten(self.use.ids), beside=not_forgotten(self.use.beside)
        )
        return replace(change, use=use, is_activity=use.signal != RESET)
