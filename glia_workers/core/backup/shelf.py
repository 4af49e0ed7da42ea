"""One store's backups: taking them, listing them, and deciding which to keep."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.errors import DamagedError, GliaError, InputError
from glia_workers.core.store.facts.store import Copier
from glia_workers.core.store.sqlite.database import Database, check_pages
from glia_workers.core.system import file_stat, files

_SUFFIX = ".db.zst"
MANUAL, AUTOMATIC = "manual", "automatic"
BEFORE_RESTORE, BEFORE_MIGRATION = "before-restore", "before-migration"
# Of the automatic backups, the newest in each of the last so many groups is kept. The last rule
# means that a fresh, nearly empty store cannot push out the backups of one that was lost.
_RETENTION: tuple[tuple[int, Callable[[Backup], str]], ...] = (
    (5, lambda backup: backup.path),
    (24, lambda backup: backup.created_at[:13]),  # hours
    (30, lambda backup: backup.created_at[:10]),  # days
    (10, lambda backup: backup.epoch),
)
_KEPT_BEFORE_A_CHANGE = 10  # backups that were taken before a restore or a migration


class Shelf:
    """The folder that holds the backups of one fact store, or of the conversation store."""

    def __init__(self, folder: Path, scope: str) -> None:
        self.folder = folder
        self.scope = scope
        self._intact: dict[tuple[str, str], bool] = {}  # by path and file stat

    def listed(self) -> list[Backup]:
        """Return the backups, newest first.

        A file whose header cannot be read is not listed, and so is never deleted.
        """
        backups = []
        for path in files.named(self.folder, f"*{_SUFFIX}"):
            with suppress(GliaError, OSError):
                backups.append(archive.describe(path))
        return sorted(backups, key=lambda backup: backup.created_at, reverse=True)

    def latest(self, *, intact: bool = False) -> Backup | None:
        """Return the newest backup, or the newest that is `intact`.

        One taken before a restore does not count, or restoring twice would undo the first.
        """
        backups = (backup for backup in self.listed() if backup.reason != BEFORE_RESTORE)
        return next((b for b in backups if not intact or self._is_intact(b)), None)

    def lost_marker(self, backup: Backup) -> Path:
        """Return the path of the file that marks this backup's store as lost."""
        return self.folder / f"lost-{backup.epoch}"

    def note_lost(self, backup: Backup) -> None:
        """Remember, where `git clean` cannot reach, that this backup's store was deleted."""
        with suppress(OSError):
            self.lost_marker(backup).touch(mode=0o600)

    def lost(self) -> list[Backup]:
        """Return the newest intact backup of each store that was noted as lost."""
        if not files.named(self.folder, "lost-*"):
            return []
        newest: dict[str, Backup] = {}
        for backup in self.listed():
            is_wanted = backup.epoch not in newest and self.lost_marker(backup).exists()
            if is_wanted and self._is_intact(backup):
                newest[backup.epoch] = backup
        return list(newest.values())

    def take(self, copy: Copier, reason: str, destination: str | None = None) -> Backup:
        """Back up to this shelf, or to a folder or a new file of the user's choice.

        Unless the backup is manual, the shelf's expendable backups are then deleted.
        """
        now = datetime.now(UTC)
        name = f"{now:%Y%m%dT%H%M%SZ}-{reason}-{os.urandom(3).hex()}{_SUFFIX}"
        path = self.folder / name if destination is None else _chosen_path(destination, name)
        with files.reporting(f"write a backup in {path.parent}"):
            files.make_private_folder(path.parent)
            with (
                files.large_scratch(path.parent) as database,
                files.large_scratch(path.parent) as packed,
            ):
                copy(database)
                when = now.isoformat(timespec="microseconds")
                summary = _summarise(database, self.scope)
                about = Backup(str(path), when, reason, self.scope, *summary)
                # Threads save a little time, but leave 10 MB in a process that goes on running.
                archive.write(database, about, packed, threads=0 if reason == AUTOMATIC else 2)
                about = replace(about, bytes=packed.stat().st_size)
                files.publish(packed, path)
            if reason != MANUAL:
                for old in expendable(self.listed()):
                    if old.path != about.path:  # which looks old if the clock was set back
                        Path(old.path).unlink(missing_ok=True)
        return about

    def keep_damaged(self, copy: Copier) -> Path:
        """Keep a plain copy of a damaged store for someone to examine, and return its path."""
        path = self.folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-damaged.db"
        with files.reporting(f"write to {self.folder}"):
            files.make_private_folder(self.folder)
            with files.large_scratch(self.folder) as database:
                copy(database)
                files.publish(database, path)
        return path

    def _is_intact(self, backup: Backup) -> bool:
        """Return whether a backup is intact, reading it only once while it is unchanged.

        Every recall asks this after a store was deleted.
        """
        try:
            key = backup.path, file_stat.of(Path(backup.path).stat())
        except OSError:
            return False
        if key not in self._intact:
            self._intact[key] = archive.is_intact(backup)
        return self._intact[key]


def expendable(newest_first: Sequence[Backup]) -> list[Backup]:
    """Return the backups that no rule of retention keeps. Manual ones are always kept.

    The rules count groups and ignore age, so a project that is left alone keeps all that it had.
    """
    automatic = [backup for backup in newest_first if backup.reason == AUTOMATIC]
    kept: set[Backup] = set()
    for count, group in _RETENTION:
        newest: dict[str, Backup] = {}
        for backup in automatic:
            newest.setdefault(group(backup), backup)
        kept.update(list(newest.values())[:count])
    before_changes = [b for b in newest_first if b.reason in (BEFORE_RESTORE, BEFORE_MIGRATION)]
    return [b for b in automatic if b not in kept] + before_changes[_KEPT_BEFORE_A_CHANGE:]


def _summarise(copy: Path, scope: str) -> tuple[int, int, str, int]:
    """Return the count of facts, format, epoch and revision of a store's copy, of any format."""
    with (
        closing(Database(copy, archive.schema_of(scope), writable=False)) as database,
        database.connected() as connection,
    ):
        check_pages(connection, quick=True)
        counted = "conversations" if scope == archive.CONVERSATIONS else "facts WHERE live"
        query = f"SELECT (SELECT count(*) FROM {counted}), epoch, revision FROM meta"
        if (found := connection.execute(query).get) is None:
            raise DamagedError("its revision is missing")
        facts, epoch, revision = found
        return facts, connection.pragma("user_version"), epoch, revision


def _chosen_path(destination: str, name: str) -> Path:
    """Return the path for a backup that the user sent to a folder or a new file."""
    path = Path(destination).expanduser().absolute()
    if path.is_dir() or destination.endswith(("/", os.sep)):
        return path / name
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists, and a backup never overwrites; name a folder or a new file"
        )
    return path
