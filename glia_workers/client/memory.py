"""The one facade. Whatever writes is imported on first use, so that a reader starts quickly."""

from __future__ import annotations

import builtins
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from glia_workers.core import factfile
from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.errors import InputError
from glia_workers.core.fact import Fact, draft
from glia_workers.core.project import Project, require_scope
from glia_workers.core.recall import context, listing
from glia_workers.core.recall.context import Context
from glia_workers.core.recall.filters import FilterKeywords, Filters
from glia_workers.core.recall.results import Recall
from glia_workers.core.recall.search import search
from glia_workers.core.store.facts import FactSnapshot, Learned
from glia_workers.core.store.index import ChangedFile, IndexSnapshot
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.core.times import Moment

if TYPE_CHECKING:
    from glia_workers.core.backup.recovery import Restored
    from glia_workers.core.settings import Configuration
    from glia_workers.tasks.doctor import Health
    from glia_workers.tasks.learning import Imported
    from glia_workers.tasks.ledger import JobReport
    from glia_workers.tasks.maintenance import Compacted
    from glia_workers.tasks.pipeline import Pipeline, Progress
    from glia_workers.tasks.presence import Process
    from glia_workers.tasks.scanning import Scanned
    from glia_workers.tasks.status import Stats, Status

PathLike = str | os.PathLike[str]


