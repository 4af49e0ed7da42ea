"""`think`: the upkeep that workers do by themselves, done now, with a report."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from glia_workers.core.cognition.claims.extraction import RULES
from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import DamagedError
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.query.filters import Filters, tiers
from glia_workers.core.recall.views.duplicates import Duplicate, near_duplicates
from glia_workers.core.stores import Stores
from glia_workers.tasks.facts import amend, brain_sync
from glia_workers.tasks.jobs.file import FILE
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.think import THINK, think_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.upkeep import model_jobs

# A think is due after this many ticks, or a hundredth of the facts if that is more, so that its
# cost for each write stays flat.
_TICKS_BETWEEN = 25


@dataclass(frozen=True, slots=True)
class Thought:
    """The report of `think`: how many facts each tier has, and what needs attention."""

    tiers: dict[str, int]
    conflicts: int
    duplicates: list[Duplicate]
    merged: brain_sync.Merged | None
    problems: list[str]  # what a model could not do, or why the brain file was not merged
    seconds: float


def queue_if_due(stores: Stores, queue: Queue) -> None:
    """Queue a think job for each store whose tiers or claims are out of date.

    Identical jobs merge in the queue, so any number of workers and scans may call this.
    """
    for store in stores.existing_facts():
        with suppress(DamagedError):
            with store.read() as snapshot:
                behind = snapshot.cognition.tick - snapshot.cognition.thought
                is_due = behind >= _TICKS_BETWEEN and behind >= snapshot.live_count() // 100
                is_due |= snapshot.cognition.rules < RULES
            if is_due:
                queue.put([think_job(store.scope)])


def think(pipeline: Pipeline, progress: Progress | None) -> Thought:
    """Finish queued facts, merge the brain file, run the models, update tiers, and report."""
    started = time.monotonic()
    pipeline.initialise()
    pipeline.drain(FACT_KINDS, progress)
    merged, unmerged = brain_sync.merge_or_explain(pipeline, progress)
    amend.clear_expired(pipeline)
    problems = [unmerged] if unmerged else []
    problems += model_jobs.catch_up(pipeline, progress)
    stores = pipeline.stores.existing_facts()
    pipeline.queue.put([think_job(store.scope) for store in stores])
    pipeline.drain([THINK.name])
    pipeline.stores.facts["project"].share_image()
    for job in pipeline.ledger.reports("failed"):
        if job.kind not in (*FACT_KINDS, FILE.name):
            problems.append(f"{job.kind} {job.about} failed: {job.error}; see `glia jobs`")
    counts: Counter[int] = Counter()
    conflicts, duplicates = 0, []
    for store in stores:
        with store.read() as snapshot:
            counts.update(tiers(snapshot)[Filters().facts(snapshot)].tolist())
            found = Conflicts(snapshot)
            conflicts += len(found.all())
            duplicates += near_duplicates(Updates(snapshot, found))
    by_name = {name: counts[place] for place, name in enumerate(TIERS)}
    seconds = round(time.monotonic() - started, 3)
    return Thought(by_name, conflicts, duplicates, merged, problems, seconds)
