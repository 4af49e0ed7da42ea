"""The part of `Memory` that indexes, runs processes, reports, and looks after the stores."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from glia_workers.client.opened import Opened, PathLike
from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.errors import InputError
from glia_workers.core.project.paths import require_scope

if TYPE_CHECKING:
    from glia_workers.core.backup.recovery import Restored
    from glia_workers.core.project.settings import Configuration
    from glia_workers.tasks.admin.doctor import Health
    from glia_workers.tasks.admin.maintenance import Compacted
    from glia_workers.tasks.admin.status import Stats, Status
    from glia_workers.tasks.admin.team_transfer import Moved
    from glia_workers.tasks.facts.brain_sync import Merged
    from glia_workers.tasks.index.scan import Scanned
    from glia_workers.tasks.pipeline.pipeline import Progress
    from glia_workers.tasks.process.presence import Process
    from glia_workers.tasks.queue.ledger import JobReport


class Operating(Opened):
    def init(self) -> Merged | None:
        """Create the memory, or bring it to the current format. Merges `brain.ndjson`."""
        from glia_workers.tasks.facts import brain_sync

        self._pipeline.initialise(migrate=True)
        return brain_sync.merge_if_possible(self._pipeline)

    def scan(
        self,
        *paths: PathLike,
        force: bool = False,
        dry_run: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Scanned:
        """Make the index match the disk, in the whole project or at these paths."""
        from glia_workers.tasks.index import scan, survey

        under = [self._project.relative(path) for path in paths] or [""]
        for name in under:
            if not os.path.lexists(self.root / name) and not survey.states(
                self._stores.index, [name]
            ):
                raise InputError(f"there is no {name} in {self.root}")
        if dry_run:
            return scan.rehearse(self._pipeline, under, force=force)
        return scan.scan(self._pipeline, under, force=force, workers=workers, progress=progress)

    def up(
        self, *, workers: int | None = None, detach: bool = True, attached: bool = False
    ) -> list[Process]:
        """Start a watcher and workers in the background, or run them until told to stop."""
        from glia_workers.core.project import settings
        from glia_workers.tasks.daemons import supervisor

        count = settings.load(self._project, workers=workers).workers
        if detach and not attached:
            return supervisor.detach(self._pipeline, count)
        supervisor.supervise(self._pipeline, count, attached=attached)
        return []

    def kept_current(self) -> AbstractContextManager[None]:
        """Within this block a watcher and workers run, shared with any others who ask for them."""
        from glia_workers.tasks.daemons import autostart

        return autostart.keeping(self._live.project)

    def behind(self) -> int | None:
        """How many files are waiting to be indexed. None if no watcher has counted them yet."""
        from glia_workers.tasks.admin import status

        return status.behind(self._project)

    def down(self) -> bool:
        """Stop what `up` started. Returns whether it was running."""
        from glia_workers.tasks.daemons import supervisor

        return supervisor.shut_down(self._project)

    def watch(self, *, attached: bool = False) -> None:
        """Be the watcher until told to stop, or, if `attached`, until stdin closes."""
        from glia_workers.tasks.daemons import watcher

        watcher.watch(self._pipeline, attached=attached)

    def worker(self, *, attached: bool = False) -> None:
        """Be a worker until told to stop, or, if `attached`, until stdin closes."""
        from glia_workers.tasks.daemons import worker

        worker.work(self._pipeline, attached=attached)

    def status(self) -> Status:
        from glia_workers.tasks.admin import status

        return status.status(self._stores)

    def stats(self) -> Stats:
        from glia_workers.tasks.admin import status

        return status.stats(self._stores)

    def jobs(self, *, state: str | None = None, limit: int = -1) -> list[JobReport]:
        """The jobs that are not done, failed ones first."""
        from glia_workers.tasks.admin import status

        return status.jobs(self._project, state, limit)

    def retry_jobs(self, *ids: str) -> list[JobReport]:
        """Run these failed jobs again, or all of them. Returns those that are still not done."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.retry(self._pipeline, ids)

    def drop_jobs(self, *ids: str) -> list[JobReport]:
        """Discard these failed jobs, or all of them, and return what was discarded."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.drop(self._pipeline, ids)

    def config(self) -> Configuration:
        """Each setting's value and where it came from."""
        from glia_workers.core.project import settings

        return settings.describe(self._project)

    def backup(self, dest: PathLike | None = None, *, scope: str = "project") -> Backup:
        """Save the facts to a folder or a new file, by default beside the automatic backups."""
        from glia_workers.tasks.admin import maintenance

        named = None if dest is None else os.fspath(dest)
        return maintenance.back_up(self._live, require_scope(scope), named)

    def backups(self, *, scope: str = "project") -> list[Backup]:
        """Newest first, each with its checksum verified."""
        listed = self._live.shelves[require_scope(scope)].listed()
        return [replace(backup, intact=archive.is_intact(backup)) for backup in listed]

    def find_backup(self, file: PathLike, *, scope: str = "project") -> Backup:
        """What a backup file, or "latest", says of itself."""
        return archive.describe(self._live.find_backup(file, require_scope(scope)))

    def restore(self, file: PathLike, *, scope: str = "project") -> Restored:
        """Replace the facts with those of a verified backup, and keep what it replaces."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.restore(self._live, file, require_scope(scope))

    def push_facts(self, *, replace: bool = False) -> Moved:
        """Move the facts in `.glia/` to the team's server. Only with `replace` can any be lost."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=True, overwrite=replace)

    def pull_facts(self, *, replace: bool = False) -> Moved:
        """Move the facts on the team's server back to `.glia/`, likewise."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=False, overwrite=replace)

    def doctor(
        self, *, deep: bool = False, repair: bool = False, progress: Progress | None = None
    ) -> Health:
        """Check the memory. `repair` first rebuilds whatever is damaged, and implies `deep`."""
        from glia_workers.tasks.admin import doctor, maintenance

        if repair:
            return maintenance.repair(self._pipeline, progress)
        return doctor.examine(self._stores, deep=deep)

    def compact(self) -> Compacted:
        """Give back the disk space that deletions freed."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.compact(self._pipeline)
