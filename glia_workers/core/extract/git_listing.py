"""What git says is ignored in one repository. Paths are from the folder that it is asked in."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from glia_workers.core.system import git

_PATHS_PER_COMMAND = 100  # keeps git's command line short enough for every system


class GitListing:
    """Git's answers about the paths at or below `about`, or about all if that is empty.

    Without `untracked`, it lists only tracked files, for which git need not walk the disk.
    """

    def __init__(self, folder: Path, about: Sequence[str], *, untracked: bool) -> None:
        self._folder = folder
        self._about = about
        self._flags = "-zco" if untracked else "-zc"
        self._ignored: dict[str, bool] = {}

    @property
    def is_usable(self) -> bool:
        """Whether git's rules apply to the folder, and git answers."""
        return self._listed is not None

    def has(self, path: str) -> bool:
        """Return whether git lists a file, or anything in a folder."""
        path = composed(path)
        return path in (self._listed or ()) or path.lower() in self._listed_in_any_case

    def rules_ignore(self, path: str) -> bool:
        """Return whether git's rules ignore a path, tracked or not. It need not exist."""
        self.ask_about([path])
        return self._ignored[path]

    def ask_about(self, paths: Iterable[str]) -> None:
        """Prepare `rules_ignore` for many paths with one process."""
        if new := [path for path in paths if path not in self._ignored]:
            given = "".join(f"./{path}\0" for path in new)  # `./` keeps a leading colon literal
            command = ("check-ignore", "--no-index", "-z", "--stdin")
            ignored = set((git.run(self._folder, *command, stdin=given) or "").split("\0"))
            self._ignored |= {path: f"./{path}" in ignored for path in new}

    @cached_property
    def _listed(self) -> set[str] | None:
        """The files that git does not ignore and their folders, or None without git."""
        paths = self._list(self._flags, "literal") if self._uses_git() else None
        return None if paths is None else _with_folders(paths)

    @cached_property
    def _listed_in_any_case(self) -> set[str]:
        """The tracked paths in lower case, if git ignores case here.

        Git then goes on listing a file by its old name after a rename that changed only case.
        """
        if git.run(self._folder, "config", "--type=bool", "core.ignorecase") != "true\n":
            return set()
        return {path.lower() for path in _with_folders(self._list("-zc", "literal,icase") or [])}

    def _uses_git(self) -> bool:
        if os.path.lexists(self._folder / ".git"):
            return True
        # A project inside a repository follows its rules, unless they ignore all of the project.
        is_inside = git.top(self._folder.resolve()) is not None
        return is_inside and git.run(self._folder, "check-ignore", ".") is None

    def _list(self, flags: str, magic: str) -> list[str] | None:
        """Run `ls-files` on the paths in question. Return None if git fails."""
        about = [f":({magic}){path}" for path in self._about]
        step = _PATHS_PER_COMMAND
        # A command with no paths lists the whole repository.
        batches = [about[start : start + step] for start in range(0, len(about), step)] or [[]]
        paths = []
        for batch in batches:
            answer = git.run(self._folder, "ls-files", flags, "--exclude-standard", "--", *batch)
            if answer is None:
                return None
            paths += answer.split("\0")
        return paths


def _with_folders(paths: Iterable[str]) -> set[str]:
    """Return the paths and all the folders above them, with accents composed."""
    listed: set[str] = set()
    for entry in paths:
        path = composed(entry.rstrip("/"))
        while path and path not in listed:
            listed.add(path)
            path = path.rpartition("/")[0]
    return listed


def composed(path: str) -> str:
    """Return a path with accents composed, as git has them on macOS but the disk may not."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)
