"""Finding a project, and where its state lives."""

import hashlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from glia_workers.core.errors import InputError, ProjectError
from glia_workers.core.project.team_settings import Team
from glia_workers.core.system import git

STATE_FOLDER = ".glia"
DATABASE_NAMES = ("store.db", "index.db", "queue.db", "vectors.db")
SCOPES = ("project", "global")


@dataclass(frozen=True, slots=True)
class Project:
    root: Path
    home: Path
    owner: Path  # whose state folder has the facts; the same for all worktrees of a repository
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
        named = path or os.environ.get("GLIA_WORKSPACE")
        root = _named_root(Path(named), exact) if named else _implied_root(around)
        home = home_folder()
        project = cls(root, home, git.owner(root), Team.configured(home))
        for folder in {root, project.owner}:
            _refuse_planted_state(folder)
        return project

    @property
    def state(self) -> Path:
        return self.root / STATE_FOLDER

    @property
    def index(self) -> Path:
        return self.state / "index.db"

    @property
    def queue(self) -> Path:
        """Team mode has its own, or a worker without the setting would apply its facts here."""
        return self.state / self._mode / "queue.db"

    @property
    def vectors(self) -> Path:
        return self.owner / STATE_FOLDER / "vectors.db"

    @property
    def inbox(self) -> Path:
        return self.state / "inbox"

    @property
    def run(self) -> Path:
        return self.state / self._mode / "run"

    @property
    def log(self) -> Path:
        return self.state / "glia.log"

    @property
    def brain_file(self) -> Path:
        return self.root / "brain.ndjson"

    @property
    def merged_brain_note(self) -> Path:
        """Says which state of the snapshot has been merged."""
        return self.state / "merged-snapshot"

    def siblings(self) -> list["Project"]:
        """The repository's other worktrees."""
        others = [root for root in git.checkouts(self.owner) if root != self.root]
        return [replace(self, root=root) for root in others]

    def store(self, scope: str) -> Path:
        folder = self.home if scope == "global" else self.owner / STATE_FOLDER / self._mode
        return folder / "store.db"

    def backups(self, scope: str) -> Path:
        if scope == "global":
            return self.home / "backups" / "global"
        name = re.sub(r"[^A-Za-z0-9]+", "-", self.owner.name).strip("-")[:40]
        place = hashlib.sha256(os.fsencode(self.owner)).hexdigest()[:12]
        return self.home / "backups" / f"{name or 'project'}-{place}" / self._mode

    @property
    def _mode(self) -> str:
        return self.team.folder if self.team else ""

    def make_folders(self) -> None:
        """Create the state folder, private and invisible to git. Safe to repeat."""
        states = (self.state, self.owner / STATE_FOLDER)
        try:
            for folder in (
                *states,
                *(state / self._mode for state in states),
                self.inbox,
                self.run,
            ):
                folder.mkdir(mode=0o700, exist_ok=True)
            for ignore in (state / ".gitignore" for state in states):
                if not ignore.exists() or not ignore.stat().st_size:
                    ignore.touch(mode=0o600)
                    ignore.write_text("*\n")
        except OSError as error:
            raise ProjectError(
                f"cannot write to {error.filename or self.state}: {error.strerror}"
            ) from error

    def relative(self, path: str | os.PathLike[str]) -> str:
        """The one name of a path in this project. A relative path starts at the root."""
        resolved = (self.root / path).resolve()
        if not resolved.is_relative_to(self.root):
            raise ProjectError(f"{path} is outside the project {self.root}")
        return "/".join(resolved.relative_to(self.root).parts)


def _refuse_planted_state(root: Path) -> None:
    """A state folder that came with the repository could hold jobs, or lead anywhere."""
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
    """For a message that says what to run."""
    return " --global" if scope == "global" else ""


def require_scope(scope: str) -> str:
    if scope not in SCOPES:
        raise InputError(f"there is no scope {scope!r}; choose from {', '.join(SCOPES)}")
    return scope


def home_folder() -> Path:
    if named := os.environ.get("GLIA_HOME"):
        return Path(named).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("glia-workers", appauthor=False).resolve()


def _named_root(named: Path, exact: bool) -> Path:
    folder = named.expanduser().resolve()
    if not folder.is_dir():
        raise ProjectError(f"the project {named} is not a folder")
    around = None if exact else _marked_ancestor(folder)
    return around if around and (around / STATE_FOLDER).exists() else folder


def _implied_root(around: str | None) -> Path:
    try:
        here = Path(around or Path.cwd()).resolve(strict=True)
    except FileNotFoundError:
        raise ProjectError(f"{around or 'the current folder'} no longer exists") from None
    if _is_too_wide(here):
        raise ProjectError(f"{here} is not a project; change to one, or name it with `glia -C DIR`")
    return _marked_ancestor(here) or here


def _marked_ancestor(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if _is_too_wide(folder):
            break
        if os.path.lexists(folder / STATE_FOLDER):
            return folder
        if os.path.lexists(folder / ".git") and git.link_kind(folder) != "submodule":
            return folder
    return None


def _is_too_wide(folder: Path) -> bool:
    return folder == folder.parent or folder == Path.home().resolve()