class Memory:
    """A project's memory. Safe to share between threads; always sees other processes' commits."""

    def __init__(self, project: Project, backup: PathLike | None = None) -> None:
        self._project = project
        self._stores = Stores(project) if backup is None else BackupStores(project, backup)
        self._loaded: Pipeline | None = None
        self._loading = threading.Lock()

    @classmethod
    def open(cls, path: PathLike | None = None, *, backup: PathLike | None = None) -> Self:
        """The project at `path`, else at GLIA_WORKSPACE, else around the current folder.

        Nothing is created until the first write. With `backup`, a file or "latest", the facts of
        that backup are read instead, and nothing can be written.
        """
        return cls(Project.find(path), backup)

    def close(self) -> None:
        if self._loaded:
            self._loaded.close()
        self._stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def root(self) -> Path:
        return self._project.root

    @property
    def exists(self) -> bool:
        """Whether there is anything to recall from, in the project or globally."""
        return self._stores.index.exists() or bool(self._stores.existing_facts())

    def has_store(self, scope: str = "project") -> bool:
        return self._stores.facts[require_scope(scope)].exists()

    def notes(self, *, writing: bool = False) -> builtins.list[str]:
        """What anyone who is about to use this memory should be told first."""
        if lost := self._stores.lost_note():
            return [lost]
        is_backup = isinstance(self._stores, BackupStores)
        if writing or is_backup or self._stores.index.exists() or self.has_store():
            return []
        return [f"{self.root} has no memory yet; run `glia scan` to index it, or `glia learn`"]

    # Reading

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        explore: bool = False,
        explain: bool = False,
        **filters: Unpack[FilterKeywords],
    ) -> Recall:
        """The facts and code that best match a query. Writes nothing and waits for no writer."""
        chosen = self._filters(filters)
        with self._snapshots(chosen) as (facts, index):
            found = search(
                facts, index, query, chosen, limit=limit, explore=explore, explain=explain
            )
        return replace(found, notes=[*self.notes(), *found.notes])

    def context(
        self, query: str | None = None, *, budget: int = 2000, **filters: Unpack[FilterKeywords]
    ) -> Context:
        """Text for a prompt within `budget` tokens: about a query, or for starting work."""
        if query and query.strip():
            found = self.recall(query, limit=min(max(budget // 40, 10), 200), **filters)
            return replace(context.for_query(found.hits, budget), notes=found.notes)
        chosen = self._filters(filters)
        with self._snapshots(chosen) as (facts, index):
            return replace(context.at_start(facts, index, chosen, budget), notes=self.notes())

    def list(self, **filters: Unpack[FilterKeywords]) -> builtins.list[Fact]:
        """The live facts, oldest first."""
        chosen = self._filters(filters)
        with self._snapshots(chosen, code=False) as (facts, _):
            return listing.facts(facts, chosen)

    def changes(self, *, limit: int = 20) -> builtins.list[ChangedFile]:
        """The files that were indexed most recently, newest first."""
        with self._snapshots(Filters("code")) as (_, index):
            return index.changes(limit) if index else []

    # Writing

    def init(self) -> None:
        """Create the memory, or bring it to the current format. Safe to repeat."""
        self._pipeline.initialise(migrate=True)

    def learn(
        self,
        content: str,
        *,
        id: str | None = None,
        tags: Iterable[str] | None = None,
        source: str | None = None,
        layer: str | None = None,
        author: str | None = None,
        session: str | None = None,
        at: Moment | None = None,
        links: Iterable[str] | None = None,
        scope: str = "project",
        wait: bool = True,
    ) -> Learned:
        """Remember a fact. Returns once it is applied, or, without `wait`, durably queued.

        Learning an id again updates the fields that are given and keeps the rest.
        """
        from glia_workers.tasks import learning

        if layer == "episodic" and at is None and id is None:
            at = datetime.now(UTC)  # the same thing happening again is another episode
        labels = {"id": id, "source": source, "layer": layer, "author": author, "session": session}
        fact = draft({"content": content, "tags": tags, "at": at, "links": links, **labels})
        return learning.learn(self._pipeline, fact, require_scope(scope), wait=wait)

    def import_facts(
        self,
        facts: PathLike | bytes | Iterable[Mapping[str, object]],
        *,
        scope: str = "project",
        wait: bool = True,
        progress: Progress | None = None,
    ) -> Imported:
        """Learn many facts from a file, its bytes, or mappings. If one is bad, none is imported."""
        from glia_workers.tasks import learning

        if isinstance(facts, str | os.PathLike):
            drafts = factfile.parse(factfile.read_bytes(Path(facts)), os.fspath(facts))
        elif isinstance(facts, bytes):
            drafts = factfile.parse(facts, "the input")
        else:
            drafts = [draft(fact) for fact in facts]
        scope = require_scope(scope)
        return learning.learn_all(self._pipeline, drafts, scope, wait=wait, progress=progress)

    def scan(
        self,
        *paths: PathLike,
        force: bool = False,
        dry_run: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> Scanned:
        """Make the index match the disk, in the whole project or at these paths."""
        from glia_workers.tasks import scanning, survey

        under = [self._project.relative(path) for path in paths] or [""]
        for name in under:
            if not os.path.lexists(self.root / name) and not survey.states(
                self._stores.index, [name]
            ):
                raise InputError(f"there is no {name} in {self.root}")
        if dry_run:
            return scanning.rehearse(self._pipeline, under, force=force)
        return scanning.scan(self._pipeline, under, force=force, workers=workers, progress=progress)

    # Operating

    def up(self, *, workers: int | None = None, detach: bool = True) -> builtins.list[Process]:
        """Start a watcher and workers in the background, or run them until told to stop."""
        from glia_workers.core import settings
        from glia_workers.tasks import supervisor

        count = settings.load(self._project, workers=workers).workers
        if detach:
            return supervisor.detach(self._pipeline, count)
        supervisor.supervise(self._pipeline, count)
        return []

    def down(self) -> bool:
        """Stop what `up` started. Returns whether it was running."""
        from glia_workers.tasks import supervisor

        return supervisor.shut_down(self._project)

    def watch(self, *, attached: bool = False) -> None:
        """Be the watcher until told to stop, or, if `attached`, until stdin closes."""
        from glia_workers.tasks import watcher

        watcher.watch(self._pipeline, attached=attached)

    def worker(self, *, attached: bool = False) -> None:
        """Be a worker until told to stop, or, if `attached`, until stdin closes."""
        from glia_workers.tasks import worker

        worker.work(self._pipeline, attached=attached)

    def status(self) -> Status:
        from glia_workers.tasks import status

        return status.status(self._stores)

    def stats(self) -> Stats:
        from glia_workers.tasks import status

        return status.stats(self._stores)

    def jobs(self, *, state: str | None = None, limit: int = -1) -> builtins.list[JobReport]:
        """The jobs that are not done, failed ones first."""
        from glia_workers.tasks import status

        return status.jobs(self._project, state, limit)

    def retry_jobs(self, *ids: str) -> builtins.list[JobReport]:
        """Run these failed jobs again, or all of them. Returns those that fail once more."""
        from glia_workers.tasks import failures

        return failures.retry(self._pipeline, ids)

    def drop_jobs(self, *ids: str) -> builtins.list[JobReport]:
        """Discard these failed jobs, or all of them, and return what was discarded."""
        from glia_workers.tasks import failures

        return failures.drop(self._pipeline, ids)

    def config(self) -> Configuration:
        """Each setting's value and where it came from."""
        from glia_workers.core import settings

        return settings.describe(self._project)

    # Looking after it

    def backup(self, dest: PathLike | None = None, *, scope: str = "project") -> Backup:
        """Save the facts to a folder or a new file, by default beside the automatic backups."""
        from glia_workers.tasks import maintenance

        named = None if dest is None else os.fspath(dest)
        return maintenance.back_up(self._live, require_scope(scope), named)

    def backups(self, *, scope: str = "project") -> builtins.list[Backup]:
        """Newest first."""
        return self._live.shelves[require_scope(scope)].listed()

    def find_backup(self, file: PathLike, *, scope: str = "project") -> Backup:
        """What a backup file, or "latest", says of itself."""
        return archive.describe(self._live.find_backup(file, require_scope(scope)))

    def restore(self, file: PathLike, *, scope: str = "project") -> Restored:
        """Replace the facts with those of a verified backup, and keep what it replaces."""
        from glia_workers.tasks import maintenance

        return maintenance.restore(self._live, file, require_scope(scope))

    def doctor(
        self, *, deep: bool = False, repair: bool = False, progress: Progress | None = None
    ) -> Health:
        """Check the memory. `repair` first rebuilds whatever is damaged, and implies `deep`."""
        from glia_workers.tasks import doctor, maintenance

        if repair:
            return maintenance.repair(self._pipeline, progress)
        return doctor.examine(self._stores, deep=deep)

    def compact(self) -> Compacted:
        """Give back the disk space that deletions freed."""
        from glia_workers.tasks import maintenance

        return maintenance.compact(self._pipeline)

    @property
    def _live(self) -> Stores:
        if isinstance(self._stores, BackupStores):
            raise InputError("a backup can only be read; `glia restore` makes it the live memory")
        return self._stores

    @property
    def _pipeline(self) -> Pipeline:
        from glia_workers.tasks.pipeline import Pipeline

        with self._loading:
            self._loaded = self._loaded or Pipeline(self._live)
            return self._loaded

    def _filters(self, keywords: FilterKeywords) -> Filters:
        filters = Filters(**keywords)
        if filters.path and Path(filters.path).is_absolute():
            return replace(filters, path=self._project.relative(filters.path))
        return filters

    @contextmanager
    def _snapshots(
        self, filters: Filters, *, code: bool = True
    ) -> Iterator[tuple[builtins.list[FactSnapshot], IndexSnapshot | None]]:
        stores = [s for s in self._stores.existing_facts() if filters.wants_facts(s.scope)]
        index = self._stores.index
        with ExitStack() as stack:
            facts = [stack.enter_context(store.read()) for store in stores]
            has_code = code and filters.wants_code and index.exists()
            yield facts, stack.enter_context(index.read()) if has_code else None
