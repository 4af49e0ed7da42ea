"""Ignore files that git does not read for us: `.gliaignore`, and `.gitignore` outside git."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from glia_workers.core.text.decoding import decode


def compile_patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Compile gitignore patterns. A line that is not valid matches nothing, as in git."""
    valid = []
    for line in lines:
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return GitIgnoreSpec.from_lines(valid)


class IgnoreFiles:
    """The ignore files of one name throughout a tree. The nearest with a matching rule decides."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._name = name
        self._specs: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}

    def ignores(self, path: str) -> bool | None:
        """Return whether a path is ignored, or None if no rule matches it.

        A folder's path must end in a slash.
        """
        for folder, spec in self._specs_for(path.rstrip("/").rpartition("/")[0]):
            verdict = spec.check_file(path[len(folder) :].lstrip("/")).include
            if verdict is not None:
                return verdict
        return None

    def _specs_for(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        """Return the rules of the ignore files in a folder and above it, nearest first."""
        unseen = [folder]
        while unseen[-1] and unseen[-1] not in self._specs:
            unseen.append(unseen[-1].rpartition("/")[0])
        above: list[tuple[str, GitIgnoreSpec]] = []
        for each in reversed(unseen):
            if each not in self._specs:
                self._specs[each] = [*self._read(each), *above]
            above = self._specs[each]
        return above

    def _read(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        """Return the rules of a folder's ignore file as a list of one, or an empty list."""
        file = f"{self._root}/{folder}/{self._name}"
        with suppress(OSError):
            if os.path.lexists(file) and Path(file).is_file():
                lines = (decode(Path(file).read_bytes()) or "").split("\n")
                return [(folder, compile_patterns(lines))]
        return []
