"""Recalling from the past: as the hits of one kind, or as a few beside the facts and code."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import zip_longest

from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.model.note import Note
from glia_workers.core.recall.past.commits import Commits
from glia_workers.core.recall.past.conversations.source import ConversationPast
from glia_workers.core.recall.past.source import PastSource
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import is_blank, parse
from glia_workers.core.recall.results import Hit, Recall, ShownPast
from glia_workers.core.stores import Stores

_FEW = 3  # hits of each kind that go beside the facts and code
# The least score of a hit that nobody asked for. A wrong memory is worse than none.
_RELEVANT = 0.35


def sources_of(
    stores: Stores, kinds: Collection[str], asked: str | None = None
) -> list[PastSource]:
    """Return the sources of these kinds. Raises InputError if the kind `asked` for is left out."""
    if unknown := sorted(set(kinds) - set(PAST_KINDS)):
        raise InputError(f"there is no past {unknown[0]!r}; choose from {', '.join(PAST_KINDS)}")
    if asked in PAST_KINDS and asked not in kinds:
        raise InputError(f"{asked}s are not served here")
    # A new kind of past is added here.
    every: list[PastSource] = [Commits(stores), ConversationPast(stores.conversations)]
    return [source for source in every if source.kind in kinds]


def with_past(found: Recall, sources: Sequence[PastSource], filters: Filters, limit: int) -> Recall:
    """Add the past to a recall: as its hits if the filters name a kind of past, else as `past`."""
    wanted = [source for source in sources if filters.wants_past(source.kind)]
    if not wanted:
        return found
    if filters.kind is None:
        return _with_best_few(found, wanted, filters, min(_FEW, limit))
    if is_blank(found.query):
        return replace(found, hits=wanted[0].newest(filters, limit))
    return replace(found, hits=wanted[0].find(parse(found.query), filters, limit, 0))


def _with_best_few(
    found: Recall, sources: Sequence[PastSource], filters: Filters, each: int
) -> Recall:
    """Add the best of each kind in turn. A store that cannot be read costs only a note."""
    query = parse(found.query)
    ranked: list[list[Hit]] = []
    notes = list(found.notes)
    for source in sources if query.terms else ():
        try:
            ranked.append(source.find(query, filters, each, _RELEVANT))
        except GliaError as error:
            notes.append(Note(f"{source.kind}s were not searched: {error}"))
    turns = (filter(None, turn) for turn in zip_longest(*ranked))
    past = [hit for turn in turns for hit in sorted(turn, key=lambda hit: -hit.score)]
    return replace(found, past=past, notes=notes)


def show(id: str, sources: Sequence[PastSource]) -> ShownPast | None:
    """Return the commit or the part of a conversation with this id, if there is one."""
    return next(filter(None, (source.show(id) for source in sources)), None)
