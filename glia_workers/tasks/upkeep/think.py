"""`think`: the upkeep that workers do by themselves, done now, with a report."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from glia_workers.core.cognition.claims.extraction import RULES
from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import DamagedError
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.query.filters import Filters, tiers
from glia_workers.core.recall.views.duplicates import Duplicate, near_duplicates
from glia_workers.tasks.facts import amend, brain_sync
from glia_workers.tasks.jobs.file import FILE
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.think import THINK, think_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.upkeep import model_jobs

_TICKS_BETWEEN = 25  # or a hundredth of the facts, so that its cost for each write stays flat


@dataclass(frozen=True, slots=True)
class Thought:
    tiers: dict[str, int]
    conflicts: int
    duplicates: list[Duplicate]
    merged: brain_sync.Merged | None
    problems: list[str]  # what a model could not do, or why the snapshot was not merged
    seconds: float


def queue_if_due(pipeline: Pipeline) -> None:
    """Workers and scans call this. Jobs that are alike merge, so several may."""
    for store in pipeline.stores.existing_facts():
        with suppress(DamagedError):
            with store.read() as snapshot:
                behind = snapshot.cognition.tick - snapshot.cognition.thought
                is_due = behind >= _TICKS_BETWEEN and behind >= snapshot.live_count() // 100
                is_due |= snapshot.cognition.rules < RULES
            if is_due:
                pipeline.queue.put([think_job(store.scope)])


def think(pipeline: Pipeline, progress: Progress | None) -> Thought:
    started = time.monotonic()
    pipeline.initialise()
    pipeline.drain(FACT_KINDS, progress)
    merged, unmerged = brain_sync.merge_or_explain(pipeline, progress)
    amend.clear_expired(pipeline)
    problems = [*filter(None, [unmerged]), *model_jobs.catch_up(pipeline, progress)]
    stores = pipeline.stores.existing_facts()
    pipeline.queue.put([think_job(store.scope) for store in stores])
    pipeline.drain([THINK.name])
    failed = [
        job for job in pipeline.ledger.reports("failed") if job.kind not in (*FACT_KINDS, FILE.name)
    ]
    problems += [f"{job.kind} {job.about} failed: {job.error}; see `glia jobs`" for job in failed]
    counts: Counter[int] = Counter()
    conflicts, alike = 0, []
    for store in stores:
        with store.read() as snapshot:
            counts.update(tiers(snapshot)[Filters().facts(snapshot)].tolist())
            found = Conflicts(snapshot)
            conflicts += len(found.all())
            alike += near_duplicates(snapshot, found)
    by_name = {name: counts[place] for place, name in enumerate(TIERS)}
    return Thought(
        by_name, conflicts, alike, merged, problems, round(time.monotonic() - started, 3)
    )
