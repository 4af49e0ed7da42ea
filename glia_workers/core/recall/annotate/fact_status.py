"""What is worked out when a fact is read: if it is stale, what disagrees, how it is used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from glia_workers.core.cognition.confidence import confidence
from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import anchor_term, link_term
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot

_BRINGING = 5  # the first code hits bring their facts,
_BROUGHT_SHARE = 0.3  # in at most this share of the list


class Annotator:
    def __init__(
        self, stores: Sequence[FactSnapshot], index: IndexSnapshot | None, root: Path
    ) -> None:
        self.stores = stores
        self.anchors = Anchors(index, root) if index else None
        self.conflicts = {store.scope: Conflicts(store) for store in stores}

    def staleness(self, fact: Fact) -> str | None:
        return self.anchors.staleness(fact) if self.anchors else None

    def fact(self, fact: Fact) -> Fact:
        reason = self.staleness(fact)
        found: dict[str, Any] = {"stale": True, "stale_reason": reason} if reason else {}
        for store in (store for store in self.stores if store.scope == fact.scope):
            with store.guard():
                if groups := self.conflicts[fact.scope].of(fact.id):
                    others = {id: None for group in groups for id in group.ids if id != fact.id}
                    found["conflicts"] = list(others)
                if fact.superseded_by:
                    found["superseded_by"] = self.conflicts[fact.scope].successor(fact)
                for usage in store.cognition.usage([fact.id]).values():
                    found |= {"uses": usage.uses, "confidence": round(confidence(usage), 3)}
                if tier := store.cognition.tier(fact.id):
                    found["tier"] = TIERS[tier]
        return replace(fact, **found) if found else fact

    def newer_first(self, hits: list[Hit], filters: Filters, limit: int) -> list[Hit]:
        """What contradicts or supersedes a hit comes just before it, though it matched less."""
        by_id = {(hit.scope, hit.id): hit for hit in hits}
        placed: dict[tuple[str, str], Hit] = {}
        seen = set()

        def place(hit: Hit) -> None:
            seen.add((hit.scope, hit.id))
            for id, relation in self._newer(hit):
                if (hit.scope, id) not in seen and len(seen) < 2 * len(hits) + 8:
                    newer = by_id.get((hit.scope, id)) or self._passing(hit, id, relation, filters)
                    if newer:
                        place(replace(newer, score=hit.score, explain=_lifted(newer, hit.score)))
            placed[hit.scope, hit.id] = hit

        for hit in hits:
            if (hit.scope, hit.id) not in seen:
                place(hit)
        return list(placed.values())[:limit]

    def _newer(self, hit: Hit) -> list[tuple[str, str]]:
        if hit.superseded_by:
            return [(hit.superseded_by, "supersedes")]
        groups = self.conflicts[hit.scope].of(hit.id) if hit.conflicts else []
        return [(group.ids[0], "contradicts") for group in groups if group.ids[0] != hit.id][:1]

    def _passing(self, older: Hit, id: str, relation: str, filters: Filters) -> Hit | None:
        store = next(store for store in self.stores if store.scope == older.scope)
        with store.guard():
            where = store.corpus.postings(link_term(id, Field.DEFINES)).positions
            version = store.version(id) if filters.facts(store)[where].any() else None
        return version and fact_hit(self.fact(version.fact), older.score, Via(relation, older.id))

    def with_anchored(self, hits: list[Hit], filters: Filters, limit: int) -> list[Hit]:
        """Each of the first code hits is followed by the facts that are about it."""
        if not any(store.corpus.size for store in self.stores):
            return hits
        shown = {hit.id for hit in hits}
        room = max(round(limit * _BROUGHT_SHARE), limit > 1, limit - len(hits))
        bringing = [hit for hit in hits if hit.kind == "code"][: min(_BRINGING, max(limit - 1, 0))]
        brought: dict[str, list[Hit]] = {}
        for hit in bringing:
            for fact in self.about(hit, filters):
                if room and fact.id not in shown:
                    shown.add(fact.id)
                    room -= 1
                    found = fact_hit(self.fact(fact), hit.score, Via("about", hit.id))
                    brought.setdefault(hit.id, []).append(found)
        return [each for hit in hits for each in (hit, *brought.get(hit.id, ()))][:limit]

    def about(self, hit: Hit, filters: Filters) -> list[Fact]:
        """The facts that are tied to a chunk, or to its class or file."""
        assert hit.lines
        assert self.anchors
        terms = [
            anchor_term(str(hit.source), name) for name in ("", *(hit.symbol or "").split("."))
        ]
        facts = []
        for store in self.stores:
            with store.guard():
                where = np.concatenate([store.corpus.postings(term).positions for term in terms])
                if len(where):
                    rows = store.corpus.glyph[where[filters.facts(store)[where]]].tolist()
                    facts += [v.fact for v in store.versions(store.owners(rows)).values()]
        covering = [
            (not place.symbol, fact.id, fact)
            for fact in facts
            if (place := self.anchors.locate(fact)) and place.path == hit.source
            if not place.symbol or f"{hit.symbol}.".startswith(f"{place.symbol}.")
        ]
        return [fact for *_, fact in sorted(covering, key=lambda row: row[:2])]


def _lifted(hit: Hit, score: float) -> dict[str, float] | None:
    return hit.explain and {**hit.explain, "newer": round(score - hit.score, 4)}
