"""A scan: queue what differs, and work through it until the index is current."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from glia_workers.core.errors import DamagedError, UnreachableError
from glia_workers.core.project import settings
from glia_workers.core.store.code_index.store import FileState
from glia_workers.core.stores import Stores
from glia_workers.tasks.conversations import reading_in
from glia_workers.tasks.facts import amend, brain_sync, ties
from glia_workers.tasks.facts.carry_over import carry_over_anchors
from glia_workers.tasks.facts.inbox import SETTLE_SECONDS, Inbox
from glia_workers.tasks.index import history, upgrade
from glia_workers.tasks.index.survey import Survey, reconcile, seed, states, survey
from glia_workers.tasks.jobs.file import selection_of
from glia_workers.tasks.jobs.kinds import QUICK_KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.process import children, presence
from glia_workers.tasks.queue.ledger import JobReport
from glia_workers.tasks.upkeep import think

_BYTES_PER_WORKER = 1_000_000  # with less than this to do, a process costs more than it saves
_MOST_RETRIES = 3  # of jobs that failed in an old worker; after that they are reported


@dataclass(frozen=True, slots=True)
class Scanned:
    """The report of a scan: what changed in the index, and what could not be done."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    unchanged: int
    skipped: dict[str, str]  # a reason for each file, or for a folder with all that is in it
    failed: list[JobReport]
    inbox: dict[str, str]  # files that could not be learned, and why
    seconds: float
    merged: brain_sync.Merged | None = None  # from brain.ndjson
    unmerged: str | None = None  # why the brain file could not be merged


def scan(
    pipeline: Pipeline,
    under: Sequence[str],
    *,
    force: bool,
    workers: int | None,
    progress: Progress | None,
) -> Scanned:
    """Make the index match the disk under these paths, and take in the inbox and the brain file.

    A scan of the whole project then indexes its commits, and any conversations that hooks missed.
    It starts extra workers when there is enough to do, unless `workers` fixes their number.
    """
    started = time.monotonic()
    most = settings.load(pipeline.project, workers=workers).workers
    pipeline.initialise()
    inbox = Inbox(pipeline.project.inbox)
    if inbox.collect(pipeline.submit):
        time.sleep(SETTLE_SECONDS)
        inbox.collect(pipeline.submit)
    if under == [""]:
        seed(pipeline.stores)
        think.queue_if_due(pipeline.stores, pipeline.queue)
    upgrade.retry_interrupted(pipeline.ledger)
    carry_over_anchors(pipeline)
    epochs = None
    # Start again if the index or the queue was deleted in the meantime.
    while epochs != (epochs := pipeline.epochs()):
        found = reconcile(pipeline.stores, pipeline.queue, under, force=force)
        if workers is None:
            running = sum(p.role == "worker" for p in presence.running(pipeline.project))
            most = min(most - running, 1 + sum(found.dirty.values()) // _BYTES_PER_WORKER)
        count = min(most, len(found.dirty)) - 1  # this process is a worker too
        helpers = [children.spawn(pipeline.project, "worker", quiet=True) for _ in range(count)]
        try:
            with suppress(UnreachableError):
                _drain(pipeline, progress)
        finally:
            children.stop(helpers)
    after = states(pipeline.stores.index, under) if found.dirty else found.known
    merged, problem = brain_sync.merge_or_explain(pipeline, progress)
    with suppress(DamagedError):  # the code is indexed all the same, and doctor says the rest
        amend.clear_expired(pipeline)
    if under == [""]:
        ties.catch_up(pipeline, ties.AFTER_A_SCAN, after_scan=True)
        history.catch_up(pipeline, progress)
        with suppress(DamagedError):
            reading_in.catch_up(pipeline, progress)
    done = _report(found, after, inbox, started)
    return replace(done, failed=pipeline.ledger.reports("failed"), merged=merged, unmerged=problem)


def dry_run(stores: Stores, under: Sequence[str], *, force: bool) -> Scanned:
    """Report what a scan would do, without writing anything."""
    from glia_workers.core.extract import file_reader

    started, selection = time.monotonic(), selection_of(stores.project)
    found = survey(stores, under, force)
    after = {path: state for path, state in found.known.items() if path not in found.dirty}
    for path in found.wanted.intersection(found.dirty):
        try:
            if content := file_reader.read(selection, path):
                after[path] = FileState(content.stat, content.hash, skipped=content.skipped)
        except OSError as error:
            after[path] = FileState("", skipped=f"cannot be read: {error.strerror}")
    return _report(found, after, Inbox(stores.project.inbox), started)


def _drain(pipeline: Pipeline, progress: Progress | None) -> None:
    """Run the queued jobs. Retry those that fail meanwhile in a worker of release 0.1.0."""
    pipeline.drain(QUICK_KINDS, progress)
    for _ in range(_MOST_RETRIES):
        if not upgrade.retry_interrupted(pipeline.ledger):
            break
        pipeline.drain(QUICK_KINDS, progress)


def _report(found: Survey, after: Mapping[str, FileState], inbox: Inbox, started: float) -> Scanned:
    """Describe how the index's files differ between a survey and `after`."""
    old = {path: state.hash for path, state in found.known.items() if not state.skipped}
    new = {path: state.hash for path, state in after.items() if not state.skipped}
    changed = sorted(path for path in new.keys() & old.keys() if new[path] != old[path])
    skipped = found.excluded | {path: s.skipped for path, s in after.items() if s.skipped}
    return Scanned(
        added=sorted(new.keys() - old.keys()),
        changed=changed,
        removed=sorted(old.keys() - new.keys()),
        unchanged=len(new.keys() & old.keys()) - len(changed),
        skipped=dict(sorted(skipped.items())),
        failed=[],
        inbox=inbox.problems(),
        seconds=round(time.monotonic() - started, 3),
    )
