"""The stores that one project reads and writes, and the backups of its facts."""

import os
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import BEFORE_MIGRATION, Shelf
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.project import SCOPES, Project
from glia_workers.core.store import durable
from glia_workers.core.store.facts import FactStore
from glia_workers.core.store.index import Index


class Stores:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.index = Index(project.index)
        self.shelves = {scope: Shelf(project.backups(scope), scope) for scope in SCOPES}
        self.facts = {
            scope: FactStore(
                project.store(scope), scope, partial(shelf.take, reason=BEFORE_MIGRATION)
            )
            for scope, shelf in self.shelves.items()
        }

    def existing_facts(self) -> list[FactStore]:
        return [store for store in self.facts.values() if store.exists()]

    def writable_facts(self, scope: str) -> FactStore:
        """A scope's store, created if it is missing."""
        store = self.facts[scope]
        if not store.exists():
            with durable.reporting(f"create {store.path}"):
                if scope == "global":
                    durable.make_private_folder(self.project.home)
                elif lost := self.lost():
                    # The new store must not make everyone forget that there was an old one.
                    self.project.lost_facts.touch(mode=0o600)
                    self.project.lost_facts.write_bytes(os.fsencode(lost.path))
        store.create()
        return store

    def lost(self) -> Backup | None:
        """The last backup of a project store that was deleted and has not been restored."""
        with suppress(OSError, GliaError):
            return archive.describe(Path(os.fsdecode(self.project.lost_facts.read_bytes())))
        if self.facts["project"].exists():
            return None
        latest = self.shelves["project"].latest()
        # Another process may have just made both the store and its first backup.
        return latest if latest and latest.facts and not self.facts["project"].exists() else None

    def lost_note(self) -> str | None:
        if (lost := self.lost()) is None:
            return None
        marker = self.project.lost_facts
        afresh = f" (or delete {marker} to go on without them)" if marker.exists() else ""
        return (
            f"this project's facts were deleted, but a backup of {lost.created_at[:10]} has "
            f"{lost.facts:,}; run `glia restore {shlex.quote(lost.path)}`{afresh}"
        )

    def find_backup(self, name: str | os.PathLike[str], scope: str) -> Path:
        """A backup's path, from a path, a name on the scope's shelf, or `latest`."""
        shelf = self.shelves[scope]
        if name != "latest":
            path = Path(name).expanduser()
            return (
                shelf.folder / path
                if not path.exists() and (shelf.folder / path).exists()
                else path
            )
        found = (self.lost() if scope == "project" else None) or shelf.latest()
        if found is None:
            raise InputError(f"there is no backup in {shelf.folder}; `glia backup` makes one")
        return Path(found.path)

    def close(self) -> None:
        self.index.close()
        for store in self.facts.values():
            store.close()


class BackupStores(Stores):
    """A verified private copy of one backup, in place of all the live stores."""

    def __init__(self, project: Project, name: str | os.PathLike[str]) -> None:
        from tempfile import TemporaryDirectory

        path = Stores(project).find_backup(name, "project")
        self._folder = TemporaryDirectory(prefix="glia-backup-")
        private = Project(Path(self._folder.name), Path(self._folder.name))
        super().__init__(private)
        try:
            with durable.reporting(f"unpack {path} in {private.root}"):
                private.make_folders()
                self.backup = archive.unpack(path, private.root / "unpacked")
                (private.root / "unpacked").rename(private.store(self.backup.scope))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
