"""Reporting on the conversation store, and repairing it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glia_workers.core.backup import archive
from glia_workers.core.backup.recovery import Restored
from glia_workers.core.errors import DamagedError, GliaError, InputError
from glia_workers.core.project import capture, settings
from glia_workers.core.store.conversations import checks, indexing
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import check_pages
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.tasks.admin.finding import ERROR, OK, WARNING, Finding

_OLD_BACKUP_SECONDS = 86_400  # a backup this old gets a warning, if conversations have changed


@dataclass(frozen=True, slots=True)
class Conversations:
    """What is kept of conversations, and for how long."""

    stored: int
    clients: list[str]  # those whose new conversations are read in
    days: int | None  # None for until they are forgotten


def state(stores: Stores) -> Conversations:
    """Describe the conversations. A store that cannot be read has none, and `doctor` says why."""
    stored, days = 0, None
    if stores.conversations.exists():
        with suppress(GliaError), stores.conversations.read() as snapshot:
            stored = snapshot.count("conversations")
    with suppress(InputError):
        days = settings.load_trusted(stores.project).conversation_days or None
    return Conversations(stored, capture.clients(stores.project), days)


def findings(stores: Stores, *, deep: bool) -> Iterator[Finding]:
    """Check the store for damage, and that its last backup is intact and recent enough."""
    store, backups = stores.conversations, stores.conversation_backups
    if note := stores.lost_conversations_note():
        yield Finding("lost conversations", ERROR, note)
    if not store.exists():
        return
    try:
        with store.read() as snapshot:
            if deep:
                checks.check_everything(snapshot)
            else:
                check_pages(snapshot.connection, quick=True)
            count = snapshot.count("conversations")
    except GliaError as error:
        yield Finding(store.title, ERROR, str(error))
        return
    yield Finding(store.title, OK, f"{count:,} {'verified' if deep else 'stored'}")
    if isinstance(stores, BackupStores):
        return
    name, last = "conversation backup", backups.shelf.latest()
    told = f"the last was at {last.created_at[:19]}Z" if last else "there is none yet"
    again = "run `glia backup --conversations`"
    if last and not archive.is_intact(last):
        yield Finding(name, ERROR, f"the last one, {last.path}, is damaged; {again}")
    elif backups.is_due(_OLD_BACKUP_SECONDS):
        yield Finding(name, WARNING, f"{told}, and conversations have changed; {again}")
    else:
        yield Finding(name, OK, told)


def restore(stores: Stores, path: Path) -> Restored:
    """Replace the conversations with a backup's. The next scan reads in any that came after it."""
    archive.describe(path)  # so that a mistyped name creates nothing
    stores.project.make_folders()
    restored = stores.conversation_backups.restore(path)
    search_again(stores)
    return restored


def repair(stores: Stores) -> Iterator[str]:
    """Mend a store that is missing or damaged, and yield a sentence on what was done."""
    store, backups = stores.conversations, stores.conversation_backups
    if restored := backups.bring_back():
        yield f"restored the conversations from {restored.backup.path}"
    elif store.exists() and _is_damaged(stores):
        with suppress(DamagedError), store.writing() as snapshot:
            check_pages(snapshot.connection)
            indexing.rebuild(snapshot)
        if not _is_damaged(stores):
            yield "rebuilt the search index of the conversations"
            return
        if last := backups.shelf.latest(intact=True):
            kept = backups.restore(Path(last.path)).replaced
            yield f"restored the conversations from {last.path}; the damaged store is {kept}"
        else:
            store.close()
            kept = str(copy.set_aside(store.writer))
            yield f"started a new conversation store, as there is no backup; the old one is {kept}"
        search_again(stores)


def search_again(stores: Stores) -> None:
    """Have the next search find every transcript, since the store may now lack some."""
    for client in capture.clients(stores.project):
        capture.note_searched(stores.project, client, 0)


def _is_damaged(stores: Stores) -> bool:
    try:
        with stores.conversations.read() as snapshot:
            checks.check_everything(snapshot)
    except DamagedError:
        return True
    return False
