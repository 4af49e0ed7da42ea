"""Recalling from the past: as the hits of one kind, or as a few beside the facts and code."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from glia_workers.core.errors import DamagedError, FormatError, GliaError, InputError
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.model.note import Note
from glia_workers.core.recall.past import linking
from glia_workers.core.recall.past.commits import Commits
from glia_workers.core.recall.past.source import PastSource
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query, is_blank
from glia_workers.core.recall.results import Hit, Recall, ShownPast
from glia_workers.core.stores import Stores

_FEW = 3  # hits of each kind that go beside the facts and code
# The least score of a hit that nobody asked for. A wrong memory is worse than none.
_RELEVANT = 0.35


class Past:
    """The kinds of past that one caller may see."""

    def __init__(self, stores: Stores, kinds: Collection[str]) -> None:
        if unknown := sorted(set(kinds) - set(PAST_KINDS)):
            choices = ", ".join(PAST_KINDS)
            raise InputError(f"there is no past {unknown[0]!r}; choose from {choices}")
        # A new kind of past is added here.
        every: list[PastSource] = [Commits(stores)]
        if stores.conversations.exists():
            from glia_workers.core.recall.past.conversations.source import ConversationPast

            every.append(ConversationPast(stores.conversations))
        self._kinds = kinds
        self._sources = {source.kind: source for source in every if source.kind in kinds}
        self._stores = stores

    def added_to(self, found: Recall, query: Query, filters: Filters, limit: int) -> Recall:
        """Add the past to a recall: as its hits if that is the kind asked for, else as `past`."""
        if filters.kind in PAST_KINDS and filters.kind not in self._kinds:
            raise InputError(f"{filters.kind}s are not served here")
        if not (wanted := [s for kind, s in self._sources.items() if filters.wants_past(kind)]):
            return found
        if filters.kind is None:
            return self._with_best_few(found, query, wanted, filters, min(_FEW, limit))
        (source,) = wanted
        if is_blank(found.query):
            hits = source.newest(filters, limit)
        else:
            hits = source.find(query, filters, limit, 0)
        notes = map(Note, source.notes() if isinstance(source, Commits) else ())
        return replace(found, hits=self._linked(hits), notes=[*found.notes, *notes])

    def show(self, id: str) -> ShownPast | None:
        """Return the commit or the part of a conversation with this id, if there is one."""
        shown = next(filter(None, (source.show(id) for source in self._sources.values())), None)
        return self._linked([shown])[0] if shown else None

    def _with_best_few(
        self,
        found: Recall,
        query: Query,
        sources: Sequence[PastSource],
        filters: Filters,
        each: int,
    ) -> Recall:
        """Add the best of each kind in turn. A store that cannot be read costs only a note."""
        ranked: list[list[Hit]] = []
        notes = list(found.notes)
        for source in sources if query.terms else ():
            try:
                hits = source.find(query, filters, each, _RELEVANT)
            except GliaError as error:
                notes.append(Note(f"{source.kind}s were not searched: {error}"))
                continue
            # Finding a conversation's commits would cost more than the rest of the recall.
            ranked.append(self._linked(hits) if source.kind == Commits.kind else hits)
        turns = (filter(None, turn) for turn in zip_longest(*ranked))
        past = [hit for turn in turns for hit in sorted(turn, key=lambda hit: -hit.score)]
        return replace(found, past=past, notes=notes)

    def _linked(self, hits: list[linking.Found]) -> list[linking.Found]:
        """Link commits and conversations, if the caller may see both and both can be read."""
        if len(self._sources) == len(PAST_KINDS):
            with suppress(DamagedError, FormatError):
                return linking.with_links(hits, self._stores)
        return hits
