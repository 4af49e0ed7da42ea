"""Choosing the files that belong in the index. Paths are from the root, with forward slashes."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.extract.ignores import IgnoreFiles, compile_patterns
from glia_workers.core.project.paths import STATE_FOLDER
from glia_workers.core.system import file_stat, git

RECIPE = 1  # raise it when the same bytes would give other chunks, so that scans read them again
IGNORE_FILES = (".gitignore", ".gliaignore")
# Our own databases must never be opened as files: closing one would drop this process's locks.
_STATE_FOLDERS = {STATE_FOLDER, ".git", ".hg", ".svn", ".jj"}
_DEFAULT_FOLDERS = {"node_modules", "__pycache__", ".venv", ".tox", ".nox", ".gradle", ".terraform"}
_DEFAULT_FOLDERS |= {".mypy_cache", ".pytest_cache", ".ruff_cache"}
_EDITOR_FILES = re.compile(r"\.DS_Store|.*\.sw[px]|.*~|\.#.*", re.DOTALL)
_PATHS_PER_COMMAND = 100  # keeps git's command line short enough for every system


class Found(NamedTuple):
    """A file to index, or a file or folder that is left out."""

    path: str  # a folder's ends in a slash
    excluded: str | None  # why it is left out, or None if it is wanted


class Selection:
    """The files of a project that are wanted in the index, by its ignore rules and settings."""

    def __init__(self, root: Path, home: Path, exclude: Sequence[str], max_bytes: int) -> None:
        self.root = root
        self.max_bytes = max_bytes
        self.home = home
        self.exclude = compile_patterns(exclude)

    def walk(self, under: str = "") -> Iterator[Found]:
        """Yield every wanted file at or below a path, and every file or folder left out."""
        rules = _Rules(self, [under] if under else [])
        top = self.root / under
        is_folder = top.is_dir() and not top.is_symlink()
        if not os.path.lexists(top):
            return
        if under and ((reason := rules.reason_from_root(under, is_folder)) or not is_folder):
            yield Found(_shown(under, is_folder), reason)
            return
        folders = [under]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(f"{self.root}/{folder}") as listing:
                    entries = sorted(listing, key=lambda entry: entry.name)
            except OSError as error:
                yield Found(f"{folder}/", f"cannot be read: {error.strerror}")
                continue
            for entry in entries:
                path = f"{folder}/{entry.name}" if folder else entry.name
                is_folder = entry.is_dir(follow_symlinks=False)
                reason = rules.reason(path, is_folder)
                if is_folder and not reason:
                    folders.append(path)
                elif entry.name not in _STATE_FOLDERS:
                    yield Found(_shown(path, is_folder), reason)

    def among(self, paths: Sequence[str]) -> set[str]:
        """Return those of these files that `walk` would want."""
        rules = _Rules(self, paths)
        return {path for path in paths if not rules.reason_from_root(path, is_folder=False)}

    def top_folders(self) -> list[str]:
        """Return the root's folders that may come to hold wanted files, empty ones included."""
        rules = _Rules(self, [])
        with os.scandir(self.root) as listing:
            names = [entry.name for entry in listing if entry.is_dir(follow_symlinks=False)]
        return sorted(name for name in names if not rules.excludes_top_folder(name))

    def is_never_indexed(self, path: str) -> bool:
        """Return whether a path is in a state folder like `.git`, and so is never wanted.

        This asks neither the disk nor git, so that the watcher can drop such events quickly.
        """
        return not _STATE_FOLDERS.isdisjoint(path.split("/"))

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


