"""The `file` job: make the code index match the disk for one path."""

from collections.abc import Sequence
from typing import TypedDict

from glia_workers.core.errors import InputError, UnavailableError
from glia_workers.core.extract.selection import Selection
from glia_workers.core.project import settings
from glia_workers.core.project.paths import Project
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority


class _Payload(TypedDict):
    path: str
    force: bool


def file_job(path: str, size: int, priority: Priority, *, force: bool = False) -> Job:
    """Make the job that indexes a path. With `force`, even an unchanged file is indexed."""
    return FILE.job(path, _Payload(path=path, force=force), priority, size)


def selection_of(project: Project) -> Selection:
    """Read which files are to be indexed, afresh, so that changed settings need no restart."""
    try:
        now = settings.load(project)
    except InputError as error:
        raise UnavailableError(f"indexing waits: {error}") from error
    return Selection(project, now.exclude, now.max_file_bytes, now.follow_links)


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.mutations import files  # loads tree-sitter, which facts do not need

    changes = [files.Refresh(job.payload["path"], job.stamp, job.payload["force"]) for job in jobs]
    files.apply(context.stores.index, selection_of(context.stores.project), changes)


FILE: JobKind[_Payload] = JobKind("file", _run)
