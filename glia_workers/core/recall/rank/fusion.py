"""From each store's evidence to one list: rescored by resonance, on one scale, and varied."""

from collections.abc import Mapping, Sequence

import numpy as np

from glia_workers.core.hdm import encoding
from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.store.search.segments import Positions

_POOL = 100  # candidates from each store; the same for any usual limit, so that lists agree
_SURVEYED = 20  # times the pool: how far down to look for other files and other texts
_NOISE = 2.5 / np.sqrt(encoding.DIMENSION)  # unrelated vectors rarely resonate more than this
_DUPLICATE = 0.9  # resonance from which two texts say the same
_PER_DUPLICATE, _PER_SAME_FILE = 0.5, 0.88  # what each earlier one leaves of a score
_RELEVANT = 0.25  # of the query's rarity: a kind that matches this much is in the first three
_RESERVED_RANK = 3
_WEIGHED = 30  # of each kind: as far down as a prior could lift a hit from


def candidates(
    store: Searchable,
    evidence: Evidence,
    query: Query,
    shares: Mapping[str, float],
    limit: int,
    ranker: Ranker,
) -> list[Candidate]:
    """The best glyphs of one store. Postings choose them, and only these few are read."""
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
    coverage = np.zeros(len(pool))
    for term, share in shares.items():
        holds = np.zeros(len(pool), bool)
        for field in (Field.BODY, Field.NAME, Field.PATH):
            if len(holders := store.postings(field + term).positions):
                holds |= holders.take(holders.searchsorted(pool), mode="clip") == pool
        coverage += share * holds
    if evidence.credit is not None:
        coverage += evidence.credit[chosen] * (1 - coverage)
    rows = np.array(list(parts.values())).T.tolist()
    for candidate, row, covered in zip(found, rows, coverage.tolist(), strict=True):
        candidate.parts, candidate.coverage = dict(zip(parts, row, strict=True)), covered
    return found


def fuse(
    found: Sequence[Candidate], limit: int, ranker: Ranker, experience: Experience
) -> list[Candidate]:
    """Facts and code have different signals, so they meet on how much of the query they hold."""
    ranked, depth = [], max(limit, _WEIGHED)
    for kind in dict.fromkeys(candidate.store.kind for candidate in found):
        alike = _varied([c for c in found if c.store.kind == kind], depth, ranker)
        covered = max(candidate.coverage for candidate in alike[:_RESERVED_RANK])
        scale = (0.1 + 0.9 * covered) * alike[0].store.weight / alike[0].score
        for candidate in alike:
            candidate.parts = {name: part * scale for name, part in candidate.parts.items()}
        ranked += alike
    if ranked:
        experience.weigh(ranked, ranker)
        if (best := max(candidate.score for candidate in ranked)) > 1:
            for candidate in ranked:
                candidate.parts = {name: part / best for name, part in candidate.parts.items()}
    ranked.sort(key=lambda candidate: -candidate.score)
    _reserve_a_place(ranked)
    return ranked[:limit]


def _pool(
    store: Searchable, among: Positions, scores: Scores, size: int, ranker: Ranker
) -> Positions:
    """Which of the scores to take, in ascending order."""
    matching = np.flatnonzero(scores > 0)
    if len(matching) <= size:
        return matching
    if len(matching) > (surveyed := size * _SURVEYED):
        least = np.partition(scores[matching], -surveyed)[-surveyed]
        matching = matching[scores[matching] >= least]
    best = matching[np.argsort(-scores[matching], kind="stable")]
    # Copies of one text, which have the same length and score, must not use the pool up; nor must
    # one file. This estimates the discount that they will get.
    alike = _earlier(store.corpus.length[among[best]] * 1e6 + scores[best])
    discount = _PER_DUPLICATE ** np.minimum(np.maximum(alike - 2, 0), 9)
    documents = store.documents(among[best])
    discount = discount * _PER_SAME_FILE ** (_earlier(documents) * (documents != 0))
    varied = best[np.argsort(-scores[best] * discount**ranker.variety, kind="stable")]
    return np.array(sorted({*best[: size // 2].tolist(), *varied[:size].tolist()}))


def _earlier(keys: Scores | Positions) -> Positions:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _varied(kind: list[Candidate], limit: int, ranker: Ranker) -> list[Candidate]:
    """Take the best, discount what repeats it or shares its file, and go on."""
    # The order of equal scores must not depend on the order in which workers wrote them.
    kind.sort(key=lambda c: (c.glyph.id, c.glyph.content, c.store.place(c.glyph.owner)))
    scores = np.array([candidate.score for candidate in kind])
    files = np.array([c.document or -n for n, c in enumerate(kind, 1)])
    vectors = np.array([candidate.vector for candidate in kind]).astype(np.float32)
    norms = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
    discounts = np.ones(len(kind))
    taken, seen = [], np.zeros(len(kind), bool)
    per_duplicate, per_file = (d**ranker.variety for d in (_PER_DUPLICATE, _PER_SAME_FILE))
    for _ in range(min(limit, len(kind))):
        best = int((scores * discounts).argmax())
        kind[best].multiply("variety", float(discounts[best]))
        taken.append(kind[best])
        scores[best] = -np.inf
        if len(taken) <= _POOL:  # further down, the cost would grow with the square of the limit
            repeats = vectors @ vectors[best] >= _DUPLICATE * norms * norms[best]
            if kind[best].store.free_repeats:
                repeats, seen = repeats & seen, seen | repeats
            discounts[repeats] *= per_duplicate
            discounts[files == files[best]] *= per_file
            np.maximum(discounts, 0.001, out=discounts)
    return taken


def _reserve_a_place(ranked: list[Candidate]) -> None:
    """If the top three hits are of one kind, put another kind's best hit third, if it is relevant.

    A hundred thousand chunks always have three that hold more words than one short fact.
    """
    if len({candidate.store.kind for candidate in ranked[:_RESERVED_RANK]}) != 1:
        return
    others = [c for c in ranked if c.store.kind != ranked[0].store.kind]
    if others and others[0].coverage >= _RELEVANT:
        ranked.remove(others[0])
        others[0].parts["reserved place"] = ranked[_RESERVED_RANK - 1].score - others[0].score
        ranked.insert(_RESERVED_RANK - 1, others[0])
