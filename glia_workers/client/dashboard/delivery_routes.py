"""What the page can ask about deliveries, and say of them."""

from dataclasses import asdict, replace
from typing import Annotated

from pydantic import Field

from glia_workers.client.dashboard.delivery_judge import DeliveryJudge
from glia_workers.client.dashboard.routes import PREVIEW, Json, Offset, Questions
from glia_workers.core.cognition.usage import MOST_CUES
from glia_workers.core.recall.delivery.delivered import Standing
from glia_workers.core.store.deliveries import DELIVERIES_KEPT
from glia_workers.core.store.facts.records import Learned

_DELIVERIES = 10  # on a page
_LONGEST_GROUND = 5000  # characters; room for any path

Ground = Annotated[str, Field(min_length=1, max_length=_LONGEST_GROUND)]
Grounds = Annotated[list[Ground], Field(min_length=1, max_length=MOST_CUES)]


class DeliveryViews(Questions):
    """The routes that show what agents were given."""

    def deliveries(self, offset: Offset = 0) -> Json:
        """Return a page of the delivery log, newest first, with each fact as it is now."""
        logged = self._memory.deliveries(limit=DELIVERIES_KEPT)
        items = [
            asdict(each) | {"facts": list(map(_shortened, self._memory.standing(each)))}
            for each in logged[offset : offset + _DELIVERIES]
        ]
        return {"items": items, "total": len(logged), "size": _DELIVERIES}

    def withheld(self) -> list[Standing]:
        """Return the facts that are no longer given on some grounds."""
        return list(map(_shortened, self._background.withheld()))


class DeliveryEdits:
    """The routes that judge a delivery."""

    _memory: DeliveryJudge

    def withhold(self, id: str, scope: str, grounds: Grounds) -> Learned:
        """Say that a fact was not helpful, so that it is no longer given on these grounds."""
        return self._memory.withhold(id, scope, grounds)

    def give_again(self, id: str, scope: str, grounds: Grounds) -> Learned:
        """Take that back."""
        return self._memory.withhold(id, scope, grounds, on=False)


def _shortened(fact: Standing) -> Standing:
    return replace(fact, content=fact.content and fact.content[:PREVIEW])
