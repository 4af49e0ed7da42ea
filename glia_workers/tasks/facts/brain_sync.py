"""Sharing facts through git: merging a changed `brain.ndjson`, and writing one."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from glia_workers.core.errors import (
    BusyError,
    GliaError,
    InputError,
    RefusedError,
    UnreachableError,
)
from glia_workers.core.exchange import brain
from glia_workers.core.model.lineage import Line
from glia_workers.core.mutations.amend import MarkPublished
from glia_workers.core.mutations.merge import is_known
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files, git
from glia_workers.tasks.facts import amend, learn
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.merge import merge_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress

_PUBLISH_ROUNDS = 20  # attempts to mark every fact as published while others keep writing


@dataclass(frozen=True, slots=True)
class Merged:
    """What merging the brain file changed in the project's facts."""

    created: int
    updated: int
    forgotten: int
    disagreed: list[str]  # ids that were changed on both sides


@dataclass(frozen=True, slots=True)
class Shared:
    """The result of writing the brain file, with what was merged from it first."""

    path: str
    facts: int
    changed: bool
    merged: Merged | None


def merge(pipeline: Pipeline, progress: Progress | None = None) -> Merged | None:
    """Merge the brain file into the project's facts. Return None if it is missing or unchanged.

    A bad line raises an error that names it, and then none of the file is merged.
    """
    project, stat = pipeline.project, brain.stat_of(pipeline.project)
    if not stat:
        return None
    store = pipeline.stores.writable_facts("project")
    with store.read() as snapshot:
        epoch = snapshot.epoch
    if brain.is_merged(project, epoch) or (data := brain.read(project)) is None:
        return None
    store.require_current()  # against a replica that is behind, the same jobs would pile up
    lines = _chain_hand_edits(project, brain.parse(data, project.brain_file.name))
    with store.read() as snapshot:
        jobs = [merge_job(line) for line in lines if not is_known(snapshot.version(line.id), line)]
    outcomes = [done for done in learn.apply_all(pipeline, jobs, progress) if done]
    if len(outcomes) < len(jobs):
        raise GliaError(f"some lines of {project.brain_file} could not be merged; see `glia jobs`")
    brain.note_merged(project, epoch, stat, data)
    counts = Counter(done.status for done in outcomes)
    disagreed = sorted({done.id for done in outcomes if done.status == "disagreed"})
    return Merged(counts["created"], counts["updated"], counts["forgotten"], disagreed)


def merge_if_possible(pipeline: Pipeline, progress: Progress | None = None) -> Merged | None:
    """Merge the brain file, or return None if the team's facts cannot be written.

    Being offline, or only allowed to read them, must not stop indexing.
    """
    with suppress(UnreachableError, RefusedError):
        return merge(pipeline, progress)
    return None


def merge_or_explain(
    pipeline: Pipeline, progress: Progress | None
) -> tuple[Merged | None, str | None]:
    """Merge the brain file if possible, and return the result and any problem with it.

    This is for work that goes on in spite of a bad line.
    """
    try:
        return merge_if_possible(pipeline, progress), None
    except InputError:
        return None, brain.problem(pipeline.project)


def write(pipeline: Pipeline) -> Shared:
    """Merge the brain file, and then write the project's shared facts to it."""
    project, path = pipeline.project, pipeline.project.brain_file
    pipeline.initialise()
    with files.exclusive(project.run / "snapshot.lock", patience=30):
        pipeline.drain(FACT_KINDS)
        before = brain.stat_of(project)
        merged = merge(pipeline)  # first, or a teammate's lines would be overwritten unread
        epoch, lines = _publish(pipeline)
        data = brain.render(lines)
        changed = data != brain.read(project)
        with files.reporting(f"write {path}"):
            if before != brain.stat_of(project):
                raise BusyError(f"{path} changed while it was being merged; try again")
            if changed:
                files.write_text_file(path, data, through=project.state)
            _merge_by_union(project)
        brain.note_merged(project, epoch, "", data)
    return Shared(str(path), sum(1 for line in lines if line.record), changed, merged)


def _chain_hand_edits(project: Project, lines: list[Line]) -> list[Line]:
    """Make a second edit by hand descend from the first, which the file never named.

    This holds only along one line of commits: on another branch it is someone else's edit.
    """
    note = project.state / "hand-edits"
    commit, earlier = None, {}
    with suppress(OSError, ValueError):
        commit, earlier = json.loads(note.read_text())
    if commit and git.run(project.root, "merge-base", "--is-ancestor", commit, "HEAD") is None:
        earlier = {}
    repeats = Counter(line.id for line in lines)
    edits, followed = {}, []
    for line in lines:
        given = line
        if line.by_hand and repeats[line.id] == 1:
            if line.id in earlier:
                as_read, ancestors, version = earlier[line.id]
                later = () if as_read == line.version else (as_read, version, *line.ancestors)
                given = replace(line, ancestors=tuple(sorted({*ancestors, *later})))
            edits[line.id] = (line.version, given.ancestors, given.version)
        followed.append(given)
    if edits or commit or earlier:
        with suppress(OSError):  # without the note, both edits are kept, and reported
            note.touch(mode=0o600)
            note.write_text(json.dumps([git.head(project.root).get("commit"), edits]))
    return followed


def _publish(pipeline: Pipeline) -> tuple[str, list[Line]]:
    """Mark every shared fact as published, and return the store's epoch and the lines to write.

    The mark tells the store that later edits must descend from these versions.
    """
    for _ in range(_PUBLISH_ROUNDS):
        with pipeline.stores.facts["project"].read() as snapshot:
            epoch = snapshot.epoch
            versions = [
                version
                for _, version in snapshot.every_version(live=False)
                # A fact that was never shared needs no line to say that it is gone.
                if version.fact.is_shared
                and (version.live or version.ancestors or version.published)
            ]
        unpublished = [("project", each.fact.id) for each in versions if not each.published]
        if not unpublished:
            return epoch, [version.line for version in versions]
        amend.amend_all(pipeline, unpublished, MarkPublished())
    raise BusyError("the facts keep changing; try the snapshot again")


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
