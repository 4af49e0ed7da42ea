"""What embeddings add to a recall.

They count for a kind of memory only when nearly all of it has them, so that the part that happens
to be embedded is never favoured. A few that are missing, such as a fact learned a moment ago, are
embedded on the spot and not stored.
"""

import threading
from collections.abc import Callable, Sequence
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
from glia_workers.core.store.search.corpus import Corpus, Groups

_ON_THE_SPOT = 16  # if a store lacks at most this many vectors, the recall makes them
_MOST_MISSING = 0.02  # the share of a kind that may lack vectors; their words stand in for them
_PRIOR_TEXTS = 30  # the model's own centre counts as this many of a store's texts
_NOISE = 0.1  # a centred cosine that unrelated texts reach
_ALONE = 0.35  # a centred cosine from which a text is a hit with none of the query's words
_CHUNKS_OF_A_FILE = 3  # the closest ones, whose mean is the closeness of their file
_BLOCK = 4096  # vectors that are converted to floats at a time


class _Space(NamedTuple):
    """One store's vectors at one revision, with what is needed to centre them on their mean."""

    corpus: Corpus
    stored: Loaded
    positions: NDArray[np.intp]  # for each row of `stored` and then of `spot`; -1 if it is gone
    spot: NDArray[np.int8]  # the vectors that were made on the spot
    mean: Floats
    norms: Floats
    distances: Floats  # of each unit vector from the mean
    missing: NDArray[np.bool_]  # the glyphs that have no vector
    wanted: int  # how many glyphs are to have a vector
    awaited: int  # how many of those lack one


class Closeness(NamedTuple):
    """The centred cosines between a query and the glyphs of each store that has its vectors."""

    cosines: dict[Searchable, Scores]
    missing: dict[Searchable, NDArray[np.bool_]]  # the glyphs that have no vector
    notes: list[str]  # for the asker

    def add_to(self, evidence: dict[Searchable, Evidence], ranker: Ranker) -> None:
        """Add the cosines to each store's evidence."""
        for store, cosines in self.cosines.items():
            weight = ranker.weight(f"{store.kind} meaning")
            near = _blend(evidence[store], cosines, self.missing[store], weight)
            if store.kind == "code":
                of_file = _of_files(near, store.corpus.groups) * (evidence[store].total() > 0)
                evidence[store].parts["file meaning"] = ranker.file_meaning * of_file


class Meaning:
    """Scores glyphs by their embeddings, which it caches. Safe to share between threads."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._spaces: dict[str, _Space] = {}
        self._on_the_spot: dict[tuple[str, bytes], bytes] = {}
        self._lock = threading.Lock()

    def closeness(self, query: str, stores: Sequence[Searchable]) -> Closeness:
        """Measure each glyph's closeness in meaning to a query, if embeddings are on.

        A failure becomes a note, so that keywords still answer.
        """
        found = Closeness({}, {}, [])
        try:
            setup = self._vectors.setup() if stores else None
            if setup is None or not setup.is_on:
                return found
            with self._lock:
                probe = model.loaded(setup.model).query(query)
                spaces = {store: self._space(setup, store) for store in stores}
        except GliaError as error:
            return Closeness({}, {}, [f"only keywords were matched: {error}"])
        for kind, plural in {store.kind: store.plural for store in stores}.items():
            own = {store: space for store, space in spaces.items() if store.kind == kind}
            total = sum(space.wanted for space in own.values())
            missing = sum(space.awaited for space in own.values())
            if missing > _MOST_MISSING * total:
                found.notes.append(
                    f"{missing:,} of {total:,} {plural} are not embedded yet, so only keywords "
                    "found those; `glia think` catches up"
                )
                continue
            for store, space in own.items():
                found.cosines[store], found.missing[store] = _cosines(space, probe), space.missing
        return found

    def _space(self, setup: Setup, store: Searchable) -> _Space:
        """Return a store's vectors, matched to its glyphs. They are cached until either changes."""
        key, snapshot = f"{store.scope} {store.kind}", store.snapshot
        old, corpus = self._spaces.get(key), snapshot.corpus
        stored = self._vectors.load(setup, snapshot.epoch, old.stored if old else None)
        if old and old.corpus is corpus and old.stored is stored:
            return old
        live = np.flatnonzero(corpus.alive)
        live = live[np.argsort(corpus.glyph[live])]
        at = np.minimum(np.searchsorted(corpus.glyph[live], stored.glyphs), len(live) - 1)
        positions = np.where(corpus.glyph[live[at]] == stored.glyphs, live[at], -1)
        missing = corpus.alive.copy()
        missing[positions[positions >= 0]] = False
        wanted = passages.wanted(snapshot)
        due = np.flatnonzero(missing & wanted)
        few = due if len(due) <= _ON_THE_SPOT else due[:0]
        texts = passages.passages(snapshot, corpus.glyph[few].tolist(), setup.model)
        spot = self._embed_now(setup, texts)
        missing[few], positions = False, np.concatenate([positions, few])

        norms = np.maximum(_by_block(stored, spot, lambda rows: np.linalg.norm(rows, axis=1)), 1)
        shares = ((positions >= 0) / norms).astype(np.float32)
        total = np.einsum("i,ij->j", shares[: len(stored.glyphs)], stored.matrix, dtype=np.float64)
        total += shares[len(stored.glyphs) :] @ spot + _PRIOR_TEXTS * setup.centre
        mean = (total / (np.count_nonzero(shares) + _PRIOR_TEXTS)).astype(np.float32)
        along = _by_block(stored, spot, lambda rows: rows @ mean) / norms
        distances = np.sqrt(np.maximum(1 - 2 * along + mean @ mean, 1e-9))
        counts = int(wanted.sum()), len(due) - len(few)
        self._spaces[key] = _Space(
            corpus, stored, positions, spot, mean, norms, distances, missing, *counts
        )
        return self._spaces[key]

    def _embed_now(self, setup: Setup, few: list[passages.Passage]) -> NDArray[np.int8]:
        """Embed a few passages that have no stored vector, and keep the result in memory only."""
        identity, embedder = setup.model.identity, model.loaded(setup.model)
        if len(self._on_the_spot) > 16 * _ON_THE_SPOT:
            self._on_the_spot.clear()
        for passage in few:
            if (identity, passage.hash) not in self._on_the_spot:
                self._on_the_spot[identity, passage.hash] = passage.embedded(embedder)
        data = b"".join(self._on_the_spot[identity, passage.hash] for passage in few)
        return np.frombuffer(data, np.int8).reshape(len(few), len(setup.centre))


