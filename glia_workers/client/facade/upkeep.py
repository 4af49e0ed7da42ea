"""The methods of `Memory` that report on it, back it up and repair it."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from glia_workers.client.facade.base import PathLike
from glia_workers.client.facade.reviewing import Reviewing
from glia_workers.core.backup import archive
from glia_workers.core.errors import DamagedError
from glia_workers.core.project.paths import require_scope

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.tasks.pipeline.pipeline import Progress


class Upkeep(Reviewing):
    """Reports, tidies, backs up and repairs."""

    def think(self, *, progress: Progress | None = None) -> results.Thought:
        """Finish queued facts, merge `brain.ndjson`, place facts in tiers, and find duplicates."""
        from glia_workers.tasks.upkeep import think

        return think.think(self._pipeline, progress)

    def status(self, *, review: bool = True) -> results.Status:
        """Report what is stored, which processes run, and which jobs wait or have failed.

        With `review`, also count what waits for a decision, which can take a second.
        """
        from glia_workers.tasks.admin import status

        found = status.status(self._stores)
        if review:
            with suppress(DamagedError):  # `doctor` reports that
                return replace(found, review=self.waiting())
        return found

    def stats(self) -> results.Stats:
        """Count the facts, files, chunks and relationships, and the bytes of each database."""
        from glia_workers.tasks.admin import status

        return status.stats(self._stores)

    def jobs(self, *, state: str | None = None, limit: int = -1) -> list[results.JobReport]:
        """Return the jobs that are not done, failed ones first, or only those in one `state`."""
        from glia_workers.tasks.admin import status

        return status.jobs(self._project, state, limit)

    def run_jobs(self) -> list[results.JobReport]:
        """Run the waiting jobs that need no model, and return those that are still not done.

        If a worker is running, all but the reading of conversations is left to it.
        """
        from glia_workers.tasks.conversations import reading_in
        from glia_workers.tasks.jobs.kinds import QUICK_KINDS
        from glia_workers.tasks.process import children, presence

        children.require_parents_folder()
        if self._project.queue.exists():
            reading_in.finish_queued(self._pipeline)
            if "worker" not in presence.current_roles(self._project):
                self._pipeline.drain(QUICK_KINDS)
        return self.jobs()

    def retry_jobs(self, *ids: str) -> list[results.JobReport]:
        """Run these failed jobs again, or all of them, and return those that are still not done."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.retry(self._pipeline, ids)

    def drop_jobs(self, *ids: str) -> list[results.JobReport]:
        """Discard these failed jobs, or all of them, and return what was discarded."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.drop(self._pipeline, ids)

    def config(self) -> results.Configuration:
        """Return each setting's value and where it came from."""
        from glia_workers.core.project import settings

        return settings.describe(self._project)

    def backup(self, dest: PathLike | None = None, *, scope: str = "project") -> results.Backup:
        """Save the facts to a folder or a new file, by default beside the automatic backups."""
        from glia_workers.tasks.admin import maintenance

        named = None if dest is None else os.fspath(dest)
        return maintenance.back_up(self._live, require_scope(scope), named)

    def backups(self, *, scope: str = "project") -> list[results.Backup]:
        """Return a scope's backups, newest first, each with its checksum verified."""
        listed = self._live.shelves[require_scope(scope)].listed()
        return [replace(backup, intact=archive.is_intact(backup)) for backup in listed]

    def find_backup(self, file: PathLike, *, scope: str = "project") -> results.Backup:
        """Describe a backup, given its file or "latest", without restoring it."""
        return archive.describe(self._live.find_backup(file, require_scope(scope)))

    def restore(self, file: PathLike, *, scope: str = "project") -> results.Restored:
        """Replace the facts with those of a verified backup, and keep what it replaces."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.restore(self._live, file, require_scope(scope))

    def doctor(
        self, *, deep: bool = False, repair: bool = False, progress: Progress | None = None
    ) -> results.Health:
        """Check the memory. `repair` first rebuilds whatever is damaged, and implies `deep`."""
        from glia_workers.tasks.admin import doctor, maintenance

        if repair:
            return maintenance.repair(self._pipeline, progress)
        return doctor.examine(self._stores, deep=deep)

    def compact(self) -> results.Compacted:
        """Give back the disk space that deletions freed."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.compact(self._pipeline)
