"""Changing the conversation store. Each function runs inside the caller's transaction."""

import json
from collections.abc import Sequence
from itertools import groupby, takewhile

from glia_workers.core.model.conversation import (
    ASSISTANT,
    USER,
    Message,
    Reading,
    Rewind,
    Turn,
    conversation_id,
)
from glia_workers.core.store.conversations import indexing, proposals
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch

_TITLE_LENGTH = 120  # characters
Prepared = dict[tuple[bytes | str, ...], indexing.Terms]  # by each message's mark and files


def prepare(readings: Sequence[Reading]) -> Prepared:
    """Work out the search terms of some readings, which needs no lock."""
    return {
        (event.mark, *event.files): indexing.terms_of(event.text, event.files)
        for reading in readings
        for event in reading.events
        if isinstance(event, Message)
    }


def add(snapshot: ConversationSnapshot, reading: Reading, terms: Prepared) -> bool:
    """Store what was read of a transcript. Return False if another reader has been there since."""
    if snapshot.bookmark(reading.source) != reading.start:
        return False
    connection, id = snapshot.connection, ""
    for session, events in groupby(reading.events, lambda event: event.session):
        id = conversation_id(reading.client, session)
        writer = _Writer(snapshot, reading, id, session)
        writer.apply(_without_copies(snapshot, id, list(events)), terms)
    connection.execute(
        """INSERT OR REPLACE INTO bookmarks VALUES (?1, coalesce(
            nullif(?2, ''), (SELECT conversation FROM bookmarks WHERE source = ?1), ''
        ), ?3, ?4, ?5, ?6)""",
        (reading.source, id, *reading.end),
    )
    return True


def forget(snapshot: ConversationSnapshot, ids: Sequence[str]) -> None:
    """Delete conversations, and note that they are never to be read in again."""
    rows = ((id,) for id in ids)
    snapshot.connection.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", rows)
    _delete(snapshot, ids)


def expire(snapshot: ConversationSnapshot, before: int) -> None:
    """Delete the conversations that ended before a time, as if they had never been read."""
    ids = column(snapshot.connection, "SELECT id FROM conversations WHERE ended < ?", before)
    if ids:
        _delete(snapshot, ids)
        for table in ("marks", "bookmarks"):
            query = f"DELETE FROM {table} WHERE conversation {IN_LIST}"
            snapshot.connection.execute(query, (json.dumps(ids),))


def copy_forgotten(source: ConversationSnapshot, target: ConversationSnapshot) -> None:
    """Forget in one store all that was forgotten in another, and take over its dismissals."""
    query = "SELECT * FROM marks WHERE conversation IN (SELECT id FROM forgotten)"
    marks = fetch(source.connection, query)
    target.connection.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", marks)
    proposals.decide(target, proposals.decided(source))
    forget(target, column(source.connection, "SELECT id FROM forgotten"))


def _delete(snapshot: ConversationSnapshot, ids: Sequence[str]) -> None:
    """Delete conversations, and every word of theirs from the search index."""
    connection = snapshot.connection
    query = f"DELETE FROM conversations WHERE id {IN_LIST} RETURNING row"
    rows = column(connection, query, json.dumps(ids))
    query = f"DELETE FROM turns WHERE conversation {IN_LIST} RETURNING row"
    postings.remove(connection, column(connection, query, json.dumps(rows)))
    postings.scrub(connection)


def _without_copies(
    snapshot: ConversationSnapshot, id: str, events: list[Message | Rewind]
) -> list[Message | Rewind]:
    """Leave out the messages that a resumed or forked conversation took over from another."""
    marks = [event.mark for event in events if isinstance(event, Message)]
    query = "SELECT mark, at FROM marks WHERE mark = ? AND conversation != ?"
    seen = set(snapshot.connection.executemany(query, [(mark, id) for mark in marks]))
    if not seen:
        return events
    known = {mark for mark, _ in seen}
    messages = [event for event in events if isinstance(event, Message)]
    copied = {each.mark for each in messages if each.mark in known and not each.is_weak}

    def is_known(each: Message) -> bool:
        return (each.mark, each.at) in seen if each.has_own_time else each.mark in known

    # Two conversations often open with the same request. They seldom get the same answer too.
    opening = list(takewhile(is_known, messages))
    if any(each.speaker == ASSISTANT for each in opening):
        copied.update(each.mark for each in opening)
    return [event for event in events if isinstance(event, Rewind) or event.mark not in copied]


