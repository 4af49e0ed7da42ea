"""What is running, waiting and stored. Everything here only reads."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field

from glia_workers.core.errors import DamagedError, InputError
from glia_workers.core.exchange import brain
from glia_workers.core.project import settings
from glia_workers.core.project.paths import Project
from glia_workers.core.recall.views.review.tally import Waiting
from glia_workers.core.store.deliveries import Delivered
from glia_workers.core.store.facts.records import Membership
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.core.stores import Stores
from glia_workers.tasks.admin import conversation_upkeep
from glia_workers.tasks.admin.conversation_upkeep import Conversations
from glia_workers.tasks.facts.inbox import Inbox
from glia_workers.tasks.index import upgrade
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.jobs.file import FILE
from glia_workers.tasks.jobs.kinds import FACT_KINDS, KINDS
from glia_workers.tasks.llm.endpoint import configured_endpoint
from glia_workers.tasks.process import presence
from glia_workers.tasks.process.presence import Process
from glia_workers.tasks.queue.ledger import Backlog, JobReport, Ledger

_SHOWN = 5  # how many jobs with errors, and lines of the log, a status includes
_DELIVERIES = 12  # and how many deliveries


@dataclass(frozen=True, slots=True)
class Status:
    """The report of `glia status`: what is stored, running, queued and going wrong."""

    project: str
    facts: int
    files: int
    chunks: int
    processes: list[Process]
    jobs: Backlog
    jobs_done: int  # since the queue was created
    troubled: list[JobReport]  # the first few jobs that have an error
    inbox: dict[str, str]  # files that could not be learned, and why
    problems: list[str]  # what else keeps work from being done
    log: str
    log_tail: list[str]
    embeddings: embed.Embeddings
    llm: str | None  # its mode and model
    leaves_machine: list[str]  # what can be sent, and where
    team: Membership | None
    conversations: Conversations
    commits: int = 0
    deliveries: list[Delivered] = field(default_factory=list)  # the last few, newest first
    review: Waiting | None = None  # what needs a decision, unless that was not counted


@dataclass(frozen=True, slots=True)
class Stats:
    """The number of things that a memory holds, and the sizes of its databases."""

    facts: int
    global_facts: int
    files: int
    skipped_files: int
    chunks: int
    relationships: int
    regions: int
    bytes: dict[str, int]  # of each database, with its WAL
    commits: int = 0


def status(stores: Stores) -> Status:
    """Gather the project's status."""
    project, counted = stores.project, stats(stores, deep=False)
    tail: list[str] = []
    with suppress(OSError):
        tail = project.log.read_text("utf-8", "replace").splitlines()[-_SHOWN:]
    endpoint, faults = None, problems(project)
    try:
        endpoint = configured_endpoint(project)
    except InputError as error:
        if not any(str(error) in fault for fault in faults):
            faults.append(str(error))
    running = presence.running(project)  # a worker may have been started with other settings
    if advice := upgrade.advice(project):
        faults.append(advice)
    sends = [*(endpoint.sends if endpoint else ()), *(s for p in running for s in p.sends)]
    if team := stores.facts["project"].membership():
        sends.append(f"the project's facts and their use, to {team.server}")
        if team.problem:
            faults.append(team.problem)
    with _ledger(project) as ledger:
        done = ledger.done() if ledger else 0
    return Status(
        project=str(project.root),
        facts=counted.facts,
        files=counted.files,
        chunks=counted.chunks,
        processes=running,
        jobs=backlog(project),
        jobs_done=done,
        troubled=[job for job in jobs(project, None, _SHOWN) if job.error],
        inbox=Inbox(project.inbox).problems(),
        problems=faults,
        log=str(project.log),
        log_tail=tail,
        embeddings=embed.state(stores),
        llm=f"{endpoint.mode} {endpoint.model}" if endpoint else None,
        leaves_machine=list(dict.fromkeys(sends)),
        team=team,
        conversations=conversation_upkeep.state(stores),
        commits=counted.commits,
        deliveries=stores.deliveries.latest(_DELIVERIES),
    )


def stats(stores: Stores, *, deep: bool = True) -> Stats:
    """Count what the stores hold. Without `deep`, relationships are not counted."""
    facts = dict.fromkeys(stores.facts, 0)
    files = skipped = chunks = relationships = regions = 0
    for store in stores.existing_facts():
        with store.read() as snapshot:
            facts[store.scope] = snapshot.live_count()
            regions += snapshot.count("regions")
    if stores.index.exists():
        with stores.index.read() as index:
            skipped = len(index.skipped())
            files, chunks = index.count("files") - skipped, index.count("glyphs")
            regions += index.count("regions")
            relationships = index.relationship_count() if deep else 0
    project = stores.project
    paths = {"facts": project.store("project"), "index": project.index, "queue": project.queue}
    if project.vectors.exists():
        paths["embeddings"] = project.vectors
    commits = 0
    if stores.commits.exists():
        paths["commits"] = project.commits
        with suppress(DamagedError), stores.commits.read() as history:  # `doctor` reports that
            commits = history.count()
    if project.conversations.exists():
        paths["conversations"] = project.conversations
    sizes = {name: size_of(path) + size_of(path, "-wal") for name, path in paths.items()}
    return Stats(
        facts["project"],
        facts["global"],
        files,
        skipped,
        chunks,
        relationships,
        regions,
        sizes,
        commits=commits,
    )


def problems(project: Project) -> list[str]:
    """List what is wrong with the project's brain file and settings."""
    found = [brain.problem(project)]
    try:
        settings.load(project)
    except InputError as error:
        found.append(f"{error}; mend it, and check with `glia config`")
    return [problem for problem in found if problem]


def backlog(project: Project, *, verify: bool = False) -> Backlog:
    """Count the jobs in each state. With `verify`, check the queue for damage first."""
    with _ledger(project) as ledger:
        if ledger and verify:
            ledger.verify()
        return ledger.backlog() if ledger else Backlog()


def behind(project: Project) -> int | None:
    """Return how many files wait to be indexed, or None if no watcher has counted them yet."""
    if not any(p.role == "watcher" and p.ready for p in presence.running(project)):
        return None
    with _ledger(project) as ledger:
        return ledger.unfinished([FILE.name]) if ledger else None


def undelivered(project: Project) -> int:
    """Return how many changes wait for the team's server."""
    with _ledger(project) as ledger:
        if ledger is None:
            return 0
        return ledger.unfinished(FACT_KINDS) - ledger.unfinished(FACT_KINDS, offline=True)


def jobs(project: Project, state: str | None, limit: int) -> list[JobReport]:
    """Describe the jobs that are not done, or only those in one state."""
    with _ledger(project) as ledger:
        return ledger.reports(state, limit) if ledger else []


@contextmanager
def _ledger(project: Project) -> Iterator[Ledger | None]:
    """Open the ledger for reading. Yield None if the project has no queue."""
    ledger = Ledger(project.queue, KINDS, writable=False)
    with closing(ledger.database):
        yield ledger if project.queue.exists() else None
