"""Why a path is left out of the index. Paths are from the root, with forward slashes."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from glia_workers.core.extract.git_listing import GitListing, composed
from glia_workers.core.extract.ignores import ANY_NAME, IgnoreFiles
from glia_workers.core.project.links import STATE_FOLDERS, Links
from glia_workers.core.project.paths import Project
from glia_workers.core.system import git

_BY_DEFAULT = "ignored by default"
_BY_GIT = "ignored by git"
_BY_GITIGNORE = "ignored by .gitignore"
_EMPTY = "empty, or ignored by git"
YIELDING_REASONS = (_BY_DEFAULT, _BY_GIT, _BY_GITIGNORE, _EMPTY)  # an opt-in overrules these

_DEFAULT_FOLDERS = {"node_modules", "__pycache__", ".venv", ".tox", ".nox", ".gradle", ".terraform"}
_DEFAULT_FOLDERS |= {".mypy_cache", ".pytest_cache", ".ruff_cache"}
_SHARED_FACTS = ("brain.ndjson", "brain-facts")
_EDITOR_FILES = re.compile(r"\.DS_Store|.*\.sw[px]|.*~|\.#.*", re.DOTALL)


class Rules:
    """The ignore rules, cached for one call of `Selection`.

    Git decides wherever it can. Git is asked only about the paths in `about`, or about all paths if
    that is empty. With `folders_only`, no file may be asked about, and an empty folder is wanted.
    """

    def __init__(
        self,
        project: Project,
        exclude: GitIgnoreSpec,
        links: Links,
        about: Sequence[str],
        *,
        folders_only: bool,
    ) -> None:
        self._root, self._home = project.root, project.home
        self._exclude, self._links = exclude, links
        self._about, self._folders_only = about, folders_only
        self._ours = IgnoreFiles(self._root, ".gliaignore")
        self._gitignore = IgnoreFiles(self._root, ".gitignore")
        self._listings: dict[str, GitListing] = {}
        self._repositories = {"": ""}
        self._folders: dict[str, str | None] = {"": None}
        self._names: dict[str, set[str]] = {}
        self._opted_in: dict[str, str] = {}  # for a folder, the opted-in one at or above it
        # Ignored folders that are entered only to reach an opt-in, with the reason for the rest.
        self._passages: dict[str, str] = {}

    def reason_from_root(self, path: str, is_folder: bool) -> str | None:
        """Return why a path or a folder above it is left out, or None if it is wanted."""
        return self.reason_above(path) or self.reason(path, is_folder)

    def reason_above(self, path: str) -> str | None:
        """Return why a folder above a path is left out, or None if none is."""
        parts = path.split("/")
        for depth in range(1, len(parts)):
            folder = "/".join(parts[:depth])
            if folder not in self._folders:
                is_link = (self._root / folder).is_symlink() and not self._links.follows(folder)
                self._folders[folder] = "behind a link" if is_link else self.reason(folder, True)
            if reason := self._folders[folder]:
                return reason
        return "spelled in another case on disk" if self._is_misspelled(path) else None

    def reason(self, path: str, is_folder: bool) -> str | None:
        """Return why a path in a wanted folder is left out, or None if it is wanted."""
        if reason := self._by_our_rules(path, is_folder):
            return reason
        parent = path.rpartition("/")[0]
        if self._ours.opts_in(path) or (is_folder and self._links.follows(path)):
            self._opted_in[path] = path
            return None
        if is_folder and parent in self._opted_in:
            self._opted_in[path] = self._opted_in[parent]
        reason = (
            self._passages.get(parent)
            or self._by_default(path, is_folder)
            or self._by_git(path, is_folder)
        )
        if reason and is_folder and self._ours.opts_in_below(path):
            self._passages[path] = _BY_GIT if reason == _EMPTY else reason
            return None
        return reason

    def wanted_folders(self, folders: Sequence[str]) -> list[str]:
        """Return the wanted ones among children of wanted folders, asking git about all at once."""
        unlisted: dict[str, list[str]] = defaultdict(list)
        for folder in folders:
            if not self._by_our_rules(folder, True) and not self._by_default(folder, True):
                repository = self._repository(folder.rpartition("/")[0])
                listing, inner = self._listing(repository), _inside(repository, folder)
                if listing.is_usable and not listing.has(inner):
                    unlisted[repository].append(inner)
        for repository, paths in unlisted.items():
            self._listing(repository).ask_about(paths)
        return [folder for folder in folders if not self.reason(folder, True)]

    def _by_our_rules(self, path: str, is_folder: bool) -> str | None:
        """Return why a path is left out whatever git or an opt-in says, or None."""
        name = path.rpartition("/")[2]
        if name in STATE_FOLDERS:
            return "a state folder"
        if not path.isascii() and any("\ud800" <= letter <= "\udfff" for letter in path):
            return "its name is not valid UTF-8"
        if self._exclude and self._exclude.match_file(shown(path, is_folder)):
            return "matches the exclude setting"
        if self._ours.ignores(shown(path, is_folder)):
            return "ignored by .gliaignore"
        if is_folder:
            if name == self._home.name and Path(os.path.realpath(self._root / path)) == self._home:
                return "a state folder"
            is_top = self._repository(path) == path and not self._links.follows(path)
            if is_top and git.link_kind(self._root / path) == "worktree":
                return "another worktree, which has its own index"
        return None

    def _by_default(self, path: str, is_folder: bool) -> str | None:
        """Return a reason if a path is of a kind that is left out unless it is asked for."""
        # Only the last part is judged, so that `!node_modules/` brings back what is inside.
        parent, _, name = path.rpartition("/")
        is_unwanted = bool(_EDITOR_FILES.fullmatch(name)) or path in _SHARED_FACTS
        if is_folder and not is_unwanted:
            environment = f"{self._root}/{path}/pyvenv.cfg"
            is_unwanted = name in _DEFAULT_FOLDERS or os.path.lexists(environment)
        if not is_unwanted:
            return None
        # `!*.swp` asks for a file, but `!clones/` does not ask for the `node_modules` in it.
        opted_in = self._opted_in.get(parent, "")
        is_asked_for = self._ours.ignores(shown(path, is_folder), sparing=opted_in) is False
        return None if is_asked_for else _BY_DEFAULT

    def _by_git(self, path: str, is_folder: bool) -> str | None:
        """Return why git's rules leave a path out, or None."""
        parent = path.rpartition("/")[0]
        repository, opted_in = self._repository(parent), self._opted_in.get(parent, "")
        listing, inner = self._listing(repository), _inside(repository, path)
        if listing.is_usable and listing.has(inner):
            return None
        if not listing.is_usable or self._git_ignores_all_of(opted_in, repository):
            is_ignored = self._gitignore.ignores(shown(path, is_folder), sparing=opted_in)
            return _BY_GITIGNORE if is_ignored else None
        if self._folders_only:
            return _BY_GIT if listing.rules_ignore(inner) else None
        if is_folder:
            return _EMPTY
        # Git never lists pipes and sockets. They pass, to be skipped with the true reason.
        full = self._root / path
        is_ordinary = full.is_symlink() or full.is_file() or full.is_dir()
        return _BY_GIT if is_ordinary or not os.path.lexists(full) else None

    def _git_ignores_all_of(self, folder: str, repository: str) -> bool:
        """Return whether a repository ignores all of a folder, and so cannot judge its files."""
        if not folder or len(folder) < len(repository):
            return False
        return self._listing(repository).rules_ignore(_inside(repository, f"{folder}/{ANY_NAME}"))

    def _is_misspelled(self, path: str) -> bool:
        """Return whether a path exists only because the file system ignores case.

        The old name of a renamed file does, and must leave the index.
        """
        full = f"{self._root}/{path}"
        if not os.path.lexists(f"{self._root}/{path.swapcase()}") or not os.path.lexists(full):
            return False
        while path:
            path, _, name = path.rpartition("/")
            if path not in self._names:
                try:
                    self._names[path] = {composed(p.name) for p in (self._root / path).iterdir()}
                except OSError:
                    continue
            if composed(name) not in self._names[path]:
                return True
        return False

    def _repository(self, folder: str) -> str:
        """Return the nearest nested repository or followed link around a folder, or else ""."""
        if folder not in self._repositories:
            is_top = os.path.lexists(f"{self._root}/{folder}/.git") or self._links.follows(folder)
            parent = folder.rpartition("/")[0]
            self._repositories[folder] = folder if is_top else self._repository(parent)
        return self._repositories[folder]

    def _listing(self, repository: str) -> GitListing:
        if repository not in self._listings:
            about = set(self._within(repository, self._about))
            self._listings[repository] = GitListing(
                self._root / repository,
                [] if "" in about else sorted(about),
                untracked=not self._folders_only,
            )
        return self._listings[repository]

    def _within(self, repository: str, paths: Sequence[str]) -> Iterable[str]:
        """Yield what to ask a repository about: each path, or the nested repository around it.

        A path that contains the repository gives "", and an unrelated one gives nothing.
        """
        for path in paths:
            if not path or f"{repository}/".startswith(f"{path}/"):
                yield ""
            elif not repository or path.startswith(f"{repository}/"):
                outer = path
                while (inner := self._repository(outer.rpartition("/")[0])) != repository:
                    outer = inner
                yield _inside(repository, outer)


def shown(path: str, is_folder: bool) -> str:
    """Return a path as results and ignore rules spell it, with a slash after a folder."""
    return f"{path}/" if is_folder else path


def _inside(repository: str, path: str) -> str:
    """Return a path as the repository around it spells it."""
    return path[len(repository) :].lstrip("/")
