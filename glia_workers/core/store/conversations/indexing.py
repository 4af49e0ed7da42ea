"""Keeping the search index in step with the turns. Each turn is one glyph of that index."""

from collections import Counter
from collections.abc import Iterable

import apsw

from glia_workers.core.hdm import tokens
from glia_workers.core.model.conversation import SPEAKERS, Turn
from glia_workers.core.model.glyph import Entry, Field
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.search import postings

_TABLES = ("pending", "segments", "blocks", "liveness", "slots")


def row_of(turn: Turn) -> postings.Pending:
    """Return what the index holds of a turn: its words, and those of the paths that it edited."""
    said = tokens.terms(turn.text)
    terms = Counter(said)
    for path in turn.files:
        terms.update(Field.PATH + term for term in tokens.terms(path))
    entry = Entry(terms, len(said), SPEAKERS.index(turn.speaker), order=turn.position, at=turn.at)
    return postings.pending_row(turn.row, turn.conversation, entry)


def add(connection: apsw.Connection, turns: Iterable[Turn]) -> None:
    postings.add(connection, map(row_of, turns))


def rebuild(snapshot: ConversationSnapshot) -> None:
    """Derive the whole index again from the turns."""
    for table in _TABLES:
        snapshot.connection.execute(f"DELETE FROM {table}")
    for conversation in snapshot.conversations():
        add(snapshot.connection, snapshot.turns(conversation.row))
