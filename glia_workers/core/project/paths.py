"""Finding a project, and where its state lives."""

import hashlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from glia_workers.core.errors import InputError, ProjectError
from glia_workers.core.project.team_settings import Team
from glia_workers.core.system import deletions, git, spelling

STATE_FOLDER = ".glia"
DATABASE_NAMES = (
    "store.db",
    "index.db",
    "commits.db",
    "queue.db",
    "vectors.db",
    "conversations.db",
    "deliveries.db",
)
SCOPES = ("project", "global")


@dataclass(frozen=True, slots=True)
class Project:
    """A project's root folder, and the paths of everything that is stored for it."""

    root: Path
    home: Path  # the user's own folder, with the global store, backups and config.toml
    owner: Path  # the checkout that holds the facts, which all worktrees of a repository share
    team: Team | None = None  # set if the facts live on a server

    @classmethod
    def find(
        cls,
        path: str | os.PathLike[str] | None = None,
        *,
        exact: bool = False,
        around: str | None = None,
    ) -> "Project":
        """The project at `path`, else at GLIA_WORKSPACE, else `around` a folder or the current one.

        A named folder inside a project that already has a memory means that project, unless
        `exact` is set.
        """
        root = find_root(path or os.environ.get("GLIA_WORKSPACE"), exact=exact, around=around)
        home = home_folder()
        project = cls(root, home, git.owner(root), Team.configured(home))
        for folder in {root, project.owner}:
            _refuse_untrusted_state(folder)
        return project

    @property
    def state(self) -> Path:
        """The state folder, `.glia`."""
        return self.root / STATE_FOLDER

    @property
    def index(self) -> Path:
        """The database of this checkout's code index."""
        return self.state / "index.db"

    @property
    def commits(self) -> Path:
        """The database of this checkout's commits."""
        return self.state / "commits.db"

    @property
    def queue(self) -> Path:
        """The database of the job queue.

        Team mode has its own, or a worker without that setting would apply the team's facts here.
        """
        return self.state / self._mode_folder / "queue.db"

    @property
    def vectors(self) -> Path:
        """The database of the embedding model's vectors, which all worktrees share."""
        return self.owner / STATE_FOLDER / "vectors.db"

    @property
    def deliveries(self) -> Path:
        """The delivery log, which all worktrees share.

        A folder with no memory gets only global facts, and its log is in the home folder.
        """
        state = self.owner / STATE_FOLDER
        return (state if state.is_dir() else self.home) / "deliveries.db"

    @property
    def conversations(self) -> Path:
        """The database of conversations, which all worktrees share, in team mode or out of it."""
        return self.owner / STATE_FOLDER / "conversations.db"

    @property
    def conversation_backups(self) -> Path:
        return self._all_backups / "conversations"

    @property
    def capture_choices(self) -> Path:
        """The folder that says whose conversations are kept. No repository can write to it."""
        return self.home / "capture" / self._all_backups.name

    @property
    def inbox(self) -> Path:
        """The folder from which dropped files are learned as facts."""
        return self.state / "inbox"

    @property
    def run(self) -> Path:
        """The folder for the locks and status files of running processes."""
        return self.state / self._mode_folder / "run"

    @property
    def log(self) -> Path:
        return self.state / "glia.log"

    @property
    def brain_file(self) -> Path:
        return self.root / "brain.ndjson"

    @property
    def brain_folder(self) -> Path:
        return self.root / "brain-facts"

    @property
    def merged_brain_note(self) -> Path:
        """The file that records which state of the brain file has been merged."""
        return self.state / "merged-snapshot"

    def siblings(self) -> list["Project"]:
        """Return the projects of the repository's other worktrees."""
        others = [root for root in git.checkouts(self.owner) if root != self.root]
        return [replace(self, root=root) for root in others]

    def store(self, scope: str) -> Path:
        """Return the path of a scope's fact store."""
        folder = self.home if scope == "global" else self.owner / STATE_FOLDER / self._mode_folder
        return folder / "store.db"

    def backups(self, scope: str) -> Path:
        """Return the folder of a scope's backups. It is in the home folder, outside the project."""
        if scope == "global":
            return self.home / "backups" / "global"
        return self._all_backups / self._mode_folder

    @property
    def _all_backups(self) -> Path:
        """The folder of this project's backups, whose name is unique to the project."""
        name = re.sub(r"[^A-Za-z0-9]+", "-", self.owner.name).strip("-")[:40]
        place = hashlib.sha256(os.fsencode(self.owner)).hexdigest()[:12]
        return self.home / "backups" / f"{name or 'project'}-{place}"

    @property
    def _mode_folder(self) -> str:
        """The subfolder that keeps team mode's files apart, or "" outside team mode."""
        return self.team.folder if self.team else ""

    @property
    def state_folders(self) -> set[Path]:
        """The folders that hold this project's databases."""
        return {self.state, self.queue.parent, self.vectors.parent, self.store("project").parent}

    def make_folders(self) -> None:
        """Create the state folder, private and invisible to git. Safe to repeat."""
        states = (self.state, self.owner / STATE_FOLDER)
        mode_folders = [state / self._mode_folder for state in states]
        deletions.before_creating(self.inbox)
        try:
            for folder in (*states, *mode_folders, self.inbox, self.run):
                folder.mkdir(mode=0o700, exist_ok=True)
            for ignore in (state / ".gitignore" for state in states):
                if not ignore.exists() or not ignore.stat().st_size:
                    ignore.touch(mode=0o600)
                    ignore.write_bytes(b"*\n")
        except OSError as error:
            path = error.filename or self.state
            raise ProjectError(f"cannot write to {path}: {error.strerror}") from error

    def relative(self, path: str | os.PathLike[str]) -> str:
        """Return a path relative to the root, with links resolved and forward slashes.

        A relative path starts at the root. A path outside the project raises ProjectError.
        """
        resolved = spelling.resolved(self.root / path)
        if not resolved.is_relative_to(self.root):
            raise ProjectError(f"{path} is outside the project {self.root}")
        return "/".join(resolved.relative_to(self.root).parts)


