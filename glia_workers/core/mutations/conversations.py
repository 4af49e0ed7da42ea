"""Reading transcripts into the conversation store, and deleting from it. All is safe to repeat."""

import time
from collections.abc import Sequence
from pathlib import Path

from glia_workers.core.errors import BusyError, InputError
from glia_workers.core.extract.transcripts import reading
from glia_workers.core.extract.transcripts.reading import Transcript
from glia_workers.core.model.conversation import Reading
from glia_workers.core.store.conversations import writes
from glia_workers.core.store.conversations.store import ConversationStore
from glia_workers.core.stores import Stores
from glia_workers.core.system import git

_DAY = 86_400  # seconds


def read_in(stores: Stores, transcripts: Sequence[Transcript]) -> None:
    """Store what these transcripts have beyond their bookmarks. Small ones share a commit."""
    store, checkouts = _writable(stores), git.checkouts(stores.project.owner)
    while transcripts:
        outdated = _read_once(store, transcripts, checkouts)
        transcripts = [each for each in transcripts if each.source in outdated]


def forget(stores: Stores, ids: Sequence[str]) -> None:
    """Erase conversations from the store and its backups, and never read them in again."""
    with _writable(stores).writing() as snapshot:
        writes.forget(snapshot, ids)
    _erase_traces(stores)


def expire(stores: Stores, days: int | None) -> None:
    """Erase the conversations whose last turn is more than so many days old."""
    if days and (store := stores.conversations).exists():
        before = int(time.time()) - days * _DAY
        with store.read() as snapshot:
            is_due = snapshot.has_ended_before(before)
        if is_due:
            with store.writing() as snapshot:
                writes.expire(snapshot, before)
            _erase_traces(stores)


def _read_once(
    store: ConversationStore, transcripts: Sequence[Transcript], checkouts: list[Path]
) -> set[str]:
    """Read and commit, and return the sources that another process was reading too."""
    outdated: set[str] = set()
    waiting: list[Reading] = []
    size = 0
    for transcript in {each.source: each for each in transcripts}.values():
        with store.read() as snapshot:
            start = snapshot.bookmark(transcript.source)
        try:
            for stretch in reading.read(transcript, start, checkouts):
                waiting.append(stretch)
                size += sum(map(reading.weight, stretch.events))
                if size > reading.STRETCH_CHARACTERS:
                    outdated.update(each.source for each in store.commit(waiting))
                    waiting, size = [], 0
                    if transcript.source in outdated:
                        break
        except InputError:
            if Path(transcript.path).exists():  # else its client has deleted it, or not made it yet
                raise
    return outdated | {each.source for each in store.commit(waiting)}


def _writable(stores: Stores) -> ConversationStore:
    stores.project.make_folders()
    stores.conversation_backups.bring_back()
    stores.conversations.create()
    return stores.conversations


def _erase_traces(stores: Stores) -> None:
    """Take deleted words out of the backups and the write-ahead log."""
    stores.conversation_backups.replace_all()
    if not stores.conversations.writer.compact():
        raise BusyError(f"another process is still reading {stores.conversations.path}")
