"""The methods of `Memory` that read. Unless a recall adapts, nothing here writes or waits."""

from __future__ import annotations

import builtins
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from glia_workers.client.facade.base import Base
from glia_workers.core.errors import GliaError, InputError, UnknownFactError
from glia_workers.core.model import past_ids
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.annotate import changed_files
from glia_workers.core.recall.past.search import Past
from glia_workers.core.recall.query.filters import FilterKeywords
from glia_workers.core.recall.query.parser import is_blank, parse
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit, Recall, ShownPast, fact_hit
from glia_workers.core.recall.search import Options, search
from glia_workers.core.recall.views import listing
from glia_workers.core.stores import BackupStores

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.recall.views.code.results import ShownCode


class Reading(Base):
    """Recalls, lists and shows facts, code and the past."""

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        explore: bool = False,
        explain: bool = False,
        adapt: bool = False,
        unfinished: bool = False,
        past: Collection[str] = PAST_KINDS,
        **filters: Unpack[FilterKeywords],
    ) -> Recall:
        """Return the facts and code that best match a query, at most `limit` of them.

        `explore` adds what the best hits are related to, such as callers and linked facts.
        `explain` gives each hit the parts of its score. `adapt` records the first hits as used,
        which is a write. `unfinished` says that the query is still being typed, so its last word
        may be only a start. An empty query, or `*`, gives the facts that pass the filters.

        The result's `past` has the best few commits and conversations, of the kinds that `past`
        names. With `kind="commit"` or `kind="conversation"`, the hits are of that kind instead.
        """
        options = Options(limit=limit, explore=explore, explain=explain, unfinished=unfinished)
        parsed = parse(query)
        with self._read(filters) as reader:
            found = search(query, parsed, reader, self._ranker, self._meaning, options)
            outdated = changed_files.notes(found.hits, reader.code, self.root)
            found = Past(self._stores, past).added_to(found, parsed, reader.filters, limit)
        notes = [*self.notes(), *found.notes, *outdated]
        if adapt and found.hits and not is_blank(query) and not found.hits[0].is_past:
            from glia_workers.tasks.facts import feedback

            first = [hit for hit in found.hits[: feedback.ADAPTED] if hit.layer != "working"]
            try:
                feedback.reinforce(self._pipeline, "recalled", first, query, wait=False)
            except GliaError as error:  # the answer is good all the same
                notes.append(Note(f"this use was not recorded: {error}"))
        return replace(found, notes=self._for_caller(notes))

    def context(
        self,
        query: str | None = None,
        *,
        budget: int = 2000,
        past: Collection[str] = PAST_KINDS,
        **filters: Unpack[FilterKeywords],
    ) -> results.Context:
        """Return text for a prompt, within `budget` tokens.

        It holds the best hits for a query or, with no query, what to know when starting work,
        and where the last conversation on this branch stopped, unless that is `session`. `past`
        names the kinds of past that it may hold.
        """
        from glia_workers.core.recall.views import context

        if (query and query.strip()) or filters.get("kind") in PAST_KINDS:
            found = self.recall(query or "", limit=context.hits_for(budget), past=past, **filters)
            return replace(context.for_query(found.hits, budget, found.past), notes=found.notes)
        with self._read(filters) as reader:
            handed = self._handoff(reader, budget, filters) if "conversation" in past else ""
            packed = context.at_start(reader, budget, handed)
            unread = changed_files.note_on(reader.annotator.anchors)
        return replace(packed, notes=self._for_caller([*self.notes(), *unread]))

    def list(
        self, *, stale: bool = False, **filters: Unpack[FilterKeywords]
    ) -> builtins.list[Fact]:
        """Return the live facts, oldest first; with `stale`, only those whose code has changed."""
        with self._read(filters) as reader:
            for conflicts in reader.annotator.conflicts.values():
                conflicts.all()  # at once, and not fact by fact
            facts = map(reader.annotator.fact, listing.facts(reader.facts, reader.filters))
            return [fact for fact in facts if fact.stale or not stale]

    def show(
        self, id: str, *, scope: str | None = None, past: Collection[str] = PAST_KINDS
    ) -> Fact | ShownCode | ShownPast:
        """Return a fact, a commit or a part of a conversation, or else the code so named.

        Code is named as `PATH`, `PATH:SYMBOL`, `PATH:LINE`, `SYMBOL`, or by a hit's id. A name
        with several meanings gives `Choices`. Raises InputError if it names nothing, or a fact
        that is forgotten. `past` names the kinds of past to use. Without "commit", git is not asked
        for the commits that shaped the code, which in a long history is most of the time taken.
        """
        try:
            # A forgotten fact keeps its id, unless that may also be a place in the code.
            self._stores.locate(id, scope, live=":" in id or "#" in id, whole_id=True)
        except InputError:
            record = Past(self._stores, () if scope == "global" else past)
            if found := record.show(id) or self._code(id, scope, "commit" in past):
                return found
        try:
            return self._fact(id, scope)
        except UnknownFactError:
            if past_ids.mistaken(id):
                raise InputError(f"there is no fact, commit or conversation {id!r}") from None
            raise InputError(
                f"there is no fact {id!r}, and no file, definition or commit has that name; "
                "a recall finds names that are spelled a little differently"
            ) from None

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
        try:
            return fact_hit(self._fact(id, scope), 1.0)
        except UnknownFactError:
            if chunk := self._chunk_by_short_name(id):
                return chunk
            raise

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

    def ask(self, question: str, **filters: Unpack[FilterKeywords]) -> results.Answer:
        """Answer a question and cite the hits used: by the configured LLM, or else by quoting."""
        from glia_workers.tasks.llm import ask

        found = self.recall(question, explain=True, **filters)
        hits = [*found.hits, *found.past]
        answer = ask.answer(self._project, question, hits, filters.get("kind"))
        return replace(answer, notes=[*found.notes, *answer.notes])

    def _handoff(self, reader: Reader, budget: int, filters: FilterKeywords) -> str:
        """Return the hand-off for a start-up context, unless filters narrow that to some facts."""
        from glia_workers.core.recall.delivery.handoff import outline

        narrowing = [name for name, value in filters.items() if value and value != "project"]
        if set(narrowing) - {"session"} or isinstance(self._stores, BackupStores):
            return ""
        # An MCP client does not say which conversation is asking, but its hooks have just run.
        since, log = self._serving_since, self._stores.deliveries
        asking = log.conversation_active_since(since) if since else ""
        room = min(budget // 2, outline.MOST_IN_A_CONTEXT)
        found = outline.handoff(self._stores, reader, asking, filters.get("session"), room)
        return found.text if found else ""

    def _fact(self, id: str, scope: str | None) -> Fact:
        """Return the live fact with this id, or with an id that starts so."""
        fact = self._stores.locate(id, scope).fact
        with self._read({"scope": fact.scope}) as reader:
            return reader.annotator.fact(fact)

    def _code(self, name: str, scope: str | None, with_commits: bool) -> ShownCode | None:
        """Return what is known of the code with this name, and upgrade the index if it is old."""
        from glia_workers.core.recall.views.code import gathering, shaping

        with self._read({"scope": "project" if scope else None}) as reader:
            shown = gathering.show(name, reader, self._project)
            if shown and reader.code and with_commits:
                shown = shaping.with_history(shown, self._stores, reader.code)
        if shown is None:
            return None
        return replace(shown, notes=self._for_caller(self._upgrading_if_old(shown)))

    def _upgrading_if_old(self, shown: ShownCode) -> Sequence[str]:
        """Start reading the files again if some code came from an old index. Return its notes."""
        notes = list(shown.notes)
        if any(isinstance(n, Note) and n.code is NoteCode.INDEX_OUTDATED for n in notes):
            from glia_workers.tasks.index import upgrade

            if not upgrade.start_in_background(self._project):
                notes.append("if no scan is running, run `glia scan`")
        return notes

    def _chunk_by_short_name(self, name: str) -> Hit | None:
        """Return the chunk at `PATH:METHOD`, which lacks the class, if that file is indexed.

        Raise InputError with the choices if the file has several such methods, or none.
        """
        path, symbol = split_anchor(name.encode(errors="replace").decode())
        if symbol:
            with self._read({"kind": "code"}) as reader:
                anchors = reader.annotator.anchors
                if reader.code and anchors and reader.code.file(path):
                    return listing.chunk(reader.code, anchors.resolve(path, symbol).about)
        return None

    def _chunk(self, name: str) -> Hit | None:
        """Return the chunk with this id or at this place, if there is one."""
        with self._read({"kind": "code"}) as reader:
            return listing.chunk(reader.code, name) if reader.code else None
