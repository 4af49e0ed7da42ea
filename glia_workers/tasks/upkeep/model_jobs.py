"""Queueing and finishing the jobs of the optional models: distilling and embedding."""

import os
import time
from contextlib import suppress

from glia_workers.core.errors import GliaError, InputError, UnavailableError
from glia_workers.core.project.paths import Project
from glia_workers.core.stores import Stores
from glia_workers.core.system import stages
from glia_workers.tasks.jobs import embed, proposals
from glia_workers.tasks.jobs.distill import distill_jobs
from glia_workers.tasks.jobs.embed import EMBED, embed_job
from glia_workers.tasks.jobs.kinds import LLM_KINDS
from glia_workers.tasks.llm.endpoint import Endpoint, configured_endpoint
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.queue.dispatch import Queue

_POLL_SECONDS = 0.05  # between looks at jobs that are held or delayed
_LONGEST_WAIT = 60  # seconds for a retry; a later one is left to a worker, or to the next `think`
_MOST_THREADS = 8  # that embed while someone waits


def queue_distilling(pipeline: Pipeline, scope: str, id: str, text: str) -> list[str]:
    """Queue the jobs that distill a text that has been accepted. Return notes for the caller."""
    try:
        endpoint = configured_endpoint(pipeline.project)
    except InputError as error:
        return [f"the text is stored, and will not be distilled: {error}"]
    if endpoint is None:
        return ["the text is stored, and will not be distilled: no llm is set; see GLIA_LLM"]
    try:
        with pipeline.stores.facts[scope].read() as snapshot:
            ended = max((event.stamp for event in snapshot.history(id) if event.ends_it), default=0)
        jobs = distill_jobs(endpoint, scope, id, text, ended)
        pipeline.submit(jobs)
        pipeline.ledger.revive([job.uuid for job in jobs])
    except UnavailableError as error:
        return [f"the text is stored, but not queued for distilling: {error}; learn it again"]
    return ["a worker will distill it, or the next `glia think`"]


def usable_endpoint(project: Project) -> Endpoint | None:
    """Return the configured model's endpoint, or None if there is none or it is set wrongly.

    A process without one leaves distilling to a process that has one.
    """
    with suppress(InputError):
        return configured_endpoint(project)
    return None


def queue_embedding(pipeline: Pipeline) -> None:
    """Queue an embed job if something lacks a vector, unless one is queued or cannot run."""
    if not pipeline.project.vectors.exists():
        return
    now = embed.state(pipeline.stores)
    if now.embedded < now.total and not now.problem and not pipeline.ledger.has(embed_job().key):
        pipeline.queue.put([embed_job()])


def catch_up(pipeline: Pipeline, progress: Progress | None) -> list[str]:
    """Work beside any workers until the models have nothing left to do. Return any problems."""
    problems = []
    if usable_endpoint(pipeline.project):
        pipeline.queue.put(proposals.unasked_lesson_jobs(pipeline.stores, rested=False))
        with stages.stage("Asking the language model"):
            for kind in LLM_KINDS:
                finish(pipeline.stores, pipeline.queue, kind, None)
    if waiting := pipeline.ledger.unfinished(LLM_KINDS):
        retrying = pipeline.ledger.reports("retrying")
        errors = (job.error for job in retrying if job.kind in LLM_KINDS)
        problems.append(f"distilling has {waiting:,} to go: {next(errors, 'no usable llm is set')}")
    if problem := embed.state(pipeline.stores).problem:
        return [*problems, problem]
    queue_embedding(pipeline)
    if not pipeline.ledger.unfinished([EMBED.name]):
        return problems
    pipeline.context.embedding_threads = min(os.cpu_count() or 1, _MOST_THREADS)
    try:
        with stages.stage("Embedding"):
            finish(pipeline.stores, pipeline.queue, EMBED.name, progress)
    finally:
        pipeline.context.embedding_threads = 1
    return problems


def finish(stores: Stores, queue: Queue, kind: str, progress: Progress | None) -> None:
    """Run the jobs of one kind until none is left that is due soon.

    This ends, because attempts are counted and leases run out. A passing fault, such as a full
    disk, uses up no attempt, so one that lasts too long raises an error.
    """
    last_progress = time.monotonic()
    while queue.ledger.unfinished([kind], within=_LONGEST_WAIT, offline=stores.is_offline()):
        if progress:
            now = embed.state(stores)
            progress(now.embedded, now.total)
        with suppress(UnavailableError):
            if not queue.step([kind]):
                time.sleep(_POLL_SECONDS)
        stuck = [job for job in queue.ledger.reports("retrying") if job.kind == kind]
        if not stuck or any(job.attempts for job in stuck):
            last_progress = time.monotonic()
        elif time.monotonic() - last_progress > _LONGEST_WAIT:
            raise GliaError(f"a job cannot go on: {stuck[0].error}; see `glia jobs`")
