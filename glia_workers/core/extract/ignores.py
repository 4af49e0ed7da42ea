"""Ignore files that git does not read for us: `.gliaignore`, and `.gitignore` outside git."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from glia_workers.core.text.decoding import decode


def compile_patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Lines that are not valid patterns match nothing, as in git."""
    valid = []
    for line in lines:
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return GitIgnoreSpec.from_lines(valid)


class IgnoreFiles:
    """The files of one name throughout a tree. The nearest one with an opinion decides."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._name = name
        self._specs: dict[str, list[tuple[str, GitIgnoreSpec]]] = {}

    def ignores(self, path: str) -> bool | None:
        """None if no rule names the path. A folder's path ends in a slash."""
        for folder, spec in self._governing(path.rstrip("/").rpartition("/")[0]):
            verdict = spec.check_file(path[len(folder) :].lstrip("/")).include
            if verdict is not None:
                return verdict
        return None

    def _governing(self, folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        """The files in a folder and above it, nearest first."""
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
        file = f"{self._root}/{folder}/{self._name}"
        with suppress(OSError):
            if os.path.lexists(file) and Path(file).is_file():
                lines = (decode(Path(file).read_bytes()) or "").split("\n")
                return [(folder, compile_patterns(lines))]
        return []
