"""Ordering hits so that a newer fact or record comes before the one that it outdates or follows."""

import posixpath
from collections.abc import Callable
from dataclasses import replace

from glia_workers.core.cognition.updates.screening import has_other_subject, is_judged
from glia_workers.core.cognition.updates.verdict import Verdict, compare
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import link_term
from glia_workers.core.recall.annotate.decisions import IndexedRecords, Records
from glia_workers.core.recall.annotate.lookalikes import meaningful_terms
from glia_workers.core.recall.annotate.updates import LASTING, Updates
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.results import Hit, Via, code_hit, fact_hit
from glia_workers.core.store.code_index.store import IndexSnapshot

LEADING = 3  # how many of the first facts are compared with each other, which takes time
# A newer fact on the same subject goes before an older one if it has this share of its score. So a
# query in the older fact's own words still finds that one first, unless there is a sign of change.
_NEAR_TIE = {Verdict.SAME_SUBJECT: 0.4, Verdict.MAY_UPDATE: 0.15}
_LEAST_SHARED = 0.2  # of the terms of the shorter, for two facts to be worth comparing


class NewerFirst:
    """Reorders the hits of one recall. It may add a successor, and never takes a hit away."""

    def __init__(
        self,
        updates: dict[str, Updates],
        index: IndexSnapshot | None,
        filters: Filters,
        annotate: Callable[[Fact], Fact],
    ) -> None:
        self._updates, self._index, self._filters = updates, index, filters
        self._annotate = annotate
        self._files = IndexedRecords(index) if index else None

    def order(self, hits: list[Hit], query: str) -> list[Hit]:
        """Put the newer fact or record just before each hit that has one, even if unmatched."""
        hits = self._with_records_marked(hits)
        if not any(hit.kind == "fact" or hit.outdated for hit in hits):
            return hits
        leading = [hit for hit in hits if hit.layer in LASTING][:LEADING]
        if leading and tokens.terms(leading[0].content) == tokens.terms(query):
            leading = []  # it was asked for word for word
        placed: list[Hit] = []
        seen = set()

        def place(hit: Hit, score: float, *, is_lifted: bool = False) -> None:
            seen.add(_key(hit))
            # The bound keeps a long chain of successors from being followed to its end.
            if len(seen) < 2 * len(hits) + 8:
                newer = self._later_record(hit, hits) or self._later_fact(hit, hits)
                if not newer and not is_lifted and any(hit is each for each in leading):
                    newer = self._follower(
                        hit, [each for each in leading if _key(each) not in seen]
                    )
                if newer and _key(newer) not in seen:
                    place(newer, score, is_lifted=True)
            placed.append(hit if hit.score == score else _lifted(hit, score))

        for hit in hits:
            if _key(hit) not in seen:
                place(hit, hit.score)
        return placed

    def _records(self, hit: Hit) -> Records | None:
        if hit.kind == "fact":
            return self._updates[hit.scope].records
        return self._files if hit.kind == "code" else None

    def _with_records_marked(self, hits: list[Hit]) -> list[Hit]:
        """Mark the passages of superseded records, as their facts are marked already."""
        files = self._files
        return [
            replace(hit, outdated=True, superseded_by=files.successor(hit.source))
            if hit.kind == "code" and files and files.is_superseded(hit.source)
            else hit
            for hit in hits
        ]

    def _later_record(self, hit: Hit, hits: list[Hit]) -> Hit | None:
        """Return the best passage of the record that supersedes a hit's, if one does.

        If that record is not known, the best hit from a standing record beside it will do.
        """
        records = self._records(hit)
        if not records or not hit.source or not records.is_superseded(hit.source):
            return None
        alike = [each for each in hits if (each.kind, each.scope) == (hit.kind, hit.scope)]
        if (path := records.successor(hit.source)) is None:
            folder = posixpath.dirname(hit.source)
            beside = (h for h in alike if h.source and posixpath.dirname(h.source) == folder)
            return next((each for each in beside if not records.is_superseded(each.source)), None)
        if found := next((each for each in alike if each.source == path), None):
            return found
        via = Via("supersedes", hit.id)
        if not (passage := records.decision(path)):
            return None
        if hit.kind == "fact":
            return self._fetch(passage.id, hit, via)
        assert self._index
        if passage.row not in self._index.corpus.glyph[self._filters.chunks(self._index)]:
            return None
        return self._with_records_marked([code_hit(path, passage, hit.score, via)])[0]

    def _later_fact(self, hit: Hit, hits: list[Hit]) -> Hit | None:
        """Return the fact that supersedes or updates a hit, or is newer and contradicts it."""
        if hit.kind != "fact":
            return None
        updates = self._updates[hit.scope]
        groups = updates.conflicts.of(hit.id) if hit.conflicts else []
        rivals = (g.ids[0] for g in groups if g.ids[0] != hit.id)
        if not (id := hit.superseded_by or hit.updated_by or next(rivals, None)):
            return None
        found = next((each for each in hits if _key(each) == ("fact", hit.scope, id)), None)
        relation = "contradicts" if id in hit.conflicts else "updates"
        via = Via("supersedes" if hit.superseded_by else relation, hit.id)
        return found or self._fetch(id, hit, via)

    def _follower(self, hit: Hit, below: list[Hit]) -> Hit | None:
        """Return a hit further down that is newer, on the same subject, and nearly as good."""
        updates = self._updates[hit.scope]
        for other in below:
            is_as_good = other.score >= min(_NEAR_TIE.values()) * hit.score
            is_as_sound = other.doubt <= hit.doubt and not other.unmerged
            if other.scope == hit.scope and is_as_good and is_as_sound:
                with updates.store.guard():
                    if _follows(other, hit, updates):
                        return other
        return None

    def _fetch(self, id: str, older: Hit, via: Via) -> Hit | None:
        """Build a hit for a newer fact that the query did not find, if it passes the filters."""
        store = self._updates[older.scope].store
        with store.guard():
            where = store.corpus.postings(link_term(id, Field.DEFINES)).positions
            version = store.version(id) if self._filters.facts(store)[where].any() else None
        return version and fact_hit(self._annotate(version.fact), older.score, via)


