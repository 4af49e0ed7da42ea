"""Automatic backups. Whoever writes facts looks after them, so they need no daemon."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import AUTOMATIC
from glia_workers.core.errors import BusyError, DamagedError, GliaError
from glia_workers.core.store.conversations.store import ConversationStore
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.core.stores import Stores
from glia_workers.core.system import files

# Some 3,000 short facts. A store this small is backed up in the time that a process takes to start,
# so a writer does it on its way out, and then nothing at all is at risk.
SMALL_BYTES = 5 * 2**20
_CHECK_SECONDS = 5.0  # between checks of whether a backup is due
_log = logging.getLogger(__name__)


class AutoBackup:
    """Automatic backups of a project's facts and conversations, due every `interval` seconds."""

    def __init__(self, stores: Stores, interval: float) -> None:
        self._stores = stores
        self._interval = interval
        self._next_check = 0.0

    def take_if_due(self) -> None:
        """Back up each store that has changed and whose last backup is old. Cheap when none is."""
        if time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + min(_CHECK_SECONDS, self._interval)
            for store in self._stores.existing_facts():
                self._back_up(store, self._interval, patience=0)
            self.take_of_conversations(self._interval, patience=0)

    def take_now(self, store: FactStore) -> None:
        """Back up a store if it has changed, however new its last backup is."""
        self._back_up(store, 0, patience=2)

    def take_on_exit(self) -> None:
        """Back up each small store that has changed, however new its last backup is."""
        for store in self._stores.existing_facts():
            if size_of(store.path) <= SMALL_BYTES:
                self.take_now(store)
        if size_of(self._stores.conversations.path) <= SMALL_BYTES:
            self.take_of_conversations(0, patience=2)

    def take_of_conversations(self, interval: float, patience: float) -> None:
        """Back up the conversations if they have changed, and their last backup is so old."""
        with self._never_failing(self._stores.conversations):
            self._stores.conversation_backups.take_if_due(interval, patience)

    def _back_up(self, store: FactStore, interval: float, patience: float) -> None:
        """Back up one store if that is due."""
        shelf = self._stores.shelves[store.scope]
        with self._never_failing(store):
            if not is_due(store, shelf.latest(), interval):
                return
            with files.exclusive(store.path.with_name("backup.lock"), patience):
                if is_due(store, shelf.latest(), interval):
                    shelf.take(store.copy_to, AUTOMATIC)

    @contextmanager
    def _never_failing(self, store: FactStore | ConversationStore) -> Iterator[None]:
        """Log a backup's failure, and never raise it."""
        try:
            yield
        except BusyError:
            pass  # another process is taking the backup
        except (GliaError, OSError) as error:
            # The fact itself is safe, so this must not fail the write that led here.
            # Damage is found in the copy, which is the same as the store.
            cause = store.reader.damaged(error.detail) if isinstance(error, DamagedError) else error
            _log.warning("the automatic backup failed: %s", cause)
            self._next_check = time.monotonic() + max(self._interval, _CHECK_SECONDS)


def is_due(store: FactStore, last: Backup | None, interval: float) -> bool:
    """Return whether a store has changed since its last backup, and that is `interval` old.

    A store that has no backup of its own is due as soon as it has a fact.
    """
    with store.read() as snapshot:
        if last is None or last.epoch != snapshot.epoch:
            return snapshot.count("facts") > 0
        if last.revision == snapshot.revision:
            return False
    age = datetime.now(UTC) - datetime.fromisoformat(last.created_at)
    return not 0 <= age.total_seconds() < interval
