"""How the dashboard reads and judges deliveries. It is no part of the public API."""

import builtins
from collections.abc import Sequence

from glia_workers.client.memory import Memory
from glia_workers.core.recall.delivery import delivered
from glia_workers.core.recall.delivery.delivered import Standing
from glia_workers.core.recall.delivery.grounds import rejected
from glia_workers.core.store.deliveries import Delivered
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.facts import feedback


class DeliveryJudge(Memory):
    """A memory in which a user can say that a fact should not be given on some grounds."""

    def standing(self, delivery: Delivered) -> builtins.list[Standing]:
        """Return what has become of each of a delivery's facts."""
        with self._read({"kind": "fact"}) as reader:
            return [delivered.standing(reader.facts, each, delivery.at) for each in delivery.facts]

    def withheld(self) -> builtins.list[Standing]:
        """Return the facts for which some grounds were rejected, with those grounds."""
        with self._read({"kind": "fact"}) as reader:
            return [*delivered.withheld(reader.facts)]

    def withhold(self, id: str, scope: str, grounds: Sequence[str], *, on: bool = True) -> Learned:
        """Reject grounds for giving a fact, or accept them again. A repeat changes nothing."""
        fact = self._fact(id, scope)
        with self._read({"kind": "fact", "scope": scope}) as reader:
            usage = reader.facts[0].cognition.usage([fact.id])
        already = rejected(usage[fact.id]) if usage else []
        changing = [ground for ground in dict.fromkeys(grounds) if (ground in already) != on]
        if not changing:
            return Learned(fact.id, "unchanged")
        signal = "unhelpful" if on else "helpful"
        return feedback.judge_grounds(self._pipeline_for(scope), signal, fact.id, scope, changing)
