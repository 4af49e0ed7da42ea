"""Noticing that git's history has moved, and having its commits indexed."""

from contextlib import suppress

from glia_workers.core.errors import DamagedError
from glia_workers.core.mutations import commits
from glia_workers.core.system import git, stages
from glia_workers.tasks.jobs.commits import COMMITS, commits_job, limit_of
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress


def queue_if_due(pipeline: Pipeline) -> None:
    """Queue a job if the commit index differs from git."""
    project, index = pipeline.project, pipeline.stores.commits
    if not git.top(project.root) and not index.exists():
        return
    if commits.is_due(index, project.root, limit_of(project)):
        pipeline.queue.put([commits_job()])


def catch_up(pipeline: Pipeline, progress: Progress | None) -> None:
    """Work beside any workers until the commit index matches git."""
    queue_if_due(pipeline)
    with stages.stage("Reading commits"):
        while pipeline.ledger.unfinished([COMMITS.name]):
            pipeline.drain([COMMITS.name])
            if progress and pipeline.stores.commits.exists():
                with suppress(DamagedError), pipeline.stores.commits.read() as snapshot:
                    done, left = snapshot.count(), snapshot.state.unread
                    if left:
                        progress(done, done + left)
