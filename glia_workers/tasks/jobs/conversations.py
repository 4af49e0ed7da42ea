"""The jobs that read conversations in and forget them. `queue/capture_jobs` makes the former."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from glia_workers.core.errors import InputError
from glia_workers.core.project import capture, settings
from glia_workers.core.stores import Stores
from glia_workers.core.system import git
from glia_workers.tasks.jobs import proposals
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue import capture_jobs
from glia_workers.tasks.queue.capture_jobs import SearchPayload, TranscriptPayload
from glia_workers.tasks.queue.job import Job, Priority

if TYPE_CHECKING:
    from glia_workers.core.extract.transcripts.reading import Transcript

# A search looks this much further back than the last one, since file times may be coarse.
_OVERLAP_SECONDS = 10


class _Forgetting(TypedDict):
    ids: list[str]


def forget_job(ids: Sequence[str]) -> Job:
    """Make the job that forgets conversations for good."""
    return FORGET_CONVERSATIONS.job("conversations", _Forgetting(ids=list(ids)), Priority.LEARN)


def read_job(transcript: "Transcript", branch: str | None = None) -> Job:
    """Make the job that reads in a transcript that was found."""
    size = 0
    with suppress(OSError):
        size = Path(transcript.path).stat().st_size if transcript.session is None else 0
    where = {"session": transcript.session, "folder": transcript.folder, "branch": branch}
    return capture_jobs.read_job(transcript.path, is_live=False, size=size, **where)


def expire(stores: Stores) -> None:
    """Erase the conversations that are older than the user wants them kept."""
    if stores.conversations.exists() and (
        days := settings.load_trusted(stores.project).conversation_days
    ):
        from glia_workers.core.mutations import conversations

        conversations.expire(stores, days)


def _read(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.extract.transcripts.reading import Transcript
    from glia_workers.core.mutations import conversations

    transcripts = []
    for job in jobs:
        given: TranscriptPayload = job.payload
        path = os.fsdecode(bytes.fromhex(given["path"]))
        if not given["needs_opt_in"] or _is_opted_in(context.stores, Path(path)):
            transcripts.append(Transcript(path, given["session"], given["folder"], given["branch"]))
    if transcripts:
        conversations.read_in(context.stores, transcripts)
        expire(context.stores)
        is_live = any(job.payload["needs_opt_in"] for job in jobs)
        if is_live or context.ledger.unfinished([READ_TRANSCRIPT.name]) <= len(jobs):
            context.enqueue(proposals.unasked_lesson_jobs(context.stores, rested=is_live))


def _is_opted_in(stores: Stores, path: Path) -> bool:
    """Return whether a transcript's own client is opted in. Some run another client's hooks."""
    from glia_workers.core.extract.transcripts import reading

    with suppress(InputError):
        found = path.is_file() and reading.format_of(path)
        return bool(found and found.CLIENT in capture.clients(stores.project))
    return False


def _find(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.extract.transcripts import finding

    project = context.stores.project
    for job in jobs:
        given: SearchPayload = job.payload
        if (since := capture.last_searched(project, given["client"])) is None:
            continue
        if not context.stores.conversations.exists():
            since = 0
        started, spoke = time.time(), given["session"]
        found = finding.of_client(given["client"], git.checkouts(project.owner), since)
        context.enqueue(
            [
                read_job(each, given["branch"] if spoke and spoke in each.source else None)
                for each in found
            ]
        )
        capture.note_searched(project, given["client"], started - _OVERLAP_SECONDS)


def _forget(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.mutations import conversations

    conversations.forget(context.stores, [id for job in jobs for id in job.payload["ids"]])


READ_TRANSCRIPT: JobKind[TranscriptPayload] = JobKind(
    capture_jobs.READ_TRANSCRIPT, _read, ordered=True
)
FIND_TRANSCRIPTS: JobKind[SearchPayload] = JobKind(capture_jobs.FIND_TRANSCRIPTS, _find)
FORGET_CONVERSATIONS: JobKind[_Forgetting] = JobKind("forget-conversations", _forget, ordered=True)
CONVERSATION_KINDS = (READ_TRANSCRIPT, FIND_TRANSCRIPTS, FORGET_CONVERSATIONS)
