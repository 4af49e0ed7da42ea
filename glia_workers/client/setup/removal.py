"""Taking out everything that `setup` and `hook` put in, and, if asked, the facts too."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from glia_workers.client.setup import clients, edits, protocol
from glia_workers.core.errors import GliaError, ProjectError
from glia_workers.core.project import git_hooks, registry
from glia_workers.core.project.paths import (
    DATABASE_NAMES,
    SCOPES,
    STATE_FOLDER,
    Project,
    home_folder,
)
from glia_workers.core.project.team_settings import FOLDERS
from glia_workers.core.system import files
from glia_workers.tasks.daemons import supervisor
from glia_workers.tasks.process import presence

_Step = Callable[[], list[Path] | list[str]]  # returns the files that it changed


@dataclass(frozen=True, slots=True)
class Uninstalled:
    changed: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def uninstall(here: Project | None) -> Uninstalled:
    """One file that cannot be changed does not keep the rest from being cleaned."""
    done, home = Uninstalled(), home_folder()

    def attempt(step: _Step) -> None:
        try:
            done.changed.extend(str(path) for path in step() if str(path) not in done.changed)
        except GliaError as error:
            done.problems.append(str(error).replace(", as was all else", ""))

    for client in map(clients.described, clients.CLIENTS):
        for part in (*client.servers, *filter(None, [client.hook])):
            if _mentions_us(part.path):
                attempt(partial(edits.apply, [], [part]))
    for root in dict.fromkeys([*registry.roots(home), *([here.root] if here else [])]):
        before = len(done.problems)
        if root.is_dir():
            attempt(partial(_clean, root, attempt))
        if len(done.problems) == before:
            registry.clear(home, root)
    return done


def _fact_files(project: Project) -> list[Path]:
    """The project's memory, the global facts and the automatic backups of both."""
    states = _states(project)
    # The original GLIA keeps its own files in the same folder.
    ours = (*(f"{name}*" for name in DATABASE_NAMES), "glia.log*", "merged-snapshot", "backup.lock")
    found = [
        path
        for state in sorted(states)
        for pattern in (*ours, "run", "inbox", "tokens", FOLDERS)
        for path in state.glob(pattern)
    ]
    found += project.home.glob("store.db*")
    return found + [path for path in map(project.backups, SCOPES) if path.exists()]


def delete_facts(project: Project) -> list[str]:
    if any(presence.running(checkout) for checkout in (project, *project.siblings())):
        raise ProjectError("the facts were kept, as an agent or a worker is using them; close it")
    paths = _fact_files(project)
    for path in paths:
        with files.reporting(f"delete {path}"):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for state in _states(project):
        if state.is_dir() and [path.name for path in state.iterdir()] in ([], [".gitignore"]):
            shutil.rmtree(state)
    return [str(path) for path in paths]


def _states(project: Project) -> set[Path]:
    checkouts = (project, *project.siblings())
    return {project.owner / STATE_FOLDER, *(checkout.state for checkout in checkouts)}


def _clean(root: Path, attempt: Callable[[_Step], None]) -> list[str]:
    project = Project.find(root, exact=True)
    for block in protocol.blocks(project):
        attempt(partial(edits.apply, [], [block]))
    supervisor.shut_down(project)
    with suppress(ProjectError):  # no repository
        return git_hooks.remove(project)
    return []


def _mentions_us(path: Path) -> bool:
    """A client that was never set up may have a broken file, which is none of our business."""
    try:
        return b"glia" in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False
