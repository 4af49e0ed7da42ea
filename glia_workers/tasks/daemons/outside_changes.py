"""Changes to what is indexed that raise no event in a watched folder, and so are looked for."""

# `os.path` answers False for a path that cannot be examined, where `Path` would raise.
# ruff: noqa: PTH114

import os
from pathlib import Path

from glia_workers.core.project.paths import Project
from glia_workers.core.system import file_stat, git
from glia_workers.core.system.git_rules import GitRules


class OutsideChanges:
    """The user's settings, git's rules and the targets of links, as they were when last read."""

    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._settings = project.home / "config.toml"
        self._settings_stat = file_stat.at(self._settings)
        self._repositories: dict[str, GitRules] = {}
        self._targets: dict[Path, int | None] = {}

    def include(self, folder: str) -> None:
        """Note what a watched folder depends on. Call it before looking inside the folder."""
        if is_link := os.path.islink(f"{self._root}/{folder}"):
            self._targets[self._root / folder] = _inode(self._root / folder)
        if is_link or not folder or os.path.lexists(f"{self._root}/{folder}/.git"):
            real = Path(os.path.realpath(self._root / folder))
            if git.top(real):
                self._repositories[folder] = GitRules(real)

    def have_happened(self) -> bool:
        """Return whether any of it has changed. It usually costs a few stats."""
        return (
            self._settings_stat != file_stat.at(self._settings)
            or any(inode != _inode(link) for link, inode in self._targets.items())
            or any(rules.have_changed() for rules in self._repositories.values())
        )


def _inode(link: Path) -> int | None:
    """Return the inode of the folder that a link leads to, or None while there is none."""
    try:
        return link.stat().st_ino
    except OSError:
        return None
