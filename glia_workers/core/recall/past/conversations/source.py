"""Conversations as a source of past hits. Each conversation gives one hit: its best turn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import tokens
from glia_workers.core.model.conversation import ID_PREFIX, USER, Conversation, Turn, turn_id
from glia_workers.core.recall.past.conversations import pages, phrases, ranking, selection
from glia_workers.core.recall.past.conversations.ranking import Layout, Matching, Scores, Weights
from glia_workers.core.recall.past.sentences import key_sentences
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.results import Hit, ShownPast
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.conversations.store import ConversationStore
from glia_workers.core.store.search.corpus import Corpus, Reusable

_REREAD_CONVERSATIONS = 20  # the best so many are read for phrases and the names of files
_REREAD_TURNS = 4  # of each of those
# With these, nine in ten descriptions of another project's work get no unasked hit.
_CAUTION = 0.15  # added to the least score
_NEAR_BEST = 0.85  # the share of the best score that the next ones need
_SHORT_REQUEST = 300  # characters; a hit on one this short goes on with the reply


class _Cached(NamedTuple):
    """What readers of one store share, until its revision moves."""

    epoch: str
    revision: int
    reusable: Reusable
    corpus: Corpus
    layout: Layout | None  # unless the store is empty


class ConversationPast:
    """The `PastSource` of a project's conversations."""

    kind = "conversation"

    def __init__(self, store: ConversationStore, weights: Weights | None = None) -> None:
        self._store = store
        self._weights = weights or Weights()

    def find(self, query: Query, filters: Filters, limit: int, least: float) -> list[Hit]:
        if not query.terms or not self._store.exists():
            return []
        with self._read() as (snapshot, cached):
            if not (layout := cached.layout):
                return []
            mask = selection.passing_turns(snapshot, cached.corpus, filters)
            matching = Matching(layout, query, mask)
            if least and matching.coverage.max() < least + _CAUTION:
                return []
            # Hits that go beside facts and code must cost little, so they skip the dearest parts.
            weights = replace(self._weights, edited=0) if least else self._weights
            scores = matching.scores(weights)
            if not least:
                self._reread(snapshot, layout, scores, query, matching.worth)
            # A term that occurs once scores about a half, and this brings that near to its share.
            shares = 1 - (1 - scores.conversations) ** 2
            best = _best(shares, limit)
            if least:
                best = [n for n in best if _is_sure(layout, matching, shares, n, least)]
            rows = [_best_turns(layout, scores, number, 1)[0] for number in best]
            turns = _turns(snapshot, rows)
            held = snapshot.by_row(turn.conversation for turn in turns)
            return [
                _hit(snapshot, held[turn.conversation], turn, matching.worth, share, filters)
                for turn, share in zip(turns, shares[best].tolist(), strict=True)
            ]

    def newest(self, filters: Filters, limit: int) -> list[Hit]:
        if not self._store.exists():
            return []
        with self._read() as (snapshot, cached):
            latest = selection.passing(snapshot, cached.corpus, filters)[:limit]
            return [
                _hit(snapshot, each, snapshot.turns(each.row, 1, 1)[0], {}, 0, filters)
                for each in latest
            ]

    def show(self, id: str) -> ShownPast | None:
        if not self._store.exists():
            return None
        try:
            with self._store.read() as snapshot:
                return pages.page(snapshot, id)
        except DamagedError:
            if id.startswith(ID_PREFIX):
                raise
        return None  # the name may be of code, which must not need this store

    def listed(self, filters: Filters) -> list[selection.KeptConversation]:
        """Describe the conversations that pass the filters, oldest first."""
        if not (self._store.exists() and filters.wants_past(self.kind)):
            return []
        with self._read() as (snapshot, cached):
            passing = selection.passing(snapshot, cached.corpus, filters)
            return [selection.described(snapshot, each) for each in reversed(passing)]

    def _reread(
        self,
        snapshot: ConversationSnapshot,
        layout: Layout,
        scores: Scores,
        query: Query,
        worth: Mapping[str, float],
    ) -> None:
        """Raise the best conversations by the query's phrases, and by the files that it names."""
        weights, wanted = self._weights, phrases.pairs_in(query.text)
        for_phrases = weights.phrases if wanted else 0
        for number in _best(scores.conversations, _REREAD_CONVERSATIONS):
            turns = _turns(snapshot, _best_turns(layout, scores, number, _REREAD_TURNS))
            in_order = phrases.share(wanted, (turn.text for turn in turns), worth)
            named = _share_in_names(snapshot.files(int(layout.conversations[number])), worth)
            added = for_phrases * in_order + weights.named * named
            scores.conversations[number] += added / weights.total
        scores.conversations[:] /= 1 + (for_phrases + weights.named) / weights.total

    @contextmanager
    def _read(self) -> Iterator[tuple[ConversationSnapshot, _Cached]]:
        """Yield a snapshot and its search index, which is read again only if it has changed."""
        with self._store.read() as snapshot:
            cached = self._store.cache
            if not isinstance(cached, _Cached) or cached.epoch != snapshot.epoch:
                cached = _load(snapshot, Reusable())
            elif cached.revision != snapshot.revision:
                cached = _load(snapshot, cached.reusable)
            self._store.cache, cached.corpus.connection = cached, snapshot.connection
            yield snapshot, cached


