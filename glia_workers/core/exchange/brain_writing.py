"""Writing the shared facts to a checkout, in one layout, and clearing away the other."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from glia_workers.core.exchange import brain_folder, brain_lines
from glia_workers.core.exchange.brain import SIGNPOST, Contents
from glia_workers.core.model.lineage import Line
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files, git


class Written(NamedTuple):
    """What a checkout holds after its shared facts were written."""

    contents: Contents
    elsewhere: list[str]  # the ids of facts whose latest version was left to another branch


def write_file(project: Project, lines: Sequence[Line], before: Contents) -> Written:
    """Write the brain file, and remove the brain folder. `before` has been merged."""
    data = brain_lines.render(lines)
    if data != before.file:
        files.write_text_file(project.brain_file, data, through=project.state)
    _merge_by_union(project)
    brain_folder.remove(project.brain_folder, before.folder)
    return Written(Contents(data), [])


def write_folder(
    project: Project,
    lines: Sequence[Line],
    before: Contents,
    purged: Collection[str],
    unmerged: Collection[str],
) -> Written:
    """Write the brain folder, and leave a signpost as the brain file. `before` has been merged.

    All branches share one store, which therefore knows versions that belong to other branches.
    Those are not written: the copy would conflict as soon as that branch changed the fact again.
    The deletion of a fact that is `purged` is written regardless, to erase its text. The file
    of an `unmerged` fact that has no line was never committed here, and is removed.
    """
    folder = project.brain_folder
    by_name = {brain_folder.file_name(line.id): line for line in lines}
    strays = brain_folder.strays(before.folder, by_name)
    carried = set(map(brain_folder.file_name, unmerged)).intersection(before.folder) - set(by_name)
    kept = {n: data for n, data in before.folder.items() if n not in strays and n not in carried}
    # The file of a fact that has stopped being shared is emptied, as git could pair its removal
    # with any new file as a rename.
    wanted = dict.fromkeys(kept, b"")
    wanted |= {name: brain_lines.render([line]) for name, line in by_name.items()}
    changes = {
        name: data
        for name, data in wanted.items()
        if name not in kept or data != kept[name].replace(b"\r\n", b"\n")  # git may write CRLF
    }
    elsewhere: set[str] = set()
    if before.file is None and not strays:  # or a fact could go with the file that is removed
        optional = {
            name: data
            for name, data in changes.items()
            if data
            and not (by_name[name].id in purged and name in kept)
            and kept.get(name, b"").count(b"\n") <= 1  # a conflict is always resolved
        }
        elsewhere = brain_folder.on_other_branches(folder, optional)
    changes = {name: data for name, data in changes.items() if name not in elsewhere}
    for name in {
        *strays,
        *carried,
    }:  # first, as one may differ from a wanted name only in letter case
        (folder / name).unlink()
    brain_folder.write(folder, changes, through=project.state)
    if before.file is not None or not project.brain_file.exists():
        files.write_text_file(project.brain_file, SIGNPOST + b"\n", through=project.state)
    return Written(Contents(None, kept | changes), sorted(by_name[name].id for name in elsewhere))


def _merge_by_union(project: Project) -> None:
    """Tell git to merge the brain file by union, unless a merge rule is already set.

    Two additions at one place would conflict in git. The file may repeat an id, so both can stay.
    """
    name, attributes = project.brain_file.name, project.root / ".gitattributes"
    answer = git.run(project.root, "check-attr", "merge", "--", name)
    if answer and answer.strip().endswith("unspecified") and not attributes.is_symlink():
        old = attributes.read_bytes() if attributes.exists() else b""
        gap = b"\n" if old and not old.endswith(b"\n") else b""
        attributes.write_bytes(old + gap + f"/{name} merge=union\n".encode())
