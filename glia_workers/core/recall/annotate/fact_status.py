"""What is worked out when a fact is read: whether it is stale, its conflicts, and its use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from glia_workers.core.cognition.confidence import confidence
from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.model import rules
from glia_workers.core.model.doubt import Doubt, strongest
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import anchor_term, label_terms, link_term
from glia_workers.core.model.ties import sure_places, ties_of
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.branches.arrival import Branches
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.annotate.newer_first import NewerFirst
from glia_workers.core.recall.annotate.ties.tied_code import TiedCode
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.segments import Positions
from glia_workers.core.store.search.sets import distinct

_LEADING_CODE = 5  # how many code hits are followed by the facts about them
_RULES = label_terms([rules.TAG], None)
_ANCHORED_SHARE = 0.3  # the share of the list that those facts may take from other hits


class Annotator:
    """Adds to facts and hits what depends on the checkout, on other facts, or on use."""

    def __init__(
        self,
        stores: Sequence[FactSnapshot],
        index: IndexSnapshot | None,
        root: Path,
        commits: CommitIndex | None = None,
    ) -> None:
        self.stores = stores
        self.anchors = Anchors(index, root) if index else None
        self.tied_code = TiedCode(self.anchors, commits) if self.anchors else None
        self.branches = Branches(root, self.anchors)
        self.conflicts = {s.scope: Conflicts(s, self.branches.unmerged) for s in stores}
        self.updates = {s.scope: Updates(s, self.conflicts[s.scope]) for s in stores}
        self._index = index

    @cached_property
    def moved(self) -> dict[int, str]:
        """The present `about` of the project's facts whose code has moved, by glyph row."""
        store = next((store for store in self.stores if store.scope == "project"), None)
        return self.anchors.moved(store) if self.anchors and store else {}

    def staleness(self, fact: Fact) -> str | None:
        """Say how a fact's code has changed. Return None if it has not, or there is no index."""
        return self.anchors.staleness(fact) if self.anchors else None

    def fact(self, fact: Fact) -> Fact:
        """Return a fact with its staleness, doubt, conflicts, successor and use filled in."""
        reason = self.staleness(fact)
        found: dict[str, Any] = {"stale": True, "stale_reason": reason} if reason else {}
        if branch := self.branches.unmerged(fact):
            found["unmerged"] = branch
        elif self.anchors and (about := self.anchors.new_about(fact)):
            found["about"] = about
        doubts: list[Doubt | None] = []
        if self.tied_code:
            if stored := self.tied_code.stored(fact):
                fact = replace(fact, ties=stored)
                places = sure_places(ties_of(fact.content, stored[-1:]))
                found["tied_to"] = [place.about for place in places if place.weight < 1]
            if not branch:  # this checkout's code says nothing of another branch's
                doubts.append(self.tied_code.doubt(fact, reason))
        for store in (store for store in self.stores if store.scope == fact.scope):
            with store.guard():
                if rivals := self.conflicts[fact.scope].rivals(fact.id):
                    found["conflicts"] = rivals
                succession, outdating = self.updates[fact.scope].status(fact)
                found |= succession
                doubts.insert(0, outdating)
                for usage in store.cognition.usage([fact.id]).values():
                    found |= {"uses": usage.uses, "confidence": round(confidence(usage), 3)}
                if tier := store.cognition.tier(fact.id):
                    found["tier"] = TIERS[tier]
        if doubt := strongest(doubts):
            found |= {"doubt": round(doubt.value, 2), "doubt_reason": doubt.reason}
        return replace(fact, **found) if found else fact

    def newer_first(self, hits: list[Hit], query: str, filters: Filters, limit: int) -> list[Hit]:
        """Put what supersedes, updates or contradicts a hit just before it, even if unmatched."""
        return NewerFirst(self.updates, self._index, filters, self.fact).order(hits, query)[:limit]

    def with_anchored(self, hits: list[Hit], filters: Filters, limit: int) -> list[Hit]:
        """Insert, after each of the first code hits, the facts that are about it."""
        leading = [hit for hit in hits if hit.kind == "code"][: min(_LEADING_CODE, limit - 1)]
        # Most code has no facts, which is quicker to tell for all the hits at once.
        if not leading or not self._may_have_facts(leading):
            return hits
        shown = {hit.id for hit in hits}
        room = max(round(limit * _ANCHORED_SHARE), 1, limit - len(hits))
        following: dict[str, list[Hit]] = {}
        for hit in leading:
            for fact in self.about(hit, filters, inferred=False):
                if room and fact.id not in shown:
                    shown.add(fact.id)
                    room -= 1
                    found = fact_hit(self.fact(fact), hit.score, Via("about", hit.id))
                    following.setdefault(hit.id, []).append(found)
        return [each for hit in hits for each in (hit, *following.get(hit.id, ()))][:limit]

    def about(self, hit: Hit, filters: Filters, *, inferred: bool = True) -> list[Fact]:
        """Return the facts about a chunk, its class or its file, and then its rules.

        With `inferred`, the facts that only name or describe it come before the rules.
        """
        assert self.anchors
        terms = _terms_about([hit])
        facts = []
        for store in self.stores:
            with store.guard():
                if len(where := self.with_terms(store, terms)):
                    rows = store.corpus.glyph[where[filters.facts(store)[where]]].tolist()
                    facts += [v.fact for v in store.versions(store.owners(rows)).values()]
        covering = [
            (not place.symbol, fact.id, fact)  # facts about the whole file sort last
            for fact in facts
            if fact.about and (place := self.anchors.locate(fact)) and place.path == hit.source
            if not place.symbol or f"{hit.symbol}.".startswith(f"{place.symbol}.")
        ]
        tied = [fact for *_, fact in sorted(covering, key=lambda row: row[:2])]
        if inferred:
            tied += [fact for fact in facts if fact not in tied and self._describes(fact, hit)]
        return tied + [rule for rule in rules.for_file(facts, str(hit.source)) if rule not in tied]

    def with_terms(self, store: FactSnapshot, terms: Sequence[str]) -> Positions:
        """Return the facts that have any of these terms, counting those of ties made later."""
        if store.scope == "project" and self.tied_code:
            late = self.tied_code.facts_with(terms)
            terms = [*terms, *(link_term(id, Field.DEFINES) for id in late)]
        found = [where for where, _ in map(store.corpus.postings, terms) if len(where)]
        return distinct(*found) if found else np.zeros(0, np.intp)

    def _may_have_facts(self, hits: Sequence[Hit]) -> bool:
        """Return whether any fact has a term that `about` would look up for one of these chunks."""
        if not (stores := [store for store in self.stores if store.corpus.size]):
            return False
        terms, tied = _terms_about(hits), self.tied_code
        for store in stores:
            with store.guard():
                if any(len(store.corpus.postings(term).positions) for term in terms):
                    return True
        return bool(tied and tied.has_later_ties() and tied.facts_with(terms))

    def _describes(self, fact: Fact, hit: Hit) -> bool:
        """Return whether a fact's text was found to name or describe a chunk."""
        stored = self.tied_code.stored(fact) if self.tied_code else []
        places = sure_places(ties_of(fact.content, stored))
        return any(place.covers(str(hit.source), hit.symbol or "") for place in places)

    def about_all_under(self, start: str, filters: Filters) -> list[Fact]:
        """Return the facts whose `about` starts with a text, even if that code is gone.

        Code that has moved counts by its present name. `PATH:` also gives those about that file.
        """
        facts = []
        for store in (store for store in self.stores if store.scope == "project"):
            with store.guard():
                named = store.by_glyph("about") | self.moved
                rows = [row for row, at in named.items() if f"{at}:".startswith(start)]
                if rows:
                    passing = np.intersect1d(store.corpus.glyph[filters.facts(store)], rows)
                    facts += [
                        v.fact for v in store.versions(store.owners(passing.tolist())).values()
                    ]
        return sorted(facts, key=lambda fact: (fact.about, fact.id))


def _terms_about(hits: Sequence[Hit]) -> list[str]:
    """Return the terms of the facts about some chunks, their classes and files, and of rules."""
    names = dict.fromkeys(name for hit in hits for name in (hit.symbol or "").split(".") if name)
    terms = [anchor_term(path, "") for path in dict.fromkeys(str(hit.source) for hit in hits)]
    return terms + [anchor_term("", name) for name in names] + _RULES
