"""The part of `Memory` that only reads. Unless it adapts, it writes nothing and never waits."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from glia_workers.client.opened import Opened
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate import changed_files
from glia_workers.core.recall.annotate.conflicts import Conflict
from glia_workers.core.recall.annotate.fact_status import Annotator
from glia_workers.core.recall.query.filters import FilterKeywords, Filters
from glia_workers.core.recall.results import Hit, Recall, fact_hit
from glia_workers.core.recall.search import search
from glia_workers.core.recall.views import as_of, context, listing
from glia_workers.core.recall.views.context import Context
from glia_workers.core.store.code_index.store import ChangedFile, IndexSnapshot
from glia_workers.core.store.facts.records import Event
from glia_workers.core.store.facts.snapshot import FactSnapshot


class _View(NamedTuple):
    facts: list[FactSnapshot]
    code: IndexSnapshot | None
    filters: Filters
    annotator: Annotator


class Reading(Opened):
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
        """The facts and code that best match a query. With `adapt`, the first count as used.

        With `unfinished`, the query is still being typed, so its last word may be only a start.
        """
        with self._view(filters) as view:
            found = search(
                query,
                *view,
                limit=limit,
                meaning=self._meaning,
                explore=explore,
                explain=explain,
                unfinished=unfinished,
            )
            outdated = changed_files.notes(found.hits, view.code, self.root)
        notes = [*self.notes(), *found.notes, *outdated]
        if adapt and found.hits:
            from glia_workers.tasks.facts import feedback

            first = [hit for hit in found.hits[: feedback.ADAPTED] if hit.layer != "working"]
            try:
                feedback.reinforce(self._pipeline, "recalled", first, query, wait=False)
            except GliaError as error:  # the answer is good all the same
                notes.append(f"this use was not recorded: {error}")
        return replace(found, notes=notes)

    def context(
        self, query: str | None = None, *, budget: int = 2000, **filters: Unpack[FilterKeywords]
    ) -> Context:
        """Text for a prompt within `budget` tokens: about a query, or for starting work."""
        if query and query.strip():
            found = self.recall(query, limit=context.hits_for(budget), **filters)
            return replace(context.for_query(found.hits, budget), notes=found.notes)
        with self._view(filters) as view:
            packed = context.at_start(*view, budget)
        return replace(packed, notes=self.notes())

    def list(
        self, *, stale: bool = False, **filters: Unpack[FilterKeywords]
    ) -> builtins.list[Fact]:
        """The live facts, oldest first; with `stale`, only those whose code has changed."""
        with self._view(filters) as view:
            for conflicts in view.annotator.conflicts.values():
                conflicts.all()  # at once, and not fact by fact
            facts = map(view.annotator.fact, listing.facts(view.facts, view.filters))
            return [fact for fact in facts if fact.stale or not stale]

    def show(self, id: str, *, scope: str | None = None) -> Fact:
        """One fact, whole: the project's, or else the global one."""
        fact = self._stores.locate(id, scope).fact
        with self._view({"scope": fact.scope}) as view:
            return view.annotator.fact(fact)

    def fetch(self, id: str, *, scope: str | None = None) -> Hit:
        """What a hit's id names, whole. Code can also be named `PATH:SYMBOL` or `PATH:LINE`."""
        if "#" in id and (found := self._chunk(id)):
            return found
        try:
            return fact_hit(self.show(id, scope=scope), 1.0)
        except InputError:
            if ":" in id and (found := self._chunk(id)):
                return found
            raise

    def conflicts(self, *, scope: str | None = None) -> builtins.list[Conflict]:
        """The groups of facts that cannot all hold, newest first."""
        with self._view({"kind": "fact", "scope": scope}) as view:
            return [found for each in view.annotator.conflicts.values() for found in each.all()]

    def history(self, id: str, *, scope: str | None = None) -> builtins.list[Event]:
        """Everything that happened to a fact, oldest first, even if it is now forgotten."""
        found = self._stores.locate(id, scope, live=False)
        with self._stores.facts[found.fact.scope].read() as snapshot:
            return snapshot.history(id)

    def export(self, *, scope: str = "project") -> builtins.list[dict[str, object]]:
        """A scope's facts as `import_facts` takes them, oldest first. Expired ones are included."""
        with self._view({"scope": scope}) as view:
            return listing.records(view.facts)

    def changes(self, *, limit: int = 20) -> builtins.list[ChangedFile]:
        """The files that were indexed most recently, newest first."""
        with self._view({"kind": "code"}) as view:
            return view.code.changes(limit) if view.code else []

    def _chunk(self, name: str) -> Hit | None:
        with self._view({"kind": "code"}) as view:
            return listing.chunk(view.code, name) if view.code else None

    @contextmanager
    def _view(self, keywords: FilterKeywords) -> Iterator[_View]:
        filters = Filters(**keywords)
        if filters.path and ((path := Path(filters.path)).is_absolute() or ".." in path.parts):
            filters = replace(filters, path=self._project.relative(filters.path))
        stores = [s for s in self._stores.existing_facts() if filters.wants_facts(s.scope)]
        with ExitStack() as stack:
            facts = [stack.enter_context(store.read()) for store in stores]
            index = stack.enter_context(self._stores.index.read_if(filters.wants_code))
            annotator = Annotator(tuple(facts), index, self.root)
            if filters.as_of:
                facts += [
                    stack.enter_context(as_of.changed_since(now, filters.stamp))
                    for now in tuple(facts)
                ]
            yield _View(facts, index, filters, annotator)
