"""Automatic backups. Whoever writes facts looks after them, so they need no daemon."""

import logging
import time
from datetime import UTC, datetime

from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import AUTOMATIC
from glia_workers.core.errors import BusyError, DamagedError, GliaError
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.core.stores import Stores
from glia_workers.core.system import files

# Some 3,000 short facts. A store this small is backed up in the time that a process takes to start,
# so a writer does it on its way out, and then nothing at all is at risk.
SMALL_BYTES = 5 * 2**20
_LOOK_SECONDS = 5.0
_log = logging.getLogger(__name__)


class AutoBackup:
    def __init__(self, stores: Stores, interval: float) -> None:
        self._stores = stores
        self._interval = interval
        self._next_look = 0.0

    def take_if_due(self) -> None:
        """Back up each store that has changed and whose last backup is old. Cheap when none is."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + min(_LOOK_SECONDS, self._interval)
            for store in self._stores.existing_facts():
                self._back_up(store, self._interval, patience=0)

    def take_on_exit(self) -> None:
        for store in self._stores.existing_facts():
            if size_of(store.path) <= SMALL_BYTES:
                self._back_up(store, 0, patience=2)

    def _back_up(self, store: FactStore, interval: float, patience: float) -> None:
        shelf = self._stores.shelves[store.scope]
        try:
            if not is_due(store, shelf.latest(), interval):
                return
            with files.exclusive(store.path.with_name("backup.lock"), patience):
                if is_due(store, shelf.latest(), interval):
                    shelf.take(store.copy_to, AUTOMATIC)
        except BusyError:
            pass  # another process is at it
        except (GliaError, OSError) as error:
            # The fact itself is safe, so this must not fail the write that led here.
            # Damage is found in the copy, which is the same as the store.
            cause = store.reader.damaged(error.detail) if isinstance(error, DamagedError) else error
            _log.warning("the automatic backup failed: %s", cause)
            self._next_look = time.monotonic() + max(self._interval, _LOOK_SECONDS)


def is_due(store: FactStore, last: Backup | None, interval: float) -> bool:
    with store.read() as snapshot:
        if last is None or last.epoch != snapshot.epoch:
            return snapshot.count("facts") > 0
        if last.revision == snapshot.revision:
            return False
    age = datetime.now(UTC) - datetime.fromisoformat(last.created_at)
    return not 0 <= age.total_seconds() < interval
