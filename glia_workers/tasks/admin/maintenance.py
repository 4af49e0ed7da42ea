"""Backing up, restoring, repairing and compacting a memory."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from glia_workers.core.backup import recovery
from glia_workers.core.backup.archive import CONVERSATIONS, Backup, describe
from glia_workers.core.backup.recovery import Restored
from glia_workers.core.backup.shelf import MANUAL
from glia_workers.core.errors import DamagedError, ProjectError, UnavailableError
from glia_workers.core.store import checks
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import Database, size_of
from glia_workers.core.stores import Stores
from glia_workers.core.system import files
from glia_workers.tasks.admin import conversation_upkeep, doctor
from glia_workers.tasks.index import scan
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.pipeline.auto_backup import AutoBackup
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.queue.ledger import Ledger

_BACKUP_WAIT_SECONDS = 30  # for one that another process is taking


@dataclass(frozen=True, slots=True)
class Compacted:
    """The total size of the databases before and after compacting them."""

    bytes_before: int
    bytes_after: int


def back_up(stores: Stores, scope: str, destination: str | None) -> Backup:
    """Back up one scope's facts to `destination`, or else beside the automatic backups.

    The project's conversations are backed up too, but only ever beside their automatic backups.
    """
    store = stores.facts[scope]
    if not store.exists():
        raise ProjectError(f"there are no {scope} facts to back up; `glia learn` adds one")
    if scope == "project":
        with suppress(DamagedError):  # `doctor` reports that, and the facts must still be saved
            stores.conversation_backups.take_if_due(0, _BACKUP_WAIT_SECONDS)
    store.refresh()  # with the server gone, the replica is all the more worth saving
    try:
        return stores.shelves[scope].take(store.copy_to, MANUAL, destination)
    except DamagedError as error:  # found in the copy, which is the same as the store
        raise store.reader.damaged(error.detail) from error


def restore(stores: Stores, name: str | os.PathLike[str], scope: str) -> Restored:
    """Replace one scope's facts with a backup's, and stop reporting that store as lost."""
    path = stores.find_backup(name, scope)
    if describe(path).scope == CONVERSATIONS:  # and so a mistyped name creates nothing
        return conversation_upkeep.restore(stores, path)
    if scope == "project":
        stores.project.make_folders()
    else:
        with files.reporting(f"create {stores.project.home}"):
            files.make_private_folder(stores.project.home)
    shelf, was_lost = stores.shelves[scope], stores.lost(scope)
    restored = recovery.restore(stores.facts[scope], shelf, path)
    # Otherwise `latest` could still mean a backup of what has just been replaced.
    AutoBackup(stores, 0).take_now(stores.facts[scope])
    # If several stores were lost, restoring one leaves the others to be mentioned.
    for lost in was_lost:
        if lost.epoch == restored.backup.epoch or len(was_lost) == 1:
            shelf.lost_marker(lost).unlink(missing_ok=True)
    if scope == "project" and stores.conversation_backups.bring_back():
        conversation_upkeep.search_again(stores)
    return restored


def repair(pipeline: Pipeline, progress: Progress | None) -> doctor.Health:
    """Rebuild what is damaged, retry failed jobs and scan. Return a deep health check."""
    pipeline.initialise()
    repaired = list(_repair_databases(pipeline.stores, pipeline.ledger))
    repaired += conversation_upkeep.repair(pipeline.stores)
    if failed := pipeline.ledger.reports("failed"):
        pipeline.ledger.revive([job.id for job in failed])
        repaired.append(f"ran failed jobs again: {len(failed):,}")
    scan.scan(pipeline, [""], force=False, workers=None, progress=progress)
    return replace(doctor.examine(pipeline.stores, deep=True), repaired=repaired)


def compact(pipeline: Pipeline) -> Compacted:
    """Rewrite every database without its unused space."""
    stores = pipeline.stores
    every = [stores.index.writer, pipeline.ledger.database, stores.vectors.writer]
    every += [stores.commits.writer, *(store.writer for store in stores.facts.values())]
    every.append(stores.conversations.writer)
    databases = [database for database in every if database.path.exists()]
    before = _size(databases)
    if stores.vectors.path.exists():
        embed.tidy(stores)
    for database in databases:
        database.compact()
    return Compacted(before, _size(databases))


def _repair_databases(stores: Stores, ledger: Ledger) -> Iterator[str]:
    """Rebuild each damaged store or queue, and yield a sentence on each repair."""
    for store in stores.existing_facts():
        if _is_damaged(store) or _differs_from_server(store):
            yield store.repair(stores.shelves[store.scope].keep_damaged)
    if _is_damaged(stores.index):
        stores.index.close()
        copy.discard(stores.index.writer)
        yield "rebuilt the code index"
    try:
        if stores.commits.exists():
            stores.commits.verify()
    except DamagedError:
        stores.commits.discard()
        yield "read the commits again"
    try:
        ledger.verify()
    except DamagedError:
        rescued = ledger.readable_facts()
        kept = copy.set_aside(ledger.database)
        ledger.put_back(rescued)
        yield (
            f"started a new queue with the {len(rescued):,} facts that could be read. Any others "
            f"that were only queued are lost, though their text may still be in {kept}"
        )


def _differs_from_server(store: FactStore) -> bool:
    """Return whether a replica differs from its server, as far as can be told now."""
    try:
        with suppress(UnavailableError):
            store.verify()
    except DamagedError:
        return True
    return False


def _is_damaged(store: FactStore | Index) -> bool:
    try:
        with store.read() as snapshot:
            checks.check_everything(snapshot)
    except DamagedError:
        return True
    return False


def _size(databases: list[Database]) -> int:
    """Return the total bytes of these databases and their WALs."""
    return sum(size_of(d.path) + size_of(d.path, "-wal") for d in databases)