def _follows(newer: Hit, older: Hit, updates: Updates) -> bool:
    """Return whether one hit is on the subject of another, nearly as good, and said after it."""
    if not (is_judged(older.content) and is_judged(newer.content)):
        return False
    ours, theirs = (meaningful_terms(hit.content) for hit in (older, newer))
    is_alike = len({*ours} & {*theirs}) >= _LEAST_SHARED * min(len(ours), len(theirs))
    if not (is_alike or ours[0] == theirs[0]) or newer.id in older.conflicts:
        return False
    starts_alike = any(one == other for one, other in zip(ours[:3], theirs, strict=False))
    if starts_alike and has_other_subject(older.content, newer.content):
        return False  # they start alike, and then name different things
    old, new = (updates.conflicts.standing(hit.id) for hit in (older, newer))
    if not old or not new or not updates.are_comparable(old.fact, new.fact):
        return False
    before, after = updates.said(old.fact), updates.said(new.fact)
    if after.last < before.last or after.came_with(before):
        return False
    verdict = compare(older.content, newer.content)
    least = _NEAR_TIE.get(Verdict.MAY_UPDATE if verdict.is_update else verdict)
    if least is None or newer.score < least * older.score:
        return False
    # What people have said of the two counts for more than a guess with no sign of change.
    used = updates.store.cognition.usage([older.id, newer.id])
    old_trust, new_trust = (used.get(hit.id, Usage()).trust for hit in (older, newer))
    return new_trust >= (old_trust if verdict == Verdict.SAME_SUBJECT else min(old_trust, 0))


def _key(hit: Hit) -> tuple[str, str, str]:
    return hit.kind, hit.scope, hit.id


def _lifted(hit: Hit, score: float) -> Hit:
    """Give a hit the score of the one that it outdates, and explain the difference as "newer"."""
    explain = hit.explain and {**hit.explain, "newer": round(score - hit.score, 4)}
    return replace(hit, score=score, explain=explain)
