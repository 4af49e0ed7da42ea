"""The `decision` job: change some facts together, unless they or their code have changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations import facts
from glia_workers.core.mutations.amend import Action, Amend
from glia_workers.core.mutations.decision import Decide
from glia_workers.core.mutations.learn import target
from glia_workers.core.mutations.replace import Replace, part_of
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs import learn
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority

Step = tuple[str, Action]  # what to do to the fact with an id


@dataclass(frozen=True, slots=True)
class Decision:
    """What is to happen to some facts of one scope: steps, or learning a draft."""

    steps: Sequence[Step] = ()
    draft: Draft | None = None
    replaces: Sequence[str] = ()  # the facts that the draft supersedes

    @property
    def first_id(self) -> str:
        return target(self.draft) if self.draft else self.steps[0][0]


@dataclass(frozen=True, slots=True)
class Grounds:
    """What a decision was made on, and must still hold when it is committed."""

    revisions: dict[str, int] = field(default_factory=dict)  # of facts, by id
    hashes: dict[str, str | None] = field(default_factory=dict)  # of files, by path; None if absent


def decision_job(scope: str, decision: Decision, grounds: Grounds) -> Job:
    """Make the job that carries out a decision."""
    steps = [(id, action.name, action.details()) for id, action in decision.steps]
    payload = {"scope": scope, "id": decision.first_id, "steps": steps, **asdict(grounds)}
    if decision.draft:
        payload |= learn.learn_job(decision.draft, scope).payload
        payload["replaces"] = list(decision.replaces)
    return DECISION.job(f"{scope}:{decision.first_id}", payload, Priority.LEARN)


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    stores = context.stores
    for job in jobs:
        facts.apply(stores.writable_facts(job.payload["scope"]), [_mutation(job, stores)])


def _mutation(job: Job, stores: Stores) -> Decide:
    given = job.payload
    parts: list[facts.Mutation] = []
    if "fact" in given:
        parts.append(Replace(job.uuid, job.stamp, learn.mutation(job), tuple(given["replaces"])))
    for id, name, details in given["steps"]:
        part = part_of(job.uuid, id) if parts else job.uuid
        parts.append(Amend(part, job.stamp, id, Action.named(name, details)))

    def is_code_unchanged() -> bool:
        return not given["hashes"] or _hashes(stores, list(given["hashes"])) == given["hashes"]

    return Decide(job.uuid, job.stamp, given["id"], parts, given["revisions"], is_code_unchanged)


def _hashes(stores: Stores, paths: Sequence[str]) -> dict[str, str | None]:
    with stores.index.read() as index:
        files = CurrentFiles(index, stores.project.root)
        return {path: files.hash_of(path) for path in paths}


DECISION: JobKind[dict[str, Any]] = JobKind(
    "decision",
    _run,
    ordered=True,
    changes_a_fact=True,
    needs_server=True,
    least_priority=Priority.IMPORT,
)
