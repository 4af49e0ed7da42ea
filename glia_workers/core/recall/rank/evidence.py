"""One store as one query sees it, and the arithmetic that every channel shares."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.search.corpus import Postings
from glia_workers.core.store.search.segments import Positions

Scores = NDArray[np.float64]
View = TypeVar("View", bound=Snapshot, covariant=True)


class Source(Generic[View]):
    def __init__(
        self, snapshot: View, mask: NDArray[np.bool_], visible: NDArray[np.bool_] | None = None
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


@dataclass(slots=True)
class Evidence:
    """Scores, as the sum of named parts times named factors.

    Most glyphs of a large store match nothing, so scores are kept only `among` some positions, in
    ascending order. A factor is a function of positions, so that more can be included later.
    """

    among: Positions
    parts: dict[str, Scores]
    factors: dict[str, Callable[[Positions], Scores]] = field(default_factory=dict)
    credit: Scores | None = None  # the share of the query that it answers other than by its words

    def include(self, wanted: NDArray[np.bool_]) -> None:
        """Keep scores for these glyphs as well."""
        wanted = wanted.copy()
        wanted[self.among] = True
        if len(among := np.flatnonzero(wanted)) > len(self.among):
            old, self.among = among.searchsorted(self.among), among
            self.parts = {name: spread(part, old, len(among)) for name, part in self.parts.items()}
            self.credit = None if self.credit is None else spread(self.credit, old, len(among))

    def credit_at_least(self, credit: Scores) -> None:
        self.credit = credit if self.credit is None else np.maximum(self.credit, credit)

    def total(self) -> Scores:
        first, *others = self.parts.values()
        total = first.copy()
        for part in others:
            total += part
        for factor in self.factors.values():
            total *= factor(self.among)
        return total


def spread(scores: Scores, to: Positions, size: int) -> Scores:
    """Zeros, but for these scores."""
    wider = np.zeros(size)
    wider[to] = scores
    return wider


def saturated(counts: Scores, relative_length: Scores, k1: float, b: float) -> Scores:
    """BM25's term frequency (Robertson and Zaragoza): 1 for one use in a text of mean length."""
    return counts * (k1 + 1) / (counts + k1 * (1 - b + b * relative_length))


def rarity(holders: int, among: int) -> float:
    """BM25's inverse document frequency, in the form that is never negative."""
    return math.log1p((among - holders + 0.5) / (holders + 0.5))


def rarities(sources: Iterable[Source[Snapshot]], terms: Mapping[str, float]) -> dict[str, float]:
    """Each term's weight times its rarity across these stores, or as if one glyph had it."""
    sources = list(sources)
    among = max(sum(source.corpus.size for source in sources), 1)
    holders = {t: sum(len(source.postings(t).positions) for source in sources) for t in terms}
    return {t: weight * rarity(max(holders[t], 1), among) for t, weight in terms.items()}


def shares_of(weights: Mapping[str, float]) -> dict[str, float]:
    whole = sum(weights.values()) or 1.0
    return {term: weight / whole for term, weight in weights.items()}
