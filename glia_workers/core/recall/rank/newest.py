"""The order of facts when a query has no words to rank them by."""

from collections.abc import Sequence

import numpy as np

from glia_workers.core.model.glyph_builder import PINNED
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.recall.results import Hit


def newest(stores: Sequence[Searchable], limit: int) -> list[Hit]:
    """Return, as hits, up to `limit` facts that pass the filters: the pinned, then the newest."""
    ranked: list[tuple[list[int], Candidate]] = []
    for store in stores:
        keys = np.stack([store.corpus.order, store.corpus.at, store.holds_any([PINNED]) > 0])
        where = np.flatnonzero(store.mask)
        best = where[np.lexsort(keys[:, where])[::-1][:limit]]  # the last key decides
        ranked += zip(keys[::-1, best].T.tolist(), store.read(best), strict=True)
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [found.store.hit(found.glyph, 1.0, None) for _, found in ranked[:limit]]
