"""Looking a query's terms up in one store's search index."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.recall.rank.evidence import Scores, rarity, saturated
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.search.corpus import Postings
from glia_workers.core.store.search.segments import Positions


class Matcher:
    """Finds the glyphs of one store that hold a query's terms. It lasts for one query."""

    def __init__(
        self, snapshot: Snapshot, mask: NDArray[np.bool_], visible: NDArray[np.bool_] | None = None
    ) -> None:
        self.snapshot = snapshot
        self.corpus = snapshot.corpus
        self.mask = mask  # the glyphs that pass the filters
        # What the asker may not see lends nothing to its neighbours, and corrects no typo.
        self._visible = visible
        self._postings: dict[str, Postings] = {}
        self._places: dict[int, str] = {}

    def postings(self, term: str) -> Postings:
        if term not in self._postings:
            with self.snapshot.guard():
                where, counts = self.corpus.postings(term)
            kept = slice(None) if self._visible is None else self._visible[where]
            self._postings[term] = Postings(where[kept], counts[kept])
        return self._postings[term]

    def by_group(self, term: str) -> tuple[Positions, Scores]:
        """The files or sessions that have a term, and how often each does."""
        where, counts = self.postings(term)
        if not len(where):
            return where, counts
        totals = np.bincount(self.corpus.groups.of[where], counts).astype(np.float64, copy=False)
        (having,) = (totals > 0).nonzero()
        return having, totals[having]

    def places(self, owners: Collection[int]) -> dict[int, str]:
        """Each chunk's path, or each fact's scope."""
        if missing := [owner for owner in owners if owner not in self._places]:
            with self.snapshot.guard():
                self._places |= self.snapshot.places(missing)
        return {owner: self._places[owner] for owner in owners}

    def place(self, owner: int) -> str:
        return self._places.get(owner) or self.places([owner])[owner]

    def zeros(self) -> Scores:
        return np.zeros(len(self.mask))

    def holding(
        self, shares: Mapping[str, float], prefix: str = "", among: Positions | None = None
    ) -> Scores:
        """The sum of the shares of the terms that each glyph holds. See `Evidence` for `among`."""
        where, _, share = self._matches(shares, prefix)
        return self._summed(where, share, among)

    def bm25(self, shares: Mapping[str, float], k1: float, b: float, among: Positions) -> Scores:
        where, counts, share = self._matches(shares)
        relative_length = self.corpus.length[where] / self.corpus.mean_length
        return self._summed(where, share * saturated(counts, relative_length, k1, b), among)

    def _matches(
        self, shares: Mapping[str, float], prefix: str = ""
    ) -> tuple[Positions, Scores, Scores]:
        """The postings of all these terms, each with its term's share."""
        where, counts = zip(*(self.postings(prefix + term) for term in shares), strict=True)
        share = np.repeat(list(shares.values()), [len(each) for each in where])
        return np.concatenate(where), np.concatenate(counts), share

    def _summed(self, where: Positions, values: Scores, among: Positions | None) -> Scores:
        size = len(self.mask)
        if among is not None:
            place = np.empty(size, np.int32)
            place[among] = np.arange(size := len(among))
            where = place[where].astype(np.intp)
        return np.bincount(where, values, size).astype(np.float64, copy=False)


def rarities(matchers: Iterable[Matcher], terms: Mapping[str, float]) -> dict[str, float]:
    """Each term's weight times its rarity across these stores, or as if one glyph had it."""
    matchers = list(matchers)
    among = max(sum(matcher.corpus.size for matcher in matchers), 1)
    holders = {t: sum(len(matcher.postings(t).positions) for matcher in matchers) for t in terms}
    return {t: weight * rarity(max(holders[t], 1), among) for t, weight in terms.items()}
