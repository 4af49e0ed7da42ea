"""When the optional models get their work: from a learn, from an idle worker, and from `think`."""

import time
from contextlib import suppress

from glia_workers.core.errors import GliaError, InputError, ModelError, UnavailableError
from glia_workers.tasks import distilling, embedding, llm
from glia_workers.tasks.job import DISTILL, EMBED, embed_job
from glia_workers.tasks.pipeline import Pipeline, Progress

_POLL = 0.05
_STALL_SECONDS = 660  # longer than the longest Retry-After that is obeyed


def distill(pipeline: Pipeline, scope: str, id: str, text: str) -> list[str]:
    """Queue the jobs for a text that has been accepted. Returns what the caller should know."""
    try:
        endpoint = llm.configured(pipeline.project)
    except InputError as error:
        return [f"the text is stored, and will not be distilled: {error}"]
    if endpoint is None:
        return ["the text is stored, and will not be distilled: no llm is set; see GLIA_LLM"]
    try:
        with pipeline.stores.facts[scope].read() as snapshot:
            ended = max((event.stamp for event in snapshot.history(id) if event.ends_it), default=0)
        jobs = distilling.jobs(endpoint, scope, id, text, ended)
        pipeline.submit(jobs)
        pipeline.ledger.revive([job.uuid for job in jobs])
    except UnavailableError as error:
        return [f"the text is stored, but not queued for distilling: {error}; learn it again"]
    return [f"{endpoint.model} will distill it, in a worker or at the next `glia think`"]


def has_llm(pipeline: Pipeline) -> bool:
    """A process without one leaves those jobs to one that has."""
    with suppress(InputError):
        return llm.configured(pipeline.project) is not None
    return False


def queue_embedding(pipeline: Pipeline) -> None:
    if not pipeline.project.vectors.exists():
        return
    now = embedding.state(pipeline.stores)
    if now.embedded < now.total and not now.problem and not pipeline.ledger.has(embed_job().key):
        pipeline.queue.put([embed_job()])


def catch_up(pipeline: Pipeline, progress: Progress | None) -> None:
    """Work beside any workers until the models have nothing left to do, or have failed."""
    if has_llm(pipeline):
        _finish(pipeline, DISTILL, pipeline.settings.llm_seconds, None)
    if problem := embedding.state(pipeline.stores).problem:
        raise ModelError(problem)
    queue_embedding(pipeline)
    pipeline.embedding_threads = embedding.all_cores()
    try:
        _finish(pipeline, EMBED, 0, progress)
    finally:
        pipeline.embedding_threads = 1


def _finish(pipeline: Pipeline, kind: str, patience: float, progress: Progress | None) -> None:
    last, moved = None, time.monotonic()
    while left := pipeline.ledger.unfinished([kind]):
        if progress:
            now = embedding.state(pipeline.stores)
            progress(now.embedded, now.total)
        if last != (last := (left, pipeline.ledger.clock())):
            moved = time.monotonic()
        elif (
            time.monotonic() - moved > (_STALL_SECONDS + patience) * pipeline.settings.max_attempts
        ):
            raise GliaError(f"{left:,} jobs are still queued; see `glia jobs`")
        with suppress(UnavailableError):
            if not pipeline.queue.step([kind]):
                time.sleep(_POLL)
