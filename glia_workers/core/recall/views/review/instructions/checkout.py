"""The files that a checkout has now, as git lists them. No index is needed."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from glia_workers.core import limits
from glia_workers.core.system import git
from glia_workers.core.text.decoding import decode

_INSTRUCTIONS = re.compile(
    r"""(^|/)( (AGENTS?|CLAUDE|GEMINI)(\.local|\.override)?\.md
             | \.(cursor|windsurf|cline|roo)rules
             | \.github/copilot-instructions\.md
             | \.github/instructions/.+\.instructions\.md
             | (\.(agents?|claude|cursor|windsurf|roo|continue)/rules|\.clinerules|\.kiro/steering)
               /.+\.(md|mdc|txt) )$""",
    re.VERBOSE,
)
_NOT_OURS = re.compile(
    r"(^|/)(node_modules|vendor|third[_-]?party|fixtures|testdata|site-packages)/"
)
# People often keep their own instructions out of git, so these are looked for on the disk too.
_MAY_BE_IGNORED = ("*.md", ".*rules", ".*/*.md", ".*/rules/**/*.md*", ".github/instructions/*.md")
_BETWEEN_WORDS = bytes(
    c if c > 127 or c == ord("_") or chr(c).isalnum() else 32 for c in range(256)
)


class Checkout:
    """The tracked and untracked files under a project's root."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def files(self) -> set[str]:
        """The paths of its files. Those that a sparse checkout leaves out count."""
        listed = self._listed("ls-files", "-zco", "--exclude-standard")
        return set(listed) - set(self._listed("ls-files", "-zd"))

    @cached_property
    def is_sparse(self) -> bool:
        return bool(git.outside_sparse_checkout(self.root))

    def instruction_files(self) -> list[str]:
        """Return the files that agents are given to read, each once however it is linked."""
        on_disk = (each for pattern in _MAY_BE_IGNORED for each in self.root.glob(pattern))
        paths = self.files | {each.relative_to(self.root).as_posix() for each in on_disk}
        found = (path for path in paths if _INSTRUCTIONS.search(path))
        by_target: dict[str, str] = {}
        for path in sorted(found, key=lambda path: ((self.root / path).is_symlink(), path)):
            if not _NOT_OURS.search(path):
                by_target.setdefault(os.path.realpath(self.root / path), path)
        return sorted(by_target.values())

    def text(self, path: str) -> str:
        """Return a file's text, or "" if it is not a text file inside the project."""
        return (decode(data) or "") if (data := self._bytes(path)) else ""

    def has(self, path: str) -> bool:
        """Return whether a path exists, or may do so in a submodule that is not checked out."""
        around = (str(folder) for folder in PurePosixPath(path).parents)
        is_in_submodule = any(f in self.files and (self.root / f).is_dir() for f in around)
        return path in self._by_name.get(name_of(path), ()) or is_in_submodule

    def ending(self, end: str) -> list[str]:
        """Return the files and folders whose paths end so."""
        namesakes = self._by_name.get(name_of(end), ())
        return sorted(path for path in namesakes if f"/{path}".endswith(f"/{end}"))

    def ignores(self, path: str) -> bool:
        """Return whether git ignores a path, as it does what is built or kept by each person."""
        asked = f"./{path}\0./{path}/\0"
        return bool(git.run(self.root, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked))

    def holders(self, words: Collection[str], among: Iterable[str]) -> dict[str, list[str]]:
        """Return which of some files have each of these words."""
        found: dict[str, list[str]] = {word: [] for word in words}
        wanted = {word.encode() for word in words}
        for path in sorted(among) if words else ():
            for word in words_among(wanted, self._bytes(path)):
                found[word].append(path)
        return found

    def _bytes(self, path: str) -> bytes:
        file = Path(os.path.realpath(self.root / path))
        try:
            is_fit = file.is_relative_to(self.root) and file.is_file()
            return file.read_bytes() if is_fit and file.stat().st_size <= limits.FILE_BYTES else b""
        except OSError:
            return b""

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        return by_name(self.files)

    def _listed(self, *arguments: str) -> list[str]:
        if not git.top(self.root):  # every status asks, and git would only say so
            return []
        return [path for path in (git.run(self.root, *arguments) or "").split("\0") if path]


def words_among(wanted: set[bytes], data: bytes) -> list[str]:
    """Return the wanted words that a file has. Without its NULs, UTF-16 reads as ASCII does."""
    found = wanted.intersection(data.translate(_BETWEEN_WORDS, b"\0").split())
    return sorted(word.decode() for word in found)


def name_of(path: str) -> str:
    """Return the last part of a path."""
    return path.rpartition("/")[2]


def by_name(files: Iterable[str]) -> dict[str, set[str]]:
    """Return the paths of some files and of their folders, by their last part."""
    found: dict[str, set[str]] = defaultdict(set)
    for path in files:
        while path and path not in found[name_of(path)]:
            found[name_of(path)].add(path)
            path = path.rpartition("/")[0]
    return found
