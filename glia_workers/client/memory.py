"""`Memory`, the one facade. Its methods check their arguments and call `recall` or `tasks`.

Whatever writes is imported inside the method that needs it, so that a recall starts fast.
"""

from __future__ import annotations

import builtins
import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from glia_workers.client.notices import notices
from glia_workers.core import limits
from glia_workers.core.backup import archive
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.model.validation import draft
from glia_workers.core.project.paths import Project, require_scope
from glia_workers.core.recall.annotate import changed_files
from glia_workers.core.recall.query.filters import FilterKeywords
from glia_workers.core.recall.query.parser import is_blank
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.reader import Reader, open_reader
from glia_workers.core.recall.results import Hit, Recall, fact_hit
from glia_workers.core.recall.search import Options, search
from glia_workers.core.recall.views import listing
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.core.text.times import Moment

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.mutations.amend import Action
    from glia_workers.core.recall.views.code.results import ShownCode
    from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress

PathLike = str | os.PathLike[str]
_VERDICTS = ("helpful", "unhelpful", "fetched", "reset")


class Memory:
    """A project's memory: its facts, the user's global facts, and the index of its code.

    Get one with `Memory.open`, and use it in a `with` or call `close`. It is safe to share between
    threads, and always sees what other processes have committed.

    A method that takes an id and `scope=None` looks in the project and then among the global facts.
    The start of an id will do, if it has four characters and only one fact's id starts so.
    The `filters` are `kind`, `tags`, `layer`, `path`, `author`, `since`, `until`, `scope`,
    `session`, `branch`, `commit`, `pinned`, `tier` and `as_of`. A `progress` function is called
    with how much is done and the total. Every deliberate error is a `GliaError`.
    """

    def __init__(
        self, project: Project, backup: PathLike | None = None, scope: str | None = None
    ) -> None:
        if not isinstance(project, Project):
            raise TypeError("open a memory with Memory.open(path)")
        self._project = project
        self._stores = Stores(project) if backup is None else BackupStores(project, backup, scope)
        self._meaning = Meaning(self._stores.vectors)
        self._ranker = Ranker()
        self._open_pipeline: Pipeline | None = None
        self._global_pipeline: Pipeline | None = None
        self._pipeline_lock = threading.Lock()

    @classmethod
    def open(
        cls, path: PathLike | None = None, *, backup: PathLike | None = None, scope: str = "project"
    ) -> Self:
        """Open the project at `path`, else at GLIA_WORKSPACE, else around the current folder.

        Nothing is created until the first write. With `backup`, a file or the "latest" of `scope`,
        the facts of that backup are read instead, and nothing can be written.
        """
        return cls(Project.find(path), backup, require_scope(scope))

    def close(self) -> None:
        """Close the stores and the queue. Processes that `up` started keep running."""
        if self._open_pipeline:
            self._open_pipeline.close()
        if self._global_pipeline:
            self._global_pipeline.close()
            self._global_pipeline.stores.close()
        self._stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def root(self) -> Path:
        """The project's folder."""
        return self._project.root

    @property
    def exists(self) -> bool:
        """Whether there is anything to recall from, in the project or globally."""
        return self._stores.index.exists() or bool(self._stores.existing_facts())

    @property
    def is_shared(self) -> bool:
        """Whether the project's facts live on a team's server."""
        return self._project.team is not None

    def has_store(self, scope: str = "project") -> bool:
        """Return whether the fact store of this scope, "project" or "global", has been created."""
        return self._stores.facts[require_scope(scope)].exists()

    def notes(self, *, writing: bool = False) -> builtins.list[str]:
        """Return what a user should be told first, such as that facts are missing.

        With `writing`, advice to scan is left out.
        """
        if isinstance(self._stores, BackupStores):
            return []
        return self._for_caller(notices(self._stores, writing=writing))

    # Reading. Unless a recall adapts, nothing here writes or waits.

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        explore: bool = False,
        explain: bool = False,
        adapt: bool = False,
        unfinished: bool = False,
        **filters: Unpack[FilterKeywords],
    ) -> Recall:
        """Return the facts and code that best match a query, at most `limit` of them.

        `explore` adds what the best hits are related to, such as callers and linked facts.
        `explain` gives each hit the parts of its score. `adapt` records the first hits as used,
        which is a write. `unfinished` says that the query is still being typed, so its last word
        may be only a start. An empty query, or `*`, gives the facts that pass the filters.
        """
        options = Options(limit=limit, explore=explore, explain=explain, unfinished=unfinished)
        with self._read(filters) as reader:
            found = search(query, reader, self._ranker, self._meaning, options)
            outdated = changed_files.notes(found.hits, reader.code, self.root)
        notes = [*self.notes(), *found.notes, *outdated]
        if adapt and found.hits and not is_blank(query):
            from glia_workers.tasks.facts import feedback

            first = [hit for hit in found.hits[: feedback.ADAPTED] if hit.layer != "working"]
            try:
                feedback.reinforce(self._pipeline, "recalled", first, query, wait=False)
            except GliaError as error:  # the answer is good all the same
                notes.append(Note(f"this use was not recorded: {error}"))
        return replace(found, notes=self._for_caller(notes))

    def context(
        self, query: str | None = None, *, budget: int = 2000, **filters: Unpack[FilterKeywords]
    ) -> results.Context:
        """Return text for a prompt, within `budget` tokens.

        It holds the best hits for a query or, with no query, what to know when starting work.
        """
        from glia_workers.core.recall.views import context

        if query and query.strip():
            found = self.recall(query, limit=context.hits_for(budget), **filters)
            return replace(context.for_query(found.hits, budget), notes=found.notes)
        with self._read(filters) as reader:
            packed = context.at_start(reader, budget)
        return replace(packed, notes=self.notes())

    def list(
        self, *, stale: bool = False, **filters: Unpack[FilterKeywords]
    ) -> builtins.list[Fact]:
        """Return the live facts, oldest first; with `stale`, only those whose code has changed."""
        with self._read(filters) as reader:
            for conflicts in reader.annotator.conflicts.values():
                conflicts.all()  # at once, and not fact by fact
            facts = map(reader.annotator.fact, listing.facts(reader.facts, reader.filters))
            return [fact for fact in facts if fact.stale or not stale]

    def show(self, id: str, *, scope: str | None = None) -> Fact | ShownCode:
        """Return a fact in full, or else all that is known of the file or definition so named.

        Code is named as `PATH`, `PATH:SYMBOL`, `PATH:LINE`, `SYMBOL`, or by a hit's id. A name
        with several meanings gives `Choices`. Raises InputError if it names nothing, or a fact
        that is forgotten.
        """
        try:
            # A forgotten fact keeps its id, unless that may also be a place in the code.
            self._stores.locate(id, scope, live=":" in id or "#" in id, whole_id=True)
        except InputError:
            if code := self._code(id, scope):
                return code
        return self._fact(id, scope)

    def fetch(self, id: str, *, scope: str | None = None) -> Hit:
        """Return the fact or the chunk of code with this id, as a hit.

        Code can also be named `PATH:SYMBOL` or `PATH:LINE`, even if a fact has the chunk's id.
        Raises InputError if there is neither.
        """
        try:
            self._stores.locate(id, scope, whole_id=True)
        except InputError:
            if ("#" in id or ":" in id) and (chunk := self._chunk(id)):
                return chunk
        return fact_hit(self._fact(id, scope), 1.0)

    def conflicts(self, *, scope: str | None = None) -> builtins.list[results.Conflict]:
        """Return the groups of facts that cannot all hold, newest first within each scope."""
        with self._read({"kind": "fact", "scope": scope}) as reader:
            return [found for each in reader.annotator.conflicts.values() for found in each.all()]

    def history(self, id: str, *, scope: str | None = None) -> builtins.list[results.Event]:
        """Return everything that happened to a fact, oldest first, even if it is forgotten."""
        found = self._stores.locate(id, scope, live=False)
        with self._stores.facts[found.fact.scope].read() as snapshot:
            return snapshot.history(found.fact.id)

    def export(self, *, scope: str = "project") -> builtins.list[dict[str, object]]:
        """Return a scope's facts as `import_facts` takes them, oldest first.

        Expired facts are included. Working and local facts are not.
        """
        with self._read({"scope": scope}) as reader:
            return listing.records(reader.facts)

    def changes(self, *, limit: int = 20) -> builtins.list[results.ChangedFile]:
        """Return the files that were indexed most recently, newest first."""
        with self._read({"kind": "code"}) as reader:
            return reader.code.changes(limit) if reader.code else []

    # Changing facts. Every change travels through the queue.

    def learn(
        self,
        content: str,
        *,
        id: str | None = None,
        tags: Iterable[str] | None = None,
        source: str | None = None,
        layer: str | None = None,
        author: str | None = None,
        session: str | None = None,
        at: Moment | None = None,
        links: Iterable[str] | None = None,
        about: str | None = None,
        expires: Moment | None = None,
        pinned: bool | None = None,
        outcome: str | None = None,
        steps: Iterable[str] | None = None,
        claims: Iterable[str | Mapping[str, object]] | None = None,
        distill: bool = False,
        if_revision: int | None = None,
        scope: str = "project",
        wait: bool = True,
    ) -> Learned:
        """Remember a fact. Return once it is applied or, without `wait`, durably queued.

        Learning an id again updates the fields that are given and keeps the rest. With
        `if_revision`, that raises ConflictError unless the fact is still at that revision.

        `about` ties the fact to `PATH` or `PATH:SYMBOL`, so that it is marked stale when that code
        changes. With `distill`, a job then asks the configured LLM for the separate facts in it.
        """
        from glia_workers.tasks.facts import learn, provenance
        from glia_workers.tasks.upkeep import model_jobs

        given: dict[str, object] = {"content": content, "id": id, "tags": tags, "source": source}
        given |= {"layer": layer, "author": author, "session": session, "at": at, "links": links}
        given |= {"pinned": pinned, "outcome": outcome, "steps": steps, "claims": claims}
        if if_revision is not None and (id is None or not wait):
            raise InputError("a revision needs an id, and someone waiting to hear of a conflict")
        pipeline, fact = self._pipeline_for(require_scope(scope)), draft(given)
        notes = learn.redaction_notes(given, fact)
        fact = provenance.with_provenance(pipeline, fact, scope, about, expires)
        if distill and fact.layer == "working":
            raise InputError("a working fact is private to its session, so it cannot be distilled")
        wait = wait or distill or pipeline is self._global_pipeline  # which has no worker
        done = learn.learn(pipeline, fact, scope, wait=wait, if_revision=if_revision)
        if distill:
            notes += model_jobs.queue_distilling(pipeline, scope, done.id, fact.content)
        return replace(done, notes=[*done.notes, *notes])

    def import_facts(
        self,
        facts: PathLike | bytes | Iterable[Mapping[str, object]],
        *,
        scope: str = "project",
        wait: bool = True,
        progress: Progress | None = None,
    ) -> results.Imported:
        """Learn many facts from a path, bytes or mappings. If one is bad, none is imported."""
        from glia_workers.core.exchange import sources
        from glia_workers.tasks.facts import learn

        if isinstance(facts, str | os.PathLike):
            drafts = sources.read_path(
                Path(facts), self._project.root if scope == "project" else None
            )
        elif isinstance(facts, bytes):
            drafts = sources.read_bytes(facts)
        else:
            drafts = [draft(fact) for fact in facts]
        pipeline = self._pipeline_for(require_scope(scope))
        wait = wait or pipeline is self._global_pipeline
        return learn.learn_all(pipeline, drafts, scope, wait=wait, progress=progress)

    def forget(self, *ids: str, purge: bool = False, scope: str | None = None) -> results.Forgotten:
        """Forget facts until `undo`, or with `purge` erase them and their history for good."""
        from glia_workers.core.mutations.amend import Forget
        from glia_workers.tasks.facts import amend

        targets = [amend.locate(self._pipeline, id, scope, live=not purge) for id in ids]
        pipeline = self._pipeline_for(*(scope for scope, _ in targets))
        if purge and targets:
            return amend.purge(pipeline, targets)
        return amend.Forgotten(amend.amend_all(pipeline, targets, Forget()), [])

    def undo(
        self, *ids: str, scope: str | None = None, if_revision: int | None = None
    ) -> builtins.list[str]:
        """Take back the last change to these facts or, with none named, the last `forget`.

        Return the ids of the facts that changed. `if_revision` needs exactly one id, and raises
        ConflictError unless that fact is still at that revision.
        """
        from glia_workers.tasks.facts import amend

        return amend.undo(self._pipeline_for(scope), ids, scope, if_revision)

    def confirm(self, id: str, *, scope: str | None = None) -> Learned:
        """Record that a fact still holds, for its code as it is now, so that it is not stale."""
        from glia_workers.core.mutations.amend import Confirm
        from glia_workers.tasks.facts import anchors

        fact = self._find(id, scope)
        return self._amend(fact, Confirm(**anchors.current_anchor(self._pipeline, fact)))

    def pin(self, id: str, pinned: bool = True, *, scope: str | None = None) -> Learned:
        """Pin or unpin a fact. Pinned facts come first in the context for starting work."""
        from glia_workers.core.mutations.amend import Pin, Unpin

        return self._amend(self._find(id, scope), Pin() if pinned else Unpin())

    def relabel(
        self,
        id: str,
        *,
        tags: Iterable[str] | None = None,
        layer: str | None = None,
        scope: str | None = None,
        if_revision: int | None = None,
    ) -> Learned:
        """Change a fact's tags or layer. Unlike learning it again, this does not confirm it."""
        from glia_workers.core.mutations.amend import Relabel

        checked = draft({"content": id, "tags": tags, "layer": layer})
        fact = self._find(id, scope)
        if layer and fact.layer == "working":
            raise InputError(f"{id!r} is a working fact; learn it again to make it last")
        action = Relabel(checked.tags, checked.layer, if_revision=if_revision)
        return self._amend(fact, action)

    def link(self, id: str, to: str, *, remove: bool = False, scope: str | None = None) -> Learned:
        """Link a fact to another, or `remove` the link. Exploring follows it in both directions."""
        from glia_workers.core.mutations.amend import Link, Unlink

        fact = self._find(id, scope)
        if remove and to not in fact.links:  # a link can outlast its fact, or never have had one
            with suppress(InputError):
                to = self._find(to, None).id
        elif not remove:
            to = self._find(to, None).id
            limits.require_within("the fact", len({to, *fact.links}), limits.LABELS, "links")
        return self._amend(fact, Unlink(to) if remove else Link(to))

    def outcome(self, id: str, *, worked: bool, scope: str | None = None) -> Learned:
        """Count one success or failure of a procedure."""
        from glia_workers.core.mutations.amend import CountFailure, CountSuccess

        action = CountSuccess() if worked else CountFailure()
        return self._amend(self._find(id, scope), action)

    def end_session(self, session: str) -> builtins.list[str]:
        """Clear a session's working facts, and return their ids."""
        from glia_workers.tasks.facts import amend

        if not session:
            raise InputError("name the session to end")
        return amend.end_session(self._pipeline, session)

    def snapshot(self, *, layout: str | None = None) -> results.Shared:
        """Merge `brain.ndjson`, then write the project's facts to it, for git to share.

        `layout` moves them to a "folder" with a file for each fact, or back to the one "file".
        """
        from glia_workers.tasks.facts import brain_sync

        return brain_sync.write(self._pipeline, layout)

    def hook(self, action: str = "install", *, commits: bool = False) -> builtins.list[str]:
        """Carry out an action on the git hooks: "install", "remove" or "run".

        The first two return the hooks' paths. "run" does what a hook does, and returns an empty
        list. With `commits`, the hooks also learn commit messages.
        """
        from glia_workers.core.project import git_hooks
        from glia_workers.tasks.facts import git_hook

        if action == "install":
            paths = git_hooks.install(self._live.project, commits=commits)
            self._pipeline.initialise()
            return paths
        if action == "remove":
            return git_hooks.remove(self._live.project)
        if action != "run":
            raise InputError(f"there is no action {action!r}; choose from install, remove, run")
        git_hook.run(self._pipeline, commits=commits)
        return []

    # Learning from use, resolving conflicts, and the optional models.

    def feedback(
        self,
        ids: str | Iterable[str],
        verdict: str = "helpful",
        *,
        query: str | None = None,
        beside: Iterable[str] = (),
        scope: str | None = None,
        wait: bool = True,
    ) -> builtins.list[Learned]:
        """Record a verdict on facts or chunks as hits for a query, so that later recalls adapt.

        The verdict is "helpful", "unhelpful", "fetched" (a use with no judgement) or "reset" (take
        back all that use has done to them). Hits that are used together, those in `beside`
        included, are associated with each other.
        """
        from glia_workers.tasks.facts import feedback

        if verdict not in _VERDICTS:
            raise InputError(f"there is no verdict {verdict!r}; choose from {', '.join(_VERDICTS)}")
        hits = [self.fetch(id, scope=scope) for id in ([ids] if isinstance(ids, str) else ids)]
        others = [self.fetch(id) for id in beside]
        pipeline = self._pipeline_for(*(hit.scope for hit in hits))
        return feedback.reinforce(pipeline, verdict, hits, query, others, wait=wait)

    def supersede(self, id: str, *, by: str | None = None, scope: str | None = None) -> Learned:
        """Mark a fact as outdated by another: by default, the newest that it conflicts with."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.supersede(self._pipeline_for(scope), id, by, scope)

    def both_hold(self, *ids: str, scope: str | None = None) -> Learned:
        """Dismiss the conflict between these facts, until one of them is reworded."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.settle(self._pipeline_for(scope), ids, scope)

    def think(self, *, progress: Progress | None = None) -> results.Thought:
        """Finish queued facts, merge `brain.ndjson`, place facts in tiers, and find duplicates."""
        from glia_workers.tasks.upkeep import think

        return think.think(self._pipeline, progress)

    def ask(self, question: str, **filters: Unpack[FilterKeywords]) -> results.Answer:
        """Answer a question and cite the hits used: by the configured LLM, or else by quoting."""
        from glia_workers.tasks.llm import ask

        found = self.recall(question, explain=True, **filters)
        answer = ask.answer(self._project, question, found.hits)
        return replace(answer, notes=[*found.notes, *answer.notes])

    def embeddings(
        self,
        action: str = "status",
        *,
        model: str | None = None,
        weights: str | None = None,
        pooling: str | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
    ) -> results.Embeddings:
        """Turn semantic recall "on" or "off", or only ask for its "status", and return its state.

        `model` and its options go only with "on". Workers, or `think`, then do the embedding.
        """
        from glia_workers.tasks.jobs import embed
        from glia_workers.tasks.upkeep import model_jobs

        how = {"weights": weights, "pooling": pooling}
        how |= {"query_prefix": query_prefix, "passage_prefix": passage_prefix}
        if action not in ("on", "off", "status"):
            raise InputError(f"there is no action {action!r}; choose from on, off, status")
        if action != "on" and any(value is not None for value in (model, *how.values())):
            raise InputError("a model and its options go only with `on`")
        if action == "on":
            self._pipeline.initialise()
            embed.turn_on(self._live, model, **how)
            model_jobs.queue_embedding(self._pipeline)
        elif action == "off":
            embed.turn_off(self._live)
        return embed.state(self._stores)

    # Indexing, processes, reports and repair.

    def init(self) -> results.Merged | None:
        """Create the memory or bring it to the current format, and merge `brain.ndjson`."""
        from glia_workers.tasks.facts import brain_sync

        self._pipeline.initialise(migrate=True)
        return brain_sync.merge_if_possible(self._pipeline)

    def scan(
        self,
        *paths: PathLike,
        force: bool = False,
        dry_run: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> results.Scanned:
        """Make the index match the disk, in the whole project or at these paths.

        `force` indexes unchanged files again, and `dry_run` only reports what would change.
        """
        from glia_workers.core.project import links
        from glia_workers.tasks.index import scan, survey

        under = [links.indexed_path(self._project, path) for path in paths] or [""]
        for name in under:
            is_on_disk = os.path.lexists(self.root / name)
            if not is_on_disk and not survey.states(self._stores.index, [name]):
                raise InputError(f"there is no {name} in {self.root}")
        if dry_run:
            return scan.dry_run(self._live, under, force=force)
        return scan.scan(self._pipeline, under, force=force, workers=workers, progress=progress)

    def up(
        self, *, workers: int | None = None, detach: bool = True, attached: bool = False
    ) -> builtins.list[results.Process]:
        """Start a watcher and workers in the background, and return their processes.

        Without `detach`, run them until told to stop. With `attached`, run them until stdin closes.
        """
        from glia_workers.core.project import settings
        from glia_workers.tasks.daemons import supervisor

        count = settings.load(self._project, workers=workers).workers
        if detach and not attached:
            return supervisor.detach(self._pipeline, count)
        supervisor.supervise(self._pipeline, count, attached=attached)
        return []

    def kept_current(self) -> AbstractContextManager[None]:
        """Return a context in which a watcher and workers run, shared with others who ask."""
        from glia_workers.tasks.daemons import autostart

        return autostart.kept_running(self._live.project)

    def behind(self) -> int | None:
        """Return how many files wait to be indexed, or None if no watcher has counted them yet."""
        from glia_workers.tasks.admin import status

        return status.behind(self._project)

    def down(self) -> bool:
        """Stop what `up` started, and return whether it was running."""
        from glia_workers.tasks.daemons import supervisor

        return supervisor.shut_down(self._project)

    def watch(self, *, attached: bool = False) -> None:
        """Run the watcher in this process until told to stop or, if `attached`, stdin closes."""
        from glia_workers.tasks.daemons import watcher

        watcher.watch(self._pipeline, attached=attached)

    def worker(self, *, attached: bool = False) -> None:
        """Run a worker in this process until told to stop or, if `attached`, stdin closes."""
        from glia_workers.tasks.daemons import worker

        worker.work(self._pipeline, attached=attached)

    def status(self) -> results.Status:
        """Report what is stored, which processes run, and which jobs wait or have failed."""
        from glia_workers.tasks.admin import status

        return status.status(self._stores)

    def stats(self) -> results.Stats:
        """Count the facts, files, chunks and relationships, and the bytes of each database."""
        from glia_workers.tasks.admin import status

        return status.stats(self._stores)

    def jobs(
        self, *, state: str | None = None, limit: int = -1
    ) -> builtins.list[results.JobReport]:
        """Return the jobs that are not done, failed ones first, or only those in one `state`."""
        from glia_workers.tasks.admin import status

        return status.jobs(self._project, state, limit)

    def retry_jobs(self, *ids: str) -> builtins.list[results.JobReport]:
        """Run these failed jobs again, or all of them, and return those that are still not done."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.retry(self._pipeline, ids)

    def drop_jobs(self, *ids: str) -> builtins.list[results.JobReport]:
        """Discard these failed jobs, or all of them, and return what was discarded."""
        from glia_workers.tasks.admin import failed_jobs

        return failed_jobs.drop(self._pipeline, ids)

    def config(self) -> results.Configuration:
        """Return each setting's value and where it came from."""
        from glia_workers.core.project import settings

        return settings.describe(self._project)

    def backup(self, dest: PathLike | None = None, *, scope: str = "project") -> results.Backup:
        """Save the facts to a folder or a new file, by default beside the automatic backups."""
        from glia_workers.tasks.admin import maintenance

        named = None if dest is None else os.fspath(dest)
        return maintenance.back_up(self._live, require_scope(scope), named)

    def backups(self, *, scope: str = "project") -> builtins.list[results.Backup]:
        """Return a scope's backups, newest first, each with its checksum verified."""
        listed = self._live.shelves[require_scope(scope)].listed()
        return [replace(backup, intact=archive.is_intact(backup)) for backup in listed]

    def find_backup(self, file: PathLike, *, scope: str = "project") -> results.Backup:
        """Describe a backup, given its file or "latest", without restoring it."""
        return archive.describe(self._live.find_backup(file, require_scope(scope)))

    def restore(self, file: PathLike, *, scope: str = "project") -> results.Restored:
        """Replace the facts with those of a verified backup, and keep what it replaces."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.restore(self._live, file, require_scope(scope))

    def push_facts(self, *, replace: bool = False) -> results.Moved:
        """Move the facts in `.glia/` to the team's server. Only with `replace` can any be lost."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=True, overwrite=replace)

    def pull_facts(self, *, replace: bool = False) -> results.Moved:
        """Move the facts on the team's server to `.glia/`. Only with `replace` can any be lost."""
        from glia_workers.tasks.admin import team_transfer

        return team_transfer.move(self._pipeline, to_server=False, overwrite=replace)

    def doctor(
        self, *, deep: bool = False, repair: bool = False, progress: Progress | None = None
    ) -> results.Health:
        """Check the memory. `repair` first rebuilds whatever is damaged, and implies `deep`."""
        from glia_workers.tasks.admin import doctor, maintenance

        if repair:
            return maintenance.repair(self._pipeline, progress)
        return doctor.examine(self._stores, deep=deep)

    def compact(self) -> results.Compacted:
        """Give back the disk space that deletions freed."""
        from glia_workers.tasks.admin import maintenance

        return maintenance.compact(self._pipeline)

    @property
    def _live(self) -> Stores:
        """The live stores. Raises InputError if this memory is a backup."""
        if isinstance(self._stores, BackupStores):
            raise InputError("a backup can only be read; `glia restore` makes it the live memory")
        return self._stores

    @property
    def _pipeline(self) -> Pipeline:
        """The write path, which is imported and opened on first use."""
        from glia_workers.tasks.pipeline.pipeline import Pipeline

        with self._pipeline_lock:
            self._open_pipeline = self._open_pipeline or Pipeline(self._live)
            return self._open_pipeline

    def _pipeline_for(self, *scopes: str | None) -> Pipeline:
        """Return the write path for these scopes. Global ones need no writable project."""
        from glia_workers.tasks.pipeline import global_queue

        if set(scopes) != {"global"} or not global_queue.is_read_only(self._live.project):
            return self._pipeline
        with self._pipeline_lock:
            if self._global_pipeline is None:
                self._global_pipeline = global_queue.open_pipeline(self._project)
            return self._global_pipeline

    def _read(self, filters: FilterKeywords) -> AbstractContextManager[Reader]:
        return open_reader(self._project, self._stores, filters)

    def _fact(self, id: str, scope: str | None) -> Fact:
        """Return the live fact with this id, or with an id that starts so."""
        fact = self._stores.locate(id, scope).fact
        with self._read({"scope": fact.scope}) as reader:
            return reader.annotator.fact(fact)

    def _code(self, name: str, scope: str | None) -> ShownCode | None:
        """Return what is known of the code with this name, and upgrade the index if it is old."""
        from glia_workers.core.recall.views.code import gathering

        with self._read({"scope": "project" if scope else None}) as reader:
            shown = gathering.show(name, reader, self._project)
        if shown is None:
            return None
        notes = list(shown.notes)
        if any(isinstance(n, Note) and n.code is NoteCode.INDEX_OUTDATED for n in notes):
            from glia_workers.tasks.index import upgrade

            if not upgrade.start_in_background(self._project):
                notes.append("if no scan is running, run `glia scan`")
        return replace(shown, notes=self._for_caller(notes))

    def _chunk(self, name: str) -> Hit | None:
        """Return the chunk with this id or at this place, if there is one."""
        with self._read({"kind": "code"}) as reader:
            return listing.chunk(reader.code, name) if reader.code else None

    def _find(self, id: str, scope: str | None) -> Fact:
        """Return a fact that is about to be changed, even if learning it is still queued."""
        from glia_workers.tasks.facts import amend

        return amend.find(self._pipeline, id, scope)

    def _amend(self, fact: Fact, action: Action) -> Learned:
        """Apply an action to a fact, and wait for the result."""
        from glia_workers.tasks.facts import amend

        return amend.amend(self._pipeline_for(fact.scope), (fact.scope, fact.id), action)

    def _for_caller(self, notes: Iterable[str]) -> builtins.list[str]:
        """Turn notes into the plain strings that programs are given."""
        return [str(note) for note in notes]
