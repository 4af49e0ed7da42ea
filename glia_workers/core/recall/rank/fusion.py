"""Merging the stores' evidence into one list: rescored by resonance, on one scale, and varied."""

from collections.abc import Sequence

import numpy as np

from glia_workers.core.hdm import encoding
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores, Shares
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.matcher import SEARCHED_FIELDS, held
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.store.search.segments import Positions

_POOL = 100  # candidates from each store; the same for any usual limit, so that lists agree
_SURVEYED = 20  # how far down to look for other files and texts, in multiples of the pool
_NOISE = 2.5 / np.sqrt(encoding.DIMENSION)  # unrelated vectors rarely resonate more than this
_DUPLICATE = 0.9  # resonance from which two texts say the same
_PER_DUPLICATE, _PER_SAME_FILE = 0.5, 0.88  # the factor for each better hit with that text or file
_RELEVANT = 0.25  # the share of the query's rarity that earns a kind the reserved rank
_RESERVED_RANK = 3  # the place that is kept for the best hit of another kind
_WEIGHED = 30  # how many of each kind get priors, which could not lift a hit from further down


def candidates(
    store: Searchable, evidence: Evidence, query: Query, shares: Shares, limit: int, ranker: Ranker
) -> list[Candidate]:
    """Read the best glyphs of one store, and give each its score and its coverage of the query.

    The search index chooses them, so that only these few are read.
    """
    scores = evidence.total() * store.mask[evidence.among]
    chosen = _pool(store, evidence.among, scores, max(_POOL, limit), ranker)
    pool = evidence.among[chosen]
    found = store.read(pool)
    if not found:
        return []
    probe = encoding.superpose(shares)
    resonance = encoding.resonance(probe, np.array([candidate.vector for candidate in found]))
    parts = {name: part[chosen] for name, part in evidence.parts.items()}
    parts["resonance"] = ranker.resonance * np.maximum(resonance - _NOISE, 0)
    parts |= store.rescore(query, ranker, found)
    total: Scores = np.sum(list(parts.values()), axis=0)
    for name, factor in evidence.factors.items():
        by = factor(pool)
        parts[name] = parts.get(name, 0) + total * (by - 1)
        total = total * by
    coverage = _coverage(store, pool, shares)
    if evidence.credit is not None:
        coverage += evidence.credit[chosen] * (1 - coverage)
    rows = np.array(list(parts.values())).T.tolist()
    for candidate, row, covered in zip(found, rows, coverage.tolist(), strict=True):
        candidate.parts, candidate.coverage = dict(zip(parts, row, strict=True)), covered
    return found


def fuse(
    found: Sequence[Candidate], limit: int, ranker: Ranker, experience: Experience
) -> list[Candidate]:
    """Put the candidates of all kinds on one scale, and return at least `limit` of each.

    Kinds have different signals, so each is scaled by how much of the query its best hits hold.
    """
    ranked, depth = [], max(limit, _WEIGHED)
    for kind in dict.fromkeys(candidate.store.kind for candidate in found):
        alike = _varied([c for c in found if c.store.kind == kind], depth, ranker)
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


def _coverage(store: Searchable, pool: Positions, shares: Shares) -> Scores:
    """Return the share of the query that each glyph of the pool holds, in any field."""
    coverage = np.zeros(len(pool))
    for term, share in shares.items():
        holds = np.zeros(len(pool), bool)
        for field in SEARCHED_FIELDS:
            if len(holders := store.postings(field + term).positions):
                holds |= held(holders, pool)
        coverage += share * holds
    return coverage


def _pool(
    store: Searchable, among: Positions, scores: Scores, size: int, ranker: Ranker
) -> Positions:
    """Choose the glyphs to read, and return their indexes into `scores` in ascending order."""
    matching = np.flatnonzero(scores > 0)
    if len(matching) <= size:
        return matching
    if len(matching) > (surveyed := size * _SURVEYED):
        least = np.partition(scores[matching], -surveyed)[-surveyed]
        matching = matching[scores[matching] >= least]
    best = matching[np.argsort(-scores[matching], kind="stable")]
    # Copies of one text, which have the same length and score, must not use the pool up; nor must
    # one file. This estimates the discount that they will get, sparing three of each text.
    copies = _earlier_equals(store.corpus.length[among[best]] * 1e6 + scores[best])
    discount = _PER_DUPLICATE ** np.clip(copies - 2, 0, 9)
    documents = store.documents(among[best])
    discount = discount * _PER_SAME_FILE ** (_earlier_equals(documents) * (documents != 0))
    varied = best[np.argsort(-scores[best] * discount**ranker.variety, kind="stable")]
    return np.array(sorted({*best[: size // 2].tolist(), *varied[:size].tolist()}))


def _earlier_equals(keys: Scores | Positions) -> Positions:
    """Count, for each key, the equal keys that come before it."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _varied(alike: list[Candidate], limit: int, ranker: Ranker) -> list[Candidate]:
    """Rank candidates of one kind, discounting each that repeats a better one's text or file."""
    # The order of equal scores must not depend on the order in which workers wrote them.
    alike.sort(key=lambda c: (c.glyph.id, c.glyph.content, c.store.place(c.glyph.owner)))
    scores = np.array([candidate.score for candidate in alike])
    # A candidate that is in no document gets a negative number of its own.
    files = np.array([c.document or -n for n, c in enumerate(alike, 1)])
    vectors = np.array([candidate.vector for candidate in alike]).astype(np.float32)
    norms = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
    discounts = np.ones(len(alike))
    taken, seen = [], np.zeros(len(alike), bool)
    for _ in range(min(limit, len(alike))):
        best = int((scores * discounts).argmax())
        alike[best].multiply("variety", float(discounts[best]))
        taken.append(alike[best])
        scores[best] = -np.inf
        if len(taken) <= _POOL:  # further down, the cost would grow with the square of the limit
            repeats = vectors @ vectors[best] >= _DUPLICATE * norms * norms[best]
            if alike[best].store.free_repeats:  # the first near-copy is not discounted
                repeats, seen = repeats & seen, seen | repeats
            discounts[repeats] *= _PER_DUPLICATE**ranker.variety
            discounts[files == files[best]] *= _PER_SAME_FILE**ranker.variety
            np.maximum(discounts, 0.001, out=discounts)
    return taken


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
