"""Looking a query's terms up in one store's search index."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.rank.evidence import Scores, Shares, rarity, saturated
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.search.corpus import Postings
from glia_workers.core.store.search.derived import Value
from glia_workers.core.store.search.segments import Positions

# Where a query's terms can match.
SEARCHED_FIELDS = (Field.BODY.value, Field.NAME.value, Field.PATH.value)

_MANY = 0.25  # of all glyphs; for more, it is quicker to add up scores for every glyph


class Matcher:
    """Finds the glyphs of one store that hold a query's terms. It lasts for one query."""

    def __init__(
        self, snapshot: Snapshot, mask: NDArray[np.bool_], visible: NDArray[np.bool_] | None = None
    ) -> None:
        self.snapshot = snapshot
        self.corpus = snapshot.corpus
        self.mask = mask  # the glyphs that pass the filters
        # A glyph that the asker may not see must not raise its neighbours or correct a typo.
        self._visible = visible
        self._postings: dict[str, Postings] = {}
        self._defined: set[str] = set()  # the terms whose postings are this query's own
        self._numbered: tuple[Positions, NDArray[np.int32]] | None = None
        self._places: dict[int, str] = {}
        self._vocabularies: dict[str, set[str]] = {}

    def expect_query(self) -> None:
        """Tell the search index of a query, so that it grows quicker for a reader that stays."""
        with self.snapshot.guard():
            self.corpus.expect_query()

    def postings(self, term: str) -> Postings:
        """Return the visible glyphs that hold a term, and how often each does."""
        if (found := self._postings.get(term)) is None:
            with self.snapshot.guard():
                found = self.corpus.postings(term)
            if self._visible is not None and len(found.positions):
                kept = self._visible[found.positions]
                found = Postings(found.positions[kept], found.counts[kept])
            self._postings[term] = found
        return found

    def define(self, term: str, counts: Scores) -> None:
        """Say, for this query only, how often each glyph holds a term."""
        where = np.flatnonzero(counts)
        self._postings[term] = Postings(where, counts[where])
        self._defined.add(term)

    def derived(self, term: str, what: object, work_out: Callable[[], Value]) -> Value:
        """Return what follows from a term's postings, by the name `what`. Do not change it.

        It is kept for later queries, unless this one sees other postings than those will.
        """
        if self._visible is not None or term in self._defined:
            return work_out()
        return self.corpus.derived.get((term, what), work_out)

    def widen(self, term: str, others: Collection[str], weight: float) -> None:
        """Let a term match other terms too, for this query. A use of those counts as `weight`."""
        for field in SEARCHED_FIELDS:
            shares = dict.fromkeys(others, weight) | {term: 1.0}
            found = ((self.postings(field + each), share) for each, share in shares.items())
            uses = [(where, counts * share) for (where, counts), share in found]
            self.define(field + term, self._summed(uses, None))

    def vocabulary(self, prefix: str) -> set[str]:
        """Return the terms that start with a prefix. Some may belong to no visible glyph."""
        if prefix not in self._vocabularies:
            with self.snapshot.guard():
                self._vocabularies[prefix] = self.corpus.vocabulary(prefix)
        return self._vocabularies[prefix]

    def group_postings(self, term: str) -> tuple[Positions, Scores]:
        """Return the files or sessions that hold a term, and how often each does."""
        where, counts = self.postings(term)
        if not len(where):
            return where, counts

        def by_group() -> tuple[Positions, Scores]:
            totals = np.bincount(self.corpus.groups.of[where], counts)
            (having,) = (totals > 0).nonzero()
            return having, totals[having].astype(np.float64, copy=False)

        return self.derived(term, "groups", by_group)

    def places(self, owners: Collection[int]) -> dict[int, str]:
        """Return the path of each of these files, or the scope of each of these facts."""
        if missing := [owner for owner in owners if owner not in self._places]:
            with self.snapshot.guard():
                self._places |= self.snapshot.places(missing)
        return {owner: self._places[owner] for owner in owners}

    def place(self, owner: int) -> str:
        """Return one file's path, or one fact's scope."""
        return self._places.get(owner) or self.places([owner])[owner]

    def passing(self, term: str) -> Positions:
        """Return the glyphs that hold a term and pass the filters."""
        where = self.postings(term).positions
        return where[self.mask[where]]

    def zeros(self) -> Scores:
        """Return a score of 0 for every glyph."""
        return np.zeros(len(self.mask))

    def holding(self, shares: Shares, prefix: str = "", among: Positions | None = None) -> Scores:
        """Return the sum of the shares of the terms that each glyph holds.

        `prefix` names the field to look in. With `among`, only those glyphs get a score, and they
        must include every glyph that matches.
        """
        found = [(self.postings(prefix + term).positions, share) for term, share in shares.items()]
        return self._summed(found, among)

    def holds_any(self, terms: Iterable[str]) -> Scores:
        """Return 1 for each glyph that holds any of these terms, and 0 for the others."""
        return np.minimum(self.holding(dict.fromkeys(terms, 1.0)), 1)

    def holding_all(self, needed: Mapping[str, int]) -> Positions:
        """Return the glyphs that pass the filters and hold each term as often as needed."""
        holds_all = self.mask
        for term, least in needed.items():
            where, counts = self.postings(term)
            where = where[(counts >= least) & holds_all[where]]
            holds_all = np.zeros(len(self.mask), bool)
            holds_all[where] = True
        return np.flatnonzero(holds_all)

    def coverage(self, shares: Shares, positions: Positions) -> Scores:
        """Return the sum of the shares of the terms that a few glyphs hold, in any field."""
        coverage = np.zeros(len(positions))
        for term, share in shares.items():
            holds = None
            for field in SEARCHED_FIELDS:
                if len(holders := self.postings(field + term).positions):
                    here = held(holders, positions)
                    holds = here if holds is None else holds | here
                    if holds.all():
                        break
            if holds is not None:
                coverage += share * holds
        return coverage

    def bm25(self, shares: Shares, k1: float, b: float, among: Positions | None) -> Scores:
        """Return the BM25 score of the text of each glyph, or of each of those in `among`."""
        found = [
            (where, share * self._impacts(term, k1, b))
            for term, share in shares.items()
            if len(where := self.postings(term).positions)
        ]
        return self._summed(found, among)

    def _impacts(self, term: str, k1: float, b: float) -> Scores:
        """Return BM25's term frequency for each glyph that holds a term."""

        def work_out() -> Scores:
            where, counts = self.postings(term)
            return saturated(counts, self.corpus.length[where] / self.corpus.mean_length, k1, b)

        return self.derived(term, ("impacts", k1, b), work_out)

    def _summed(
        self, values: Sequence[tuple[Positions, Scores | float]], among: Positions | None
    ) -> Scores:
        """Add up the values at some positions, for each glyph or for each of those in `among`."""
        values = [(where, each) for where, each in values if len(where)]
        if among is None or len(among) > _MANY * len(self.mask):
            sums = self.zeros()
            for where, each in values:
                np.add.at(sums, where, each)
            return sums if among is None else sums[among]
        sums = np.zeros(len(among))
        for where, each in values:
            np.add.at(sums, self._indexes_in(among)[where], each)
        return sums

    def _indexes_in(self, among: Positions) -> NDArray[np.int32]:
        """Return each glyph's index in `among`. Those of the other glyphs mean nothing."""
        if self._numbered is None or self._numbered[0] is not among:
            indexes = np.empty(len(self.mask), np.int32)
            indexes[among] = np.arange(len(among), dtype=np.int32)
            self._numbered = among, indexes
        return self._numbered[1]


def held(holders: Positions, wanted: Positions) -> NDArray[np.bool_]:
    """Mark each of the wanted positions that is among the holders, which are in ascending order."""
    if not len(holders):
        return np.zeros(len(wanted), bool)
    found: NDArray[np.bool_] = holders.take(holders.searchsorted(wanted), mode="clip") == wanted
    return found


def holder_count(matchers: Sequence[Matcher], term: str) -> int:
    """Count the visible glyphs that hold a term in any of these stores."""
    return sum(len(matcher.postings(term).positions) for matcher in matchers)


def rarities(matchers: Sequence[Matcher], terms: Shares) -> dict[str, float]:
    """Return each term's weight times its rarity across these stores.

    A term that is nowhere counts as if one glyph held it.
    """
    among = max(sum(matcher.corpus.size for matcher in matchers), 1)
    return {t: terms[t] * rarity(holder_count(matchers, t) or 1, among) for t in terms}
