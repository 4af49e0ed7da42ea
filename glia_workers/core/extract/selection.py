"""Choosing the files that belong in the index. Paths are from the root, with forward slashes."""

# `os.path` answers False for a path that cannot be examined, where `Path` would raise.
# ruff: noqa: PTH112, PTH114

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from glia_workers.core.extract import opt_ins
from glia_workers.core.extract.ignores import compile_patterns
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.extract.rules import YIELDING_REASONS, Rules, shown
from glia_workers.core.project.links import STATE_FOLDERS, Links
from glia_workers.core.project.paths import Project
from glia_workers.core.system import file_stat

IGNORE_FILES = (".gitignore", ".gliaignore")


class Found(NamedTuple):
    """A file to index, or a file or folder that is left out."""

    path: str  # a folder's ends in a slash
    excluded: str | None  # why it is left out, or None if it is wanted


class Selection:
    """The files of a project that are wanted in the index, by its ignore rules and settings."""

    def __init__(
        self, project: Project, exclude: Sequence[str], max_bytes: int, follow_links: Sequence[str]
    ) -> None:
        self.root = project.root
        self.max_bytes = max_bytes
        self.links = Links(project, follow_links)
        self._project = project
        self._exclude = compile_patterns(exclude)

    def walk(self, under: str = "") -> Iterator[Found]:
        """Yield every wanted file at or below a path, and every file or folder left out."""
        if not os.path.lexists(self.root / under):
            return
        rules, is_folder = self._rules([under]), self._is_folder(under)
        if under and ((reason := rules.reason_from_root(under, is_folder)) or not is_folder):
            yield Found(shown(under, is_folder), reason)
            return
        folders = [under]
        while folders:
            folder = folders.pop()
            try:
                children = self._children(folder)
            except OSError as error:
                yield Found(f"{folder}/", f"cannot be read: {error.strerror}")
                continue
            for path, is_folder in children:
                reason = rules.reason(path, is_folder)
                if is_folder and not reason:
                    folders.append(path)
                else:
                    yield Found(shown(path, is_folder), reason)

    def among(self, paths: Sequence[str]) -> set[str]:
        """Return those of these files that `walk` would want."""
        rules = self._rules(paths)
        return {path for path in paths if not rules.reason_from_root(path, is_folder=False)}

    def folders(self, under: Sequence[str]) -> Iterator[str]:
        """Yield the folders at or below these paths that may come to hold wanted files.

        Each is yielded before it is listed, so a caller that watches it then misses nothing in it.
        """
        rules = self._rules(under, folders_only=True)
        if "" in under:
            level = [""]
        else:
            tops = [top for top in under if self._is_folder(top) and not rules.reason_above(top)]
            level = rules.wanted_folders(tops)
        while level:
            below: list[str] = []
            for folder in level:
                yield folder
                with suppress(OSError):
                    below += [path for path, is_folder in self._children(folder) if is_folder]
            level = rules.wanted_folders(below)

    def advice(self, path: str, reason: str) -> str:
        """Return the end of a message that says how to bring in what was left out, if one can."""
        if reason not in YIELDING_REASONS:
            return ""
        return f"; to index it, add the line `{opt_ins.line_for(path)}` to .gliaignore"

    def stat(self, path: str) -> str | None:
        """Return a text that changes whenever the file may have changed, or None if it is gone."""
        try:
            return self.stat_of(os.lstat(f"{self.root}/{path}"))
        except OSError:
            return None

    def size(self, path: str) -> int:
        """Return how many bytes indexing the file would read."""
        try:
            size = os.lstat(f"{self.root}/{path}").st_size
        except OSError:
            return 0
        return size if size <= self.max_bytes else 0

    def stat_of(self, status: os.stat_result) -> str:
        """Return the file stat, followed by `RECIPE` and whether the file is too large."""
        return f"{file_stat.of(status)} {RECIPE:x} {status.st_size > self.max_bytes:x}"

    def _rules(self, about: Sequence[str], *, folders_only: bool = False) -> Rules:
        return Rules(self._project, self._exclude, self.links, about, folders_only=folders_only)

    def _is_folder(self, path: str) -> bool:
        """Return whether a path is a folder, or a link that is followed."""
        full = self.root / path
        return self.links.follows(path) if os.path.islink(full) else os.path.isdir(full)

    def _children(self, folder: str) -> list[tuple[str, bool]]:
        """Return the paths in a folder, each with whether it is a folder. State is left out."""
        children = []
        with os.scandir(f"{self.root}/{folder}") as listing:
            for entry in listing:
                if entry.name not in STATE_FOLDERS:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    is_folder = self.links.follows(path) if entry.is_symlink() else entry.is_dir()
                    children.append((path, is_folder))
        return sorted(children)
