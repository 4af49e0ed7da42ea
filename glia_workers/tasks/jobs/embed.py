"""Embedding as queue work: a second or so at a time, facts first, behind everything else."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from glia_workers.core.embedding import model
from glia_workers.core.errors import DamagedError, GliaError
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.embeddings import passages
from glia_workers.core.store.embeddings.passages import Passage
from glia_workers.core.store.embeddings.vectors import Rows, Setup
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite import copy
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority

_LOOKED_UP = 1024  # in the cache, by one job
_CHARACTERS = 6000  # embedded by one job on each thread; a save waits for no more than that
_SPARE = 20_000  # vectors kept for texts that may come back, as on another branch


@dataclass(frozen=True, slots=True)
class Embeddings:
    on: bool
    model: str | None = None
    embedded: int = 0
    total: int = 0
    problem: str | None = None


def turn_on(stores: Stores, name: str | None, **how: str | None) -> None:
    """With no name or options, the model that was on before, or else the default."""
    from glia_workers.core.embedding import loader

    try:
        stores.vectors.verify() if stores.vectors.path.exists() else None
        old = stores.vectors.setup()
    except DamagedError:
        stores.vectors.close()
        copy.discard(stores.vectors.writer)
        old = None
    if old and name is None and all(value is None for value in how.values()):
        with suppress(GliaError):
            model.Embedder(old.model)
            return stores.vectors.switch(replace(old, is_on=True))
        how = {key: getattr(old.model, key) for key in how if key != "weights"}
    chosen = loader.choose(name or (old.model.name if old else loader.DEFAULT), **how)
    return stores.vectors.switch(Setup(chosen, passages.centre(model.loaded(chosen)), True))


def turn_off(stores: Stores) -> None:
    try:
        if old := stores.vectors.setup():
            stores.vectors.switch(replace(old, is_on=False))
    except DamagedError:
        stores.vectors.close()
        copy.discard(stores.vectors.writer)


def state(stores: Stores) -> Embeddings:
    try:
        setup = stores.vectors.setup()
        if setup is None or not setup.is_on:
            return Embeddings(False)
        counts = [(len(live), len(missing)) for _, _, live, missing, _ in _survey(stores)]
    except DamagedError as error:
        return Embeddings(True, problem=str(error))
    total, missing = sum(n for n, _ in counts), sum(n for _, n in counts)
    return Embeddings(True, setup.model.name, total - missing, total, model.fault(setup.model))


def embed_job() -> Job:
    """Make the job that embeds whatever is next in need of a vector."""
    return EMBED.job("embeddings", {}, Priority.ENRICH)


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    if embed_some(context.stores, context.embedding_threads):
        context.enqueue([embed_job()])


EMBED: JobKind[dict[str, str]] = JobKind("embed", _run, needs_model=True)


def embed_some(stores: Stores, threads: int) -> bool:
    """Returns whether it found anything to do."""
    setup = stores.vectors.setup()
    if setup is None or not setup.is_on:
        return False
    for store, epoch, _, missing, _ in _survey(stores):
        with store.read() as snapshot:
            alive = snapshot.corpus.glyph[snapshot.corpus.alive]
            rows = np.intersect1d(missing, alive)[::-1][:_LOOKED_UP]  # the newest first
            due = passages.passages(snapshot, rows.tolist()) if snapshot.epoch == epoch else []
        if not due:
            continue
        data = stores.vectors.cached(setup.model, (passage.hash for passage in due))
        new = {p.hash: p for p in due if p.hash not in data}
        sizes = np.cumsum([min(len(p.text), 4 * p.most_tokens) + 40 for p in new.values()])
        batch = list(new.values())[: 1 + int(np.searchsorted(sizes, _CHARACTERS * threads))]
        with ThreadPoolExecutor(threads) as pool:
            made = pool.map(partial(Passage.embedded, embedder=model.loaded(setup.model)), batch)
            data |= zip((passage.hash for passage in batch), made, strict=True)
        stores.vectors.untie(store.path, epoch, [])
        hashes = {passage.glyph: passage.hash for passage in due if passage.hash in data}
        stores.vectors.add(setup.model, epoch, hashes, data)
        return True
    tidy(stores, _SPARE)
    return False


def tidy(stores: Stores, spare: int = 0) -> None:
    """Let go of the vectors of what is gone."""
    for store, epoch, _, _, gone in _survey(stores):
        stores.vectors.untie(store.path, epoch, gone.tolist())
    stores.vectors.prune(spare)


def all_cores() -> int:
    return min(os.cpu_count() or 1, 8)


def _survey(stores: Stores) -> Iterator[tuple[FactStore | Index, str, Rows, Rows, Rows]]:
    """Each store with its epoch, and its glyphs: all, those with no vector, and those now gone."""
    every: list[FactStore | Index] = [*stores.facts.values(), stores.index]
    for store in (store for store in every if store.exists()):
        with store.read() as snapshot:
            epoch, live = snapshot.epoch, snapshot.corpus.glyph[snapshot.corpus.alive]
        tied = stores.vectors.tied(epoch)
        gone = tied[np.isin(tied, live, invert=True)]
        yield store, epoch, live, live[np.isin(live, tied, invert=True)], gone
