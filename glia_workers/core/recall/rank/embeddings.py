"""What embeddings add to a recall.

They count for a kind of memory only when nearly all of it has them, so that the part that happens
to be embedded is never favoured. A few that are missing, such as a fact learned a moment ago, are
embedded on the spot and not stored.
"""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.embedding import model
from glia_workers.core.embedding.model import Floats
from glia_workers.core.errors import GliaError
from glia_workers.core.recall.rank.evidence import Evidence, Scores
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Searchable
from glia_workers.core.store.embeddings import passages
from glia_workers.core.store.embeddings.vectors import Loaded, Setup, Vectors
from glia_workers.core.store.search.corpus import Corpus

_ON_THE_SPOT = 16
_MOST_MISSING = 0.02  # of a kind; these are taken to mean as much as their words match
_PRIOR_TEXTS = 30  # the model's own centre counts as this many of a store's texts
_NOISE = 0.1  # a centred cosine that unrelated texts reach
_ALONE = 0.35  # and one at which a text is a hit though it has none of the query's words
_BLOCK = 4096


class _Space(NamedTuple):
    """One store's vectors at one revision, about their mean."""

    corpus: Corpus
    stored: Loaded
    positions: NDArray[np.intp]  # for each row of `stored` and then of `spot`; -1 if it is gone
    spot: NDArray[np.int8]
    mean: Floats
    norms: Floats
    distances: Floats  # of each unit vector from the mean
    missing: NDArray[np.bool_]


class Meaning:
    """Keeps the vectors that a process has read. Safe to share between threads."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._spaces: dict[str, _Space] = {}
        self._on_the_spot: dict[tuple[str, bytes], bytes] = {}
        self._lock = threading.Lock()

    def add(self, query: str, evidence: dict[Searchable, Evidence], ranker: Ranker) -> list[str]:
        """Returns what the asker should know. Whatever goes wrong, keywords still answer."""
        try:
            setup = self._vectors.setup()
            if setup is None or not setup.is_on:
                return []
            with self._lock:
                return self._add(setup, query, evidence, ranker)
        except GliaError as error:
            return [f"only keywords were matched: {error}"]

    def _add(
        self, setup: Setup, query: str, evidence: dict[Searchable, Evidence], ranker: Ranker
    ) -> list[str]:
        probe, notes = model.loaded(setup.model).query(query), []
        spaces = {store: self._space(setup, store) for store in evidence}
        for kind, named in {store.kind: store.plural for store in evidence}.items():
            own = {s: space for s, space in spaces.items() if s.kind == kind}
            total = sum(space.corpus.size for space in own.values())
            missing = sum(int(space.missing.sum()) for space in own.values())
            if missing > _MOST_MISSING * total:
                notes.append(
                    f"{missing:,} of {total:,} {named} are not embedded yet, so only keywords "
                    "found those; `glia think` catches up"
                )
                continue
            for store, space in own.items():
                weight = ranker.weight(f"{kind} meaning")
                _blend(evidence[store], _cosines(space, probe), space, weight)
        return notes

    def _space(self, setup: Setup, store: Searchable) -> _Space:
        name, snapshot = f"{store.scope} {store.kind}", store.snapshot
        old, corpus = self._spaces.get(name), snapshot.corpus
        stored = self._vectors.load(setup, snapshot.epoch, old.stored if old else None)
        if old and old.corpus is corpus and old.stored is stored:
            return old
        live = np.flatnonzero(corpus.alive)
        live = live[np.argsort(corpus.glyph[live])]
        at = np.minimum(np.searchsorted(corpus.glyph[live], stored.glyphs), len(live) - 1)
        positions = np.where(corpus.glyph[live[at]] == stored.glyphs, live[at], -1)
        missing = corpus.alive.copy()
        missing[positions[positions >= 0]] = False
        few = np.flatnonzero(missing) if missing.sum() <= _ON_THE_SPOT else np.zeros(0, np.intp)
        spot = self._embed_now(setup, passages.passages(snapshot, corpus.glyph[few].tolist()))
        missing[few], positions = False, np.concatenate([positions, few])

        norms = np.maximum(_by_block(stored, spot, lambda rows: np.linalg.norm(rows, axis=1)), 1)
        shares = ((positions >= 0) / norms).astype(np.float32)
        total = np.einsum("i,ij->j", shares[: len(stored.glyphs)], stored.matrix, dtype=np.float64)
        total += shares[len(stored.glyphs) :] @ spot + _PRIOR_TEXTS * setup.centre
        mean = (total / (np.count_nonzero(shares) + _PRIOR_TEXTS)).astype(np.float32)
        along = _by_block(stored, spot, lambda rows: rows @ mean) / norms
        distances = np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-9))
        space = _Space(corpus, stored, positions, spot, mean, norms, distances, missing)
        self._spaces[name] = space
        return space

    def _embed_now(self, setup: Setup, few: list[passages.Passage]) -> NDArray[np.int8]:
        identity, embedder = setup.model.identity, model.loaded(setup.model)
        if len(self._on_the_spot) > 16 * _ON_THE_SPOT:
            self._on_the_spot.clear()
        for passage in few:
            if (identity, passage.hash) not in self._on_the_spot:
                self._on_the_spot[identity, passage.hash] = passage.embedded(embedder)
        data = b"".join(self._on_the_spot[identity, passage.hash] for passage in few)
        return np.frombuffer(data, np.int8).reshape(len(few), len(setup.centre))


def _by_block(stored: Loaded, spot: NDArray[np.int8], of: Callable[[Floats], Floats]) -> Floats:
    """As floats, all the vectors at once would take four times the memory."""
    blocks = [stored.matrix[at : at + _BLOCK] for at in range(0, len(stored.matrix), _BLOCK)]
    return np.concatenate([of(block.astype(np.float32)) for block in (*blocks, spot)])


def _cosines(space: _Space, probe: Floats) -> Scores:
    """Between the query and each glyph, seen from the mean: what all texts share says nothing."""
    aim = probe - space.mean
    aim /= max(float(np.linalg.norm(aim)), 1e-9)
    along = _by_block(space.stored, space.spot, lambda rows: rows @ aim) / space.norms
    cosines = np.zeros(len(space.missing) + 1)
    cosines[space.positions] = (along - space.mean @ aim) / space.distances
    # Rounded, so that the order does not depend on the order in which vectors were summed.
    return cosines[:-1].round(3)


def _blend(evidence: Evidence, cosines: Scores, space: _Space, weight: float) -> None:
    evidence.include(np.ones(len(cosines), bool))
    words = evidence.total()
    matching = words > 0
    known, unknown = matching & ~space.missing, matching & space.missing
    if known.any() and unknown.any():
        cosines[unknown] = np.interp(words[unknown], np.sort(words[known]), np.sort(cosines[known]))
    near = np.maximum(cosines - _NOISE, 0) * (matching | (cosines >= _ALONE))
    evidence.parts["meaning"] = weight * near
    evidence.credit_at_least(np.where(cosines >= _ALONE, near, 0))
