"""The backups of a project's conversations. They are files of their own, beside those of its facts.

What the user forgot stays forgotten: deleting a conversation replaces every backup on the shelf,
and restoring any other applies the store's list of forgotten conversations to it.
"""

from contextlib import AbstractContextManager, closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import CONVERSATIONS, Backup
from glia_workers.core.backup.recovery import Restored
from glia_workers.core.backup.shelf import AUTOMATIC, BEFORE_RESTORE, Shelf
from glia_workers.core.errors import DamagedError, InputError
from glia_workers.core.store.conversations.store import ConversationStore
from glia_workers.core.store.sqlite import copy
from glia_workers.core.system import files

_WAIT_SECONDS = 30  # for another process's backup, when ours cannot be left out


class ConversationBackups:
    """Takes, restores and replaces the backups of one conversation store."""

    def __init__(self, store: ConversationStore, folder: Path) -> None:
        self._store = store
        self.shelf = Shelf(folder, CONVERSATIONS)

    def lost(self) -> Backup | None:
        """Return the last backup of a store that is missing."""
        if self._store.exists():
            return None
        latest = self.shelf.latest(intact=True)
        return None if self._store.exists() else latest

    def bring_back(self) -> Restored | None:
        """Restore a store that is missing, so that a new one never takes its place unnoticed."""
        if not self.lost():
            return None
        with self._lock(_WAIT_SECONDS):
            return self._restore(Path(lost.path)) if (lost := self.lost()) else None

    def is_due(self, interval: float) -> bool:
        """Return whether the store has changed since its last backup, and that is so old."""
        last = self.shelf.latest()
        with self._store.read() as snapshot:
            if last is None or last.epoch != snapshot.epoch:
                return snapshot.revision > 0
            if last.revision == snapshot.revision:
                return False
        age = datetime.now(UTC) - datetime.fromisoformat(last.created_at)
        return not 0 <= age.total_seconds() < interval

    def take_if_due(self, interval: float, patience: float) -> None:
        """Take an automatic backup if one is due. Raise BusyError if another process is at it."""
        if self._store.exists() and self.is_due(interval):
            with self._lock(patience):
                if self.is_due(interval):
                    self._take(AUTOMATIC)

    def take(self, reason: str, destination: str | None = None) -> Backup:
        with self._lock(_WAIT_SECONDS):
            return self._take(reason, destination)

    def replace_all(self) -> None:
        """Take a new backup, and delete every other copy that glia has made of the store."""
        path = self._store.path
        with self._lock(_WAIT_SECONDS):
            new = Path(self._take(AUTOMATIC).path)
            with files.reporting(f"delete a backup in {self.shelf.folder}"):
                for old in [
                    *self.shelf.folder.iterdir(),
                    *path.parent.glob(f"{path.name}.damaged-*"),
                ]:
                    if old != new and old.is_file():
                        old.unlink(missing_ok=True)

    def restore(self, path: Path) -> Restored:
        """Replace the conversations with those of a backup, and keep a copy of what was there."""
        # A store that is missing is brought back first, for its list of what was forgotten.
        if (restored := self.bring_back()) and Path(restored.backup.path) == path:
            return restored
        with self._lock(_WAIT_SECONDS):
            return self._restore(path)

    def _restore(self, path: Path) -> Restored:
        from glia_workers.core.store.conversations import checks, writes

        live, kept = self._store, []

        def keep_what_is_there() -> None:
            """Run once nobody else can write to the live store."""
            with live.read() as old, incoming.writing() as new:
                writes.copy_forgotten(old, new)
            incoming.close()
            kept.append(self._take(BEFORE_RESTORE).path)

        with (
            files.reporting(f"write to {live.path.parent}"),
            files.large_scratch(live.path.parent) as draft,
            closing(ConversationStore(draft)) as incoming,
        ):
            about = archive.unpack(path, draft)
            if about.scope != CONVERSATIONS:
                raise InputError(f"{path} is a backup of {about.scope} facts, not of conversations")
            try:
                with incoming.writing() as snapshot:  # a new epoch makes readers drop their caches
                    checks.check_everything(snapshot)
                    snapshot.connection.execute("UPDATE meta SET epoch = lower(hex(randomblob(8)))")
            except DamagedError as error:
                raise archive.refusal(path, error.detail) from error
            incoming.close()
            if not live.exists():
                copy.set_aside(live.writer, draft)
                return Restored(about, None)
            try:
                copy.overwrite(live.writer, draft, keep_what_is_there)
            except DamagedError:
                with suppress(DamagedError), live.read() as old, incoming.writing() as new:
                    writes.copy_forgotten(old, new)
                incoming.close()
                live.close()
                kept = [str(copy.set_aside(live.writer, draft))]
        return Restored(about, kept[0])

    def _take(self, reason: str, destination: str | None = None) -> Backup:
        try:
            return self.shelf.take(self._store.copy_to, reason, destination)
        except DamagedError as error:  # found in the copy, which is the same as the store
            raise self._store.reader.damaged(error.detail) from error

    def _lock(self, patience: float) -> AbstractContextManager[object]:
        """Return the lock that keeps a backup from outliving a deletion that it did not see."""
        return files.exclusive(Path(f"{self._store.path}.backup-lock"), patience)