def _load(snapshot: ConversationSnapshot, reusable: Reusable) -> _Cached:
    try:
        corpus = Corpus(snapshot.connection, reusable)
        layout = Layout(corpus) if corpus.size else None
    except (ValueError, TypeError, LookupError) as error:
        raise DamagedError(f"its search index cannot be read: {error}") from error
    return _Cached(snapshot.epoch, snapshot.revision, reusable, corpus, layout)


def _best(scores: ranking.Numbers, count: int) -> list[int]:
    """Return the indexes of the highest scores above 0. A tie goes to the one stored later."""
    best = np.argsort(scores, kind="stable")[::-1][:count]
    return list(best[scores[best] > 0].tolist())


def _share_in_names(paths: list[str], worth: Mapping[str, float]) -> float:
    """Return the share of a query that is in the names of some files, without their folders."""
    found = set(tokens.terms(" ".join(path.rpartition("/")[2] for path in paths)))
    return sum(share for term, share in worth.items() if term in found)


def _is_sure(
    layout: Layout, matching: Matching, shares: ranking.Numbers, conversation: int, least: float
) -> bool:
    """Return whether a conversation is relevant enough to be given to someone who did not ask.

    A long one has many a query's words somewhere, so they must also come together in one turn.
    """
    together = matching.coverage[layout.turns_of(conversation)].max()
    share = shares[conversation]
    return bool((share + together) / 2 >= least + _CAUTION and share >= _NEAR_BEST * shares.max())


def _best_turns(layout: Layout, scores: Scores, conversation: int, count: int) -> list[int]:
    """Return the rows of a conversation's best turns."""
    positions = layout.turns_of(conversation)
    return list(layout.corpus.glyph[positions[_best(scores.turns[positions], count)]].tolist())


def _turns(snapshot: ConversationSnapshot, rows: list[int]) -> list[Turn]:
    found = snapshot.turns_by_row(rows) if rows else {}
    if len(found) < len(rows):
        raise DamagedError("its search index names a turn that is not there")
    return [found[row] for row in rows]


def _hit(
    snapshot: ConversationSnapshot,
    conversation: Conversation,
    turn: Turn,
    worth: Mapping[str, float],
    score: float,
    filters: Filters,
) -> Hit:
    """Build the hit for a turn. A short request or a bare edit says little without the reply."""
    content = key_sentences(turn.text, worth) or f"(edited {', '.join(turn.files[:3])})"
    is_short_request = turn.speaker == USER and len(turn.text) <= _SHORT_REQUEST
    is_unfiltered = not (filters.author == USER or filters.until or filters.as_of)
    if (is_short_request or not turn.text) and is_unfiltered:
        reply = key_sentences(snapshot.last_reply(conversation.row, turn.position), worth, 2)
        content += f"\nThe reply: {reply}" if reply else ""
    return Hit(
        turn_id(conversation, turn.position),
        "conversation",
        content,
        round(score, 4),
        conversation.client,
        author=turn.speaker,
        session=conversation.session,
        at=selection.iso(turn.at),
        branch=turn.branch or conversation.branch,
        files=snapshot.files_near(conversation.row, turn.position),
    )
