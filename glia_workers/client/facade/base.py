"""What every part of `Memory` shares: its stores, its write path, and their lifetime."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from glia_workers.client.notices import notices
from glia_workers.core.errors import InputError
from glia_workers.core.model.note import Note
from glia_workers.core.project.paths import Project, require_scope
from glia_workers.core.recall.query.filters import FilterKeywords
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.reader import Reader, open_reader
from glia_workers.core.stores import BackupStores, Stores

if TYPE_CHECKING:
    from glia_workers.tasks.pipeline.pipeline import Pipeline

PathLike = str | os.PathLike[str]


class Base:
    """An open memory. The read path is ready at once, and the write path opens on first use."""

    # In an MCP server, the stamp at which it began. Its sessions end with its process.
    _serving_since: int | None = None

    def __init__(
        self, project: Project, backup: PathLike | None = None, scope: str | None = None
    ) -> None:
        if not isinstance(project, Project):
            raise TypeError("open a memory with Memory.open(path)")
        self._project = project
        self._stores = Stores(project) if backup is None else BackupStores(project, backup, scope)
        self._meaning = Meaning(self._stores.vectors)
        self._ranker = Ranker()
        self._open_pipeline: Pipeline | None = None
        self._global_pipeline: Pipeline | None = None
        self._pipeline_lock = threading.Lock()

    @classmethod
    def open(
        cls, path: PathLike | None = None, *, backup: PathLike | None = None, scope: str = "project"
    ) -> Self:
        """Open the project at `path`, else at GLIA_WORKSPACE, else around the current folder.

        Nothing is created until the first write. With `backup`, a file or the "latest" of `scope`,
        the facts of that backup are read instead, and nothing can be written.
        """
        return cls(Project.find(path), backup, require_scope(scope))

    def close(self) -> None:
        """Close the stores and the queue. Processes that `up` started keep running."""
        if self._open_pipeline:
            self._open_pipeline.close()
        if self._global_pipeline:
            self._global_pipeline.close()
            self._global_pipeline.stores.close()
        self._stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def root(self) -> Path:
        """The project's folder."""
        return self._project.root

    @property
    def exists(self) -> bool:
        """Whether there is anything to recall from, in the project or globally."""
        stores = self._stores
        return (
            stores.index.exists() or bool(stores.existing_facts()) or stores.conversations.exists()
        )

    @property
    def is_shared(self) -> bool:
        """Whether the project's facts live on a team's server."""
        return self._project.team is not None

    def has_store(self, scope: str = "project") -> bool:
        """Return whether the fact store of this scope, "project" or "global", has been created."""
        return self._stores.facts[require_scope(scope)].exists()

    def notes(self, *, writing: bool = False) -> list[str]:
        """Return what a user should be told first, such as that facts are missing.

        With `writing`, advice to scan is left out, and an earlier release's processes are named.
        """
        if isinstance(self._stores, BackupStores):
            return []
        found = notices(self._stores, writing=writing)
        if writing:  # a recall loads nothing of `tasks`
            from glia_workers.tasks.index import upgrade

            if advice := upgrade.advice(self._project):
                found.append(Note(advice))
        return self._for_caller(found)

    @property
    def _live(self) -> Stores:
        """The live stores. Raises InputError if this memory is a backup."""
        if isinstance(self._stores, BackupStores):
            raise InputError("a backup can only be read; `glia restore` makes it the live memory")
        return self._stores

    @property
    def _pipeline(self) -> Pipeline:
        """The write path, which is imported and opened on first use."""
        from glia_workers.tasks.pipeline.pipeline import Pipeline

        with self._pipeline_lock:
            self._open_pipeline = self._open_pipeline or Pipeline(self._live)
            return self._open_pipeline

    def _pipeline_for(self, *scopes: str | None) -> Pipeline:
        """Return the write path for these scopes. Global ones need no writable project."""
        from glia_workers.tasks.pipeline import global_queue

        if set(scopes) != {"global"} or not global_queue.is_read_only(self._live.project):
            return self._pipeline
        with self._pipeline_lock:
            if self._global_pipeline is None:
                self._global_pipeline = global_queue.open_pipeline(self._project)
            return self._global_pipeline

    def _read(self, filters: FilterKeywords) -> AbstractContextManager[Reader]:
        return open_reader(self._project, self._stores, filters)

    def _for_caller(self, notes: Iterable[str]) -> list[str]:
        """Turn notes into the plain strings that programs are given."""
        return [str(note) for note in notes]
