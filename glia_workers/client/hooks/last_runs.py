"""When each hook last ran, and how it went: a file for each, in the home folder."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glia_workers.client.hooks.events import CLIENTS, Event
from glia_workers.core.project.paths import home_folder
from glia_workers.core.system import files

_FOLDER = "hooks"
_MOST_FAULT_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Run:
    """A hook's last run."""

    at: float  # seconds since the epoch
    fault: str  # why it gave no answer, or ""


def record(event: Event, fault: str = "") -> None:
    """Note that the hook for an event has just run. A folder that cannot be written is no error."""
    if event.installed_for not in CLIENTS or event.kind is None:
        return  # only names that we know may become paths
    path = _folder(event.installed_for) / event.name
    with suppress(OSError):
        files.make_private_folder(path.parent)
        path.touch(mode=0o600)
        path.write_text(fault[:_MOST_FAULT_CHARACTERS], "utf-8", "replace")


def last(client: str, event_name: str) -> Run | None:
    """Return the last run of a client's hook for an event, or None if it has never run."""
    path = _folder(client) / event_name
    try:
        return Run(path.stat().st_mtime, path.read_text("utf-8", "replace"))
    except OSError:
        return None


def clear(client: str) -> None:
    """Forget the runs of a client's hooks."""
    shutil.rmtree(_folder(client), ignore_errors=True)
    with suppress(OSError):  # another client's are left
        _folder(client).parent.rmdir()


def _folder(client: str) -> Path:
    return home_folder() / _FOLDER / client