def _by_block(stored: Loaded, spot: NDArray[np.int8], of: Callable[[Floats], Floats]) -> Floats:
    """Apply a function to all vectors, a block at a time, as floats take four times the memory."""
    blocks = [stored.matrix[at : at + _BLOCK] for at in range(0, len(stored.matrix), _BLOCK)]
    return np.concatenate([of(block.astype(np.float32)) for block in (*blocks, spot)])


def _cosines(space: _Space, probe: Floats) -> Scores:
    """Return the cosine between the query and each glyph, measured from the mean vector.

    What all texts share says nothing about any of them.
    """
    aim = probe - space.mean
    aim /= max(float(np.linalg.norm(aim)), 1e-9)
    along = _by_block(space.stored, space.spot, lambda rows: rows @ aim) / space.norms
    cosines = np.zeros(len(space.missing) + 1)
    cosines[space.positions] = (along - space.mean @ aim) / space.distances
    # Rounded, so that the order does not depend on the order in which vectors were summed.
    return cosines[:-1].round(3)


def _blend(
    evidence: Evidence, cosines: Scores, missing: NDArray[np.bool_], weight: float
) -> Scores:
    """Add the cosines to a store's evidence as the part "meaning". Return what is above noise.

    A glyph that has no vector gets the cosine that is typical of its keyword score.
    """
    evidence.include(np.ones(len(cosines), bool))
    words = evidence.total()
    matching = words > 0
    known, unknown = matching & ~missing, matching & missing
    if known.any() and unknown.any():
        cosines[unknown] = np.interp(words[unknown], np.sort(words[known]), np.sort(cosines[known]))
    near: Scores = np.maximum(cosines - _NOISE, 0)
    evidence.parts["meaning"] = weight * near * (matching | (cosines >= _ALONE))
    evidence.credit_at_least(np.where(cosines >= _ALONE, near, 0))
    return near


def _of_files(near: Scores, files: Groups) -> Scores:
    """Return, for each chunk, the mean of the highest few values of `near` in its file."""
    close = np.flatnonzero(near)
    close = close[np.lexsort((-near[close], files.of[close]))]
    file = files.of[close]
    is_best = np.arange(len(close)) - file.searchsorted(file) < _CHUNKS_OF_A_FILE
    totals = np.bincount(file[is_best], near[close[is_best]], len(files.keys))
    return totals[files.of] / _CHUNKS_OF_A_FILE
