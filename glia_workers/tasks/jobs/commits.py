"""The `commits` job: bring the commit index a step nearer to git's history."""

from collections.abc import Sequence

from glia_workers.core.errors import InputError, UnavailableError
from glia_workers.core.project import settings
from glia_workers.core.project.paths import Project
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority


def commits_job() -> Job:
    """Make the job that indexes commits. It waits until no file does."""
    return COMMITS.job("history", {}, Priority.ENRICH)


def limit_of(project: Project) -> int:
    """Read the most commits to index, afresh, so that a changed setting needs no restart."""
    try:
        return settings.load(project).max_commits
    except InputError as error:
        raise UnavailableError(f"indexing waits: {error}") from error


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.mutations import commits

    project = context.stores.project
    if commits.step(context.stores.commits, project.root, limit_of(project)):
        context.enqueue([commits_job()])


COMMITS: JobKind[dict[str, str]] = JobKind("commits", _run)
