"""Ignore files that git does not read for us: `.gliaignore`, and `.gitignore` outside git."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from glia_workers.core.extract.opt_ins import OptIn
from glia_workers.core.text.decoding import decode

ANY_NAME = "0f1e2d3c"  # a file name that only a rule for everything in its folder would match


def compile_patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Compile gitignore patterns. A line that is not valid matches nothing, as in git."""
    valid = []
    for line in lines:
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return GitIgnoreSpec.from_lines(valid)


class _IgnoreFile(NamedTuple):
    """The rules of one ignore file."""

    folder: str
    spec: GitIgnoreSpec
    opt_ins: list[OptIn]

    def inner(self, path: str) -> str:
        """Return a path from the root as this file's rules see it."""
        return path[len(self.folder) :].lstrip("/")


class IgnoreFiles:
    """The ignore files of one name throughout a tree. The nearest with a matching rule decides."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._name = name
        self._files: dict[str, list[_IgnoreFile]] = {}
        self._spared: dict[tuple[str, str], GitIgnoreSpec] = {}

    def ignores(self, path: str, *, sparing: str = "") -> bool | None:
        """Return whether a path is ignored, or None if no rule matches it.

        A folder's path must end in a slash. `sparing` is a folder above the path: the rules that
        match everything in that folder do not count.
        """
        for file in self._files_above(path):
            is_above = sparing and len(file.folder) <= len(sparing)
            spec = self._without_rules_for(sparing, file) if is_above else file.spec
            if (verdict := spec.check_file(file.inner(path)).include) is not None:
                return verdict
        return None

    def opts_in(self, path: str) -> bool:
        """Return whether a line opts in this very file or folder."""
        files = self._files_above(path)
        return any(line.names(file.inner(path)) for file in files for line in file.opt_ins)

    def opts_in_below(self, folder: str) -> bool:
        """Return whether a line above a folder opts in something inside it."""
        files = self._files_above(folder)
        return any(line.is_below(file.inner(folder)) for file in files for line in file.opt_ins)

    def _without_rules_for(self, folder: str, file: _IgnoreFile) -> GitIgnoreSpec:
        """Return a file's rules, less those that match everything in a folder."""
        if (folder, file.folder) not in self._spared:
            anything = file.inner(f"{folder}/{ANY_NAME}")
            kept = [rule for rule in file.spec.patterns if not rule.match_file(anything)]
            self._spared[folder, file.folder] = GitIgnoreSpec(kept)
        return self._spared[folder, file.folder]

    def _files_above(self, path: str) -> list[_IgnoreFile]:
        """Return the ignore files in the folders above a path, nearest first."""
        unseen = [path.rstrip("/").rpartition("/")[0]]
        while unseen[-1] and unseen[-1] not in self._files:
            unseen.append(unseen[-1].rpartition("/")[0])
        above: list[_IgnoreFile] = []
        for each in reversed(unseen):
            if each not in self._files:
                self._files[each] = [*self._read(each), *above]
            above = self._files[each]
        return above

    def _read(self, folder: str) -> list[_IgnoreFile]:
        """Return a folder's ignore file as a list of one, or an empty list."""
        file = f"{self._root}/{folder}/{self._name}"
        with suppress(OSError):
            if os.path.lexists(file) and Path(file).is_file():
                lines = (decode(Path(file).read_bytes()) or "").split("\n")
                opt_ins = list(filter(None, map(OptIn.parse, lines)))
                return [_IgnoreFile(folder, compile_patterns(lines), opt_ins)]
        return []
