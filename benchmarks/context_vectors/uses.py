"""Ways to use a space in a recall. Each gives every glyph a gain, as a share of a full match."""

from collections.abc import Iterator, Mapping

import numpy as np

from benchmarks.context_vectors.spaces import Neighbours, Space, content_terms
from glia_workers.core.recall.rank.evidence import Scores, Shares
from glia_workers.core.recall.rank.searchable import Searchable

_THRESHOLDS = (0.2, 0.5)  # the least cosine of a neighbour
_RARE = 0.01  # the share of a store that may hold a term which counts as rare; it may also be none
_ADDED_TO_A_QUERY = 10  # terms
_RESCORED = 60  # of the best hits by keywords


def gains(
    spaces: Mapping[str, Space], store: Searchable, shares: Shares, by_words: Scores
) -> Iterator[tuple[tuple[str, str], Scores]]:
    """Yield the gains for one query, by the name of the use and its settings."""
    rare = {t for t in shares if len(store.postings(t).positions) <= _RARE * store.corpus.size}
    best = np.argsort(-by_words, kind="stable")[:_RESCORED]
    best = best[store.mask[best]]
    texts = [set(content_terms(candidate.glyph.content)) for candidate in store.read(best)]
    for name, space in spaces.items():
        neighbours = space.neighbours(shares)
        for least in _THRESHOLDS:
            of_rare, of_common = store.zeros(), store.zeros()
            for term, near in neighbours.items():
                close = {other: cosine for other, cosine in near.items() if cosine >= least}
                _stand_in(store, term, close, shares[term], of_rare if term in rare else of_common)
            yield ("Widening each term", f"{name}, from {least}"), of_rare + of_common
            yield ("Widening rare terms", f"{name}, from {least}"), of_rare

        added = space.near_text(shares, _ADDED_TO_A_QUERY)
        matched = store.holding(added) if added else store.zeros()
        yield ("Widening the whole query", name), matched / _ADDED_TO_A_QUERY**0.5

        cosines, query = store.zeros(), space.of_text(shares)
        cosines[best] = [space.of_text(text) @ query for text in texts]
        cosines[best] = np.maximum(cosines[best] - np.median(cosines[best]), 0)
        yield ("Rescoring", name), cosines


def _stand_in(store: Searchable, term: str, near: Neighbours, share: float, gain: Scores) -> None:
    """Credit each glyph that lacks a term for the nearest of its neighbours that it has."""
    if not near:
        return
    credit = store.zeros()
    for other in sorted(near, key=near.__getitem__):
        credit[store.postings(other).positions] = share * near[other]
    credit[store.postings(term).positions] = 0
    gain += credit
