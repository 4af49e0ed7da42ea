"""What the parts of `Memory` share. Whatever writes is imported on first use, for readers' sake."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Self

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import brain
from glia_workers.core.project.paths import Project, require_scope
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.stores import BackupStores, Stores

if TYPE_CHECKING:
    from glia_workers.tasks.pipeline.pipeline import Pipeline

PathLike = str | os.PathLike[str]


class Opened:
    def __init__(
        self, project: Project, backup: PathLike | None = None, scope: str | None = None
    ) -> None:
        if not isinstance(project, Project):
            raise TypeError("open a memory with Memory.open(path)")
        self._project = project
        self._stores = Stores(project) if backup is None else BackupStores(project, backup, scope)
        self._meaning = Meaning(self._stores.vectors)
        self._loaded: Pipeline | None = None
        self._loading = threading.Lock()

    @classmethod
    def open(
        cls, path: PathLike | None = None, *, backup: PathLike | None = None, scope: str = "project"
    ) -> Self:
        """The project at `path`, else at GLIA_WORKSPACE, else around the current folder.

        Nothing is created until the first write. With `backup`, a file or the "latest" of `scope`,
        the facts of that backup are read instead, and nothing can be written.
        """
        return cls(Project.find(path), backup, require_scope(scope))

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

    @property
    def is_shared(self) -> bool:
        """Whether the project's facts live on a team's server."""
        return self._project.team is not None

    def has_store(self, scope: str = "project") -> bool:
        return self._stores.facts[require_scope(scope)].exists()

    def notes(self, *, writing: bool = False) -> list[str]:
        """What anyone who is about to use this memory should be told first."""
        if isinstance(self._stores, BackupStores):
            return []
        notes = [*self._team_notes(), *self._stores.lost_notes()]
        if writing:
            return notes
        snapshot = self._project.brain_file
        if not notes and not self._stores.index.exists() and not self.has_store():
            then = f" and load {snapshot.name}" if snapshot.exists() else ", or `glia learn`"
            return [f"{self.root} has no memory yet; run `glia scan` to index it{then}"]
        if snapshot.exists() and not brain.is_merged(
            self._project, self._stores.facts["project"].epoch()
        ):
            notes.append(f"{snapshot.name} is not merged yet; run `glia scan`")
        return notes

    def _team_notes(self) -> list[str]:
        team = self._stores.facts["project"]
        if not team.first_fault():
            return self._stores.hidden_notes()
        from glia_workers.tasks.admin import status

        missing = "The project's facts are those that this machine last saw"
        with team.held() as snapshot:
            if not snapshot.stamp:
                missing = "The project's facts are missing, as this machine has no copy of them"
        if waiting := status.undelivered(self._project):
            missing += f", without the changes that wait in its queue ({waiting:,})"
        return [f"{team.fault}. {missing}"]

    @property
    def _live(self) -> Stores:
        if isinstance(self._stores, BackupStores):
            raise InputError("a backup can only be read; `glia restore` makes it the live memory")
        return self._stores

    @property
    def _pipeline(self) -> Pipeline:
        from glia_workers.tasks.pipeline.pipeline import Pipeline

        with self._loading:
            self._loaded = self._loaded or Pipeline(self._live)
            return self._loaded
