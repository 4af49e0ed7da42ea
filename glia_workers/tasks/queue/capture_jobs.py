"""Making the jobs that read transcripts. A hook loads this, so it imports next to nothing.

A job names a transcript and never holds its words. Those are redacted as they are read.
"""

import os
from typing import TypedDict

from glia_workers.tasks.queue.job import Job, Priority

READ_TRANSCRIPT, FIND_TRANSCRIPTS = "read-transcript", "find-transcripts"
# Most of a transcript is skipped, so a byte of it costs this share of a byte of code.
WEIGHT_A_BYTE = 1 / 60


class TranscriptPayload(TypedDict):
    """The fields of a `Transcript`, and whether it is read only if its client is opted in."""

    path: str  # in hexadecimal, since a file's name need not be text
    session: str | None
    folder: str | None
    branch: str | None
    needs_opt_in: bool


class SearchPayload(TypedDict):
    """Whose transcripts to look for, and the session that has just spoken with its branch."""

    client: str
    session: str | None
    branch: str | None


def read_job(
    path: str,
    *,
    session: str | None = None,
    folder: str | None = None,
    branch: str | None = None,
    is_live: bool = False,
    size: int = 0,
) -> Job:
    """Make the job that reads on in a transcript. A live one comes from a client's hook."""
    payload = TranscriptPayload(
        path=os.fsencode(path).hex(),
        session=session,
        folder=folder and _text(folder),
        branch=branch and _text(branch),
        needs_opt_in=is_live,
    )
    priority = Priority.SAVE if is_live else Priority.ENRICH
    key = _text(f"{path}#{session}" if session else path)
    return Job(READ_TRANSCRIPT, key, payload, priority, True, int(size * WEIGHT_A_BYTE))


def search_job(client: str, session: str | None = None, branch: str | None = None) -> Job:
    """Make the job that finds the transcripts which a client has written to since the last one."""
    payload = SearchPayload(
        client=client, session=session and _text(session), branch=branch and _text(branch)
    )
    return Job(FIND_TRANSCRIPTS, client, payload, Priority.ENRICH, False)


def _text(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
