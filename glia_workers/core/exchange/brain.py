"""Reading the shared facts in a checkout, and knowing whether they have been merged.

They are in the brain file or in the brain folder. Both are always read, because merging a branch
from before a change of layout leaves a checkout with both.
"""

import hashlib
import json
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import brain_folder, fact_file
from glia_workers.core.project.paths import Project
from glia_workers.core.system import file_stat

if TYPE_CHECKING:
    from glia_workers.core.model.lineage import Line

# The one line of the brain file when the facts are in the folder. Release 0.1.0 reads no folder,
# and answers this line with "upgrade glia-workers". It never changes, so that branches merge.
SIGNPOST = b'{"glia_format": "The facts are in brain-facts/, which glia 0.2 and later read."}'


@dataclass(frozen=True, slots=True)
class Contents:
    """The bytes of a checkout's shared facts."""

    file: bytes | None = None  # None if there is no brain file, or it is only a signpost
    folder: dict[str, bytes] = field(default_factory=dict)  # by file name

    @property
    def digest(self) -> str:
        """A hash of all these bytes."""
        whole = hashlib.sha256(self.file or b"")
        for _, data in sorted(self.folder.items()):
            whole.update(b"\0" + data)
        return whole.hexdigest()


def location(project: Project) -> Path:
    """Return the brain folder if the checkout has that layout, and otherwise the brain file."""
    return (
        project.brain_folder if brain_folder.is_chosen(project.brain_folder) else project.brain_file
    )


def exists(project: Project) -> bool:
    """Return whether the checkout has shared facts, in either layout."""
    return os.path.lexists(project.brain_file) or project.brain_folder.is_dir()


def read(project: Project) -> Contents:
    """Read the brain file and the brain folder."""
    path, data = project.brain_file, None
    if os.path.lexists(path):
        if path.is_symlink() or not path.is_file():
            raise InputError(f"{path} is not a regular file")
        data = _without_signpost(fact_file.read_bytes(path))
    return Contents(data, brain_folder.read(project.brain_folder))


def _without_signpost(data: bytes) -> bytes | None:
    """Return the brain file without its signpost, or None if it has nothing else.

    Merging a branch from before the folder adds that branch's lines, perhaps as a git conflict.
    """
    if SIGNPOST not in data:
        return data
    rest = b"\n".join(brain_folder.sides(data.replace(SIGNPOST, b"")))
    return rest if rest.strip() else None


def parse(project: Project, contents: Contents) -> list["Line"]:
    """Return the lines that no other line descends from."""
    from glia_workers.core.exchange import brain_lines

    by_path = _lines_by_path(project, contents)
    return brain_lines.latest([line for lines in by_path.values() for line in lines])


def files_with_text(project: Project, ids: Collection[str]) -> list[str]:
    """Return the paths that hold a text of any of these facts."""
    try:
        by_path = _lines_by_path(project, read(project))
    except InputError:  # what cannot be parsed may hold anything
        return [str(path) for path in (project.brain_file, project.brain_folder) if path.exists()]
    return [
        str(path)
        for path, lines in by_path.items()
        if any(line.record and line.id in ids for line in lines)
    ]


def problem(project: Project) -> str | None:
    """Return why the shared facts cannot be merged, or None if they can."""
    try:
        _lines_by_path(project, read(project))
    except InputError as error:
        return f"{error}; none of it is merged until that is mended"
    return None


def is_merged(project: Project, epoch: str) -> bool:
    """Return whether the checkout's shared facts are in the store of this epoch.

    Every recall asks this, so a large folder is never read: it counts as changed if its stat has.
    """
    if not exists(project):
        return True
    stat, digest = _noted(project, epoch)
    if stat and stat == stat_of(project):
        return True
    if digest and not brain_folder.is_large(project.brain_folder):
        with suppress(InputError):
            return digest == read(project).digest
    return False


def were_merged(project: Project, epoch: str, contents: Contents) -> bool:
    """Return whether these very contents were the last to be merged into this epoch's store."""
    return _noted(project, epoch)[1] == contents.digest


def note_merged(project: Project, epoch: str, stat: str, contents: Contents) -> None:
    """Record that these contents are in the store of this epoch."""
    if _noted(project, epoch) != (stat, digest := contents.digest):
        with suppress(OSError):  # merging again is harmless
            project.merged_brain_note.touch(mode=0o600)
            project.merged_brain_note.write_text(json.dumps([epoch, stat, digest]))


def stat_of(project: Project) -> str:
    """Return a text that changes when the shared facts do, or "" if the checkout has none.

    Call this before reading them, so that a change during the read is noticed later.
    """
    of_file = ""
    with suppress(OSError):
        of_file = file_stat.of(project.brain_file.lstat())
    return of_file + brain_folder.stat_of(project.brain_folder)


def _noted(project: Project, epoch: str) -> tuple[str, str]:
    """Return the stat and digest of the last merge into this epoch's store, or empty texts."""
    with suppress(OSError, ValueError):
        noted_epoch, stat, digest = json.loads(project.merged_brain_note.read_text())
        if noted_epoch == epoch:
            return stat, digest
    return "", ""


def _lines_by_path(project: Project, contents: Contents) -> dict[Path, list["Line"]]:
    """Parse every file. Where one in the folder has a git conflict, both sides are read."""
    from glia_workers.core.exchange import brain_lines  # a recall parses nothing

    file, folder = project.brain_file, project.brain_folder
    found = {file: brain_lines.parse(contents.file or b"", file.name)}
    for name, data in contents.folder.items():
        shown, sides = f"{folder.name}/{name}", brain_folder.sides(data)
        found[folder / name] = [line for side in sides for line in brain_lines.parse(side, shown)]
    return found
