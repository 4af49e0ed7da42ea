"""How the dashboard reads and judges deliveries. It is no part of the public API."""

import builtins
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from glia_workers.client.memory import Memory
from glia_workers.core.cognition.usage import MOST_CUES
from glia_workers.core.recall.delivery import delivered
from glia_workers.core.recall.delivery.delivered import Standing
from glia_workers.core.recall.delivery.grounds import rejected
from glia_workers.core.store.deliveries import Delivered
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.facts import feedback

_LONGEST_GROUND = 5000  # characters; room for any path

Ground = Annotated[str, Field(min_length=1, max_length=_LONGEST_GROUND)]
Grounds = Annotated[list[Ground], Field(min_length=1, max_length=MOST_CUES)]


@dataclass(frozen=True, slots=True)
class Verdict:
    """That a fact is to be withheld on some grounds, or is to be given on them again."""

    id: str
    scope: str
    grounds: Grounds
    withholds: bool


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

    def judge(self, verdict: Verdict) -> tuple[Learned, Verdict | None]:
        """Record a verdict. If it changed anything, also return the verdict that undoes it."""
        fact, scope = self._fact(verdict.id, verdict.scope), verdict.scope
        with self._read({"kind": "fact", "scope": scope}) as reader:
            usage = reader.facts[0].cognition.usage([fact.id])
        already = rejected(usage[fact.id]) if usage else []
        grounds = dict.fromkeys(verdict.grounds)
        changing = [each for each in grounds if (each in already) != verdict.withholds]
        if not changing:
            return Learned(fact.id, "unchanged"), None
        signal = "unhelpful" if verdict.withholds else "helpful"
        done = feedback.judge_grounds(self._pipeline_for(scope), signal, fact.id, scope, changing)
        return done, replace(verdict, grounds=changing, withholds=not verdict.withholds)