class _Rules:
    """The ignore rules, cached for one call of `Selection`.

    Git decides wherever it can. Git is asked only about the paths in `about`, or about all paths if
    that is empty.
    """

    def __init__(self, selection: Selection, about: Sequence[str]) -> None:
        self._selection = selection
        self._root = selection.root
        self._about = about
        self._ours = IgnoreFiles(self._root, ".gliaignore")
        self._gitignore = IgnoreFiles(self._root, ".gitignore")
        self._listings: dict[str, set[str] | None] = {}
        self._repositories = {"": ""}
        self._folders: dict[str, str | None] = {"": None}

    def reason_from_root(self, path: str, is_folder: bool) -> str | None:
        """Return why a path or a folder above it is left out, or None if it is wanted."""
        parts = path.split("/")
        for depth in range(1, len(parts)):
            folder = "/".join(parts[:depth])
            if folder not in self._folders:
                is_link = (self._root / folder).is_symlink()
                self._folders[folder] = "behind a link" if is_link else self.reason(folder, True)
            if reason := self._folders[folder]:
                return reason
        return self.reason(path, is_folder)

    def reason(self, path: str, is_folder: bool) -> str | None:
        """Return why a path in a wanted folder is left out, or None if it is wanted."""
        if reason := self._by_our_rules(path, is_folder):
            return reason
        repository = self._repository(path.rpartition("/")[0])
        listed = self._listing(repository)
        if listed is None:
            ignored = self._gitignore.ignores(_shown(path, is_folder))
            return "ignored by .gitignore" if ignored else None
        if _composed(path[len(repository) :].lstrip("/")) in listed:
            return None
        if is_folder:
            return "empty, or ignored by git"
        # Git never lists pipes and sockets. They pass, to be skipped with the true reason.
        full = self._root / path
        is_ordinary = full.is_symlink() or full.is_file() or full.is_dir()
        return "ignored by git" if is_ordinary or not os.path.lexists(full) else None

    def excludes_top_folder(self, name: str) -> bool:
        """Return whether a folder of the root is left out. Being empty does not count."""
        if self._by_our_rules(name, True):
            return True
        if not self._uses_git(""):
            return bool(self._gitignore.ignores(f"{name}/"))
        # `check-ignore` succeeds only for a folder that is ignored and has no tracked file.
        return git.run(self._root, "check-ignore", "--", f"./{name}") is not None

    def _by_our_rules(self, path: str, is_folder: bool) -> str | None:
        """Return why a path is left out whatever git says, or None."""
        selection, shown = self._selection, _shown(path, is_folder)
        name = path.rpartition("/")[2]
        if name in _STATE_FOLDERS:
            return "a state folder"
        if not path.isascii() and any("\ud800" <= letter <= "\udfff" for letter in path):
            return "its name is not valid UTF-8"
        if selection.exclude and selection.exclude.match_file(shown):
            return "matches the exclude setting"
        verdict = self._ours.ignores(shown)
        if verdict:
            return "ignored by .gliaignore"
        if verdict is None and self._is_excluded_by_default(shown):
            return "ignored by default"
        if is_folder:
            if name == selection.home.name and self._root / path == selection.home:
                return "a state folder"
            if self._repository(path) == path and git.link_kind(self._root / path) == "worktree":
                return "another worktree, which has its own index"
        return None

    def _is_excluded_by_default(self, shown: str) -> bool:
        # Only the last part is judged, so that `!node_modules/` brings back what is inside.
        name = shown.rstrip("/").rpartition("/")[2]
        if _EDITOR_FILES.fullmatch(name) or shown in ("brain.ndjson", "brain-facts/"):
            return True
        return shown.endswith("/") and (
            name in _DEFAULT_FOLDERS or os.path.lexists(f"{self._root}/{shown}pyvenv.cfg")
        )

    def _repository(self, folder: str) -> str:
        """Return the nearest nested repository or submodule around a folder, or "" for the root."""
        if folder not in self._repositories:
            is_top = os.path.lexists(f"{self._root}/{folder}/.git")
            parent = folder.rpartition("/")[0]
            self._repositories[folder] = folder if is_top else self._repository(parent)
        return self._repositories[folder]

    def _uses_git(self, repository: str) -> bool:
        """Return whether git's rules apply to the root or to a nested repository."""
        folder = self._root / repository
        if os.path.lexists(folder / ".git"):
            return True
        # A project inside a repository follows its rules, unless they ignore all of the project.
        inside = any(os.path.lexists(parent / ".git") for parent in folder.parents)
        return inside and git.run(folder, "check-ignore", ".") is None

    def _listing(self, repository: str) -> set[str] | None:
        """Return the files that git does not ignore and their folders, or None without git."""
        if repository not in self._listings:
            paths = self._ask_git(repository) if self._uses_git(repository) else None
            self._listings[repository] = None if paths is None else _with_folders(paths)
        return self._listings[repository]

    def _ask_git(self, repository: str) -> list[str] | None:
        """Return the tracked and the unignored files of a repository, or None if git fails."""
        about = sorted({self._within(repository, path) for path in self._about} - {""})
        step = _PATHS_PER_COMMAND
        # A command with no paths lists the whole repository.
        batches = [about[start : start + step] for start in range(0, len(about), step)] or [[]]
        paths = []
        for batch in batches:
            command = ("--literal-pathspecs", "ls-files", "-zco", "--exclude-standard", "--")
            answer = git.run(self._root / repository, *command, *batch)
            if answer is None:
                return None
            paths += answer.split("\0")
        return paths

    def _within(self, repository: str, path: str) -> str:
        """Return the path to ask a repository about: `path`, or the nested repository around it.

        The result is "." if `path` contains the repository, and "" if the two are unrelated.
        """
        if repository and not path.startswith(f"{repository}/"):
            return "." if f"{repository}/".startswith(f"{path}/") else ""
        while (inner := self._repository(path.rpartition("/")[0])) != repository:
            path = inner
        return path[len(repository) :].lstrip("/")


def _shown(path: str, is_folder: bool) -> str:
    """Return a path as results and ignore rules spell it, with a slash after a folder."""
    return f"{path}/" if is_folder else path


def _with_folders(paths: Iterable[str]) -> set[str]:
    """Return the paths and all the folders above them, with accents composed."""
    listed: set[str] = set()
    for entry in paths:
        path = _composed(entry.rstrip("/"))
        while path and path not in listed:
            listed.add(path)
            path = path.rpartition("/")[0]
    return listed


def _composed(path: str) -> str:
    """Return a path with accents composed, as git has them on macOS but the disk may not."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)
