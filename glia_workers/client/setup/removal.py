"""Taking out everything that `setup` and `hook` put in, and, if asked, the facts too."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from glia_workers.client.hooks import last_runs
from glia_workers.client.setup import clients, edits, protocol, startup_hook
from glia_workers.core.errors import GliaError, ProjectError
from glia_workers.core.project import capture, git_hooks, registry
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
from glia_workers.tasks.pipeline import global_queue
from glia_workers.tasks.process import presence

_Step = Callable[[], list[Path] | list[str]]  # returns the files that it changed


@dataclass(frozen=True, slots=True)
class Uninstalled:
    """The result of `uninstall`: the paths changed and deleted, and what could not be done."""

    changed: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def uninstall(here: Project | None) -> Uninstalled:
    """Take glia out of every client, every registered project, and the project `here`.

    A file that cannot be changed is reported, and does not keep the rest from being cleaned.
    """
    done, home = Uninstalled(), home_folder()

    def attempt(step: _Step) -> None:
        """Run a step, and record the files that it changed or the problem that it met."""
        try:
            done.changed.extend(str(path) for path in step() if str(path) not in done.changed)
        except GliaError as error:
            done.problems.append(str(error).replace(", as was all else", ""))

    for name in clients.CLIENTS:
        client = clients.described(name)
        last_runs.clear(name)
        capture.turn_off_everywhere(home, name)
        for part in (*client.servers, *client.hooks):
            if edits.mentions_us(part.path):
                attempt(partial(edits.apply, [], [part]))
    for root in dict.fromkeys([*registry.roots(home), *([here.root] if here else [])]):
        before = len(done.problems)
        if root.is_dir():
            attempt(partial(_clean_project, root, attempt))
        if len(done.problems) == before:
            registry.clear(home, root)
    shutil.rmtree(home / startup_hook.CONVERSATIONS, ignore_errors=True)
    return done


def _fact_files(project: Project) -> list[Path]:
    """Return the paths of the project's memory, the global facts, and their automatic backups.

    They are those of every mode, whichever is on: the project's own, and each team's.
    """
    # The original GLIA keeps its own files in the same folder.
    ours = (*(f"{name}*" for name in DATABASE_NAMES), "glia.log*", "merged-snapshot", "hand-edits")
    found = [
        path
        for state in sorted(_state_folders(project))
        for pattern in (*ours, "backup.lock", "run", "inbox", "tokens", "waiting.json", FOLDERS)
        for path in state.glob(pattern)
    ]
    for pattern in ("store.db*", "deliveries.db*", "backup.lock", global_queue.FOLDER):
        found += project.home.glob(pattern)
    alone = replace(project, team=None)  # a team's backups are in a folder within this one's
    in_home = (*map(alone.backups, SCOPES), project.capture_choices)
    return found + [path for path in in_home if path.exists()]


def delete_facts(project: Project) -> list[str]:
    """Delete the project's memory, the global facts and their backups, and return the paths.

    Raise ProjectError, and delete nothing, while a process is using the project in any mode.
    """
    states = _state_folders(project)
    modes = [*states, *(team for state in states for team in state.glob(FOLDERS))]
    if any(presence.running_in(mode / "run") for mode in modes):
        raise ProjectError("the facts were kept, as an agent or a worker is using them; close it")
    paths = _fact_files(project)
    for path in paths:
        with files.reporting(f"delete {path}"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    for state in states:
        if state.is_dir() and [path.name for path in state.iterdir()] in ([], [".gitignore"]):
            shutil.rmtree(state)
    return [str(path) for path in paths]


def _state_folders(project: Project) -> set[Path]:
    """Return the state folders of the project and of all its checkouts."""
    checkouts = (project, *project.siblings())
    return {project.owner / STATE_FOLDER, *(checkout.state for checkout in checkouts)}


def _clean_project(root: Path, attempt: Callable[[_Step], None]) -> list[str]:
    """Remove a project's protocol blocks and git hooks, and stop its processes.

    Return the git hooks that changed. Each block is removed through `attempt`, which records it.
    """
    project = Project.find(root, exact=True)
    for block in protocol.blocks(project):
        attempt(partial(edits.apply, [], [block]))
    for mode in {project, replace(project, team=None)}:
        supervisor.shut_down(mode)
    with suppress(ProjectError):  # no repository
        return git_hooks.remove(project)
    return []
