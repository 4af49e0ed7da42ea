"""What is worked out when a fact is read: whether it is stale, and what disagrees with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from glia_workers.core.fact import Fact
from glia_workers.core.indexing import anchor_term
from glia_workers.core.recall.anchors import Anchors
from glia_workers.core.recall.filters import Filters
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.core.store.index import IndexSnapshot

_BRINGING = 5  # the first code hits bring their facts,
_BROUGHT_SHARE = 0.3  # in at most this share of the list


class Judge:
    def __init__(
        self, stores: Sequence[FactSnapshot], index: IndexSnapshot | None, root: Path
    ) -> None:
        self._stores = stores
        self._anchors = Anchors(index, root) if index else None

    def fact(self, fact: Fact) -> Fact:
        reason = self._anchors.staleness(fact) if self._anchors else None
        conflicts = []
        for store in (store for store in self._stores if store.scope == fact.scope):
            with store.guard():
                conflicts += store.variants.get(fact.id, [])
                if fact.variant_of and (other := store.version(fact.variant_of)) and other.live:
                    conflicts.append(fact.variant_of)
        if not reason and not conflicts:
            return fact
        return replace(fact, stale=bool(reason), stale_reason=reason, conflicts=conflicts)

    def with_anchored(self, hits: list[Hit], filters: Filters, limit: int) -> list[Hit]:
        """Each of the first code hits is followed by the facts that are about it."""
        shown = {hit.id for hit in hits}
        room = max(round(limit * _BROUGHT_SHARE), limit > 1, limit - len(hits))
        bringing = [hit for hit in hits if hit.lines][: min(_BRINGING, max(limit - 1, 0))]
        brought: dict[str, list[Hit]] = {}
        for hit in bringing:
            for fact in self._about(hit, filters):
                if room and fact.id not in shown:
                    shown.add(fact.id)
                    room -= 1
                    found = fact_hit(self.fact(fact), hit.score, Via("about", hit.id))
                    brought.setdefault(hit.id, []).append(found)
        return [each for hit in hits for each in (hit, *brought.get(hit.id, ()))][:limit]

    def _about(self, hit: Hit, filters: Filters) -> list[Fact]:
        assert hit.lines
        assert self._anchors
        terms = [
            anchor_term(str(hit.source), name) for name in ("", *(hit.symbol or "").split("."))
        ]
        facts = []
        for store in self._stores:
            with store.guard():
                where = np.concatenate([store.corpus.postings(term).positions for term in terms])
                if len(where):
                    rows = store.corpus.glyph[where[filters.facts(store)[where]]].tolist()
                    facts += [v.fact for v in store.versions(store.owners(rows)).values()]
        covering = [
            (not place.symbol, fact.id, fact)
            for fact in facts
            if (place := self._anchors.locate(fact)) and place.path == hit.source
            if not place.symbol or f"{hit.symbol}.".startswith(f"{place.symbol}.")
        ]
        return [fact for *_, fact in sorted(covering, key=lambda row: row[:2])]
