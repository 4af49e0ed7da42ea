"""The methods of `Memory` that build the index and run the processes that keep it current."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base, PathLike
from glia_workers.core.errors import InputError

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.tasks.pipeline.pipeline import Progress


class Indexing(Base):
    """Scans and embeds, and starts and stops the watcher and the workers."""

    def init(self) -> results.Merged | None:
        """Create the memory or bring it to the current format, and merge `brain.ndjson`."""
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
    ) -> results.Scanned:
        """Make the index match the disk, in the whole project or at these paths.

        `force` indexes unchanged files again, and `dry_run` only reports what would change.
        """
        from glia_workers.core.project import links
        from glia_workers.tasks.index import scan, survey

        under = [links.indexed_path(self._project, path) for path in paths] or [""]
        for name in under:
            is_on_disk = os.path.lexists(self.root / name)
            if not is_on_disk and not survey.states(self._stores.index, [name]):
                raise InputError(f"there is no {name} in {self.root}")
        if dry_run:
            return scan.dry_run(self._live, under, force=force)
        return scan.scan(self._pipeline, under, force=force, workers=workers, progress=progress)

    def embeddings(
        self,
        action: str = "status",
        *,
        model: str | None = None,
        weights: str | None = None,
        pooling: str | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
    ) -> results.Embeddings:
        """Turn semantic recall "on" or "off", or only ask for its "status", and return its state.

        `model` and its options go only with "on". Workers, or `think`, then do the embedding.
        """
        from glia_workers.tasks.jobs import embed
        from glia_workers.tasks.upkeep import model_jobs

        how = {"weights": weights, "pooling": pooling}
        how |= {"query_prefix": query_prefix, "passage_prefix": passage_prefix}
        if action not in ("on", "off", "status"):
            raise InputError(f"there is no action {action!r}; choose from on, off, status")
        if action != "on" and any(value is not None for value in (model, *how.values())):
            raise InputError("a model and its options go only with `on`")
        if action == "on":
            self._pipeline.initialise()
            embed.turn_on(self._live, model, **how)
            model_jobs.queue_embedding(self._pipeline)
        elif action == "off":
            embed.turn_off(self._live)
        return embed.state(self._stores)

    def up(
        self, *, workers: int | None = None, detach: bool = True, attached: bool = False
    ) -> list[results.Process]:
        """Start a watcher and workers in the background, and return their processes.

        Without `detach`, run them until told to stop. With `attached`, run them until stdin closes.
        They replace those of an earlier release.
        """
        from glia_workers.core.project import settings
        from glia_workers.tasks.daemons import supervisor
        from glia_workers.tasks.process import presence

        count = settings.load(self._project, workers=workers).workers
        found = presence.running(self._project)
        # An agent's supervisor gives way by itself, and its agent would only start it again.
        if any(p.role == "supervisor" and p.outdated and not p.attached for p in found):
            supervisor.shut_down(self._project)
        if detach and not attached:
            return supervisor.detach(self._pipeline, count)
        supervisor.supervise(self._pipeline, count, attached=attached)
        return []

    def kept_current(self) -> AbstractContextManager[None]:
        """Return a context in which a watcher and workers run, shared with others who ask."""
        from glia_workers.tasks.daemons import autostart

        return autostart.kept_running(self._live.project)

    def behind(self) -> int | None:
        """Return how many files wait to be indexed, or None if no watcher has counted them yet."""
        from glia_workers.tasks.admin import status

        return status.behind(self._project)

    def down(self) -> bool:
        """Stop what `up` started, and return whether it was running."""
        from glia_workers.tasks.daemons import supervisor

        return supervisor.shut_down(self._project)

    def watch(self, *, attached: bool = False) -> None:
        """Run the watcher in this process until told to stop or, if `attached`, stdin closes."""
        from glia_workers.tasks.daemons import watcher

        watcher.watch(self._pipeline, attached=attached)

    def worker(self, *, attached: bool = False) -> None:
        """Run a worker in this process until told to stop or, if `attached`, stdin closes."""
        from glia_workers.tasks.daemons import worker

        worker.work(self._pipeline, attached=attached)
