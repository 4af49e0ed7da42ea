"""The methods of `Memory` that add facts. Every change travels through the queue."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base, PathLike
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.model import validation
from glia_workers.core.project.paths import require_scope
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.system.garbage import not_collecting
from glia_workers.core.text.times import Moment

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.exchange.sources import Found
    from glia_workers.core.model.fact import Draft
    from glia_workers.tasks.pipeline.pipeline import Progress


class Learning(Base):
    """Learns one fact, or imports many."""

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
        replaces: str | Iterable[str] | None = None,
        distill: bool = False,
        if_revision: int | None = None,
        scope: str = "project",
        wait: bool = True,
    ) -> Learned:
        """Remember a fact. Return once it is applied or, without `wait`, durably queued.

        Learning an id again updates the fields that are given and keeps the rest. With
        `if_revision`, that raises ConflictError unless the fact is still at that revision.

        The facts that it `replaces` are marked as superseded by it, in the same commit. The
        result's `similar` has up to three other facts that may be about the same thing.

        The fact is tied to the code that it names or describes, and to `about`, which is `PATH` or
        `PATH:SYMBOL`. It is doubted when that code changes in what the fact says. With `distill`,
        a job then asks the configured LLM for the separate facts in it.
        """
        from glia_workers.tasks.facts import learn, provenance, replacing
        from glia_workers.tasks.upkeep import model_jobs

        given: dict[str, object] = {"content": content, "id": id, "tags": tags, "source": source}
        given |= {"layer": layer, "author": author, "session": session, "at": at, "links": links}
        given |= {"pinned": pinned, "outcome": outcome, "steps": steps, "claims": claims}
        if if_revision is not None and (id is None or not wait):
            raise InputError("a revision needs an id, and someone waiting to hear of a conflict")
        pipeline, fact = self._pipeline_for(require_scope(scope)), validation.draft(given)
        notes = learn.redaction_notes(given, fact)
        fact = provenance.with_provenance(pipeline, fact, scope, about, expires)
        if distill and fact.layer == "working":
            raise InputError("a working fact is private to its session, so it cannot be distilled")
        fact, olds = replacing.checked(pipeline, fact, replaces, scope)
        wait = wait or distill or pipeline is self._global_pipeline  # which has no worker
        done = learn.learn(pipeline, fact, scope, wait=wait, if_revision=if_revision, replaces=olds)
        if fact.layer == "working" and fact.session and scope == "project":
            with suppress(GliaError):  # it only helps the hand-off
                holder = os.getpid() if self._serving_since else 0
                self._live.deliveries.note_session(fact.session, holder)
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
        """Learn many facts from a path, bytes or mappings. If one is bad, none is imported.

        If the path is a transcript, or a folder that has any, their conversations are read in.
        They give no facts, but the notes in such a folder do.
        """
        from glia_workers.core.exchange import sources

        if isinstance(facts, str | os.PathLike):
            path, root = Path(facts), self._project.root if scope == "project" else None
            if (found := sources.transcripts_at(path)).transcripts:
                drafts = sources.read_notes(path, found.notes, root)
                return self._import_with_transcripts(found, drafts, scope, wait, progress)
            drafts = sources.read_path(path, root)
        elif isinstance(facts, bytes):
            drafts = sources.read_bytes(facts)
        else:
            with not_collecting():
                drafts = list(validation.drafts(facts))
        return self._import_drafts(drafts, scope, wait, progress)

    def _import_with_transcripts(
        self, found: Found, drafts: list[Draft], scope: str, wait: bool, progress: Progress | None
    ) -> results.Imported:
        """Read in some transcripts, and learn the facts of the notes that lie beside them."""
        from glia_workers.tasks.conversations import reading_in

        if scope == "project":
            read = reading_in.import_transcripts(
                self._pipeline, found.transcripts, found.private_notes, wait, progress
            )
        elif drafts:
            left = f"transcripts left out, as they are never global: {len(found.transcripts):,}"
            read = reading_in.ImportedConversations(notes=[left])
        else:
            raise InputError("conversations belong to a project, and are never global")
        return read.plus(self._import_drafts(drafts, scope, wait, progress)) if drafts else read

    def _import_drafts(
        self, drafts: list[Draft], scope: str, wait: bool, progress: Progress | None
    ) -> results.Imported:
        from glia_workers.tasks.facts import importing, ties

        pipeline = self._pipeline_for(require_scope(scope))
        wait = wait or pipeline is self._global_pipeline
        done = importing.import_all(pipeline, drafts, scope, wait=wait, progress=progress)
        if wait and scope == "project":
            ties.catch_up(pipeline, ties.BRIEFLY)
        return done
