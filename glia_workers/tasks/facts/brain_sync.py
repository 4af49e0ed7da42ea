"""Sharing facts through git: merging the brain file or folder, and writing it."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from glia_workers.core.errors import (
    BusyError,
    GliaError,
    InputError,
    RefusedError,
    UnreachableError,
)
from glia_workers.core.exchange import brain, brain_writing
from glia_workers.core.model import lineage
from glia_workers.core.model.lineage import Line
from glia_workers.core.mutations.amend import MarkPublished
from glia_workers.core.mutations.merge import is_known
from glia_workers.core.project.paths import Project
from glia_workers.core.store.facts.records import Version
from glia_workers.core.system import files, git, stages
from glia_workers.tasks.facts import amend, learn, unmerged
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.merge import merge_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress

_PUBLISH_ROUNDS = 20  # attempts to mark every fact as published while others keep writing


@dataclass(frozen=True, slots=True)
class Merged:
    """What merging the brain file or folder changed in the project's facts."""

    created: int
    updated: int
    forgotten: int
    disagreed: list[str]  # ids that were changed on both sides
    source: str = "brain.ndjson"  # the name of the file or folder


@dataclass(frozen=True, slots=True)
class Shared:
    """The result of writing the brain file or folder, with what was merged from it first."""

    path: str
    facts: int
    changed: bool
    merged: Merged | None
    # The ids of facts that were left out, or as they were: they belong to another branch.
    elsewhere: list[str] = field(default_factory=list)


def merge(pipeline: Pipeline, progress: Progress | None = None) -> Merged | None:
    """Merge the checkout's shared facts into the store. Return None if there is nothing new.

    A bad line raises an error that names it, and then nothing is merged.
    """
    project, stat = pipeline.project, brain.stat_of(pipeline.project)
    if not brain.exists(project):
        return None
    return _merge_contents(pipeline, stat, brain.read(project), progress)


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


def write(pipeline: Pipeline, layout: str | None = None) -> Shared:
    """Merge the checkout's shared facts, and then write the project's to it.

    `layout` is "file" or "folder". Without it, the checkout keeps the layout that it has.
    """
    project = pipeline.project
    paths = {"file": project.brain_file, "folder": project.brain_folder}
    if layout is not None and layout not in paths:
        raise InputError(f"there is no layout {layout!r}; choose from {', '.join(paths)}")
    pipeline.initialise()
    with files.exclusive(project.run / "snapshot.lock", patience=30):
        pipeline.drain(FACT_KINDS)
        stat, before, old_path = (
            brain.stat_of(project),
            brain.read(project),
            brain.location(project),
        )
        path = paths[layout] if layout else old_path
        # First, or a teammate's lines would be overwritten unread.
        merged = _merge_contents(pipeline, stat, before, None) if brain.exists(project) else None
        epoch, versions = _publish(pipeline)
        lines, held_back = unmerged.lines_for_checkout(pipeline.stores, versions, before)
        if before != brain.read(project):
            raise BusyError(f"{path} changed while it was being merged; try again")
        with files.reporting(f"write {path}"):
            if path == project.brain_file:
                after, elsewhere = brain_writing.write_file(project, lines, before)
            else:
                purged = {version.fact.id for version in versions if not version.fact.content}
                after, elsewhere = brain_writing.write_folder(
                    project, lines, before, purged, held_back
                )
        stat = brain.stat_of(project)  # it stands for what we wrote only if that is still there
        brain.note_merged(project, epoch, stat if brain.read(project) == after else "", after)
    facts = len({line.id for line in lines if line.record}.difference(elsewhere))
    return Shared(
        str(path),
        facts,
        after != before or path != old_path,
        merged,
        sorted({*elsewhere, *held_back}),
    )


def _merge_contents(
    pipeline: Pipeline, stat: str, contents: brain.Contents, progress: Progress | None
) -> Merged | None:
    """Merge what was read from the checkout, unless that was the last thing to be merged."""
    project, store = pipeline.project, pipeline.stores.writable_facts("project")
    with store.read() as snapshot:
        epoch = snapshot.epoch
    if brain.were_merged(project, epoch, contents):
        brain.note_merged(project, epoch, stat, contents)  # so that a recall need not read it
        return None
    store.require_current()  # against a replica that is behind, the same jobs would pile up
    lines = _chain_hand_edits(project, brain.parse(project, contents))
    with store.read() as snapshot:
        changed = {line.id for line in lines if not is_known(snapshot.version(line.id), line)}
        lines = lineage.join_repeats(line for line in lines if line.id in changed)
        jobs = [merge_job(line) for line in lines if not is_known(snapshot.version(line.id), line)]
    path = brain.location(project)
    with stages.stage(f"Merging {path.name}"):
        outcomes = [done for done in learn.apply_all(pipeline, jobs, progress) if done]
    if len(outcomes) < len(jobs):
        raise GliaError(f"some lines of {path} could not be merged; see `glia jobs`")
    brain.note_merged(project, epoch, stat, contents)
    counts = Counter(done.status for done in outcomes)
    disagreed = sorted({done.id for done in outcomes if done.status == "disagreed"})
    return Merged(counts["created"], counts["updated"], counts["forgotten"], disagreed, path.name)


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


def _publish(pipeline: Pipeline) -> tuple[str, list[Version]]:
    """Mark every shared fact as published, and return the store's epoch and what to write.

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
            return epoch, versions
        amend.amend_all(pipeline, unpublished, MarkPublished())
    raise BusyError("the facts keep changing; try the snapshot again")
