"""Merging the stores' pools into one list, with all kinds of hit on one scale."""

from collections.abc import Sequence

import numpy as np

from glia_workers.core.recall.rank import standing
from glia_workers.core.recall.rank.evidence import Shares
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.pool import Pool
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.recall.rank.variety import varied

_RELEVANT = 0.25  # the share of the query's rarity that earns a kind the reserved rank
_RESERVED_RANK = 3  # the place that is kept for the best hit of another kind
_WEIGHED = 30  # how many of each kind get priors, which could not lift a hit from further down


def fuse(
    pools: Sequence[Pool], shares: Shares, limit: int, ranker: Ranker, experience: Experience
) -> list[Candidate]:
    """Put the glyphs of all kinds on one scale, and return at least `limit` of each.

    Kinds have different signals, so each is scaled by how much of the query its best hits hold.
    """
    ranked = []
    for kind in dict.fromkeys(pool.store.kind for pool in pools):
        own = [pool for pool in pools if pool.store.kind == kind]
        may_move = any(experience.has_priors(pool.store) for pool in own)
        alike = varied(own, max(limit + standing.SPARE, _WEIGHED) if may_move else limit)
        for pool in own:
            _add_coverage(pool.store, [c for c in alike if c.store is pool.store], shares)
        covered = max(candidate.coverage for candidate in alike[:_RESERVED_RANK])
        scale = (0.1 + 0.9 * covered) * alike[0].store.weight / alike[0].score
        for candidate in alike:
            candidate.parts = {name: part * scale for name, part in candidate.parts.items()}
        ranked += alike
    experience.weigh(ranked, ranker)
    if (best := max((candidate.score for candidate in ranked), default=0)) > 1:
        for candidate in ranked:
            candidate.parts = {name: part / best for name, part in candidate.parts.items()}
    ranked.sort(key=lambda candidate: -candidate.score)
    _reserve_a_place(ranked)
    return ranked


def _add_coverage(store: Searchable, candidates: Sequence[Candidate], shares: Shares) -> None:
    """Add the share of the query that each candidate holds, in any field, to its credit."""
    positions = np.array([candidate.position for candidate in candidates], np.intp)
    for candidate, held in zip(candidates, store.coverage(shares, positions).tolist(), strict=True):
        candidate.coverage = held + candidate.coverage * (1 - held)


def _reserve_a_place(ranked: list[Candidate]) -> None:
    """If the top three hits are of one kind, put another kind's best hit third, if it is relevant.

    Otherwise a short fact would never be seen: in a large index, some chunks always hold more of
    the query's words.
    """
    if len({candidate.store.kind for candidate in ranked[:_RESERVED_RANK]}) != 1:
        return
    others = [c for c in ranked if c.store.kind != ranked[0].store.kind]
    if others and others[0].coverage >= _RELEVANT:
        ranked.remove(others[0])
        others[0].parts["reserved place"] = ranked[_RESERVED_RANK - 1].score - others[0].score
        ranked.insert(_RESERVED_RANK - 1, others[0])
