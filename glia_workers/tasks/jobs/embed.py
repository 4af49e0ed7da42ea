"""The `embed` job, and turning embeddings on and off.

A job embeds for a second or so, facts before code, and runs only when nothing is more urgent.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from glia_workers.core.embedding import model
from glia_workers.core.errors import DamagedError, GliaError
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.embeddings import passages
from glia_workers.core.store.embeddings.passages import Passage
from glia_workers.core.store.embeddings.vectors import Rows, Setup
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite import copy
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority

_MOST_LOOKUPS = 1024  # passages that one job looks up in the cache
_READ_AT_ONCE = 32  # of those; rewriting them all would take as long as the job embeds for
_JOB_CHARACTERS = 6000  # embedded by one job on each thread; a save waits for no more than that
_SPARE_VECTORS = 20_000  # kept for texts that may come back, as on another branch


@dataclass(frozen=True, slots=True)
class Embeddings:
    """The state of semantic recall: its model, and how many facts and chunks are embedded."""

    on: bool
    model: str | None = None
    embedded: int = 0
    total: int = 0
    problem: str | None = None


def turn_on(stores: Stores, name: str | None, **how: str | None) -> None:
    """Turn embeddings on with the named model, discarding a damaged vector store.

    With no name or options, use the model that was on before, or else the default.
    """
    from glia_workers.core.embedding import loader

    try:
        if stores.vectors.path.exists():
            stores.vectors.verify()
        old = stores.vectors.setup()
    except DamagedError:
        stores.vectors.close()
        copy.discard(stores.vectors.writer)
        old = None
    if old and name is None and all(value is None for value in how.values()):
        with suppress(GliaError):
            model.Embedder(old.model)
            stores.vectors.switch(replace(old, is_on=True))
            return
        # The old model cannot be loaded, so choose it again with the same options.
        how = {key: getattr(old.model, key) for key in how if key != "weights"}
    chosen = loader.choose(name or (old.model.name if old else loader.DEFAULT), **how)
    stores.vectors.switch(Setup(chosen, passages.centre(model.loaded(chosen)), True))


def turn_off(stores: Stores) -> None:
    """Turn embeddings off. The vectors are kept for next time, unless they are damaged."""
    try:
        if old := stores.vectors.setup():
            stores.vectors.switch(replace(old, is_on=False))
    except DamagedError:
        stores.vectors.close()
        copy.discard(stores.vectors.writer)


def state(stores: Stores) -> Embeddings:
    """Report whether embeddings are on, how far they have got, and what stops them."""
    try:
        setup = stores.vectors.setup()
        if setup is None or not setup.is_on:
            return Embeddings(False)
        total = embedded = 0
        for _, _, live, tied in _coverage(stores):
            total += len(live)
            embedded += int(np.isin(live, tied).sum())
    except DamagedError as error:
        return Embeddings(True, problem=str(error))
    return Embeddings(True, setup.model.name, embedded, total, model.fault(setup.model))


def embed_job() -> Job:
    """Make the job that embeds whatever is next in need of a vector."""
    return EMBED.job("embeddings", {}, Priority.ENRICH)


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    if _embed_batch(context.stores, context.embedding_threads):
        context.enqueue([embed_job()])


EMBED: JobKind[dict[str, str]] = JobKind("embed", _run, needs_model=True)


def _embed_batch(stores: Stores, threads: int) -> bool:
    """Embed the next batch of passages that have no vector. Return whether there were any."""
    setup = stores.vectors.setup()
    if setup is None or not setup.is_on:
        return False
    for store, epoch, live, tied in _coverage(stores):
        missing = live[np.isin(live, tied, invert=True)]
        with store.read() as snapshot:
            alive = snapshot.corpus.glyph[snapshot.corpus.alive]
            rows = np.intersect1d(missing, alive)[::-1][:_MOST_LOOKUPS]  # the newest first
            if snapshot.epoch != epoch or not len(rows):
                continue
            due, data, batch = _next_passages(stores, setup, snapshot, rows.tolist(), threads)
        with ThreadPoolExecutor(threads) as pool:
            made = pool.map(partial(Passage.embedded, embedder=model.loaded(setup.model)), batch)
            data |= zip((passage.hash for passage in batch), made, strict=True)
        stores.vectors.untie(store.path, epoch, [])  # this also records the store's epoch
        hashes = {passage.glyph: passage.hash for passage in due if passage.hash in data}
        stores.vectors.add(setup.model, epoch, hashes, data)
        return True
    tidy(stores, _SPARE_VECTORS)
    return False


def _next_passages(
    stores: Stores, setup: Setup, snapshot: Snapshot, rows: Sequence[int], threads: int
) -> tuple[list[Passage], dict[bytes, bytes], list[Passage]]:
    """Read these glyphs until there is a job's worth to embed.

    Returns the passages that were read, the vectors that they have already, and those to embed.
    """
    read: list[Passage] = []
    data: dict[bytes, bytes] = {}
    new: dict[bytes, Passage] = {}
    room = _JOB_CHARACTERS * threads
    for start in range(0, len(rows), _READ_AT_ONCE):
        some = passages.passages(snapshot, rows[start : start + _READ_AT_ONCE], setup.model)
        read += some
        data |= stores.vectors.cached(setup.model, (passage.hash for passage in some))
        for passage in some:
            if room > 0 and passage.hash not in data and passage.hash not in new:
                new[passage.hash] = passage
                # Its cost is the characters that the model reads, plus an overhead.
                room -= min(len(passage.text), 4 * passage.most_tokens) + 40
        if room <= 0:
            break
    return read, data, list(new.values())


def tidy(stores: Stores, spare: int = 0) -> None:
    """Drop the vectors of facts and chunks that are gone, keeping up to `spare` of them."""
    for store, epoch, live, tied in _coverage(stores):
        gone = tied[np.isin(tied, live, invert=True)]
        stores.vectors.untie(store.path, epoch, gone.tolist())
    stores.vectors.prune(spare)


def _coverage(stores: Stores) -> Iterator[tuple[FactStore | Index, str, Rows, Rows]]:
    """Yield each store with its epoch, the glyphs that are to have a vector, and those that do."""
    every: list[FactStore | Index] = [*stores.facts.values(), stores.index]
    for store in every:
        if store.exists():
            with store.read() as snapshot:
                epoch, live = snapshot.epoch, snapshot.corpus.glyph[passages.wanted(snapshot)]
            yield store, epoch, live, stores.vectors.tied(epoch)
