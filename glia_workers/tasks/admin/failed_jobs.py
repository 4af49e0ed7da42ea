"""Retrying and discarding failed jobs."""

from collections.abc import Sequence

from glia_workers.core.errors import InputError
from glia_workers.tasks.jobs.kinds import QUICK_KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.queue.ledger import JobReport
from glia_workers.tasks.upkeep import model_jobs


def retry(pipeline: Pipeline, ids: Sequence[str]) -> list[JobReport]:
    """Run failed jobs again, and return those that are still not done."""
    jobs = _choose(pipeline, ids)
    chosen = {job.id for job in jobs}
    if chosen:
        pipeline.ledger.revive(list(chosen))
        pipeline.drain(QUICK_KINDS)
        if any(job.kind not in QUICK_KINDS for job in jobs):
            model_jobs.catch_up(pipeline, None)
    return [job for job in pipeline.ledger.reports() if job.id in chosen]


def drop(pipeline: Pipeline, ids: Sequence[str]) -> list[JobReport]:
    """Discard failed jobs, and return them so that their text can still be rescued."""
    chosen = _choose(pipeline, ids)
    pipeline.ledger.ack([job.id for job in chosen])
    return chosen


def _choose(pipeline: Pipeline, ids: Sequence[str]) -> list[JobReport]:
    """Return the failed jobs whose ids start with these, or all of them if none is given."""
    pipeline.initialise()
    failed = pipeline.ledger.reports("failed")
    chosen = []
    for start in ids:
        matches = [job for job in failed if start and job.id.startswith(start)]
        if len(matches) != 1:
            problem = "more than one failed job has" if matches else "no failed job has"
            raise InputError(f"{problem} an id that starts with {start!r}; see `glia jobs`")
        chosen += matches
    return chosen if ids else failed
