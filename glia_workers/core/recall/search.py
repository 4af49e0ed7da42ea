"""One recall: BM25 chooses candidates in each store, and resonance rescores them."""

from collections.abc import Sequence

import numpy as np

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.glyph import Field
from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.recall.filters import Filters
from glia_workers.core.recall.results import Hit, Recall
from glia_workers.core.store.base import Stored
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.core.store.index import IndexSnapshot

_FIELDS = {Field.BODY: 1.0, Field.NAME: 0.4, Field.PATH: 0.4}


def search(
    snapshots: Sequence[FactSnapshot | IndexSnapshot], text: str, limit: int, filters: Filters
) -> Recall:
    limits.require_within("the query", len(text), limits.QUERY_CHARACTERS)
    if limit < 1:
        raise InputError("the limit must be at least 1")
    found = dict.fromkeys(tokens.terms(text))
    terms = [term for term in found if term not in tokens.STOP_TERMS] or list(found)
    total = sum(snapshot.corpus.size for snapshot in snapshots)
    counts = {t: sum(len(s.corpus.postings(t).positions) for s in snapshots) for t in terms}
    rarity = {t: float(np.log1p((total - n + 0.5) / (n + 0.5))) for t, n in counts.items()}
    hits = []
    for snapshot in snapshots:
        corpus = snapshot.corpus
        scores = np.zeros(len(corpus.alive))
        for field, weight in _FIELDS.items():
            for term in terms:
                where, count = corpus.postings(field + term)
                damping = 1.2 * (0.25 + 0.75 * corpus.length[where] / corpus.mean_length)
                scores[where] += weight * rarity[term] * count * 2.2 / (count + damping)
        scores *= (
            filters.chunks(snapshot)
            if isinstance(snapshot, IndexSnapshot)
            else filters.facts(snapshot)
        )
        best = np.argsort(-scores, kind="stable")[: min(2 * limit + 50, np.count_nonzero(scores))]
        glyphs = snapshot.glyphs(corpus.glyph[best].tolist())
        vectors = encoding.unpack([glyph.vector for glyph in glyphs])
        fused = scores[best] / max(sum(rarity.values()), 1e-9)
        fused += 0.5 * encoding.resonance(encoding.superpose(rarity), vectors).clip(0)
        hits += [
            _hit(snapshot, g, s / (1 + s)) for g, s in zip(glyphs, fused.tolist(), strict=True)
        ]
    return Recall(text, sorted(hits, key=lambda hit: (-hit.score, hit.id))[:limit])


def _hit(snapshot: FactSnapshot | IndexSnapshot, glyph: Stored, score: float) -> Hit:
    if isinstance(snapshot, IndexSnapshot):
        path = snapshot.files_by_row([glyph.owner])[glyph.owner].path
        lines = [glyph.first_line, glyph.last_line]
        return Hit(
            f"{path}#{glyph.id}", "code", glyph.content, score, path, lines, glyph.symbol or None
        )
    fact = snapshot.versions([glyph.owner])[glyph.owner].fact
    return Hit(
        fact.id,
        "fact",
        fact.content,
        score,
        fact.source,
        tags=fact.tags,
        scope=fact.scope,
        layer=fact.layer,
        author=fact.author,
        session=fact.session,
        at=fact.at,
        revision=fact.revision,
    )
