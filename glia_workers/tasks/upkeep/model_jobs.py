"""When the optional models get their work: from a learn, from an idle worker, and from `think`."""

import time
from contextlib import suppress

from glia_workers.core.errors import GliaError, InputError, UnavailableError
from glia_workers.core.project.paths import Project
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.jobs.distill import DISTILL, distill_jobs
from glia_workers.tasks.jobs.embed import EMBED, embed_job
from glia_workers.tasks.llm.endpoint import Endpoint, configured_endpoint
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress

_POLL = 0.05
_LONGEST_WAIT = 60  # for a retry; a longer one is left to a worker, or to the next `think`


def queue_distilling(pipeline: Pipeline, scope: str, id: str, text: str) -> list[str]:
    """Queue the jobs for a text that has been accepted. Returns what the caller should know."""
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
    """A process without one leaves those jobs to one that has."""
    with suppress(InputError):
        return configured_endpoint(project)
    return None


def queue_embedding(pipeline: Pipeline) -> None:
    if not pipeline.project.vectors.exists():
        return
    now = embed.state(pipeline.stores)
    if now.embedded < now.total and not now.problem and not pipeline.ledger.has(embed_job().key):
        pipeline.queue.put([embed_job()])


def catch_up(pipeline: Pipeline, progress: Progress | None) -> list[str]:
    """Work beside any workers until the models have nothing left to do. Returns what they have."""
    problems = []
    if usable_endpoint(pipeline.project):
        _finish(pipeline, DISTILL.name, None)
    if waiting := pipeline.ledger.unfinished([DISTILL.name]):
        errors = (
            job.error for job in pipeline.ledger.reports("retrying") if job.kind == DISTILL.name
        )
        problems.append(f"distilling has {waiting:,} to go: {next(errors, 'no usable llm is set')}")
    if problem := embed.state(pipeline.stores).problem:
        return [*problems, problem]
    queue_embedding(pipeline)
    pipeline.context.embedding_threads = embed.all_cores()
    try:
        _finish(pipeline, EMBED.name, progress)
    finally:
        pipeline.context.embedding_threads = 1
    return problems


def _finish(pipeline: Pipeline, kind: str, progress: Progress | None) -> None:
    """It ends, since attempts are counted and a lease runs out, unless the disk bars it."""
    moved = time.monotonic()
    while pipeline.ledger.unfinished(
        [kind], within=_LONGEST_WAIT, offline=pipeline.stores.is_offline()
    ):
        if progress:
            now = embed.state(pipeline.stores)
            progress(now.embedded, now.total)
        with suppress(UnavailableError):
            if not pipeline.queue.step([kind]):
                time.sleep(_POLL)
        stuck = [job for job in pipeline.ledger.reports("retrying") if job.kind == kind]
        if not stuck or any(job.attempts for job in stuck):
            moved = time.monotonic()
        elif time.monotonic() - moved > _LONGEST_WAIT:
            raise GliaError(f"a job cannot go on: {stuck[0].error}; see `glia jobs`")
