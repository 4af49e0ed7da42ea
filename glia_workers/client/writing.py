"""The part of `Memory` that changes facts. Every change travels through the queue."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.client.opened import Opened, PathLike
from glia_workers.core import limits
from glia_workers.core.errors import InputError, UnavailableError
from glia_workers.core.exchange import fact_file
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.validation import draft
from glia_workers.core.project.paths import require_scope
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.text.times import Moment

if TYPE_CHECKING:
    from glia_workers.tasks.facts.amend import Forgotten
    from glia_workers.tasks.facts.brain_sync import Shared
    from glia_workers.tasks.facts.learn import Imported
    from glia_workers.tasks.pipeline.pipeline import Progress


class Writing(Opened):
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
        """Remember a fact. Returns once it is applied, or, without `wait`, durably queued.

        Learning an id again updates the fields that are given and keeps the rest. With `distill`,
        a job then asks the configured LLM for the separate facts in it.
        """
        from glia_workers.tasks.facts import learn, provenance
        from glia_workers.tasks.upkeep import model_jobs

        given: dict[str, object] = {"content": content, "id": id, "tags": tags, "source": source}
        given |= {"layer": layer, "author": author, "session": session, "at": at, "links": links}
        given |= {"pinned": pinned, "outcome": outcome, "steps": steps, "claims": claims}
        if if_revision is not None and (id is None or not wait):
            raise InputError("a revision needs an id, and someone waiting to hear of a conflict")
        fact = provenance.with_provenance(
            self._pipeline, draft(given), require_scope(scope), about, expires
        )
        if distill and fact.layer == "working":
            raise InputError("a working fact is private to its session, so it cannot be distilled")
        done = learn.learn(
            self._pipeline, fact, scope, wait=wait or distill, if_revision=if_revision
        )
        if not distill:
            return done
        notes = model_jobs.queue_distilling(self._pipeline, scope, done.id, fact.content)
        return replace(done, notes=[*done.notes, *notes])

    def import_facts(
        self,
        facts: PathLike | bytes | Iterable[Mapping[str, object]],
        *,
        scope: str = "project",
        wait: bool = True,
        progress: Progress | None = None,
    ) -> Imported:
        """Learn many facts from a file, its bytes, or mappings. If one is bad, none is imported."""
        from glia_workers.tasks.facts import learn

        if isinstance(facts, str | os.PathLike):
            drafts = learn.read_file(Path(facts))
        elif isinstance(facts, bytes):
            drafts = fact_file.parse(facts, "the input")
        else:
            drafts = [draft(fact) for fact in facts]
        scope = require_scope(scope)
        return learn.learn_all(self._pipeline, drafts, scope, wait=wait, progress=progress)

    def forget(self, *ids: str, purge: bool = False, scope: str | None = None) -> Forgotten:
        """Forget facts until `undo`, or with `purge` erase them and their history for good."""
        from glia_workers.tasks.facts import amend

        targets = [amend.locate(self._pipeline, id, scope, live=not purge) for id in ids]
        if purge and targets:
            return amend.purge(self._pipeline, targets)
        return amend.Forgotten(amend.amend_all(self._pipeline, targets, "forgotten"), [])

    def undo(
        self, *ids: str, scope: str | None = None, if_revision: int | None = None
    ) -> list[str]:
        """Take back the last change to these facts or, with none named, the last `forget`."""
        from glia_workers.tasks.facts import amend

        targets = [amend.locate(self._pipeline, id, scope, live=False) for id in ids]
        targets = targets or amend.last_forgotten(self._pipeline)
        self._pipeline.require_in_reach(scope for scope, _ in targets)
        if if_revision is not None:
            if len(ids) != 1:
                raise InputError("a revision needs exactly one id")
            done = amend.amend(self._pipeline, targets[0], "undone", if_revision=if_revision)
            if done.status == "queued":
                raise UnavailableError("the undo waits in the queue, as the store is out of reach")
            return [done.id]
        undone = amend.amend_all(self._pipeline, targets, "undone")
        if ids and not undone:
            raise InputError(f"the text of {ids[0]!r} is gone, so nothing can be undone")
        return undone

    def confirm(self, id: str, *, scope: str | None = None) -> Learned:
        """Say that a fact still holds, for its code as that is now."""
        from glia_workers.tasks.facts import anchors

        fact = self._find(id, scope)
        return self._amend(fact, "confirmed", anchors.vouch(self._pipeline, fact))

    def pin(self, id: str, pinned: bool = True, *, scope: str | None = None) -> Learned:
        """A pinned fact comes first in the context for starting work."""
        return self._amend(self._find(id, scope), "pinned" if pinned else "unpinned", {})

    def relabel(
        self,
        id: str,
        *,
        tags: Iterable[str] | None = None,
        layer: str | None = None,
        scope: str | None = None,
        if_revision: int | None = None,
    ) -> Learned:
        """Change only these. Unlike learning it again, this does not say that the fact holds."""
        checked = draft({"content": id, "tags": tags, "layer": layer})
        fact = self._find(id, scope)
        if layer and fact.layer == "working":
            raise InputError(f"{id!r} is a working fact; learn it again to make it last")
        given = {"tags": checked.tags, "layer": checked.layer, "if_revision": if_revision}
        return self._amend(fact, "relabelled", {k: v for k, v in given.items() if v is not None})

    def link(self, id: str, to: str, *, remove: bool = False, scope: str | None = None) -> Learned:
        """Exploring follows a link in both directions."""
        fact = self._find(id, scope)
        if not remove:
            self._find(to, None)
            limits.require_within("the fact", len({to, *fact.links}), limits.LABELS, "links")
        return self._amend(fact, "unlinked" if remove else "linked", {"to": to})

    def outcome(self, id: str, *, worked: bool, scope: str | None = None) -> Learned:
        """Count one success or failure of a procedure."""
        return self._amend(self._find(id, scope), "succeeded" if worked else "failed", {})

    def end_session(self, session: str) -> list[str]:
        """Clear a session's working facts, and return their ids."""
        from glia_workers.tasks.facts import amend

        if not session:
            raise InputError("name the session to end")
        return amend.end_session(self._pipeline, session)

    def snapshot(self) -> Shared:
        """Merge `brain.ndjson`, then write the project's facts to it, for git to share."""
        from glia_workers.tasks.facts import brain_sync

        return brain_sync.write(self._pipeline)

    def hook(self, action: str = "install", *, commits: bool = False) -> list[str]:
        """Install or remove the git hooks, and return their paths; or `run` as they do."""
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

    def _find(self, id: str, scope: str | None) -> Fact:
        from glia_workers.tasks.facts import amend

        return amend.find(self._pipeline, id, scope)

    def _amend(self, fact: Fact, action: str, details: dict[str, object]) -> Learned:
        from glia_workers.tasks.facts import amend

        return amend.amend(self._pipeline, (fact.scope, fact.id), action, **details)
