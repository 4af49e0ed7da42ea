"""Choosing the hundred or so glyphs of a store that may become hits, without reading any."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.store.search.segments import Positions

SIZE = 100  # of each store's pool; the same for any usual limit, so that lists agree
_FIRST = 50  # those of a pool that score best, beyond which most recalls never look
PER_DUPLICATE, PER_SAME_FILE = 0.5, 0.88  # the factor for each better hit with that text or file
_SURVEYED = 20  # how far down to look for other files and texts, in multiples of the pool


class Pool(NamedTuple):
    """The best glyphs of one store, the likeliest hits first. Each array has an item for each."""

    store: Searchable
    positions: Positions
    scores: Scores
    parts: dict[str, Scores]  # they add up to the scores
    credit: Scores | None  # as in `Evidence`
    rest: "Rest | None"
    variety: float  # as in `Ranker`

    def read(self, members: Sequence[int]) -> list[Candidate]:
        """Read some of its glyphs, given by index. Their coverage is only their credit so far."""
        chosen = np.array(members)
        found = self.store.read(self.positions[chosen])
        rows = np.array([part[chosen] for part in self.parts.values()]).T.tolist()
        for candidate, row in zip(found, rows, strict=True):
            candidate.parts = dict(zip(self.parts, row, strict=True))
        if self.credit is not None:
            for candidate, credit in zip(found, self.credit[chosen].tolist(), strict=True):
                candidate.coverage = credit
        return found


class Rest(NamedTuple):
    """The rest of a pool, which is chosen only if it may hold a hit."""

    most: float  # that any of its glyphs scores
    choose: Callable[[], Pool]


def pool_of(
    store: Searchable, evidence: Evidence, query: Query, limit: int, ranker: Ranker
) -> Pool | None:
    """Return the best glyphs of a store that pass the filters, or None if none matches."""
    if not len(evidence.among):
        return None
    scores, variety = evidence.total(), 0 if evidence.is_varied else ranker.variety
    if store.mask is not store.corpus.alive or store.corpus.size < len(store.mask):
        scores *= store.mask[evidence.among]

    def pool(chosen: Positions, rest: Rest | None) -> Pool:
        positions = evidence.among[chosen]
        parts = {name: part[chosen] for name, part in evidence.parts.items()}
        parts |= store.rescore(query, ranker, positions)
        total: Scores = np.add.reduce(list(parts.values()))
        for name, factor in evidence.factors.items():
            by = factor(positions)
            parts[name] = parts.get(name, 0) + total * (by - 1)
            total = total * by
        credit = None if evidence.credit is None else evidence.credit[chosen]
        return Pool(store, positions, total, parts, credit, rest, variety)

    def others() -> Pool:
        chosen = _varied(store, evidence.among, scores, max(SIZE, limit), variety)
        return pool(chosen[scores[chosen] <= cut], None)

    cut = _best_beyond(scores, _FIRST)
    (first,) = (scores > cut).nonzero()
    if not cut and not len(first):
        return None
    return pool(first[(-scores[first]).argsort(kind="stable")], Rest(cut, others) if cut else None)


def _best_beyond(scores: Scores, count: int) -> float:
    """Return the best score that is not among the best `count`, or 0 if there is none."""
    if not scores.all():  # many equal values would slow the selection down
        scores = scores[scores > 0]
    if len(scores) <= count:
        return 0.0
    return max(float(np.partition(scores, -count - 1)[-count - 1]), 0.0)


def _varied(
    store: Searchable, among: Positions, scores: Scores, size: int, variety: float
) -> Positions:
    """Choose glyphs of many files and texts. Return their indexes, the likeliest hits first."""
    least = _best_beyond(scores, size * _SURVEYED - 1)
    (matching,) = (scores >= least if least else scores > 0).nonzero()
    best = matching[np.argsort(-scores[matching], kind="stable")]
    # Copies of one text, which have the same length and score, must not use the pool up; nor must
    # one file. This estimates the discount that they will get, sparing three of each text.
    copies = _earlier_equals(store.corpus.length[among[best]] * 1e6 + scores[best])
    discount = PER_DUPLICATE ** np.clip(copies - 2, 0, 9)
    documents = store.documents(among[best])
    discount = discount * PER_SAME_FILE ** (_earlier_equals(documents) * (documents != 0))
    varied = best[np.argsort(-scores[best] * discount**variety, kind="stable")]
    return np.array([*dict.fromkeys(varied[:size].tolist() + best[: size // 2].tolist())])


def _earlier_equals(keys: Scores | Positions) -> Positions:
    """Count, for each key, the equal keys that come before it."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts
