"""Whose conversations the user has chosen to keep in a project.

Each choice is an empty file in the user's own folder, named for the client, so nothing in a
repository can make one. The file's time says when that client's transcripts were last looked for.
A refusal is such a file too, so that running `setup` again does not undo it.
"""

import os
from contextlib import suppress
from pathlib import Path

from glia_workers.core.project.paths import Project
from glia_workers.core.system import files

_DECLINED = ".declined"  # follows the client's name


def clients(project: Project) -> list[str]:
    """Return the clients whose conversations are kept."""
    with suppress(OSError):
        names = (path.name for path in project.capture_choices.iterdir())
        return sorted(name for name in names if not name.endswith(_DECLINED))
    return []


def is_declined(project: Project, client: str) -> bool:
    return (project.capture_choices / f"{client}{_DECLINED}").exists()


def turn_on(project: Project, client: str) -> None:
    """Keep a client's conversations from now on, and have the next search find all its old ones."""
    _choose(project, client, instead_of=f"{client}{_DECLINED}")
    note_searched(project, client, 0)


def turn_off(project: Project, client: str) -> None:
    _choose(project, f"{client}{_DECLINED}", instead_of=client)


def turn_off_everywhere(home: Path, client: str) -> None:
    """Stop keeping a client's conversations in every project, as when its hooks are removed."""
    with files.reporting(f"write to {home}"):
        for choice in home.glob(f"capture/*/{client}"):
            choice.unlink(missing_ok=True)


def last_searched(project: Project, client: str) -> float | None:
    """Return when a client's transcripts were last looked for, or None if they are not kept."""
    with suppress(OSError):
        return (project.capture_choices / client).stat().st_mtime
    return None


def note_searched(project: Project, client: str, when: float) -> None:
    # If this fails, it was turned off meanwhile, or the next search does more than it must.
    with suppress(OSError):
        os.utime(project.capture_choices / client, (when, when))


def _choose(project: Project, name: str, *, instead_of: str) -> None:
    with files.reporting(f"write to {project.capture_choices}"):
        files.make_private_folder(project.capture_choices)
        (project.capture_choices / instead_of).unlink(missing_ok=True)
        (project.capture_choices / name).touch(mode=0o600)
