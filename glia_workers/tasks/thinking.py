"""`think`: the upkeep that workers do by themselves, done now, with a report."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from glia_workers.core.cognition import duplicates
from glia_workers.core.cognition.claims.extraction import RULES
from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import DamagedError
from glia_workers.core.fact import LAYERS
from glia_workers.core.hdm import encoding
from glia_workers.core.recall.conflicts import Conflicts
from glia_workers.core.recall.filters import Filters, tiers
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.tasks import curating, enriching, sharing
from glia_workers.tasks.job import FACT_KINDS, FILE, THINK, think_job
from glia_workers.tasks.pipeline import Pipeline, Progress

_TICKS_BETWEEN = 25  # or a hundredth of the facts, so that its cost for each write stays flat
_MOST_PROPOSALS = 100
_AT_ONCE = 4096


@dataclass(frozen=True, slots=True)
class Duplicate:
    ids: list[str]  # the one to keep, and the one that it could supersede
    scope: str
    similarity: float
    contents: list[str]


@dataclass(frozen=True, slots=True)
class Thought:
    tiers: dict[str, int]
    conflicts: int
    duplicates: list[Duplicate]
    merged: sharing.Merged | None
    problems: list[str]  # what a model could not do
    seconds: float


def queue_if_due(pipeline: Pipeline) -> None:
    """Workers and scans call this. Jobs that are alike merge, so several may."""
    for store in pipeline.stores.existing_facts():
        with suppress(DamagedError):
            with store.read() as snapshot:
                behind = snapshot.learned.tick - snapshot.learned.thought
                is_due = behind >= _TICKS_BETWEEN and behind >= snapshot.live_count() // 100
                is_due |= snapshot.learned.rules < RULES
            if is_due:
                pipeline.queue.put([think_job(store.scope)])


def think(pipeline: Pipeline, progress: Progress | None) -> Thought:
    started = time.monotonic()
    pipeline.initialise()
    pipeline.drain(FACT_KINDS, progress)
    merged = sharing.merge(pipeline, progress)
    curating.clear_expired(pipeline)
    problems = enriching.catch_up(pipeline, progress)
    stores = pipeline.stores.existing_facts()
    pipeline.queue.put([think_job(store.scope) for store in stores])
    pipeline.drain([THINK])
    failed = [
        job for job in pipeline.ledger.reports("failed") if job.kind not in (*FACT_KINDS, FILE)
    ]
    problems += [f"{job.kind} {job.about} failed: {job.error}; see `glia jobs`" for job in failed]
    counts: Counter[int] = Counter()
    conflicts, alike = 0, []
    for store in stores:
        with store.read() as snapshot:
            counts.update(tiers(snapshot)[Filters().facts(snapshot)].tolist())
            found = Conflicts(snapshot)
            conflicts += len(found.all())
            alike += _duplicates(snapshot, found)
    by_name = {name: counts[place] for place, name in enumerate(TIERS)}
    return Thought(
        by_name, conflicts, alike, merged, problems, round(time.monotonic() - started, 3)
    )


def _duplicates(snapshot: FactSnapshot, conflicts: Conflicts) -> list[Duplicate]:
    corpus = snapshot.corpus
    is_lasting = np.isin(corpus.role, [LAYERS.index("semantic"), LAYERS.index("procedural")])
    rows = np.sort(corpus.glyph[Filters().facts(snapshot) & is_lasting]).tolist()
    if len(rows) < 2:
        return []
    vectors, ids = np.empty((len(rows), encoding.DIMENSION), np.int8), []
    for at in range(0, len(rows), _AT_ONCE):
        glyphs = snapshot.glyphs(rows[at : at + _AT_ONCE])
        vectors[at : at + _AT_ONCE] = encoding.unpack([glyph.vector for glyph in glyphs])
        ids += [glyph.id for glyph in glyphs]
    found: list[Duplicate] = []
    for pair, similarity in sorted(duplicates.pairs(vectors).items(), key=lambda item: -item[1]):
        facts = [v.fact for row in pair if (v := conflicts.standing(ids[row]))]
        if len(facts) < 2 or not duplicates.may_merge(facts[0].content, facts[1].content):
            continue
        is_disputed = any(facts[1].id in group.ids for group in conflicts.of(facts[0].id))
        is_its_source = bool({f.id for f in facts} & {f.distilled_from for f in facts})
        if not is_disputed and not is_its_source and facts[0].about == facts[1].about:
            facts.sort(key=lambda fact: (not fact.pinned, -len(fact.content)))
            contents = [fact.content for fact in facts]
            found.append(
                Duplicate([f.id for f in facts], snapshot.scope, round(similarity, 2), contents)
            )
            if len(found) == _MOST_PROPOSALS:
                break
    return found