class _Writer:
    """Applies a transcript's events to one conversation, at a cost that ignores its length."""

    def __init__(self, snapshot: ConversationSnapshot, reading: Reading, id: str, session: str):
        self._snapshot = snapshot
        self._connection = snapshot.connection
        self._id = id
        self._details = (id, reading.client, session, reading.folder)
        self._row = 0
        self._last = 0  # the position of the last turn
        self._growth = 0  # in the number of turns
        self._added: dict[
            int, postings.Pending
        ] = {}  # by turn; these are not yet in the search index

    def apply(self, events: Sequence[Message | Rewind], terms: Prepared) -> None:
        connection = self._connection
        marks = [(e.mark, self._id, e.at) for e in events if isinstance(e, Message)]
        connection.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", marks)
        if not events or column(connection, "SELECT 1 FROM forgotten WHERE id = ?", self._id):
            return
        query = """INSERT INTO conversations VALUES (NULL, ?, ?, ?, ?, NULL, 0, 0, '', 0)
            ON CONFLICT (id) DO UPDATE SET folder = coalesce(folder, excluded.folder) RETURNING row
        """
        (self._row,) = column(connection, query, *self._details)
        self._find_last()
        for event in events:
            query = "SELECT position FROM turns WHERE conversation = ? AND slot = ?"
            position = connection.execute(query, (self._row, event.slot)).get
            if isinstance(event, Message):
                self._put(event, position, terms[event.mark, *event.files])
            elif position:
                self._remove(position, self._last)
                self._find_last()
        postings.add(connection, self._added.values())
        self._summarise()

    def _find_last(self) -> None:
        query = "SELECT max(position) FROM turns WHERE conversation = ?"
        self._last = self._connection.execute(query, (self._row,)).get or 0

    def _put(self, message: Message, position: int | None, terms: indexing.Terms) -> None:
        """Store a message at the end, or in place of the one at `position` if they differ."""
        if position:
            (old,) = self._snapshot.turns(self._row, position, position)
            if (old.text, old.files) == (message.text, list(message.files)):
                return
            self._remove(position, position)
        else:
            position = self._last = self._last + 1
        place = (self._row, position)
        about = (message.speaker, message.at, message.branch)
        self._connection.execute(
            "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *place,
                message.slot,
                *about,
                json.dumps(message.files) if message.files else "[]",
                message.text,
            ),
        )
        row = self._connection.last_insert_rowid()
        turn = Turn._make((row, *place, *about, message.text, message.files))
        self._added[row] = indexing.row_of(turn, terms)
        self._growth += 1

    def _remove(self, first: int, last: int) -> None:
        query = """DELETE FROM turns WHERE conversation = ? AND position BETWEEN ? AND ?
            RETURNING row"""
        rows = column(self._connection, query, self._row, first, last)
        postings.remove(self._connection, [row for row in rows if not self._added.pop(row, None)])
        self._growth -= len(rows)

    def _summarise(self) -> None:
        """Bring the conversation's own row up to date, or delete it if no turn is left."""
        connection = self._connection
        if not self._last:
            connection.execute("DELETE FROM conversations WHERE row = ?", (self._row,))
            return
        (first,), (last,) = (self._snapshot.turns(self._row, n, n) for n in (1, self._last))
        query = """SELECT substr(text, 1, ?) FROM turns WHERE conversation = ? AND speaker = ?
            ORDER BY position LIMIT 1"""
        asked = connection.execute(query, (4 * _TITLE_LENGTH, self._row, USER)).get
        title = " ".join((asked or first.text).split())
        if len(title) > _TITLE_LENGTH:
            title = title[: _TITLE_LENGTH - 1] + "…"
        connection.execute(
            """UPDATE conversations SET started = ?, ended = ?, branch = coalesce(?, branch),
            title = ?, turns = turns + ? WHERE row = ?""",
            (first.at, max(first.at, last.at), last.branch, title, self._growth, self._row),
        )