def _refuse_untrusted_state(root: Path) -> None:
    """Raise ProjectError if the state folder is tracked by git, or is or holds a symbolic link.

    A state folder that came with the repository could hold jobs, or lead anywhere.
    """
    state = root / STATE_FOLDER
    if not os.path.lexists(state):
        return
    try:
        links = [state] if state.is_symlink() else state.iterdir()
        link = next((path for path in links if path.is_symlink()), None)
    except OSError as error:
        raise ProjectError(f"cannot read {state}: {error.strerror}") from error
    if link:
        raise ProjectError(f"{link} is a symbolic link, which is not trusted; remove it")
    if git.tracks(root, STATE_FOLDER):
        raise ProjectError(
            f"{state} is tracked by git, so it is not trusted. If it is yours, run "
            f"`git rm -r --cached {STATE_FOLDER}`; if not, run `git rm -r {STATE_FOLDER}`"
        )


def scope_flag(scope: str) -> str:
    """Return the flag that selects a scope, for a message that says what to run."""
    return " --global" if scope == "global" else ""


def require_scope(scope: str) -> str:
    """Return the scope, or raise InputError if there is no such scope."""
    if scope not in SCOPES:
        raise InputError(f"there is no scope {scope!r}; choose from {', '.join(SCOPES)}")
    return scope


def home_folder(named: str | None = None) -> Path:
    """Return GLIA_HOME, or else our folder in the user's data folder.

    `named` stands in for that variable, and is empty if another process has not set it.
    """
    if folder := os.environ.get("GLIA_HOME") if named is None else named:
        return Path(folder).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("glia-workers", appauthor=False).resolve()


def find_root(
    named: str | os.PathLike[str] | None, *, exact: bool = False, around: str | None = None
) -> Path:
    """Return the root that `Project.find` would, but without reading GLIA_WORKSPACE."""
    return _named_root(Path(named), exact) if named else _implied_root(around)


def _named_root(named: Path, exact: bool) -> Path:
    """Return a named folder or, unless `exact`, the project around it if that has a memory."""
    folder = spelling.resolved(named.expanduser())
    if not folder.is_dir():
        raise ProjectError(f"the project {named} is not a folder")
    around = None if exact else enclosing_project(folder)
    return around if around and (around / STATE_FOLDER).exists() else folder


def _implied_root(around: str | None) -> Path:
    """Return the root of the project around a folder, which is the current one by default."""
    try:
        here = spelling.resolved(Path(around or Path.cwd()), strict=True)
    except FileNotFoundError:
        raise ProjectError(f"{around or 'the current folder'} no longer exists") from None
    if _is_home_or_root(here):
        raise ProjectError(f"{here} is not a project; change to one, or name it with `glia -C DIR`")
    return enclosing_project(here) or here


def enclosing_project(start: Path) -> Path | None:
    """Return the nearest folder at or above `start` that has a state folder or is a checkout.

    A submodule does not count as a checkout, and the search stops below the user's home.
    """
    for folder in (start, *start.parents):
        if _is_home_or_root(folder):
            break
        if os.path.lexists(folder / STATE_FOLDER):
            return folder
        if os.path.lexists(folder / ".git") and git.link_kind(folder) != "submodule":
            return folder
    return None


def _is_home_or_root(folder: Path) -> bool:
    return folder == folder.parent or folder == Path.home().resolve()
