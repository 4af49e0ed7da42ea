"""A job, and the kinds of job. Kinds and payloads are stored, so they never change meaning."""

import uuid
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from typing import Any

from glia_workers.core.cognition.usage import Use
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.lineage import Line
from glia_workers.core.mutations.amend import Amend
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.mutations.learn import Learn, target
from glia_workers.core.mutations.merge import Merge
from glia_workers.core.mutations.use import Reinforce

LEARN, AMEND, MERGE, USE = FACT_KINDS = ("learn", "amend", "merge", "use")
FILE, THINK, EMBED, DISTILL = "file", "think", "embed", "distill"
PROMPT_KINDS = (*FACT_KINDS, FILE, THINK)  # those that wait for no model
KINDS = (*PROMPT_KINDS, EMBED, DISTILL)


class Priority(IntEnum):
    """Facts outrank files, and within each, what someone just did outranks bulk work."""

    LEARN = 40
    IMPORT = 30
    SAVE = 20
    SCAN = 10
    ENRICH = 0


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


def learn_job(
    draft: Draft, scope: str, *, imported: bool = False, if_revision: int | None = None
) -> Job:
    fact = {name: value for name, value in asdict(draft).items() if value is not None}
    return Job(
        LEARN,
        key=f"{scope}:{target(draft)}",
        payload={"fact": fact, "scope": scope, "imported": imported, "if_revision": if_revision},
        priority=Priority.IMPORT if imported else Priority.LEARN,
        ordered=True,
        weight=len(draft.content),
    )


def amend_job(scope: str, id: str, action: str, details: dict[str, Any]) -> Job:
    payload = {"id": id, "scope": scope, "action": action, "details": details}
    return Job(AMEND, f"{scope}:{id}", payload, Priority.LEARN, ordered=True)


def merge_job(line: Line) -> Job:
    payload = {"id": line.id, "scope": "project", "fact": line.record, "ancestors": line.ancestors}
    return Job(
        MERGE,
        f"project:{line.id}",
        payload,
        Priority.IMPORT,
        ordered=True,
        weight=len(str(line.record)),
    )


def use_job(scope: str, use: Use) -> Job:
    payload = {"scope": scope, **asdict(use)}
    return Job(USE, f"{scope}:{use.ids[0]}", payload, Priority.IMPORT, ordered=True)


def think_job(scope: str) -> Job:
    return Job(THINK, scope, {"scope": scope}, Priority.ENRICH, ordered=False)


def embed_job() -> Job:
    """Whatever is next in need of a vector."""
    return Job(EMBED, "embeddings", {}, Priority.ENRICH, ordered=False)


def distill_key(scope: str, id: str, piece: int | str = "") -> str:
    """Not the fact's own key, or a slow model would hold up the next change to the fact."""
    return f"{scope}:{id} \N{SECTION SIGN}{piece}"


def mutation(job: Job) -> Mutation:
    """What a fact job does."""
    given = job.payload
    if job.kind == AMEND:
        return Amend(job.uuid, job.stamp, given["id"], given["action"], given["details"])
    if job.kind == USE:
        lists = (tuple(given[name]) for name in ("ids", "cues", "beside"))
        return Reinforce(job.uuid, job.stamp, Use(given["signal"], *lists))
    if job.kind == MERGE:
        return Merge(
            job.uuid, job.stamp, Line(given["id"], given["fact"], tuple(given["ancestors"]))
        )
    return Learn(
        job.uuid, job.stamp, Draft(**given["fact"]), given["imported"], given["if_revision"]
    )


def file_job(path: str, size: int, priority: Priority, *, force: bool = False) -> Job:
    return Job(FILE, path, {"path": path, "force": force}, priority, ordered=False, weight=size)
