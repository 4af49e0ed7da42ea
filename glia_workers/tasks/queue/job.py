"""A job: one unit of work in the queue. `tasks/jobs` defines the kinds."""

import uuid
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class Priority(IntEnum):
    """How urgent a job is. Facts outrank files, and what someone just did outranks bulk work."""

    LEARN = 40
    IMPORT = 30
    SAVE = 20
    SCAN = 10
    ENRICH = 0


def new_uuid() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, slots=True)
class Job:
    """A job as it is queued, leased and run."""

    kind: str
    key: str  # the fact or the file that it is about
    payload: Any  # a JSON object, whose keys its kind declares
    priority: int
    ordered: bool  # see `JobKind.ordered`
    weight: int = 0  # the work to do, in bytes, which limits the size of a batch
    uuid: str = field(default_factory=new_uuid)
    stamp: int = 0  # microseconds, fixed at enqueue; never goes backwards
