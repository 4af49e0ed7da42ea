"""Ignore files that git does not read for us: `.gliaignore`, and `.gitignore` outside git."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from glia_workers.core.decoding import decode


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
        self._specs: dict[str, GitIgnoreSpec | None] = {}

    def ignores(self, path: str) -> bool | None:
        """None if no rule names the path. A folder's path ends in a slash."""
        folder = path.rstrip("/")
        while folder:
            folder = folder.rpartition("/")[0]
            if spec := self._spec(folder):
                verdict = spec.check_file(path[len(folder) :].lstrip("/")).include
                if verdict is not None:
                    return verdict
        return None

    def _spec(self, folder: str) -> GitIgnoreSpec | None:
        if folder not in self._specs:
            file = self._root / folder / self._name
            self._specs[folder] = None
            with suppress(OSError):
                if file.is_file():
                    lines = (decode(file.read_bytes()) or "").split("\n")
                    self._specs[folder] = compile_patterns(lines)
        return self._specs[folder]
