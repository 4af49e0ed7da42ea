"""The list of projects in which glia has installed something, so that all of it can be removed."""

import hashlib
import os
from pathlib import Path

from glia_workers.core.project.paths import Project
from glia_workers.core.system import files


def note(project: Project) -> None:
    """Add a project to the list."""
    path = _marker(project.home, project.root)
    with files.reporting(f"write {path}"):
        files.make_private_folder(path.parent)
        path.write_bytes(os.fsencode(project.root))


def roots(home: Path) -> list[Path]:
    """Return the root folders of the listed projects."""
    return sorted(Path(os.fsdecode(path.read_bytes())) for path in (home / "projects").glob("*"))


def clear(home: Path, root: Path) -> None:
    """Take a project off the list."""
    _marker(home, root).unlink(missing_ok=True)


def _marker(home: Path, root: Path) -> Path:
    """Return the path of the file that stands for a project in the list."""
    return home / "projects" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
