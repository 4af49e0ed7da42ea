"""The projects in which glia has put something of its own, so that all of it can be taken out."""

import hashlib
import os
from pathlib import Path

from glia_workers.core.project.paths import Project
from glia_workers.core.system import files


def note(project: Project) -> None:
    path = _marker(project.home, project.root)
    with files.reporting(f"write {path}"):
        files.make_private_folder(path.parent)
        path.write_bytes(os.fsencode(project.root))


def roots(home: Path) -> list[Path]:
    return sorted(Path(os.fsdecode(path.read_bytes())) for path in (home / "projects").glob("*"))


def clear(home: Path, root: Path) -> None:
    _marker(home, root).unlink(missing_ok=True)


def _marker(home: Path, root: Path) -> Path:
    return home / "projects" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
