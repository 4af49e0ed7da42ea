"""From each store's evidence to one list: rescored by resonance, on one scale, and varied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores, Source
from glia_workers.core.recall.rank.ranker import WEIGHTS
from glia_workers.core.store.base import Snapshot, Stored
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.search.segments import Positions

_POOL = 100  # candidates from each store; the same for any usual limit, so that lists agree
_SURVEYED = 20  # times the pool: how far down to look for other files and other texts
_NOISE = 2.5 / np.sqrt(encoding.DIMENSION)  # unrelated vectors rarely resonate more than this
_DUPLICATE = 0.9  # resonance from which two texts say the same
_PER_DUPLICATE, _PER_SAME_FILE = 0.5, 0.88  # what each earlier one leaves of a score
_CODE = 0.9  # a fact was written down on purpose, so it wins a tie
_RELEVANT = 0.25  # of the query's rarity: a kind that matches this much is in the first three
_RESERVED_RANK = 3
_WEIGHED = 30  # of each kind: as far down as a prior could lift a hit from


@dataclass(slots=True, eq=False)
class Candidate:
    source: Source[Snapshot]
    position: int
    glyph: Stored
    vector: encoding.Vector
    parts: dict[str, float]  # they add up to the score
    coverage: float = 0.0  # the share of the query's rarity that it holds

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    @property
    def is_code(self) -> bool:
        return isinstance(self.source.snapshot, IndexSnapshot)

    @property
    def id(self) -> str:
        glyph = self.glyph
        return f"{self.source.place(glyph.owner)}#{glyph.id}" if self.is_code else glyph.id

    def multiply(self, name: str, factor: float) -> None:
        self.parts[name] = self.parts.get(name, 0) + self.score * (factor - 1)


def candidates(
    source: Source[Snapshot],
    evidence: Evidence,
    query: Query,
    shares: Mapping[str, float],
    limit: int,
) -> list[Candidate]:
    """The best glyphs of one store. Postings choose them, and only these few are read."""
    scores = evidence.total() * source.mask[evidence.among]
    chosen = _pool(source, evidence.among, scores, max(_POOL, limit))
    pool = evidence.among[chosen]
    found = read(source, pool)
    if not found:
        return []
    probe = encoding.superpose(shares)
    resonance = encoding.resonance(probe, np.array([candidate.vector for candidate in found]))
    parts = {name: part[chosen] for name, part in evidence.parts.items()}
    parts["resonance"] = WEIGHTS["resonance"] * np.maximum(resonance - _NOISE, 0)
    # Terms know no order and no "not", which is all that tells some facts from their opposites.
    asked = tokens.terms(query.text)
    is_same = [
        not c.is_code
        and len(asked) == source.corpus.length[c.position]
        and asked == tokens.terms(c.glyph.content)
        for c in found
    ]
    parts["verbatim"] = WEIGHTS["verbatim"] * np.array(is_same)
    total: Scores = np.sum(list(parts.values()), axis=0)
    for name, factor in evidence.factors.items():
        by = factor(pool)
        parts[name] = parts.get(name, 0) + total * (by - 1)
        total = total * by
    coverage = np.zeros(len(pool))
    for term, share in shares.items():
        holds = np.zeros(len(pool), bool)
        for field in (Field.BODY, Field.NAME, Field.PATH):
            if len(holders := source.postings(field + term).positions):
                holds |= holders.take(holders.searchsorted(pool), mode="clip") == pool
        coverage += share * holds
    if evidence.credit is not None:
        coverage += evidence.credit[chosen] * (1 - coverage)
    rows = np.array(list(parts.values())).T.tolist()
    for candidate, row, covered in zip(found, rows, coverage.tolist(), strict=True):
        candidate.parts, candidate.coverage = dict(zip(parts, row, strict=True)), covered
    return found


def read(source: Source[Snapshot], positions: Positions) -> list[Candidate]:
    with source.snapshot.guard():
        glyphs = source.snapshot.glyphs(source.corpus.glyph[positions].tolist())
        try:
            vectors = encoding.unpack([glyph.vector for glyph in glyphs])
        except ValueError as error:
            raise DamagedError(str(error)) from error
    source.places({glyph.owner for glyph in glyphs})  # in one query, not one for each
    rows = zip(positions.tolist(), glyphs, vectors, strict=True)
    return [Candidate(source, position, glyph, vector, {}) for position, glyph, vector in rows]


def fuse(
    found: Sequence[Candidate], limit: int, weigh: Callable[[Sequence[Candidate]], None]
) -> list[Candidate]:
    """Facts and code have different signals, so they meet on how much of the query they hold."""
    ranked, depth = [], max(limit, _WEIGHED)
    for is_code in (False, True):
        kind = _varied([c for c in found if c.is_code == is_code], depth)
        if kind:
            covered = max(candidate.coverage for candidate in kind[:_RESERVED_RANK])
            scale = (0.1 + 0.9 * covered) * (_CODE if is_code else 1) / kind[0].score
            for candidate in kind:
                candidate.parts = {name: part * scale for name, part in candidate.parts.items()}
            ranked += kind
    if ranked:
        weigh(ranked)
        if (best := max(candidate.score for candidate in ranked)) > 1:
            for candidate in ranked:
                candidate.parts = {name: part / best for name, part in candidate.parts.items()}
    ranked.sort(key=lambda candidate: -candidate.score)
    _reserve_a_place(ranked)
    return ranked[:limit]


def _pool(source: Source[Snapshot], among: Positions, scores: Scores, size: int) -> Positions:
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
    alike = _earlier(source.corpus.length[among[best]] * 1e6 + scores[best])
    discount = _PER_DUPLICATE ** np.minimum(np.maximum(alike - 2, 0), 9)
    if isinstance(source.snapshot, IndexSnapshot):
        discount = discount * _PER_SAME_FILE ** _earlier(source.corpus.group[among[best]])
    varied = best[np.argsort(-scores[best] * discount ** WEIGHTS["variety"], kind="stable")]
    return np.array(sorted({*best[: size // 2].tolist(), *varied[:size].tolist()}))


def _earlier(keys: Scores | Positions) -> Positions:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.intp)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _varied(kind: list[Candidate], limit: int) -> list[Candidate]:
    """Take the best, discount what repeats it or shares its file, and go on."""
    if not kind:
        return []
    # The order of equal scores must not depend on the order in which workers wrote them.
    kind.sort(key=lambda c: (c.glyph.id, c.glyph.content, c.source.place(c.glyph.owner)))
    scores = np.array([candidate.score for candidate in kind])
    files = np.array([c.glyph.owner if c.is_code else -n for n, c in enumerate(kind, 1)])
    vectors = np.array([candidate.vector for candidate in kind]).astype(np.float32)
    norms = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
    discounts = np.ones(len(kind))
    taken, seen = [], np.zeros(len(kind), bool)
    per_duplicate, per_file = (d ** WEIGHTS["variety"] for d in (_PER_DUPLICATE, _PER_SAME_FILE))
    for _ in range(min(limit, len(kind))):
        best = int((scores * discounts).argmax())
        kind[best].multiply("variety", float(discounts[best]))
        taken.append(kind[best])
        scores[best] = -np.inf
        if len(taken) <= _POOL:  # further down, the cost would grow with the square of the limit
            repeats = vectors @ vectors[best] >= _DUPLICATE * norms * norms[best]
            # Two facts that are alike may be opposites, so the first costs the next nothing.
            if not kind[best].is_code:
                repeats, seen = repeats & seen, seen | repeats
            discounts[repeats] *= per_duplicate
            discounts[files == files[best]] *= per_file
            np.maximum(discounts, 0.001, out=discounts)
    return taken


def _reserve_a_place(ranked: list[Candidate]) -> None:
    """A hundred thousand chunks always have three that hold more words than one short fact."""
    if len({candidate.is_code for candidate in ranked[:_RESERVED_RANK]}) != 1:
        return
    others = [c for c in ranked if c.is_code != ranked[0].is_code]
    if others and others[0].coverage >= _RELEVANT:
        ranked.remove(others[0])
        others[0].parts["reserved place"] = ranked[_RESERVED_RANK - 1].score - others[0].score
        ranked.insert(_RESERVED_RANK - 1, others[0])
