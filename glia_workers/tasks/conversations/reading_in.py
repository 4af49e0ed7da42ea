"""Having transcripts read in: those that the user names, and those of the opted-in clients."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

from glia_workers.core.project import capture
from glia_workers.core.stores import Stores
from glia_workers.core.system import git, stages
from glia_workers.tasks.facts.learn import Imported
from glia_workers.tasks.jobs import conversations
from glia_workers.tasks.jobs.conversations import FIND_TRANSCRIPTS, READ_TRANSCRIPT
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.process import children, presence
from glia_workers.tasks.queue import capture_jobs
from glia_workers.tasks.queue.job import Job

if TYPE_CHECKING:
    from glia_workers.core.extract.transcripts.reading import Transcript

_BYTES_FOR_A_HELPER = 150_000_000  # less is read before another process has started
_MANY_TURNS = 200  # an import of so many is backed up at once, however large the store is
_BACKUP_WAIT_SECONDS = 30
_READING = "Reading conversations"


@dataclass(frozen=True, slots=True)
class ImportedConversations(Imported):
    """What transcripts have added, and the facts of any notes beside them.

    `queued` and `failed` count both transcripts and facts.
    """

    conversations: int = 0  # that are new, or have new turns
    turns: int = 0
    notes: list[str] = field(default_factory=list)  # on what was left out

    def plus(self, facts: Imported) -> "ImportedConversations":
        """Return this with the outcomes of some imported facts added."""
        sums = {name: getattr(self, name) + count for name, count in asdict(facts).items()}
        return replace(self, **sums)


def import_transcripts(
    pipeline: Pipeline,
    transcripts: Sequence["Transcript"],
    private_notes: int,
    wait: bool,
    progress: Progress | None,
) -> ImportedConversations:
    """Queue a job for each transcript and, with `wait`, report what they added.

    `private_notes` counts the files of notes that belong to them, which were left out.
    """
    pipeline.initialise()
    mark, jobs = _mark(pipeline.stores), [conversations.read_job(each) for each in transcripts]
    queue = pipeline.ledger.clock()[0]
    pipeline.queue.put(jobs)
    left = f"notes left out, as they belong to a transcript: {private_notes:,}; import them by name"
    notes = [left] if private_notes else []
    if not wait:
        return ImportedConversations(queued=len(jobs), notes=notes)
    with stages.stage(_READING), _helped(pipeline, jobs):
        pipeline.drain([READ_TRANSCRIPT.name], progress)
        while queue != (queue := pipeline.ledger.clock()[0]):  # it was deleted, with the jobs
            pipeline.queue.put(jobs)
            pipeline.drain([READ_TRANSCRIPT.name], progress)
    ours = {job.uuid for job in jobs}
    failed = [job for job in pipeline.ledger.reports("failed") if job.id in ours]
    notes += [str(job.error) for job in failed]
    with pipeline.stores.conversations.read() as snapshot:
        added, turns = snapshot.added_after(mark)
        if forgotten := snapshot.forgotten_among(each.source for each in transcripts):
            notes.append(f"transcripts left out, as you forgot their conversations: {forgotten:,}")
        if lines := sum(snapshot.bookmark(each.source).unreadable for each in transcripts):
            notes.append(f"lines skipped, as they are damaged or too long: {lines:,}")
    if turns >= _MANY_TURNS:
        pipeline.auto_backup.take_of_conversations(0, _BACKUP_WAIT_SECONDS)
    if not (turns or failed or forgotten):
        notes.append(f"transcripts that had nothing new to read: {len(jobs):,}")
    if days := pipeline.settings.conversation_days:
        notes.append(f"conversations are kept for {days:,} days, by the setting conversation_days")
    return ImportedConversations(failed=len(failed), conversations=added, turns=turns, notes=notes)


def turn_on(pipeline: Pipeline, client: str, progress: Progress | None) -> ImportedConversations:
    """Keep a client's conversations in this project from now on, and read in those that it has."""
    from glia_workers.core.extract.transcripts import finding

    capture.turn_on(pipeline.project, client)
    found = finding.of_client(client, git.checkouts(pipeline.project.owner), 0)
    return (
        import_transcripts(pipeline, found, 0, True, progress) if found else ImportedConversations()
    )


def queue_search(pipeline: Pipeline) -> None:
    """Queue a search for the transcripts that the opted-in clients have written to."""
    if clients := capture.clients(pipeline.project):
        pipeline.queue.put([capture_jobs.search_job(client) for client in clients])


def finish_queued(pipeline: Pipeline, progress: Progress | None = None) -> None:
    """Run the searches that are queued, and read all the transcripts that are or that they find."""
    pipeline.drain([FIND_TRANSCRIPTS.name])
    if pipeline.ledger.unfinished([READ_TRANSCRIPT.name]):
        with stages.stage(_READING):
            pipeline.drain([READ_TRANSCRIPT.name], progress)


def catch_up(pipeline: Pipeline, progress: Progress | None = None) -> None:
    """Read in whatever the hooks have missed, and erase what has expired."""
    queue_search(pipeline)
    finish_queued(pipeline, progress)
    conversations.expire(pipeline.stores)


@contextmanager
def _helped(pipeline: Pipeline, jobs: Sequence[Job]) -> Iterator[None]:
    """Have a second process work too, if there is enough to read. More would wait for the store."""
    size = sum(job.weight for job in jobs) / capture_jobs.WEIGHT_A_BYTE
    is_worthwhile = size > _BYTES_FOR_A_HELPER and len(jobs) > 1 and pipeline.settings.workers > 1
    helpers = []
    if is_worthwhile and all(p.role != "worker" for p in presence.running(pipeline.project)):
        helpers.append(children.spawn(pipeline.project, "worker", quiet=True))
    try:
        yield
    finally:
        children.stop(helpers)


def _mark(stores: Stores) -> int:
    """Return the store's mark, once it is there."""
    stores.conversation_backups.bring_back()
    stores.conversations.create()
    with stores.conversations.read() as snapshot:
        return snapshot.mark()
