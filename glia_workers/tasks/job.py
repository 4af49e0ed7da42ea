"""A job, and the kinds of job. Kinds and payloads are stored, so they never change meaning."""

import uuid
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from typing import Any

from glia_workers.core.fact import Draft
from glia_workers.core.mutations.learn import target

LEARN = "learn"
FILE = "file"
KINDS = (LEARN, FILE)


class Priority(IntEnum):
    """Facts outrank files, and within each, what someone just did outranks bulk work."""

    LEARN = 40
    IMPORT = 30
    SAVE = 20
    SCAN = 10


@dataclass(frozen=True, slots=True)
class Job:
    kind: str
    key: str  # the fact or the file that it is about
    payload: dict[str, Any]
    priority: int
    # Ordered jobs of one key run one after another. Others are idempotent: they may overlap, and
    # one that is still untouched stands for a later one just like it.
    ordered: bool
    weight: int = 0  # bytes, so that a batch stays short
    uuid: str = field(default_factory=lambda: uuid.uuid4().hex)
    stamp: int = 0  # microseconds, fixed at enqueue; never goes backwards


def learn_job(draft: Draft, scope: str, *, imported: bool = False) -> Job:
    fact = {name: value for name, value in asdict(draft).items() if value is not None}
    return Job(
        LEARN,
        key=f"{scope}:{target(draft)}",
        payload={"fact": fact, "scope": scope, "imported": imported},
        priority=Priority.IMPORT if imported else Priority.LEARN,
        ordered=True,
        weight=len(draft.content),
    )


def file_job(path: str, size: int, priority: Priority, *, force: bool = False) -> Job:
    return Job(FILE, path, {"path": path, "force": force}, priority, ordered=False, weight=size)
