"""What the page can ask about deliveries, and say of them."""

from dataclasses import asdict, replace

from glia_workers.client.dashboard.delivery_judge import DeliveryJudge, Grounds, Verdict
from glia_workers.client.dashboard.routes import PREVIEW, Json, Offset, Questions
from glia_workers.core.recall.delivery.delivered import Standing
from glia_workers.core.store.deliveries import DELIVERIES_KEPT

_DELIVERIES = 10  # on a page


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
    """The routes that judge a delivery. A result has a `receipt`, for `take_back`."""

    _memory: DeliveryJudge

    def withhold(self, id: str, scope: str, grounds: Grounds) -> Json:
        """Say that a fact was not helpful, so that it is no longer given on these grounds."""
        return self._judge(Verdict(id, scope, grounds, withholds=True))

    def give_again(self, id: str, scope: str, grounds: Grounds) -> Json:
        """Let a fact be given on these grounds again."""
        return self._judge(Verdict(id, scope, grounds, withholds=False))

    def _judge(self, verdict: Verdict) -> Json:
        done, opposite = self._memory.judge(verdict)
        return asdict(done) | {"receipt": opposite}


def _shortened(fact: Standing) -> Standing:
    return replace(fact, content=fact.content and fact.content[:PREVIEW])
