"""The symbolic links out of a project that the user lets the index follow.

The setting `follow_links` names the folders that links may lead into, and not the links, because a
repository decides where its own links point.
"""

# `os.path` answers False for a path that cannot be examined, where `Path` would raise.
# ruff: noqa: PTH112, PTH113, PTH114

import os
from collections.abc import Sequence
from pathlib import Path

from glia_workers.core.errors import ProjectError
from glia_workers.core.project.paths import STATE_FOLDER, Project

# Our own databases must never be opened as files: closing one would drop this process's locks.
STATE_FOLDERS = frozenset({STATE_FOLDER, ".git", ".hg", ".svn", ".jj"})


class Links:
    """Decides which links are followed. A link behind another never is, so every cycle ends."""

    def __init__(self, project: Project, allowed: Sequence[str]) -> None:
        self._root, self._home = project.root, project.home
        self._allowed = [Path(os.path.realpath(Path(folder).expanduser())) for folder in allowed]

    def follows(self, path: str) -> bool:
        """Return whether a path from the root is a link to a folder that the user has allowed.

        It stays so while that folder is missing.
        """
        target = self._target(path) if self._allowed else None
        return target is not None and any(map(target.is_relative_to, self._allowed))

    def advice(self, path: str) -> str:
        """Return the end of a message that says how to have a link followed, if it can be."""
        target = self._target(path)
        if target is None or not os.path.isdir(target) or self.follows(path):
            return ""
        where = self._home / "config.toml"
        return f"; to index it, add {target} to the list `follow_links` in {where}"

    def _target(self, path: str) -> Path | None:
        """Return where a link leads, or None if it is no link or may never be followed."""
        link = self._root / path
        if not os.path.islink(link) or os.path.realpath(link.parent) != str(link.parent):
            return None
        target = Path(os.path.realpath(link))
        overlaps_project = target.is_relative_to(self._root) or self._root.is_relative_to(target)
        is_state = target.is_relative_to(self._home) or not STATE_FOLDERS.isdisjoint(target.parts)
        return None if overlaps_project or is_state or os.path.isfile(target) else target


def indexed_path(project: Project, path: str | os.PathLike[str]) -> str:
    """Return a path as the index names it: like `Project.relative`, but through followed links."""
    try:
        return project.relative(path)
    except ProjectError as error:
        from glia_workers.core.project import settings  # a recall seldom needs pydantic

        links = Links(project, settings.load_trusted(project).follow_links)
        written = Path(os.path.normpath(project.root / path))
        parts = written.parts[len(project.root.parts) :]
        for depth in range(len(parts) if written.is_relative_to(project.root) else 0):
            link = "/".join(parts[: depth + 1])
            if links.follows(link):
                return "/".join(parts)
            if advice := links.advice(link):
                raise ProjectError(f"{error}{advice}") from None
        raise
